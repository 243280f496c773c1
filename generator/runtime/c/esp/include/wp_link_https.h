/** Serves links as wss:// from esp_https_server. All else is as in wp_link_httpd.h. */
#ifndef WP_LINK_HTTPS_H
#define WP_LINK_HTTPS_H

#include "esp_idf_version.h"
#include "sdkconfig.h"

#if ESP_IDF_VERSION < ESP_IDF_VERSION_VAL(5, 0, 0)
#error "wss:// needs ESP-IDF 5 or later, as in arduino-esp32 3."
#endif
#ifndef CONFIG_ESP_HTTPS_SERVER_ENABLE
#error "Set CONFIG_ESP_HTTPS_SERVER_ENABLE=y, and have your component require esp_https_server."
#endif

#include "esp_https_server.h"

#include "wp_link_httpd.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Takes the place of httpd_ssl_start() and of wp_link_httpd_start(). The server's settings are `tls->httpd`, so leave
 * out `options->http`. For a WebSocket, `tls->user_cb` hears of the close on the adapter's task.
 * One such server can run at a time. wp_link_httpd_stop() stops it.
 */
esp_err_t wp_link_https_start(wp_link_httpd_t *httpd, const httpd_ssl_config_t *tls,
                              const wp_link_httpd_options_t *options);

#ifdef __cplusplus
}
#endif

#endif
