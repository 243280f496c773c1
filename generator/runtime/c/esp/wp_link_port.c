#include "wp_link_port.h"

#include "esp_random.h"

#include "wp_link_private.h"
#include "wp_link_task.h"

#define FRAMES_PER_ROUND 4

static void guard(void *owner, bool enter)
{
    wp_link_port_t *port = (wp_link_port_t *)owner;
    if (enter) {
        xSemaphoreTake(port->lock, portMAX_DELAY);
        if (port->running) {
            wp_link_check_pause(port->serial.core, wp_link_task_now());
        }
    } else {
        xSemaphoreGive(port->lock);
    }
}

/* Each frame is one write, so that a log line falls between two. Returns whether a frame may be left. */
static bool write_frames(wp_link_port_t *port)
{
    for (int i = 0; i < FRAMES_PER_ROUND; i++) {
        guard(port, true);
        const bool is_due = wp_link_serial_next(&port->serial, wp_link_task_now());
        guard(port, false);
        if (!is_due) {
            return false;
        }
        size_t len;
        const uint8_t *frame = wp_link_serial_rest(&port->serial, &len);
        if (!port->driver.write(port->driver.number, frame, len, WP_LINK_POLL_TICKS)) {
            break;
        }
        wp_link_serial_sent(&port->serial, len);
    }
    return true;
}

static void run(void *adapter)
{
    wp_link_port_t *port = (wp_link_port_t *)adapter;
    const wp_link_port_driver_t *driver = &port->driver;
    unsigned busy_rounds = 0;
    for (bool stopping = false, has_more = false; !stopping;) {
        const size_t len =
            driver->read(driver->number, port->bytes, sizeof port->bytes, has_more ? 0 : WP_LINK_POLL_TICKS);
        guard(port, true);
        wp_link_serial_receive(&port->serial, port->bytes, len, wp_link_task_now());
        stopping = port->stopping;
        guard(port, false);
        if (driver->on_tick) {
            driver->on_tick(driver->context, wp_link_task_now());
        }
        has_more = write_frames(port);
        wp_link_task_rest(&busy_rounds, has_more || len == sizeof port->bytes);
    }
    driver->uninstall(driver->number);
    guard(port, true);
    wp_link_end(port->serial.core);
    port->running = false;
    guard(port, false);
    vTaskDelete(NULL);
}

esp_err_t wp_link_port_start(wp_link_port_t *port, wp_link_core_t *core, const wp_link_port_driver_t *driver)
{
    /* A server's clients share one task and one lock, and each port has its own. */
    esp_err_t err = core->server && core->server->client_count > 1 ? ESP_ERR_INVALID_ARG : wp_link_load(core->server);
    if (err == ESP_OK) {
        /* After a stop, other tasks still take the lock whenever they send. */
        if (!port->lock) {
            port->lock = xSemaphoreCreateMutexStatic(&port->lock_storage);
        }
        if (core->guard_owner != port) {
            wp_link_set_guard(core, guard, port);
        }
        guard(port, true);
        port->driver = *driver;
        port->stopping = false;
        wp_link_serial_start(&port->serial, core, esp_random(), wp_link_task_now());
        port->running =
            wp_link_task_create(run, port, wp_link_task_stack(core, driver->stack_size, false), driver->priority);
        err = port->running ? ESP_OK : ESP_ERR_NO_MEM;
        guard(port, false);
    }
    if (err != ESP_OK) {
        driver->uninstall(driver->number);
    }
    return err;
}

void wp_link_port_stop(wp_link_port_t *port)
{
    if (port->lock) {
        wp_link_task_stop(port->lock, &port->stopping, &port->running);
    }
}
