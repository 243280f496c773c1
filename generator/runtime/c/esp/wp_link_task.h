/** What the adapters' tasks share. */
#ifndef WP_LINK_TASK_H
#define WP_LINK_TASK_H

#include <stdbool.h>
#include <stdint.h>

#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"
#include "freertos/task.h"

#include "wp_link_private.h"

#define WP_LINK_POLL_MS 10
#define WP_LINK_POLL_TICKS ((WP_LINK_POLL_MS + portTICK_PERIOD_MS - 1) / portTICK_PERIOD_MS)
#define WP_LINK_BUSY_ROUNDS 16

static inline uint32_t wp_link_task_now(void)
{
    return (uint32_t)(xTaskGetTickCount() * portTICK_PERIOD_MS);
}

/** Synced state and transfers write flash on this task, and ESP-IDF verifies a new image on it. */
static inline uint32_t wp_link_task_stack(const wp_link_core_t *core, uint32_t given, bool has_tls)
{
    return given ? given : 4096u + (has_tls ? 2048u : 0u) + (core->binding->service_count > 0 ? 4096u : 0u);
}

static inline bool wp_link_task_create(TaskFunction_t run, void *adapter, uint32_t stack_size, UBaseType_t priority)
{
    return xTaskCreate(run, "wp_link", stack_size, adapter, priority ? priority : 5, NULL) == pdPASS;
}

/** Sleeps now and then while input never runs dry, so that a flood cannot starve the tasks below. */
static inline void wp_link_task_rest(unsigned *busy_rounds, bool busy)
{
    *busy_rounds = busy ? *busy_rounds + 1 : 0;
    if (*busy_rounds >= WP_LINK_BUSY_ROUNDS) {
        *busy_rounds = 0;
        vTaskDelay(1);
    }
}

/** Asks a task to stop, and waits until it has. */
static inline void wp_link_task_stop(SemaphoreHandle_t lock, bool *stopping, const bool *running)
{
    xSemaphoreTake(lock, portMAX_DELAY);
    *stopping = true;
    while (*running) {
        xSemaphoreGive(lock);
        vTaskDelay(1);
        xSemaphoreTake(lock, portMAX_DELAY);
    }
    xSemaphoreGive(lock);
}

#endif
