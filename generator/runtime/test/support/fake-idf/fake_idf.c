/* A FAKE: see fake_idf.h. */
#define _GNU_SOURCE
#include "fake_idf.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

unsigned fake_mutexes;
int fake_tick_ms = 1, fake_header_bytes = 1024;
bool fake_waits_take_time;
void (*fake_session)(int fd, bool opens);
static _Atomic TickType_t s_ticks;
static httpd_config_t s_config;
static httpd_uri_t s_route;

uint32_t esp_random(void)
{
    return 4;
}

void esp_fill_random(void *buf, size_t len)
{
    memset(buf, 0xA4, len);
}

TickType_t xTaskGetTickCount(void)
{
    return s_ticks;
}

void fake_advance(TickType_t ticks)
{
    s_ticks += ticks;
}

void vTaskDelay(TickType_t ticks)
{
    poll(NULL, 0, (int)ticks);
    s_ticks += fake_waits_take_time ? ticks : 0;
}

/* lwIP rounds a timeout up to ticks, and adds one. */
int fake_select(int count, fd_set *readable, fd_set *writable, fd_set *failed, struct timeval *timeout)
{
    const long ms = timeout->tv_usec / 1000;
    const int ready = (select)(count, readable, writable, failed, timeout);
    s_ticks += fake_waits_take_time && !ready && ms > 0 ? (TickType_t)((ms + fake_tick_ms - 1) / fake_tick_ms + 1) : 0;
    return ready;
}

int xTaskCreate(TaskFunction_t run, const char *name, uint32_t stack, void *arg, UBaseType_t priority, void *task)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, (void *(*)(void *))(void (*)(void))run, arg) || pthread_detach(thread);
}

/* One request for each socket, and then the session ends. The port goes to stdout. */
static void serve(void *unused)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0), small = 4096;
    setsockopt(listener, SOL_SOCKET, SO_SNDBUF, &small, sizeof small);
    if (bind(listener, (void *)&address, size) || listen(listener, 8) ||
        getsockname(listener, (void *)&address, &size)) {
        abort();
    }
    dprintf(1, "%d\n", ntohs(address.sin_port));
    for (;;) {
        httpd_req_t req = {.handle = &s_config, .user_ctx = s_route.user_ctx, .fd = accept(listener, NULL, NULL)};
        for (size_t len = 0; !strstr(req.text, "\r\n\r\n") && read(req.fd, req.text + len, 1) == 1;) {
            len++;
        }
        if (fake_session) {
            fake_session(req.fd, true);
        }
        s_route.handler(&req);
        s_config.close_fn(&s_config, req.fd);
        if (fake_session) {
            fake_session(req.fd, false);
        }
    }
}

esp_err_t httpd_start(httpd_handle_t *server, const httpd_config_t *config)
{
    s_config = *config;
    *server = &s_config;
    return ESP_OK;
}

esp_err_t httpd_stop(httpd_handle_t server)
{
    return ESP_OK;
}

esp_err_t httpd_register_uri_handler(httpd_handle_t server, const httpd_uri_t *route)
{
    s_route = *route;
    return xTaskCreate(serve, "", 0, NULL, 0, NULL);
}

esp_err_t httpd_req_get_hdr_value_str(httpd_req_t *req, const char *name, char *value, size_t size)
{
    char start[64];
    const int skipped = snprintf(start, sizeof start, "\r\n%s: ", name);
    const char *at = strcasestr(req->text, start);
    if (!at) {
        return ESP_ERR_NOT_FOUND;
    }
    const int len = snprintf(value, size, "%.*s", (int)strcspn(at + skipped, "\r"), at + skipped);
    return (size_t)len < size ? ESP_OK : ESP_ERR_HTTPD_RESULT_TRUNC;
}

/* It finds only the first cookie. */
esp_err_t httpd_req_get_cookie_val(httpd_req_t *req, const char *name, char *value, size_t *size)
{
    char all[256];
    const size_t skipped = strlen(name) + 1;
    if (httpd_req_get_hdr_value_str(req, "Cookie", all, sizeof all) != ESP_OK || strncmp(all, name, skipped - 1) != 0) {
        return ESP_ERR_NOT_FOUND;
    }
    return (size_t)snprintf(value, *size, "%s", all + skipped) < *size ? ESP_OK : ESP_ERR_HTTPD_RESULT_TRUNC;
}

int uart_read_bytes(uart_port_t port, void *buf, uint32_t len, TickType_t wait)
{
    struct pollfd in = {.fd = 0, .events = POLLIN};
    const ssize_t got = poll(&in, 1, (int)wait) == 1 ? read(0, buf, len) : -1;
    if (got == 0) {
        _exit(0);
    }
    return got < 0 ? 0 : (int)got;
}

int uart_write_bytes(uart_port_t port, const void *buf, size_t len)
{
    return (int)write(1, buf, len);
}

_Atomic bool fake_console_uses_driver;
_Atomic unsigned fake_usb_timeouts;

int usb_serial_jtag_write_bytes(const void *buf, size_t len, TickType_t wait)
{
    static pthread_mutex_t s_lock = PTHREAD_MUTEX_INITIALIZER;
    if (poll(&(struct pollfd){.fd = 1, .events = POLLOUT}, 1, (int)wait) != 1) {
        fake_usb_timeouts += len > 1;
        return 0;
    }
    pthread_mutex_lock(&s_lock);
    for (size_t i = 0; i < len; i++) {
        uart_write_bytes(0, (const char *)buf + i, 1);
    }
    pthread_mutex_unlock(&s_lock);
    return (int)len;
}

void fake_console_print(const char *text)
{
    while (*text) {
        text += fake_console_uses_driver ? usb_serial_jtag_write_bytes(text, 1, 10) : uart_write_bytes(0, text, 1);
    }
}
