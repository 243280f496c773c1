/* The fake behind nvs.h, with one namespace. Link with --wrap for malloc, calloc and free. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "nvs.h"

#define SLOTS 8

struct fake_handle {
    nvs_open_mode_t mode;
};

typedef struct {
    char key[16];
    size_t len;
    uint8_t bytes[10000];
} fake_blob_t;

static struct fake_handle s_modes[] = {{NVS_READONLY}, {NVS_READWRITE}};
static fake_blob_t fake_blobs[SLOTS];
static char fake_space[16];
static int fake_open_handles;
static bool fake_uncommitted;
/* How many more writes succeed, as before a power cut. Negative for no limit. */
static int fake_writes_left = -1;
/* Stands for another task: it runs once, after this many more reads or erases. */
static void (*fake_interruption)(void);
static int fake_calls_before_interruption;

static bool fake_heap_is_full;
static struct {
    uint8_t *bytes;
    size_t size;
} s_blocks[SLOTS];
static int fake_blocks_held;

/* The blob with this key or, for "", a free one. */
static fake_blob_t *fake_find(const char *key)
{
    assert(strlen(key) <= 15);
    for (size_t i = 0; i < SLOTS; i++) {
        if (strcmp(fake_blobs[i].key, key) == 0) {
            return &fake_blobs[i];
        }
    }
    return NULL;
}

static void fake_put(const char *key, const void *bytes, size_t len)
{
    fake_blob_t *blob = fake_find(key) ? fake_find(key) : fake_find("");
    strcpy(blob->key, key);
    memcpy(blob->bytes, bytes, blob->len = len);
}

static bool may_write(nvs_handle_t handle)
{
    assert(handle->mode == NVS_READWRITE);
    if (fake_writes_left == 0) {
        return false;
    }
    fake_writes_left--;
    return fake_uncommitted = true;
}

esp_err_t nvs_open(const char *space, nvs_open_mode_t mode, nvs_handle_t *handle)
{
    assert(strlen(space) <= 15);
    if (mode == NVS_READONLY && strcmp(space, fake_space) != 0) {
        return ESP_ERR_NVS_NOT_FOUND;
    }
    strcpy(fake_space, space);
    *handle = &s_modes[mode];
    fake_open_handles++;
    return ESP_OK;
}

static void interrupt(void)
{
    if (fake_interruption && fake_calls_before_interruption-- == 0) {
        fake_interruption();
    }
}

esp_err_t nvs_get_blob(nvs_handle_t handle, const char *key, void *out, size_t *len)
{
    interrupt();
    const fake_blob_t *blob = fake_find(key);
    if (!blob) {
        return ESP_ERR_NVS_NOT_FOUND;
    }
    const size_t cap = out ? *len : SIZE_MAX;
    if ((*len = blob->len) > cap) {
        return ESP_ERR_NVS_INVALID_LENGTH;
    }
    if (out) {
        memcpy(out, blob->bytes, blob->len);
    }
    return ESP_OK;
}

esp_err_t nvs_set_blob(nvs_handle_t handle, const char *key, const void *bytes, size_t len)
{
    if (!may_write(handle)) {
        /* As ESP-IDF 6.0.1 can, when the power fails while it overwrites a blob. */
        if (fake_find(key)) {
            fake_find(key)->key[0] = '\0';
        }
        return ESP_FAIL;
    }
    fake_put(key, bytes, len);
    return ESP_OK;
}

esp_err_t nvs_erase_key(nvs_handle_t handle, const char *key)
{
    interrupt();
    if (!fake_find(key)) {
        return ESP_ERR_NVS_NOT_FOUND;
    }
    if (!may_write(handle)) {
        return ESP_FAIL;
    }
    fake_find(key)->key[0] = '\0';
    return ESP_OK;
}

esp_err_t nvs_commit(nvs_handle_t handle)
{
    fake_uncommitted = false;
    return ESP_OK;
}

void nvs_close(nvs_handle_t handle)
{
    fake_open_handles--;
}

void *__real_malloc(size_t size);
void __real_free(void *memory);

void *__wrap_malloc(size_t size)
{
    if (fake_heap_is_full) {
        return NULL;
    }
    s_blocks[fake_blocks_held].size = size;
    return s_blocks[fake_blocks_held++].bytes = memset(__real_malloc(size), 0xA5, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *memory = __wrap_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

/* Every block must come back wiped. */
void __wrap_free(void *memory)
{
    if (!memory) {
        return;
    }
    int held = 0;
    while (s_blocks[held].bytes != memory) {
        assert(++held < fake_blocks_held);
    }
    for (size_t i = 0; i < s_blocks[held].size; i++) {
        assert(s_blocks[held].bytes[i] == 0);
    }
    s_blocks[held] = s_blocks[--fake_blocks_held];
    __real_free(memory);
}
