/* Firmware for the FAKE ESP-IDF. Ask gives how many Asks its link has seen; Command makes two tasks send Notes. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lab.h"
#include "lab_link_https.h"
#include "lab_link_uart.h"
#include "lab_link_usb.h"

#define LINKS 4
#define NOTES_PER_LEVEL 300u
#define ASK_TICK_GAP 1
#define ASK_SLOWLY 2
#define ASK_TIME 3

static lab_link_device_t s_links[LINKS];
static lab_link_httpd_t s_httpd;
static uint16_t s_asks[LINKS];
static uint16_t s_longest_tick_gap;

typedef struct {
    lab_link_device_t *link;
    uint32_t first, count;
} burst_t;

static void send_burst(void *arg)
{
    const burst_t burst = *(burst_t *)arg;
    lab_note_t note = {.data.count = 300};
    for (note.number = burst.first; note.number < burst.first + burst.count;) {
        memset(note.data.items, (int)(note.number % 251), sizeof note.data.items);
        const lab_err_t err = lab_link_device_send_note(burst.link, &note);
        if (err == LAB_ERR_LINK_DOWN) {
            return;
        }
        note.number += err == LAB_OK;
        if (err == LAB_ERR_QUEUE_FULL) {
            vTaskDelay(1);
        }
    }
}

static void on_command(lab_link_device_t *link, const lab_command_t *msg)
{
    static burst_t bursts[LINKS][2];
    for (uint32_t task = 0; task < 2; task++) {
        burst_t *burst = &bursts[link - s_links][task];
        *burst = (burst_t){link, task * 1000000, msg->level == 9 ? 999999 : msg->level * NOTES_PER_LEVEL};
        xTaskCreate(send_burst, "", 0, burst, 0, NULL);
    }
}

static void on_ask(lab_link_device_t *link, const lab_ask_t *msg, lab_link_request_t request)
{
    if (msg->n == ASK_SLOWLY) {
        fake_advance(100000);
        assert(lab_link_device_reply_ask(request, &(lab_answer_t){0}) == LAB_ERR_LINK_DOWN);
        return;
    }
    const uint16_t n = msg->n == ASK_TICK_GAP ? s_longest_tick_gap
                       : msg->n == ASK_TIME   ? (uint16_t)xTaskGetTickCount()
                                              : ++s_asks[link - s_links];
    lab_link_device_reply_ask(request, &(lab_answer_t){.n = n});
}

static void on_tick(void *context, uint32_t now)
{
    static uint32_t s_last;
    s_longest_tick_gap = now - s_last > s_longest_tick_gap ? (uint16_t)(now - s_last) : s_longest_tick_gap;
    s_last = now;
}

static void phase_changed(lab_link_device_t *link, lab_link_phase_t phase)
{
    assert(lab_link_get_phase(&link->core) == phase);
    assert(!s_httpd.client_count || phase == LAB_LINK_PHASE_DOWN || lab_link_httpd_socket(&s_httpd, &link->core) > 2);
    s_asks[link - s_links] = 0;
}

static void keep_sending(void *link)
{
    for (;; vTaskDelay(1)) {
        assert(lab_link_device_send_nudge(link, &(lab_nudge_t){0}) == LAB_ERR_LINK_DOWN);
    }
}

static void restart(lab_link_uart_t *uart)
{
    xTaskCreate(keep_sending, "", 0, &s_links[0], 0, NULL);
    for (int i = 0; i < 10; i++) {
        lab_link_uart_stop(uart);
        assert(lab_link_uart_start(uart, &s_links[0].core, &(lab_link_uart_options_t){0}) == ESP_OK);
        assert(!uart->stopping && fake_mutexes == 1);
    }
    lab_link_uart_stop(uart);
}

/* Has the link call until no host has taken three of its writes, and then says so. */
static void report_stall(void *context, uint32_t now)
{
    static bool s_has_reported;
    fake_advance(s_has_reported ? 0 : 250);
    if (fake_usb_timeouts >= 3 && !s_has_reported) {
        s_has_reported = dprintf(2, "stalled") > 0;
    }
}

static void log_beside_link(void)
{
    static lab_link_usb_t s_usb;
    fake_console_print("ESP-ROM:esp32c6-20220919\r\n");
    assert(lab_link_usb_start(&s_usb, &s_links[0].core, &(lab_link_usb_options_t){.on_tick = report_stall}) == ESP_OK);
    for (unsigned i = 0;; i++) {
        char line[64];
        snprintf(line, sizeof line, "\033[0;32mI (%u) app: 21 °C\033[0m\r\n", i);
        fake_console_print(line);
        vTaskDelay(fake_usb_timeouts > 0);
    }
}

/* The header X-Pass has the role's number. */
static lab_link_role_t authorize(void *context, httpd_req_t *req, lab_link_core_t *core)
{
    char pass[4];
    assert(context == &s_httpd && lab_link_get_phase(core) == LAB_LINK_PHASE_DOWN);
    return httpd_req_get_hdr_value_str(req, "X-Pass", pass, sizeof pass) == ESP_OK ? (lab_link_role_t)atoi(pass)
                                                                                   : LAB_LINK_NO_ROLE;
}

int main(int argc, char **argv)
{
    static const lab_link_device_handlers_t handlers = {
        .phase_changed = phase_changed, .on_ask = on_ask, .on_command = on_command};
    static lab_link_uart_t uart;
    for (int i = 0; i < LINKS; i++) {
        lab_link_device_init(&s_links[i], &handlers, NULL);
        s_links[i].core.longest_silence_ms = UINT32_MAX;
    }
    if (strcmp(argv[1], "usb") == 0) {
        log_beside_link();
    }
    if (strcmp(argv[1], "uart") == 0) {
        assert(lab_link_uart_start(&uart, &s_links[0].core, &(lab_link_uart_options_t){0}) == ESP_OK);
        if (argc > 2) {
            restart(&uart);
            return 0;
        }
        pause();
    }
    for (int i = 0; i < LINKS; i++) {
        assert(lab_link_httpd_add(&s_httpd, &s_links[i].core) == ESP_OK);
    }
    httpd_config_t http = HTTPD_DEFAULT_CONFIG();
    lab_link_httpd_options_t options = {.http = &http, .client_role = LAB_LINK_ROLE_PAGE};
    const char *setting = argc > 3 ? argv[2] : "";
    if (strcmp(setting, "sockets") == 0) {
        http.max_open_sockets = (uint16_t)atoi(argv[3]);
    } else if (strcmp(setting, "headers") == 0) {
        fake_header_bytes = atoi(argv[3]);
    } else if (strcmp(setting, "tick") == 0) {
        fake_tick_ms = atoi(argv[3]);
        fake_waits_take_time = true;
        options.on_tick = on_tick;
    } else if (strcmp(setting, "authorize") == 0) {
        options.authorize = authorize;
        options.context = &s_httpd;
    }
    const bool secure = strcmp(argv[1], "https") == 0;
    options.http = secure ? NULL : &http;
    if ((secure ? lab_link_https_start(&s_httpd, &(httpd_ssl_config_t){.httpd = http}, &options)
                : lab_link_httpd_start(&s_httpd, &options)) != ESP_OK) {
        return 3;
    }
    assert(lab_link_httpd_socket(&s_httpd, NULL) == -1);
    for (unsigned ticks; scanf("%u", &ticks) == 1;) {
        fake_advance(ticks);
    }
    lab_link_httpd_stop(&s_httpd);
    return 0;
}
