/*
 * How any record gets into NVS and out again. Private to this component.
 *
 * No blob is ever overwritten: if the power fails just before NVS writes a blob's index, it takes the new data for a
 * duplicate of the old, and loses both (ESP-IDF 6.0.1). So a record has a key and a spare key. A save writes the one
 * that is free, and then erases the other. While both are there, the first counts.
 *
 * There is no lock: calls share no memory, and NVS reads or writes a whole blob under its own.
 *
 * A blob is the checksum of the version 1 record that it has taken in, or 4 zeros, and then the record. Under the other
 * names of a renamed record stands an alias: 16 bytes, with the key of that blob. Version 1 blobs are never written,
 * so that firmware which knows only those still finds its own.
 */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "nvs.h"

#include "wp_error.h"

#define WIRE_SEEN_SIZE 4
#define WIRE_KEY_SIZE 16
#define WIRE_MOST_ALIASES 8

typedef void (*wire_unread_fn)(void *context, const char *name, const void *member);

typedef struct {
    const char *key;
    const char *key_v1;
} wire_nvs_name_t;

typedef struct {
    const char *space;
    const wire_nvs_name_t *names; /* The current one, then the former ones. */
    size_t name_count;
    size_t value_size;
    size_t max_size;
    wp_err_t (*update)(const void *value, const uint8_t *stored, size_t stored_len, uint8_t *buf, size_t cap,
                       size_t *len);
    wp_err_t (*decode)(void *value, const uint8_t *buf, size_t len, wire_unread_fn unread, void *context);
    wp_err_t (*upgrade)(void *scratch, const uint8_t *old, size_t old_len, const uint8_t *stored, size_t stored_len,
                        uint8_t *buf, size_t cap, size_t *len);
} wire_nvs_record_t;

typedef struct {
    uint8_t *bytes; /* NULL if there is no block. */
    size_t cap;
    size_t len;
} wire_block_t;

typedef struct {
    char keys[2][WIRE_KEY_SIZE]; /* The key and the spare key. */
    unsigned in_use;             /* Which of them has the blob. With no blob, the spare. */
} wire_place_t;

/* What NVS holds of one record. */
typedef struct {
    wire_place_t home;
    wire_block_t blob;
    wire_block_t old;
    wire_block_t upgraded;
    uint8_t seen[WIRE_SEEN_SIZE];
    const uint8_t *bytes; /* The record as it stands, or NULL. */
    size_t len;
    wp_err_t refusal; /* Why a version 1 record was not taken in. */
} wire_nvs_state_t;

static bool wire_allocate(wire_block_t *block, size_t size)
{
    block->bytes = (uint8_t *)calloc(1, size > 0 ? size : 1);
    block->cap = block->len = block->bytes ? size : 0;
    return block->bytes != NULL;
}

/* A record may hold a password, and a compiler would drop a memset before free. */
static void wire_release(wire_block_t *block)
{
    volatile uint8_t *bytes = block->bytes;
    for (size_t i = 0; i < block->cap; i++) {
        bytes[i] = 0;
    }
    free(block->bytes);
    memset(block, 0, sizeof *block);
}

static void wire_nvs_close(nvs_handle_t handle, wire_nvs_state_t *state)
{
    nvs_close(handle);
    wire_release(&state->upgraded);
    wire_release(&state->old);
    wire_release(&state->blob);
}

/* A newer build's blob can have any size. It is no error if there is none. */
static esp_err_t wire_nvs_fetch(nvs_handle_t handle, const char *key, wire_block_t *block)
{
    esp_err_t err;
    do {
        size_t size = 0;
        wire_release(block);
        err = nvs_get_blob(handle, key, NULL, &size);
        if (err == ESP_OK) {
            err = wire_allocate(block, size) ? nvs_get_blob(handle, key, block->bytes, &block->len) : ESP_ERR_NO_MEM;
        }
    } while (err == ESP_ERR_NVS_INVALID_LENGTH && block->len > block->cap); /* Another task has saved meanwhile. */
    if (err != ESP_OK) {
        wire_release(block);
    }
    return err == ESP_ERR_NVS_NOT_FOUND ? ESP_OK : err;
}

/* Follows aliases from a name's key. No record is as short as an alias. */
static esp_err_t wire_nvs_follow(nvs_handle_t handle, const wire_nvs_name_t *name, wire_place_t *place,
                                 wire_block_t *block)
{
    char *key = place->keys[0];
    memset(key, 0, WIRE_KEY_SIZE);
    strcpy(key, name->key);
    for (int hops = 0;; hops++) {
        for (size_t i = 0; i < WIRE_KEY_SIZE; i++) {
            place->keys[1][i] = key[i] == '.' || key[i] == '~' ? '+' : key[i];
        }
        esp_err_t err = ESP_OK;
        wire_release(block);
        /* Each key is tried twice, since another task's save may just have moved the blob. */
        for (unsigned tries = 0; tries < 4 && err == ESP_OK && !block->bytes; tries++) {
            place->in_use = tries % 2;
            err = wire_nvs_fetch(handle, place->keys[place->in_use], block);
        }
        if (hops == WIRE_MOST_ALIASES || block->len != WIRE_KEY_SIZE || block->bytes[WIRE_KEY_SIZE - 1] != 0) {
            return err;
        }
        memcpy(key, block->bytes, WIRE_KEY_SIZE);
    }
}

static esp_err_t wire_nvs_remove(nvs_handle_t handle, const char *key)
{
    const esp_err_t err = nvs_erase_key(handle, key);
    return err == ESP_ERR_NVS_NOT_FOUND ? ESP_OK : err;
}

static bool wire_nvs_has(nvs_handle_t handle, const char *key)
{
    size_t size = 0;
    return nvs_get_blob(handle, key, NULL, &size) != ESP_ERR_NVS_NOT_FOUND;
}

static esp_err_t wire_nvs_replace(nvs_handle_t handle, const wire_place_t *place, const uint8_t *bytes, size_t len)
{
    const char *old = place->keys[place->in_use], *fresh = place->keys[!place->in_use];
    esp_err_t err = nvs_set_blob(handle, fresh, bytes, len);
    /* What a power cut has left there may take the room. */
    if (err != ESP_OK && wire_nvs_has(handle, old) && nvs_erase_key(handle, fresh) == ESP_OK) {
        err = nvs_set_blob(handle, fresh, bytes, len);
    }
    if (err == ESP_OK) {
        err = wire_nvs_remove(handle, old);
    }
    /* Another task's save may have gone the other way, and erased this one. */
    return err != ESP_OK || wire_nvs_has(handle, fresh) ? err : nvs_set_blob(handle, fresh, bytes, len);
}

/* Takes in what firmware of version 1 has saved since the blob was written. Fields that it lacks keep their values. */
static esp_err_t wire_nvs_upgrade(const wire_nvs_record_t *record, wire_nvs_state_t *state)
{
    if (state->old.len >= WIRE_SEEN_SIZE) {
        memcpy(state->seen, state->old.bytes + state->old.len - WIRE_SEEN_SIZE, WIRE_SEEN_SIZE);
    }
    state->refusal = WP_ERR_UNKNOWN_LAYOUT;
    if (state->len > 0 && memcmp(state->seen, state->blob.bytes, WIRE_SEEN_SIZE) == 0) {
        return ESP_OK;
    }
    const size_t cap = state->len + record->max_size;
    if (!wire_allocate(&state->upgraded, record->value_size + cap)) {
        return ESP_ERR_NO_MEM;
    }
    uint8_t *buf = state->upgraded.bytes + record->value_size;
    size_t len = 0;
    state->refusal = record->upgrade(state->upgraded.bytes, state->old.bytes, state->old.len, state->bytes, state->len,
                                     buf, cap, &len);
    if (state->refusal == WP_OK) {
        state->bytes = buf;
        state->len = len;
    }
    return ESP_OK;
}

static esp_err_t wire_nvs_read(const wire_nvs_record_t *record, nvs_handle_t handle, wire_nvs_state_t *state)
{
    esp_err_t err = ESP_OK;
    for (size_t i = 0; i < record->name_count && err == ESP_OK && !state->blob.bytes; i++) {
        wire_place_t place;
        err = wire_nvs_follow(handle, &record->names[i], &place, &state->blob);
        if (i == 0 || state->blob.bytes) {
            state->home = place;
        }
    }
    state->len = state->blob.len > WIRE_SEEN_SIZE ? state->blob.len - WIRE_SEEN_SIZE : 0;
    state->bytes = state->len > 0 ? state->blob.bytes + WIRE_SEEN_SIZE : state->blob.bytes;
    for (size_t i = 0; i < record->name_count && err == ESP_OK && !state->old.bytes; i++) {
        err = wire_nvs_fetch(handle, record->names[i].key_v1, &state->old);
    }
    return err == ESP_OK && state->old.bytes ? wire_nvs_upgrade(record, state) : err;
}

/* NVS erases a blob whose flash has gone bad, and may fail the read that finds it. The other blobs still count. */
static esp_err_t wire_nvs_gather(const wire_nvs_record_t *record, nvs_handle_t handle, wire_nvs_state_t *state)
{
    memset(state, 0, sizeof *state);
    const esp_err_t err = wire_nvs_read(record, handle, state);
    return err == ESP_FAIL ? wire_nvs_read(record, handle, state) : err;
}

static esp_err_t wire_nvs_load(const wire_nvs_record_t *record, void *value, wire_unread_fn unread, void *context)
{
    nvs_handle_t handle;
    wire_nvs_state_t state;
    esp_err_t err = nvs_open(record->space, NVS_READONLY, &handle);
    if (err != ESP_OK) {
        return err;
    }
    err = wire_nvs_gather(record, handle, &state);
    if (err == ESP_OK && !state.bytes && !state.old.bytes) {
        err = ESP_ERR_NVS_NOT_FOUND;
    } else if (err == ESP_OK) {
        const wp_err_t refusal =
            state.bytes ? record->decode(value, state.bytes, state.len, unread, context) : state.refusal;
        if (refusal != WP_OK) {
            err = refusal == WP_ERR_UNKNOWN_LAYOUT ? ESP_ERR_INVALID_VERSION : ESP_ERR_INVALID_CRC;
        }
    }
    wire_nvs_close(handle, &state);
    return err;
}

/* Makes each name lead to the blob, so that a build with any of them finds it. */
static esp_err_t wire_nvs_alias(const wire_nvs_record_t *record, nvs_handle_t handle, wire_nvs_state_t *state)
{
    esp_err_t err = ESP_OK;
    for (size_t i = 0; record->name_count > 1 && i < record->name_count && err == ESP_OK; i++) {
        wire_place_t place;
        err = wire_nvs_follow(handle, &record->names[i], &place, &state->blob);
        if (err == ESP_OK && strcmp(place.keys[0], state->home.keys[0]) != 0) {
            place.in_use = 1;
            err = wire_nvs_replace(handle, &place, (const uint8_t *)state->home.keys[0], WIRE_KEY_SIZE);
        }
    }
    return err;
}

static esp_err_t wire_nvs_write(const wire_nvs_record_t *record, nvs_handle_t handle, wire_nvs_state_t *state,
                                const void *value)
{
    wire_block_t fresh;
    if (!wire_allocate(&fresh, WIRE_SEEN_SIZE + state->len + record->max_size)) {
        return ESP_ERR_NO_MEM;
    }
    size_t len = 0;
    esp_err_t err = ESP_ERR_INVALID_ARG;
    memcpy(fresh.bytes, state->seen, WIRE_SEEN_SIZE);
    if (record->update(value, state->bytes, state->len, fresh.bytes + WIRE_SEEN_SIZE, fresh.cap - WIRE_SEEN_SIZE,
                       &len) == WP_OK) {
        len += WIRE_SEEN_SIZE;
        const bool is_same = len == state->blob.len && memcmp(fresh.bytes, state->blob.bytes, len) == 0;
        err = is_same ? ESP_OK : wire_nvs_replace(handle, &state->home, fresh.bytes, len);
    }
    wire_release(&fresh);
    return err;
}

static esp_err_t wire_nvs_save(const wire_nvs_record_t *record, const void *value)
{
    nvs_handle_t handle;
    wire_nvs_state_t state;
    esp_err_t err = nvs_open(record->space, NVS_READWRITE, &handle);
    if (err != ESP_OK) {
        return err;
    }
    err = wire_nvs_gather(record, handle, &state);
    if (err == ESP_OK) {
        err = wire_nvs_write(record, handle, &state, value);
    }
    if (err == ESP_OK) {
        err = wire_nvs_alias(record, handle, &state);
    }
    if (err == ESP_OK) {
        err = nvs_commit(handle);
    }
    wire_nvs_close(handle, &state);
    return err;
}

/* Against the order of a load, so that erasing one blob never uncovers a stale one. Aliases hold no data, and stay. */
static esp_err_t wire_nvs_erase(const wire_nvs_record_t *record)
{
    nvs_handle_t handle;
    esp_err_t err = nvs_open(record->space, NVS_READWRITE, &handle);
    if (err != ESP_OK) {
        return err;
    }
    for (size_t i = record->name_count; i-- > 0 && err == ESP_OK;) {
        err = wire_nvs_remove(handle, record->names[i].key_v1);
    }
    for (size_t i = record->name_count; i-- > 0 && err == ESP_OK;) {
        wire_place_t place;
        wire_block_t blob = {NULL, 0, 0};
        err = wire_nvs_follow(handle, &record->names[i], &place, &blob);
        wire_release(&blob);
        for (size_t k = 2; k-- > 0 && err == ESP_OK;) {
            err = wire_nvs_remove(handle, place.keys[k]);
        }
    }
    if (err == ESP_OK) {
        err = nvs_commit(handle);
    }
    nvs_close(handle);
    return err;
}
