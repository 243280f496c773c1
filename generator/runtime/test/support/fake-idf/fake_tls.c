/*
 * A FAKE of esp_https_server and mbedtls: see fake_idf.h. The bytes stay plain. It reads ahead where select() does not
 * see, and aborts if two tasks use one session, or if a write that had to wait is not repeated with the same bytes.
 */
#include <assert.h>
#include <stdatomic.h>
#include <string.h>

#include "fake_idf.h"

struct fake_tls {
    int fd;
    atomic_bool in_use;
    void *context;
    int (*put)(void *, const unsigned char *, size_t);
    int (*get)(void *, unsigned char *, size_t);
    uint8_t in[16384], out[200];
    size_t in_at, in_len, out_at, out_len;
};

static esp_https_server_user_cb *s_user_cb;
/* The session that the server owns. */
static esp_tls_t *s_owned;

static void on_session(int fd, bool opens)
{
    if (opens) {
        s_owned = calloc(1, sizeof *s_owned);
        s_owned->fd = fd;
        s_user_cb(&(esp_https_server_user_cb_arg_t){HTTPD_SSL_USER_CB_SESS_CREATE, s_owned});
    } else {
        free(s_owned);
    }
}

esp_err_t httpd_ssl_start(httpd_handle_t *server, httpd_ssl_config_t *config)
{
    s_user_cb = config->user_cb;
    fake_session = on_session;
    return httpd_start(server, &config->httpd);
}

void httpd_sess_set_transport_ctx(httpd_handle_t server, int fd, void *context, void (*free_fn)(void *))
{
    s_owned = NULL;
}

esp_err_t esp_tls_get_conn_sockfd(esp_tls_t *tls, int *fd)
{
    *fd = tls->fd;
    return ESP_OK;
}

void esp_tls_server_session_delete(esp_tls_t *tls)
{
    free(tls);
}

void mbedtls_ssl_set_bio(mbedtls_ssl_context *ssl, void *context, int (*put)(void *, const unsigned char *, size_t),
                         int (*get)(void *, unsigned char *, size_t), void *get_with_timeout)
{
    ssl->context = context;
    ssl->put = put;
    ssl->get = get;
}

size_t mbedtls_ssl_get_bytes_avail(const mbedtls_ssl_context *ssl)
{
    assert(!ssl->in_use);
    return ssl->in_len - ssl->in_at;
}

int mbedtls_ssl_read(mbedtls_ssl_context *ssl, unsigned char *buf, size_t len)
{
    assert(!atomic_exchange(&ssl->in_use, true));
    int result = 1;
    if (ssl->in_at == ssl->in_len && (result = ssl->get(ssl->context, ssl->in, sizeof ssl->in)) > 0) {
        ssl->in_at = 0;
        ssl->in_len = (size_t)result;
    }
    if (result > 0) {
        result = (int)(len < ssl->in_len - ssl->in_at ? len : ssl->in_len - ssl->in_at);
        memcpy(buf, ssl->in + ssl->in_at, (size_t)result);
        ssl->in_at += (size_t)result;
    }
    ssl->in_use = false;
    return result;
}

int mbedtls_ssl_write(mbedtls_ssl_context *ssl, const unsigned char *buf, size_t len)
{
    assert(!atomic_exchange(&ssl->in_use, true));
    if (ssl->out_at == ssl->out_len) {
        memcpy(ssl->out, buf, len);
        ssl->out_at = 0;
        ssl->out_len = len;
    }
    assert(len == ssl->out_len && memcmp(buf, ssl->out, len) == 0);
    int result = 0;
    while (ssl->out_at < len && (result = ssl->put(ssl->context, ssl->out + ssl->out_at, len - ssl->out_at)) > 0) {
        ssl->out_at += (size_t)result;
    }
    ssl->in_use = false;
    return result > 0 ? (int)len : result;
}
