/** The task that serves the sockets which wp_link_httpd.c has taken over. */
#ifndef WP_LINK_CLIENTS_H
#define WP_LINK_CLIENTS_H

#include <errno.h>

#include "wp_link_httpd.h"

enum {
    WP_LINK_STAGE_FREE,
    WP_LINK_STAGE_UPGRADED, /* The server still holds the socket. */
    WP_LINK_STAGE_TAKEN,    /* The adapter's task has yet to see it. */
    WP_LINK_STAGE_OPEN,
    WP_LINK_STAGE_BROKEN
};

/** What wp_link_https.c does with a session. Nothing else names it, so a program without TLS links none. */
typedef struct wp_link_tls {
    struct wp_link_tls_session *(*take)(httpd_handle_t server, int fd);
    /* As recv() and send() on a socket that never waits. */
    int (*decrypt)(struct wp_link_tls_session *session, uint8_t *buf, size_t len);
    int (*encrypt)(struct wp_link_tls_session *session, const uint8_t *buf, size_t len);
    /* Whether decrypted bytes wait, which select() does not see. */
    bool (*has_unread)(const struct wp_link_tls_session *session);
    void (*release)(struct wp_link_tls_session *session);
    esp_err_t (*stop)(httpd_handle_t server);
} wp_link_tls_t;

static inline bool wp_link_clients_would_block(void)
{
    return errno == EAGAIN || errno == EINTR || errno == ENOMEM;
}

static inline void wp_link_clients_lock(wp_link_httpd_t *httpd)
{
    xSemaphoreTake(httpd->lock, portMAX_DELAY);
}

static inline void wp_link_clients_unlock(wp_link_httpd_t *httpd)
{
    xSemaphoreGive(httpd->lock);
}

/* The steps of a start, before and after that of the server, and the server's `close_fn`. */
esp_err_t wp_link_clients_configure(wp_link_httpd_t *httpd, const wp_link_httpd_options_t *options,
                                    httpd_config_t *config);
esp_err_t wp_link_clients_start(wp_link_httpd_t *httpd);
void wp_link_clients_end_session(wp_link_httpd_t *httpd, httpd_handle_t server, int fd);

void wp_link_clients_run(void *adapter);
void wp_link_clients_guard(void *owner, bool enter);
void wp_link_clients_close(wp_link_httpd_t *httpd, httpd_handle_t server, int fd);

#endif
