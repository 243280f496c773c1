#include "wp_link_ota.h"

#include "esp_log.h"
#include "esp_ota_ops.h"
#include "esp_system.h"
#include "freertos/FreeRTOS.h"
#include "freertos/timers.h"

#include "wp_link_private.h"

/* Time for the answer to reach the page, and for a state that has changed to be saved. */
#define RESTART_MS 2000

static const char TAG[] = "wp_link_ota";

/*
 * Set from the start of an upload until it has failed. An image that is installed must not be overwritten.
 * It is a word, since gcc 12 for RISC-V needs libatomic to exchange a byte.
 */
static uint32_t s_is_busy;
static const esp_partition_t *s_partition;
static esp_ota_handle_t s_handle;
static void (*s_installed)(void);

static bool succeeds(const char *step, esp_err_t err)
{
    if (err != ESP_OK) {
        ESP_LOGW(TAG, "%s: %s", step, esp_err_to_name(err));
    }
    return err == ESP_OK;
}

static void let_go(void)
{
    __atomic_store_n(&s_is_busy, false, __ATOMIC_RELEASE);
}

static bool take(wp_link_request_t request, const uint8_t *bytes, size_t len)
{
    (void)request;
    return succeeds("esp_ota_write", esp_ota_write(s_handle, bytes, len));
}

static void restart(TimerHandle_t timer)
{
    (void)timer;
    esp_restart();
}

static bool end(wp_link_request_t request)
{
    static StaticTimer_t timer;
    (void)request;
    /* esp_ota_end() frees the handle, whatever it gives. */
    if (!succeeds("esp_ota_end", esp_ota_end(s_handle)) ||
        !succeeds("esp_ota_set_boot_partition", esp_ota_set_boot_partition(s_partition))) {
        let_go();
        return false;
    }
    if (s_installed) {
        s_installed();
    } else {
        xTimerStart(xTimerCreateStatic(TAG, pdMS_TO_TICKS(RESTART_MS), pdFALSE, NULL, restart, &timer), portMAX_DELAY);
    }
    return true;
}

static void give_up(wp_link_request_t request, wp_err_t why)
{
    (void)request;
    ESP_LOGW(TAG, "the upload ended early: %s", wp_err_name(why));
    (void)esp_ota_abort(s_handle);
    let_go();
}

const wp_link_bytes_receiver_t *wp_link_ota_begin(wp_link_request_t request, uint32_t size, void (*installed)(void))
{
    static const wp_link_bytes_receiver_t receiver = {take, end, give_up};
    if (request.core->mode == WP_LINK_MODE_SERVER && !request.core->is_role_given) {
        ESP_LOGW(TAG, "declined: this client has its role by default, and so could be anyone");
        return NULL;
    }
    if (__atomic_exchange_n(&s_is_busy, true, __ATOMIC_ACQUIRE)) {
        ESP_LOGW(TAG, "declined: another upload is running, or waits for the restart");
        return NULL;
    }
    s_partition = esp_ota_get_next_update_partition(NULL);
    s_installed = installed;
    /* Each sector is erased as it is reached. To erase them all now would stop the link for seconds. */
    if (succeeds("esp_ota_begin", !s_partition ? ESP_ERR_NOT_FOUND
                                  : size > s_partition->size
                                      ? ESP_ERR_INVALID_SIZE
                                      : esp_ota_begin(s_partition, OTA_WITH_SEQUENTIAL_WRITES, &s_handle))) {
        return &receiver;
    }
    let_go();
    return NULL;
}
