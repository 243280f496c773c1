#include "esp_event.h"
#include "esp_log.h"
#include "sdkconfig.h"

#include "board.h"
#include "lamp.h"
#include "lamp_link_httpd.h"
#include "page.h"

#define MAX_PAGES 4
#define MOST_LEVEL 90

static lamp_server_t s_server;
static lamp_client_t s_clients[MAX_PAGES];
static lamp_link_httpd_t s_httpd;

/* Runs at the start, and after each change. This is the place to drive a real light. */
static void show(lamp_server_t *server, const lamp_settings_t *settings)
{
    ESP_LOGI("lamp", "%s, level %d", settings->on ? "on" : "off", settings->level);
}

/* Sees the settings as a page would have them. The firmware's own changes go through lamp_server_set_light(). */
static bool allow(lamp_client_t *page, lamp_settings_t *next, lamp_link_request_t request)
{
    if (next->level <= MOST_LEVEL) {
        return true;
    }
    const lamp_refusal_t refusal = {.kind = LAMP_REFUSAL_TOO_BRIGHT, .value.too_bright.most = MOST_LEVEL};
    lamp_link_device_fail_light(request, &refusal);
    return false;
}

void app_main(void)
{
    static const lamp_server_handlers_t handlers = {.on_light = show, .on_write_light = allow};
    httpd_config_t http = HTTPD_DEFAULT_CONFIG();
    http.server_port = CONFIG_LAMP_HTTP_PORT;
    http.ctrl_port = CONFIG_LAMP_HTTP_PORT; /* UDP. On the linux target, no two programs can share one. */
    http.lru_purge_enable = true;
    http.uri_match_fn = httpd_uri_match_wildcard;
    const lamp_link_httpd_options_t options = {.http = &http};

    ESP_ERROR_CHECK(esp_event_loop_create_default());
    board_start();
    lamp_server_init(&s_server, s_clients, MAX_PAGES, &handlers, NULL);
    ESP_ERROR_CHECK(lamp_link_httpd_add_server(&s_httpd, &s_server.core));
    ESP_ERROR_CHECK(lamp_link_httpd_start(&s_httpd, &options));
    ESP_ERROR_CHECK(page_serve(s_httpd.server));
}
