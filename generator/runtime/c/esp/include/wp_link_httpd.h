/**
 * Serves links over WebSockets from esp_http_server. Handlers run on the adapter's task; any task may send.
 * It needs CONFIG_HTTPD_WS_SUPPORT and, before ESP-IDF 5.5, a CONFIG_HTTPD_MAX_REQ_HDR_LEN of at least 1024.
 */
#ifndef WP_LINK_HTTPD_H
#define WP_LINK_HTTPD_H

#include "esp_http_server.h"
#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"
#include "freertos/task.h"

#include "wp_link_rfc6455.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WP_LINK_HTTPD_MAX_CLIENTS 12
#define WP_LINK_HTTPD_OUT_SIZE 1024

typedef struct {
    /**
     * The server's settings, or NULL for the defaults with `lru_purge_enable`. Each added link takes one of its
     * `max_open_sockets`. Its `close_fn` runs on the adapter's task for a WebSocket.
     */
    const httpd_config_t *http;
    const char *uri; /**< "/ws" if NULL. */
    /** Each client's first role: see wp_link_websocket_accept(). */
    wp_link_role_t client_role;
    /**
     * Optional. Gives a client its first role in place of `client_role`, or refuses it with WP_LINK_NO_ROLE. It runs on
     * the server's task, for an upgrade whose Origin is allowed. `core` is the link that the client would get.
     */
    wp_link_role_t (*authorize)(void *context, httpd_req_t *req, wp_link_core_t *core);
    /**
     * Origins to allow beside the device's own under an address or a local name, and then NULL. For example
     * "http://localhost:5173", "http://lamp.example.com" or "*".
     */
    const char *const *origins;
    /** Of the adapter's task. If 0: 4096, plus 2048 with TLS, plus 4096 with synced state or a transfer. */
    uint32_t stack_size;
    UBaseType_t priority; /**< 5 if 0. */
    /** Optional. Runs on the adapter's task every 10 ms and on traffic, so code that lives there needs no lock. */
    void (*on_tick)(void *context, uint32_t now);
    void *context;
} wp_link_httpd_options_t;

typedef struct {
    struct wp_link_httpd *httpd;
    wp_link_core_t *core;
    struct wp_link_tls_session *session;
    int fd;
    wp_link_role_t first_role;
    uint8_t stage;
    bool blocked;
    bool is_starved;
    uint32_t blocked_at;
    wp_link_rfc6455_t frames;
} wp_link_httpd_client_t;

/** Zero it first, as a static is. Register other URIs on `server`, and read the counters; the rest is the adapter's
 * own. */
typedef struct wp_link_httpd {
    httpd_handle_t server;
    uint32_t refused_origin; /**< Upgrades from a foreign page. */
    uint32_t refused_full;   /**< Upgrades while every link was in use. */
    uint32_t refused_access; /**< Upgrades that `authorize` refused. */

    wp_link_httpd_options_t options;
    httpd_close_func_t close_fn;
    const struct wp_link_tls *tls;
    SemaphoreHandle_t lock;
    StaticSemaphore_t lock_storage;
    bool running;
    bool stopping;
    size_t client_count;
    wp_link_httpd_client_t clients[WP_LINK_HTTPD_MAX_CLIENTS];
    uint8_t in[512];
    uint8_t out[WP_LINK_HTTPD_OUT_SIZE];
} wp_link_httpd_t;

/** Adds a link before the start. Each serves one client at a time. */
esp_err_t wp_link_httpd_add(wp_link_httpd_t *httpd, wp_link_core_t *core);

/** Adds all of a server's clients, and loads its states that are records. It passes on an error of NVS. */
esp_err_t wp_link_httpd_add_server(wp_link_httpd_t *httpd, wp_link_server_core_t *server);

/** Takes the place of httpd_start(), and starts the adapter's task. `options` may be NULL. */
esp_err_t wp_link_httpd_start(wp_link_httpd_t *httpd, const wp_link_httpd_options_t *options);

/** The socket of a link's client, for getsockname() and getpeername(), or -1. Do not read, write or close it. */
int wp_link_httpd_socket(wp_link_httpd_t *httpd, const wp_link_core_t *core);

/** Stops the server and takes each link down. It waits for the adapter's task, so do not call it from a handler. */
void wp_link_httpd_stop(wp_link_httpd_t *httpd);

#ifdef __cplusplus
}
#endif

#endif
