/**
 * Runs a serial link on the USB Serial/JTAG port. Handlers run on the adapter's task; any task may send.
 * The console may go on logging there, but nothing else may read the port.
 */
#ifndef WP_LINK_USB_H
#define WP_LINK_USB_H

#include "sdkconfig.h"

#ifndef CONFIG_SOC_USB_SERIAL_JTAG_SUPPORTED
#error "This chip has no USB Serial/JTAG port. Use wp_link_uart.h."
#endif

#include "wp_link_port.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t stack_size;  /**< Of the adapter's task. If 0: 4096, or 8192 with synced state or a transfer. */
    UBaseType_t priority; /**< 5 if 0. */
    /** Optional. Runs on the adapter's task every 10 ms and on traffic, so code that lives there needs no lock. */
    void (*on_tick)(void *context, uint32_t now);
    void *context;
} wp_link_usb_options_t;

/** The adapter's own state. Zero it first, as a static is. It must last as long as its link is used. */
typedef wp_link_port_t wp_link_usb_t;

/**
 * Installs the port's driver and starts the adapter's task. `options` may be NULL. It may be called again after a stop.
 * It gives ESP_ERR_INVALID_STATE if the driver is installed already, as by a console's REPL.
 */
esp_err_t wp_link_usb_start(wp_link_usb_t *usb, wp_link_core_t *core, const wp_link_usb_options_t *options);

/** Takes the link down and removes the driver. It waits for the adapter's task, so do not call it from a handler. */
void wp_link_usb_stop(wp_link_usb_t *usb);

#ifdef __cplusplus
}
#endif

#endif
