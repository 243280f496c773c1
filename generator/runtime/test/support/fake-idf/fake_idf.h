/*
 * A FAKE of the few ESP-IDF and FreeRTOS calls that the adapters make, on POSIX threads and sockets.
 * It tests the adapters' own logic, and shows nothing about ESP-IDF. Its clock moves only when the test says so.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/select.h>

/* What sdkconfig fixes on a chip, a test may set. The version is one whose header limit is not in httpd_config_t. */
extern int fake_tick_ms, fake_header_bytes;
#define CONFIG_HTTPD_WS_SUPPORT 1
#define CONFIG_ESP_HTTPS_SERVER_ENABLE 1
#define CONFIG_HTTPD_MAX_REQ_HDR_LEN fake_header_bytes
#define CONFIG_SOC_USB_SERIAL_JTAG_SUPPORTED 1
#define CONFIG_ESP_CONSOLE_USB_SERIAL_JTAG 1
#define CONFIG_VFS_SUPPORT_IO 1
#define CONFIG_LWIP_MAX_SOCKETS 10
#define ESP_IDF_VERSION_VAL(major, minor, patch) ((major) << 16 | (minor) << 8 | (patch))
#define ESP_IDF_VERSION ESP_IDF_VERSION_VAL(5, 4, 0)
#define ESP_LOGW(tag, ...) ((void)(tag), (void)snprintf(NULL, 0, __VA_ARGS__))
#define ESP_LOGE ESP_LOGW
#define ESP_LOGI(tag, ...) (dprintf(1, __VA_ARGS__), dprintf(1, "\n"))

typedef int esp_err_t;
enum {
    ESP_FAIL = -1,
    ESP_OK,
    ESP_ERR_NO_MEM,
    ESP_ERR_INVALID_ARG,
    ESP_ERR_INVALID_STATE,
    ESP_ERR_INVALID_SIZE,
    ESP_ERR_INVALID_CRC,
    ESP_ERR_INVALID_VERSION,
    ESP_ERR_NVS_NOT_FOUND,
    ESP_ERR_NVS_INVALID_LENGTH,
    ESP_ERR_NOT_FOUND,
    ESP_ERR_NOT_SUPPORTED,
    ESP_ERR_HTTPD_RESULT_TRUNC
};
#define esp_err_to_name(err) "an error"
#define esp_event_loop_create_default() ESP_OK
uint32_t esp_random(void);
void esp_fill_random(void *buf, size_t len);
#define ESP_ERROR_CHECK(call) ((call) == ESP_OK ? (void)0 : abort())

typedef uint32_t TickType_t;
typedef unsigned UBaseType_t;
typedef void (*TaskFunction_t)(void *);
typedef pthread_mutex_t StaticSemaphore_t, *SemaphoreHandle_t;
#define pdPASS 0
#define portTICK_PERIOD_MS ((TickType_t)fake_tick_ms)
#define xSemaphoreCreateMutexStatic(storage) (fake_mutexes++, pthread_mutex_init(storage, NULL), storage)
#define xSemaphoreTake(mutex, wait) pthread_mutex_lock(mutex)
#define xSemaphoreGive(mutex) pthread_mutex_unlock(mutex)
#define vTaskDelete(task) ((void)0)
int xTaskCreate(TaskFunction_t run, const char *name, uint32_t stack, void *arg, UBaseType_t priority, void *task);
void vTaskDelay(TickType_t ticks);
TickType_t xTaskGetTickCount(void);
void fake_advance(TickType_t ticks);
extern unsigned fake_mutexes;
/* Makes each wait move the clock by as many ticks as it would take on a chip. */
extern bool fake_waits_take_time;
int fake_select(int count, fd_set *readable, fd_set *writable, fd_set *failed, struct timeval *timeout);
#define select(...) fake_select(__VA_ARGS__)

typedef void *httpd_handle_t;
typedef void (*httpd_close_func_t)(httpd_handle_t, int);
typedef struct {
    uint16_t server_port, ctrl_port, max_open_sockets;
    bool lru_purge_enable;
    void *uri_match_fn;
    httpd_close_func_t close_fn;
    void *global_transport_ctx;
    void (*global_transport_ctx_free_fn)(void *);
} httpd_config_t;
typedef struct {
    httpd_handle_t handle;
    void *user_ctx;
    int fd;
    const char *status;
    char text[2048];
} httpd_req_t;
typedef struct {
    const char *uri;
    int method;
    esp_err_t (*handler)(httpd_req_t *);
    void *user_ctx;
} httpd_uri_t;
#define HTTP_GET 1
#define httpd_uri_match_wildcard NULL
#define HTTPD_SOCK_ERR_FAIL (-1)
#define HTTPD_DEFAULT_CONFIG() ((httpd_config_t){.max_open_sockets = 7})
#define httpd_req_to_sockfd(req) ((req)->fd)
#define httpd_send(req, buf, len) ((int)send((req)->fd, buf, len, MSG_NOSIGNAL))
#define httpd_resp_set_status(req, text) ((req)->status = (text))
#define httpd_resp_set_type(req, type) ((void)0)
#define httpd_resp_set_hdr(req, name, value) ((void)0)
#define httpd_resp_sendstr(req, text) (dprintf((req)->fd, "HTTP/1.1 %s\r\n\r\n%s", (req)->status, text) < 0)
#define httpd_sess_set_recv_override(server, fd, receive) ((void)(receive))
#define httpd_sess_set_pending_override(server, fd, pending) ((void)(pending))
#define httpd_queue_work(server, work, arg) ESP_OK
#define httpd_get_global_transport_ctx(server) (((httpd_config_t *)(server))->global_transport_ctx)
esp_err_t httpd_stop(httpd_handle_t server);
esp_err_t httpd_req_get_cookie_val(httpd_req_t *req, const char *name, char *value, size_t *size);
esp_err_t httpd_start(httpd_handle_t *server, const httpd_config_t *config);
esp_err_t httpd_register_uri_handler(httpd_handle_t server, const httpd_uri_t *route);
esp_err_t httpd_req_get_hdr_value_str(httpd_req_t *req, const char *name, char *value, size_t size);

/* "TLS" that encrypts nothing, and buffers as mbedtls does: see fake_tls.c. */
typedef struct fake_tls esp_tls_t, mbedtls_ssl_context;
enum {
    MBEDTLS_ERR_SSL_CONN_EOF = -3,
    MBEDTLS_ERR_SSL_WANT_READ,
    MBEDTLS_ERR_SSL_WANT_WRITE,
    HTTPD_SSL_TRANSPORT_SECURE = 0,
    HTTPD_SSL_USER_CB_SESS_CREATE,
    HTTPD_SSL_USER_CB_SESS_CLOSE
};
typedef struct {
    int user_cb_state;
    esp_tls_t *tls;
} esp_https_server_user_cb_arg_t;
typedef void esp_https_server_user_cb(esp_https_server_user_cb_arg_t *event);
typedef struct {
    httpd_config_t httpd;
    int transport_mode;
    const uint8_t *servercert, *prvtkey_pem;
    size_t servercert_len, prvtkey_len;
    esp_https_server_user_cb *user_cb;
} httpd_ssl_config_t;
#define HTTPD_SSL_CONFIG_DEFAULT() ((httpd_ssl_config_t){.httpd.max_open_sockets = 4})
#define httpd_ssl_stop httpd_stop
#define httpd_sess_get_transport_ctx(server, fd) NULL
#define esp_tls_get_ssl_context(tls) (tls)
#define mbedtls_ssl_get_max_out_record_payload(ssl) 200
#define mbedtls_ssl_close_notify(ssl) 0
#define mbedtls_ct_memcmp memcmp
/* The server calls it before and after each request. */
extern void (*fake_session)(int fd, bool opens);
esp_err_t httpd_ssl_start(httpd_handle_t *server, httpd_ssl_config_t *config);
void httpd_sess_set_transport_ctx(httpd_handle_t server, int fd, void *context, void (*free_fn)(void *));
esp_err_t esp_tls_get_conn_sockfd(esp_tls_t *tls, int *fd);
void esp_tls_server_session_delete(esp_tls_t *tls);
void mbedtls_ssl_set_bio(mbedtls_ssl_context *ssl, void *context, int (*put)(void *, const unsigned char *, size_t),
                         int (*get)(void *, unsigned char *, size_t), void *get_with_timeout);
int mbedtls_ssl_read(mbedtls_ssl_context *ssl, unsigned char *buf, size_t len);
int mbedtls_ssl_write(mbedtls_ssl_context *ssl, const unsigned char *buf, size_t len);
size_t mbedtls_ssl_get_bytes_avail(const mbedtls_ssl_context *ssl);

/* Flash is files in the current folder, and each step of an update is a line on stdout: see fake_flash.c. */
typedef int nvs_handle_t, esp_ota_handle_t, StaticTimer_t, *TimerHandle_t;
typedef struct {
    uint32_t size;
} esp_partition_t;
enum {
    NVS_READONLY,
    NVS_READWRITE,
    OTA_WITH_SEQUENTIAL_WRITES
};
#define nvs_open(space, mode, handle) (*(handle) = 0, ESP_OK)
#define nvs_commit(handle) ESP_OK
#define nvs_close(handle) ((void)(handle))
#define esp_restart() dprintf(1, "restart\n")
#define xTimerCreateStatic(name, ticks, repeats, id, callback, storage) (callback(storage), storage)
#define xTimerStart(timer, wait) ((void)(timer))
esp_err_t nvs_get_blob(nvs_handle_t handle, const char *key, void *out, size_t *len);
esp_err_t nvs_set_blob(nvs_handle_t handle, const char *key, const void *bytes, size_t len);
esp_err_t nvs_erase_key(nvs_handle_t handle, const char *key);
const esp_partition_t *esp_ota_get_next_update_partition(const esp_partition_t *after);
esp_err_t esp_ota_begin(const esp_partition_t *partition, size_t size, esp_ota_handle_t *handle);
esp_err_t esp_ota_write(esp_ota_handle_t handle, const void *bytes, size_t len);
esp_err_t esp_ota_end(esp_ota_handle_t handle);
esp_err_t esp_ota_abort(esp_ota_handle_t handle);
esp_err_t esp_ota_set_boot_partition(const esp_partition_t *partition);

/* The UART is stdin and stdout. */
typedef int uart_port_t;
typedef struct {
    int baud_rate, data_bits, parity, stop_bits, flow_ctrl, source_clk;
} uart_config_t;
enum {
    UART_DATA_8_BITS,
    UART_PARITY_DISABLE,
    UART_STOP_BITS_1,
    UART_HW_FLOWCTRL_DISABLE,
    UART_SCLK_DEFAULT
};
#define uart_driver_install(...) ESP_OK
#define uart_driver_delete(port) ((void)0)
#define uart_param_config(port, config) ESP_OK
#define uart_set_pin(...) ESP_OK
int uart_read_bytes(uart_port_t port, void *buf, uint32_t len, TickType_t wait);
int uart_write_bytes(uart_port_t port, const void *buf, size_t len);

/* So is the USB port. Its console cuts into other writes, unless it is told to use the driver. */
typedef struct {
    uint32_t tx_buffer_size, rx_buffer_size;
} usb_serial_jtag_driver_config_t;
extern _Atomic bool fake_console_uses_driver;
extern _Atomic unsigned fake_usb_timeouts;
#define usb_serial_jtag_driver_install(config) ((void)(config), ESP_OK)
#define usb_serial_jtag_driver_uninstall() ESP_OK
#define usb_serial_jtag_vfs_use_driver() (fake_console_uses_driver = true)
#define usb_serial_jtag_vfs_use_nonblocking() (fake_console_uses_driver = false)
#define usb_serial_jtag_read_bytes(buf, len, wait) uart_read_bytes(0, buf, len, wait)
int usb_serial_jtag_write_bytes(const void *buf, size_t len, TickType_t wait);
void fake_console_print(const char *text);
