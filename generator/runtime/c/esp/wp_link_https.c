/*
 * Takes an upgraded socket's TLS session away from esp_https_server, and drives it without waiting. A session is not
 * safe for two tasks, so it is used only under the adapter's lock.
 */
#include "esp_idf_version.h"
#include "sdkconfig.h"

#include "wp_link_clients.h"

/* arduino-esp32 2 compiles this too, and its ESP-IDF 4.4 does not tell of sessions that close. */
#if defined(CONFIG_ESP_HTTPS_SERVER_ENABLE) && ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 0, 0)

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>

#include "esp_log.h"
#include "esp_tls.h"
#include "mbedtls/ssl.h"

#include "wp_link_https.h"

/* mbedtls reads on for as long as records come that hold no data. A record takes two reads. */
#define READS_PER_TURN 8

typedef struct wp_link_tls_session {
    esp_tls_t *tls;
    mbedtls_ssl_context *ssl;
    int fd;
    unsigned reads_left;
    bool failed;
    /* The bytes of a record that the socket has not taken whole. mbedtls must be given the same ones again. */
    size_t held_len;
    uint8_t held[WP_LINK_HTTPD_OUT_SIZE];
} session_t;

/* The server's callbacks have no context, and `user_cb` is the only one that is shown a socket's session. */
static wp_link_httpd_t *s_httpd;
static esp_https_server_user_cb *s_user_cb;
static esp_tls_t *s_tls_of_socket[FD_SETSIZE];

static void note_session(esp_https_server_user_cb_arg_t *event)
{
    int fd;
    if (event->user_cb_state == HTTPD_SSL_USER_CB_SESS_CREATE && esp_tls_get_conn_sockfd(event->tls, &fd) == ESP_OK &&
        fd >= 0 && fd < FD_SETSIZE) {
        s_tls_of_socket[fd] = event->tls;
    }
    if (s_user_cb) {
        s_user_cb(event);
    }
}

static void end_session(httpd_handle_t server, int fd)
{
    wp_link_clients_end_session(s_httpd, server, fd);
}

static int read_socket(void *context, unsigned char *buf, size_t len)
{
    session_t *session = (session_t *)context;
    if (session->reads_left == 0) {
        return MBEDTLS_ERR_SSL_WANT_READ;
    }
    session->reads_left--;
    const ssize_t got = recv(session->fd, buf, len, MSG_DONTWAIT);
    return got >= 0 ? (int)got : wp_link_clients_would_block() ? MBEDTLS_ERR_SSL_WANT_READ : MBEDTLS_ERR_SSL_CONN_EOF;
}

static int write_socket(void *context, const unsigned char *buf, size_t len)
{
    const ssize_t sent = send(((session_t *)context)->fd, buf, len, MSG_DONTWAIT | MSG_NOSIGNAL);
    return sent > 0                                     ? (int)sent
           : sent == 0 || wp_link_clients_would_block() ? MBEDTLS_ERR_SSL_WANT_WRITE
                                                        : MBEDTLS_ERR_SSL_CONN_EOF;
}

static session_t *take(httpd_handle_t server, int fd)
{
    session_t *session = fd < FD_SETSIZE && s_tls_of_socket[fd] ? (session_t *)calloc(1, sizeof *session) : NULL;
    if (session) {
        session->fd = fd;
        session->tls = s_tls_of_socket[fd];
        session->ssl = (mbedtls_ssl_context *)esp_tls_get_ssl_context(session->tls);
        mbedtls_ssl_set_bio(session->ssl, session, write_socket, read_socket, NULL);
        /* Without its own function to free it, the server frees only its note of the session, and not the session. */
        httpd_sess_set_transport_ctx(server, fd, httpd_sess_get_transport_ctx(server, fd), NULL);
    }
    return session;
}

/* Gives a result of mbedtls as a socket would. */
static int outcome(session_t *session, int result)
{
    if (result >= 0) {
        return result;
    }
    session->failed = result != MBEDTLS_ERR_SSL_WANT_READ && result != MBEDTLS_ERR_SSL_WANT_WRITE;
    errno = session->failed ? ECONNRESET : EAGAIN;
    return -1;
}

static int read_session(session_t *session, uint8_t *buf, size_t len)
{
    session->reads_left = READS_PER_TURN;
    return session->failed ? 0 : outcome(session, mbedtls_ssl_read(session->ssl, buf, len));
}

/*
 * A record that is held counts as sent but for its last byte. So its frame can neither be overtaken nor count as done,
 * and the next call starts with that byte.
 */
static int write_session(session_t *session, const uint8_t *buf, size_t len)
{
    const int most = session->failed ? -1 : mbedtls_ssl_get_max_out_record_payload(session->ssl);
    if (most <= 0) {
        return outcome(session, MBEDTLS_ERR_SSL_CONN_EOF);
    }
    const bool resumes = session->held_len > 0;
    if (!resumes) {
        session->held_len = len < (size_t)most ? len : (size_t)most;
        memcpy(session->held, buf, session->held_len);
    }
    const int result = mbedtls_ssl_write(session->ssl, session->held, session->held_len);
    if (result > 0) {
        session->held_len = 0;
        return resumes ? 1 : result;
    }
    return result == MBEDTLS_ERR_SSL_WANT_WRITE && !resumes ? (int)session->held_len - 1 : outcome(session, result);
}

static bool has_unread(const session_t *session)
{
    return mbedtls_ssl_get_bytes_avail(session->ssl) > 0;
}

static void release(session_t *session)
{
    if (!session->failed && session->held_len == 0) {
        (void)mbedtls_ssl_close_notify(session->ssl);
    }
    esp_https_server_user_cb_arg_t event = {HTTPD_SSL_USER_CB_SESS_CLOSE, session->tls};
    note_session(&event);
    esp_tls_server_session_delete(session->tls);
    free(session);
}

esp_err_t wp_link_https_start(wp_link_httpd_t *httpd, const httpd_ssl_config_t *tls,
                              const wp_link_httpd_options_t *options)
{
    static const wp_link_tls_t calls = {take, read_session, write_session, has_unread, release, httpd_ssl_stop};
    if (s_httpd && s_httpd->server && s_httpd->tls) {
        return ESP_ERR_INVALID_STATE;
    }
    if (tls->transport_mode != HTTPD_SSL_TRANSPORT_SECURE || (options && options->http)) {
        ESP_LOGE("wp_link", "Keep transport_mode secure, and give the server's settings in the TLS config's `httpd`.");
        return ESP_ERR_INVALID_ARG;
    }
    httpd_ssl_config_t config = *tls;
    esp_err_t err = wp_link_clients_configure(httpd, options, &config.httpd);
    if (err != ESP_OK) {
        return err;
    }
    httpd->tls = &calls;
    s_httpd = httpd;
    s_user_cb = config.user_cb;
    config.user_cb = note_session;
    config.httpd.close_fn = end_session;
    err = httpd_ssl_start(&httpd->server, &config);
    return err == ESP_OK ? wp_link_clients_start(httpd) : err;
}

#endif
