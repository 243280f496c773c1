/** The task that the UART and USB adapters share. Applications need only their own adapter's header. */
#ifndef WP_LINK_PORT_H
#define WP_LINK_PORT_H

#include "esp_err.h"
#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"
#include "freertos/task.h"

#include "wp_link_serial.h"

#ifdef __cplusplus
extern "C" {
#endif

/** An installed driver, and what the application asked of the task. */
typedef struct {
    int number;
    /** Waits only for the first byte. */
    size_t (*read)(int number, uint8_t *bytes, size_t cap, TickType_t wait);
    /** Takes all of a frame, or none of it. */
    bool (*write)(int number, const uint8_t *frame, size_t len, TickType_t wait);
    void (*uninstall)(int number);
    uint32_t stack_size;
    UBaseType_t priority;
    void (*on_tick)(void *context, uint32_t now);
    void *context;
} wp_link_port_driver_t;

typedef struct {
    wp_link_port_driver_t driver;
    wp_link_serial_t serial;
    SemaphoreHandle_t lock;
    StaticSemaphore_t lock_storage;
    bool running;
    bool stopping;
    uint8_t bytes[256];
} wp_link_port_t;

/** Loads the link's records and starts the task. If that fails, it uninstalls the driver. */
esp_err_t wp_link_port_start(wp_link_port_t *port, wp_link_core_t *core, const wp_link_port_driver_t *driver);

void wp_link_port_stop(wp_link_port_t *port);

#ifdef __cplusplus
}
#endif

#endif
