/** Runs a serial link on an ESP-IDF UART. Handlers run on the adapter's task; any task may send. */
#ifndef WP_LINK_UART_H
#define WP_LINK_UART_H

#include "driver/uart.h"

#include "wp_link_port.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uart_port_t port;
    int tx_pin;
    int rx_pin;
    int baud_rate;        /**< 115200 if 0. The cable is 8N1, without flow control. */
    uint32_t stack_size;  /**< Of the adapter's task. If 0: 4096, or 8192 with synced state or a transfer. */
    UBaseType_t priority; /**< 5 if 0. */
    /** Optional. Runs on the adapter's task every 10 ms and on traffic, so code that lives there needs no lock. */
    void (*on_tick)(void *context, uint32_t now);
    void *context;
} wp_link_uart_options_t;

/** The adapter's own state. Zero it first, as a static is. It must last as long as its link is used. */
typedef wp_link_port_t wp_link_uart_t;

/** Installs the UART driver and starts the adapter's task. It may be called again after a stop. */
esp_err_t wp_link_uart_start(wp_link_uart_t *uart, wp_link_core_t *core, const wp_link_uart_options_t *options);

/** Takes the link down and removes the driver. It waits for the adapter's task, so do not call it from a handler. */
void wp_link_uart_stop(wp_link_uart_t *uart);

#ifdef __cplusplus
}
#endif

#endif
