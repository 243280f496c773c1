/*
 * esp_http_server reads and writes a WebSocket frame with blocking calls on its one task, so a single slow client holds
 * up all. This adapter answers the upgrade as an ordinary request, takes the socket over, and never waits on it.
 */
#include "wp_link_httpd.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>

#include "esp_idf_version.h"
#include "esp_log.h"
#include "sdkconfig.h"

#include "wp_link_clients.h"
#include "wp_link_private.h"
#include "wp_link_task.h"

#define LONGEST_ORIGIN 128
/* The server keeps one to listen on, and two for its messages to itself. */
#define SERVER_SOCKETS 3
/* A browser's upgrade takes about 500 bytes of headers before any cookie. */
#define LEAST_HEADER_BYTES 1024

static const char *const s_tag = "wp_link";

static wp_link_httpd_client_t *find_client(wp_link_httpd_t *httpd, uint8_t stage, int fd)
{
    for (size_t i = 0; i < httpd->client_count; i++) {
        if (httpd->clients[i].stage == stage && (stage == WP_LINK_STAGE_FREE || httpd->clients[i].fd == fd)) {
            return &httpd->clients[i];
        }
    }
    return NULL;
}

/* The server ends each session here. That of an upgraded socket leaves the socket open. */
void wp_link_clients_end_session(wp_link_httpd_t *httpd, httpd_handle_t server, int fd)
{
    wp_link_clients_lock(httpd);
    wp_link_httpd_client_t *client = find_client(httpd, WP_LINK_STAGE_UPGRADED, fd);
    bool taken = client && !httpd->stopping;
    if (client) {
        client->session = taken && httpd->tls ? httpd->tls->take(server, fd) : NULL;
        taken = taken && (!httpd->tls || client->session);
        client->stage = taken ? WP_LINK_STAGE_TAKEN : WP_LINK_STAGE_FREE;
    }
    wp_link_clients_unlock(httpd);
    if (!taken) {
        wp_link_clients_close(httpd, server, fd);
    }
}

static void end_session(httpd_handle_t server, int fd)
{
    wp_link_clients_end_session((wp_link_httpd_t *)httpd_get_global_transport_ctx(server), server, fd);
}

static int always_pending(httpd_handle_t server, int fd)
{
    (void)server, (void)fd;
    return 1;
}

static int never_receive(httpd_handle_t server, int fd, char *buf, size_t len, int flags)
{
    (void)server, (void)fd, (void)buf, (void)len, (void)flags;
    return HTTPD_SOCK_ERR_FAIL;
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static esp_err_t answer(httpd_req_t *req, const char *status, const char *why)
{
    httpd_resp_set_status(req, status);
    httpd_resp_set_type(req, "text/plain");
    httpd_resp_set_hdr(req, "Sec-WebSocket-Version", "13");
    httpd_resp_set_hdr(req, "Connection", "close");
    return httpd_resp_sendstr(req, why);
}

static esp_err_t turn_away(httpd_req_t *req, const char *status, const char *why)
{
    ESP_LOGW(s_tag, "Refused a WebSocket. %s", why);
    return answer(req, status, why);
}

/* A page that has lost its socket asks with a plain request whether a new one would get a link. */
static esp_err_t answer_probe(httpd_req_t *req, wp_link_httpd_t *httpd)
{
    wp_link_clients_lock(httpd);
    const bool full = !find_client(httpd, WP_LINK_STAGE_FREE, -1);
    wp_link_clients_unlock(httpd);
    return full ? answer(req, "503 Service Unavailable", "Every link is in use.")
                : answer(req, "400 Bad Request", "This address takes a WebSocket.");
}

static bool read_header(httpd_req_t *req, const char *name, char *value, size_t size)
{
    return httpd_req_get_hdr_value_str(req, name, value, size) == ESP_OK;
}

/* Only browsers send an Origin, and only a browser can be led here by a foreign page. */
static bool is_origin_ok(httpd_req_t *req, const char *const *allowed)
{
    char origin[LONGEST_ORIGIN], host[LONGEST_ORIGIN];
    const esp_err_t err = httpd_req_get_hdr_value_str(req, "Origin", origin, sizeof origin);
    const char *own = read_header(req, "Host", host, sizeof host) ? host : "";
    return err == ESP_ERR_NOT_FOUND || wp_link_rfc6455_origin_ok(err == ESP_OK ? origin : "", own, allowed);
}

static bool send_text(httpd_req_t *req, const char *text)
{
    return httpd_send(req, text, strlen(text)) == (int)strlen(text);
}

static esp_err_t upgrade(httpd_req_t *req)
{
    wp_link_httpd_t *httpd = (wp_link_httpd_t *)req->user_ctx;
    const int fd = httpd_req_to_sockfd(req), on = 1;
    char key[WP_LINK_RFC6455_KEY_LEN + 2], text[WP_LINK_RFC6455_ACCEPT_LEN + 1];
    if (!read_header(req, "Upgrade", text, sizeof text)) {
        return answer_probe(req, httpd);
    }
    if (strcasecmp(text, "websocket") != 0 || !read_header(req, "Sec-WebSocket-Version", text, sizeof text) ||
        strcmp(text, "13") != 0 || !read_header(req, "Sec-WebSocket-Key", key, sizeof key) ||
        strlen(key) != WP_LINK_RFC6455_KEY_LEN) {
        return turn_away(req, "400 Bad Request", "The request is not an upgrade of version 13.");
    }
    if (!is_origin_ok(req, httpd->options.origins)) {
        httpd->refused_origin++;
        return turn_away(req, "403 Forbidden",
                         "The page's Origin is foreign or a public name, and `origins` lacks it.");
    }
    wp_link_clients_lock(httpd);
    wp_link_httpd_client_t *client =
        find_client(httpd, WP_LINK_STAGE_UPGRADED, fd) ? NULL : find_client(httpd, WP_LINK_STAGE_FREE, -1);
    wp_link_clients_unlock(httpd);
    if (!client) {
        httpd->refused_full++;
        return turn_away(req, "503 Service Unavailable", "Every link is in use.");
    }
    /* Only this task takes a free link, so it stays free while the hook runs. */
    const wp_link_httpd_options_t *options = &httpd->options;
    client->first_role =
        options->authorize ? options->authorize(options->context, req, client->core) : options->client_role;
    if (options->authorize && client->first_role == WP_LINK_NO_ROLE) {
        httpd->refused_access++;
        return turn_away(req, "403 Forbidden", "Access is denied.");
    }
    wp_link_clients_lock(httpd);
    client->stage = WP_LINK_STAGE_UPGRADED;
    client->fd = fd;
    wp_link_clients_unlock(httpd);
    wp_link_rfc6455_accept(key, text);
    if (!send_text(req, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        "Sec-WebSocket-Accept: ") ||
        !send_text(req, text) || !send_text(req, "\r\n\r\n")) {
        return ESP_FAIL;
    }
    (void)setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    /* The server's next turn now ends the session without reading. Failing here would too, but logs a warning. */
    httpd_sess_set_recv_override(req->handle, fd, never_receive);
    httpd_sess_set_pending_override(req->handle, fd, always_pending);
    return httpd_queue_work(req->handle, do_nothing, NULL);
}

esp_err_t wp_link_httpd_add(wp_link_httpd_t *httpd, wp_link_core_t *core)
{
    if (httpd->server) {
        return ESP_ERR_INVALID_STATE;
    }
    if (httpd->client_count == WP_LINK_HTTPD_MAX_CLIENTS) {
        return ESP_ERR_NO_MEM;
    }
    if (!httpd->lock) {
        httpd->lock = xSemaphoreCreateMutexStatic(&httpd->lock_storage);
    }
    wp_link_httpd_client_t *client = &httpd->clients[httpd->client_count++];
    client->httpd = httpd;
    client->core = core;
    wp_link_set_guard(core, wp_link_clients_guard, client);
    return ESP_OK;
}

esp_err_t wp_link_httpd_add_server(wp_link_httpd_t *httpd, wp_link_server_core_t *server)
{
    esp_err_t err = httpd->server ? ESP_ERR_INVALID_STATE : wp_link_load(server);
    for (size_t i = 0; i < server->client_count && err == ESP_OK; i++) {
        err = wp_link_httpd_add(httpd, wp_link_client_at(server, i));
    }
    return err;
}

esp_err_t wp_link_clients_configure(wp_link_httpd_t *httpd, const wp_link_httpd_options_t *options,
                                    httpd_config_t *config)
{
#ifndef CONFIG_HTTPD_WS_SUPPORT
    ESP_LOGE(s_tag, "Set CONFIG_HTTPD_WS_SUPPORT=y: without it the server refuses every upgrade.");
    return ESP_ERR_NOT_SUPPORTED;
#endif
    if (httpd->server) {
        return ESP_ERR_INVALID_STATE;
    }
    memset(&httpd->options, 0, sizeof httpd->options);
    if (options) {
        httpd->options = *options;
    }
    if (httpd->client_count == 0 || config->max_open_sockets <= httpd->client_count || config->global_transport_ctx) {
        ESP_LOGE(s_tag, "Add at least one link, make max_open_sockets larger than their number, "
                        "and leave TLS to wp_link_https_start().");
        return ESP_ERR_INVALID_ARG;
    }
#ifdef CONFIG_LWIP_MAX_SOCKETS
    /* httpd_start() checks this too, but is not told of the links' sockets. */
    if (config->max_open_sockets + SERVER_SOCKETS > CONFIG_LWIP_MAX_SOCKETS) {
        ESP_LOGE(s_tag, "Set CONFIG_LWIP_MAX_SOCKETS to at least %d, or lower max_open_sockets.",
                 config->max_open_sockets + SERVER_SOCKETS);
        return ESP_ERR_INVALID_ARG;
    }
#endif
#if ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 5, 0)
    if ((config->max_req_hdr_len ? config->max_req_hdr_len : CONFIG_HTTPD_MAX_REQ_HDR_LEN) < LEAST_HEADER_BYTES) {
        config->max_req_hdr_len = LEAST_HEADER_BYTES;
    }
#else
    if (CONFIG_HTTPD_MAX_REQ_HDR_LEN < LEAST_HEADER_BYTES) {
        ESP_LOGE(s_tag, "Set CONFIG_HTTPD_MAX_REQ_HDR_LEN=1024 or more: a browser's upgrade may not fit in less.");
        return ESP_ERR_NOT_SUPPORTED;
    }
#endif
    httpd->close_fn = config->close_fn;
    config->max_open_sockets = (uint16_t)(config->max_open_sockets - httpd->client_count);
    httpd->tls = NULL;
    return ESP_OK;
}

esp_err_t wp_link_clients_start(wp_link_httpd_t *httpd)
{
    httpd_uri_t route;
    memset(&route, 0, sizeof route);
    route.uri = httpd->options.uri ? httpd->options.uri : "/ws";
    route.method = HTTP_GET;
    route.handler = upgrade;
    route.user_ctx = httpd;
    esp_err_t err = httpd_register_uri_handler(httpd->server, &route);
    if (err == ESP_OK) {
        wp_link_clients_lock(httpd);
        httpd->stopping = false;
        httpd->running = wp_link_task_create(
            wp_link_clients_run, httpd,
            wp_link_task_stack(httpd->clients[0].core, httpd->options.stack_size, httpd->tls != NULL),
            httpd->options.priority);
        err = httpd->running ? ESP_OK : ESP_ERR_NO_MEM;
        wp_link_clients_unlock(httpd);
    }
    if (err != ESP_OK) {
        wp_link_httpd_stop(httpd);
    }
    return err;
}

esp_err_t wp_link_httpd_start(wp_link_httpd_t *httpd, const wp_link_httpd_options_t *options)
{
    httpd_config_t config = HTTPD_DEFAULT_CONFIG();
    config.lru_purge_enable = true;
    if (options && options->http) {
        config = *options->http;
    }
    esp_err_t err = wp_link_clients_configure(httpd, options, &config);
    if (err != ESP_OK) {
        return err;
    }
    config.close_fn = end_session;
    config.global_transport_ctx = httpd;
    config.global_transport_ctx_free_fn = do_nothing;
    err = httpd_start(&httpd->server, &config);
    return err == ESP_OK ? wp_link_clients_start(httpd) : err;
}

int wp_link_httpd_socket(wp_link_httpd_t *httpd, const wp_link_core_t *core)
{
    int fd = -1;
    for (size_t i = 0; i < httpd->client_count; i++) {
        const wp_link_httpd_client_t *client = &httpd->clients[i];
        if (client->core == core) {
            wp_link_clients_lock(httpd);
            fd = client->stage == WP_LINK_STAGE_OPEN ? client->fd : -1;
            wp_link_clients_unlock(httpd);
        }
    }
    return fd;
}

void wp_link_httpd_stop(wp_link_httpd_t *httpd)
{
    if (httpd->server) {
        wp_link_task_stop(httpd->lock, &httpd->stopping, &httpd->running);
        (httpd->tls ? httpd->tls->stop : httpd_stop)(httpd->server);
        httpd->server = NULL;
    }
}
