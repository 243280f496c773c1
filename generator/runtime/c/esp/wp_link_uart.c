#include "wp_link_uart.h"

#include <string.h>

/* Each holds more than the frames that may be under way, so nothing overflows and a write need not wait. */
#define DRIVER_BUFFER_SIZE 2048

/* uart_read_bytes() waits until it has all that it was asked for. */
static size_t read_some(int number, uint8_t *bytes, size_t cap, TickType_t wait)
{
    if (uart_read_bytes((uart_port_t)number, bytes, 1, wait) != 1) {
        return 0;
    }
    const int more = uart_read_bytes((uart_port_t)number, bytes + 1, (uint32_t)cap - 1, 0);
    return more > 0 ? (size_t)more + 1 : 1;
}

static bool write_frame(int number, const uint8_t *frame, size_t len, TickType_t wait)
{
    (void)wait;
    (void)uart_write_bytes((uart_port_t)number, frame, len);
    return true;
}

static void uninstall(int number)
{
    (void)uart_driver_delete((uart_port_t)number);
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
    esp_err_t err = uart_driver_install(options->port, DRIVER_BUFFER_SIZE, DRIVER_BUFFER_SIZE, 0, NULL, 0);
    if (err != ESP_OK) {
        return err;
    }
    err = uart_param_config(options->port, &config);
    if (err == ESP_OK) {
        err = uart_set_pin(options->port, options->tx_pin, options->rx_pin, UART_PIN_NO_CHANGE, UART_PIN_NO_CHANGE);
    }
    if (err != ESP_OK) {
        uninstall((int)options->port);
        return err;
    }
    const wp_link_port_driver_t driver = {
        .number = (int)options->port,
        .read = read_some,
        .write = write_frame,
        .uninstall = uninstall,
        .stack_size = options->stack_size,
        .priority = options->priority,
        .on_tick = options->on_tick,
        .context = options->context,
    };
    return wp_link_port_start(uart, core, &driver);
}

void wp_link_uart_stop(wp_link_uart_t *uart)
{
    wp_link_port_stop(uart);
}
