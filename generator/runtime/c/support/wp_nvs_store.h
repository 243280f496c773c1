/*
 * How any record gets into NVS and out again. Private to this component.
 *
 * There is no lock: calls share no memory, and NVS reads or writes a whole blob under its own. Where a renamed record
 * has several keys, the order of the steps keeps it right, whether another task or a power cut comes between them.
 */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "nvs.h"

#include "wp_error.h"

typedef struct {
    const char *space;
    const char *const *keys; /* The current one, then those of its former names. */
    size_t key_count;
    size_t value_size;
    size_t max_stored_size;
    wp_err_t (*encode)(const void *value, uint8_t *buf, size_t cap, size_t *len);
    wp_err_t (*decode)(void *value, const uint8_t *buf, size_t len);
} wire_nvs_record_t;

/* A record may hold a password, and a compiler would drop a memset before free. */
static void wire_nvs_wipe_and_free(void *memory, size_t size)
{
    volatile uint8_t *bytes = (volatile uint8_t *)memory;
    for (size_t i = 0; i < size; i++) {
        bytes[i] = 0;
    }
    free(memory);
}

static esp_err_t wire_nvs_read(const wire_nvs_record_t *record, uint8_t *buf, size_t *len)
{
    nvs_handle_t handle;
    esp_err_t err = nvs_open(record->space, NVS_READONLY, &handle);
    if (err != ESP_OK) {
        return err;
    }
    /* The current key is tried again after the former ones, since another task's save may just have moved the record.
     */
    const size_t tries = record->key_count > 1 ? record->key_count + 1 : 1;
    err = ESP_ERR_NVS_NOT_FOUND;
    for (size_t i = 0; i < tries && err == ESP_ERR_NVS_NOT_FOUND; i++) {
        *len = record->max_stored_size;
        err = nvs_get_blob(handle, record->keys[i % record->key_count], buf, len);
    }
    nvs_close(handle);
    /* What is larger than every known layout has none of them. */
    return *len > record->max_stored_size ? ESP_ERR_INVALID_VERSION : err;
}

static esp_err_t wire_nvs_load(const wire_nvs_record_t *record, void *value)
{
    /* A decoder that fails has written part of its value, so it works on a copy. The bytes follow that copy. */
    const size_t size = record->value_size + record->max_stored_size;
    uint8_t *copy = (uint8_t *)calloc(1, size);
    if (!copy) {
        return ESP_ERR_NO_MEM;
    }
    uint8_t *buf = copy + record->value_size;
    size_t len = 0;
    esp_err_t err = wire_nvs_read(record, buf, &len);
    if (err == ESP_OK) {
        const wp_err_t refusal = record->decode(copy, buf, len);
        if (refusal == WP_OK) {
            memcpy(value, copy, record->value_size);
        } else {
            err = refusal == WP_ERR_UNKNOWN_LAYOUT ? ESP_ERR_INVALID_VERSION : ESP_ERR_INVALID_CRC;
        }
    }
    wire_nvs_wipe_and_free(copy, size);
    return err;
}

/* Stores the bytes, if there are any, under the current key, and erases every other key. */
static esp_err_t wire_nvs_replace(const wire_nvs_record_t *record, const uint8_t *buf, size_t len)
{
    nvs_handle_t handle;
    esp_err_t err = nvs_open(record->space, NVS_READWRITE, &handle);
    if (err != ESP_OK) {
        return err;
    }
    if (buf) {
        err = nvs_set_blob(handle, record->keys[0], buf, len);
    }
    /* Against the order of a load, so that erasing one key never uncovers a stale one. */
    const size_t kept = buf ? 1 : 0;
    for (size_t i = record->key_count; i > kept && err == ESP_OK; i--) {
        err = nvs_erase_key(handle, record->keys[i - 1]);
        if (err == ESP_ERR_NVS_NOT_FOUND) {
            err = ESP_OK;
        }
    }
    if (err == ESP_OK) {
        err = nvs_commit(handle);
    }
    nvs_close(handle);
    return err;
}

static esp_err_t wire_nvs_save(const wire_nvs_record_t *record, const void *value)
{
    uint8_t *buf = (uint8_t *)malloc(record->max_stored_size);
    if (!buf) {
        return ESP_ERR_NO_MEM;
    }
    size_t len = 0;
    esp_err_t err = ESP_ERR_INVALID_ARG;
    if (record->encode(value, buf, record->max_stored_size, &len) == WP_OK) {
        err = wire_nvs_replace(record, buf, len);
    }
    wire_nvs_wipe_and_free(buf, record->max_stored_size);
    return err;
}

static esp_err_t wire_nvs_erase(const wire_nvs_record_t *record)
{
    return wire_nvs_replace(record, NULL, 0);
}
