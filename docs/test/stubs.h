/*
 * Just enough names for a compiler to check how an example uses generated code. This is not ESP-IDF, and an example
 * that compiles against it has not been shown to build with ESP-IDF.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define CONFIG_LAMP_HTTP_PORT 80
#define CONFIG_SOC_USB_SERIAL_JTAG_SUPPORTED 1
#define ESP_ERROR_CHECK(call) ((void)(call))
#define ESP_ERROR_CHECK_WITHOUT_ABORT(call) (call)
#define ESP_LOGI(tag, ...) ((void)(tag), printf(__VA_ARGS__))
#define ESP_LOGW ESP_LOGI
#define HTTPD_DEFAULT_CONFIG()                                                                                         \
    {                                                                                                                  \
        0                                                                                                              \
    }

enum {
    ESP_OK,
    ESP_ERR_NVS_NOT_FOUND,
    UART_NUM_1
};
typedef int esp_err_t, uart_port_t, TickType_t, UBaseType_t, SemaphoreHandle_t, StaticSemaphore_t;
typedef void *httpd_handle_t, *httpd_close_func_t;
typedef struct httpd_req httpd_req_t;
typedef struct {
    int server_port, ctrl_port;
    bool lru_purge_enable;
    bool (*uri_match_fn)(const char *pattern, const char *uri, size_t length);
} httpd_config_t;

bool httpd_uri_match_wildcard(const char *pattern, const char *uri, size_t length);
const char *esp_err_to_name(esp_err_t err);
esp_err_t esp_event_loop_create_default(void);
esp_err_t nvs_flash_init(void);
