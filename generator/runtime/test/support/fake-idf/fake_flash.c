/* A FAKE: see fake_idf.h. */
#include "fake_idf.h"

#define IMAGE_MAGIC 0xE9

static FILE *s_image;

esp_err_t nvs_get_blob(nvs_handle_t handle, const char *key, void *out, size_t *len)
{
    FILE *file = fopen(key, "rb");
    if (!file) {
        return ESP_ERR_NVS_NOT_FOUND;
    }
    *len = out ? fread(out, 1, *len, file) : (fseek(file, 0, SEEK_END), (size_t)ftell(file));
    return fclose(file);
}

esp_err_t nvs_set_blob(nvs_handle_t handle, const char *key, const void *bytes, size_t len)
{
    FILE *file = fopen(key, "wb");
    fwrite(bytes, 1, len, file);
    fclose(file);
    dprintf(1, "saved %s\n", key);
    return ESP_OK;
}

esp_err_t nvs_erase_key(nvs_handle_t handle, const char *key)
{
    return remove(key) == 0 ? ESP_OK : ESP_ERR_NVS_NOT_FOUND;
}

const esp_partition_t *esp_ota_get_next_update_partition(const esp_partition_t *after)
{
    static const esp_partition_t partition = {1 << 20};
    return &partition;
}

esp_err_t esp_ota_begin(const esp_partition_t *partition, size_t size, esp_ota_handle_t *handle)
{
    if (s_image) {
        abort();
    }
    s_image = fopen("image", "w+b");
    dprintf(1, "begin\n");
    return ESP_OK;
}

esp_err_t esp_ota_write(esp_ota_handle_t handle, const void *bytes, size_t len)
{
    return fwrite(bytes, 1, len, s_image) == len ? ESP_OK : ESP_FAIL;
}

static esp_err_t close_image(const char *step)
{
    rewind(s_image);
    const bool is_valid = fgetc(s_image) == IMAGE_MAGIC;
    fclose(s_image);
    s_image = NULL;
    dprintf(1, "%s\n", step);
    return is_valid ? ESP_OK : ESP_FAIL;
}

esp_err_t esp_ota_end(esp_ota_handle_t handle)
{
    return close_image("end");
}

esp_err_t esp_ota_abort(esp_ota_handle_t handle)
{
    return close_image("abort");
}

esp_err_t esp_ota_set_boot_partition(const esp_partition_t *partition)
{
    dprintf(1, "boot\n");
    return ESP_OK;
}
