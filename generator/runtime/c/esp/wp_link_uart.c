#include "wp_link_uart.h"

#include <string.h>

#include "esp_random.h"

#include "wp_link_private.h"
#include "wp_link_task.h"

/* Each holds more than the frames that may be under way, so nothing overflows and a write need not wait. */
#define DRIVER_BUFFER_SIZE 2048

static void guard(void *owner, bool enter)
{
    wp_link_uart_t *uart = (wp_link_uart_t *)owner;
    if (enter) {
        xSemaphoreTake(uart->lock, portMAX_DELAY);
        if (uart->running) {
            wp_link_check_pause(uart->serial.core, wp_link_task_now());
        }
    } else {
        xSemaphoreGive(uart->lock);
    }
}

/* uart_read_bytes() waits until it has all that it was asked for, so only the first byte is waited for. */
static size_t read_some(wp_link_uart_t *uart, TickType_t wait)
{
    if (uart_read_bytes(uart->options.port, uart->bytes, 1, wait) != 1) {
        return 0;
    }
    const int more = uart_read_bytes(uart->options.port, uart->bytes + 1, sizeof uart->bytes - 1, 0);
    return more > 0 ? (size_t)more + 1 : 1;
}

static void run(void *adapter)
{
    wp_link_uart_t *uart = (wp_link_uart_t *)adapter;
    const wp_link_uart_options_t *options = &uart->options;
    unsigned busy_rounds = 0;
    size_t written = 0;
    for (bool stopping = false; !stopping;) {
        const size_t len = read_some(uart, written == sizeof uart->bytes ? 0 : WP_LINK_POLL_TICKS);
        guard(uart, true);
        wp_link_serial_receive(&uart->serial, uart->bytes, len, wp_link_task_now());
        guard(uart, false);
        if (options->on_tick) {
            options->on_tick(options->context, wp_link_task_now());
        }
        guard(uart, true);
        written = wp_link_serial_transmit(&uart->serial, uart->bytes, sizeof uart->bytes, wp_link_task_now());
        stopping = uart->stopping;
        guard(uart, false);
        if (written > 0) {
            uart_write_bytes(options->port, uart->bytes, written);
        }
        wp_link_task_rest(&busy_rounds, len == sizeof uart->bytes);
    }
    uart_driver_delete(options->port);
    guard(uart, true);
    wp_link_end(uart->serial.core);
    uart->running = false;
    guard(uart, false);
    vTaskDelete(NULL);
}

esp_err_t wp_link_uart_start(wp_link_uart_t *uart, wp_link_core_t *core, const wp_link_uart_options_t *options)
{
    uart_config_t config;
    memset(&config, 0, sizeof config);
    config.baud_rate = options->baud_rate ? options->baud_rate : 115200;
    config.data_bits = UART_DATA_8_BITS;
    config.parity = UART_PARITY_DISABLE;
    config.stop_bits = UART_STOP_BITS_1;
    config.flow_ctrl = UART_HW_FLOWCTRL_DISABLE;
    config.source_clk = UART_SCLK_DEFAULT;
    /* A server's clients share one task and one lock, and each UART has its own. */
    esp_err_t err = core->server && core->server->client_count > 1 ? ESP_ERR_INVALID_ARG : wp_link_load(core->server);
    if (err == ESP_OK) {
        err = uart_driver_install(options->port, DRIVER_BUFFER_SIZE, DRIVER_BUFFER_SIZE, 0, NULL, 0);
    }
    if (err != ESP_OK) {
        return err;
    }
    err = uart_param_config(options->port, &config);
    if (err == ESP_OK) {
        err = uart_set_pin(options->port, options->tx_pin, options->rx_pin, UART_PIN_NO_CHANGE, UART_PIN_NO_CHANGE);
    }
    if (err == ESP_OK) {
        /* After a stop, other tasks still take the lock whenever they send. */
        if (!uart->lock) {
            uart->lock = xSemaphoreCreateMutexStatic(&uart->lock_storage);
        }
        if (core->guard_owner != uart) {
            wp_link_set_guard(core, guard, uart);
        }
        guard(uart, true);
        uart->options = *options;
        uart->stopping = false;
        wp_link_serial_start(&uart->serial, core, esp_random(), wp_link_task_now());
        uart->running =
            wp_link_task_create(run, uart, wp_link_task_stack(core, options->stack_size, false), options->priority);
        err = uart->running ? ESP_OK : ESP_ERR_NO_MEM;
        guard(uart, false);
    }
    if (err != ESP_OK) {
        uart_driver_delete(options->port);
    }
    return err;
}

void wp_link_uart_stop(wp_link_uart_t *uart)
{
    if (uart->lock) {
        wp_link_task_stop(uart->lock, &uart->stopping, &uart->running);
    }
}
