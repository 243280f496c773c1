/* An input is a record's number, the length of some stored bytes, those, and other stored bytes. Each gets its
 * checksum. */
#include "drawn.h"
#include "drawn_crc32.h"
#include "drawn_wire.h"
#include "fuzz.h"

typedef struct {
    size_t struct_size;
    size_t max_size;
    int (*decode)(void *value, const uint8_t *buf, size_t len);
    int (*update)(const void *value, const uint8_t *stored, size_t stored_len, uint8_t *buf, size_t cap, size_t *len);
} record_t;

#define RECORD(name, size)                                                                                             \
    static int decode_##name(void *value, const uint8_t *buf, size_t len)                                              \
    {                                                                                                                  \
        return name##_decode(value, buf, len);                                                                         \
    }                                                                                                                  \
    static int update_##name(const void *value, const uint8_t *stored, size_t stored_len, uint8_t *buf, size_t cap,    \
                             size_t *len)                                                                              \
    {                                                                                                                  \
        return name##_update(value, stored, stored_len, buf, cap, len);                                                \
    }
#include "each_record.h"
#undef RECORD

#define RECORD(name, size) {sizeof(name##_t), size, decode_##name, update_##name},
static const record_t s_records[] = {
#include "each_record.h"
};

static const record_t *s_record;

static fuzz_bytes_t sealed(const uint8_t *bytes, size_t len)
{
    uint8_t *copy = fuzz_copy((fuzz_bytes_t){bytes, len});
    if (len >= 4) {
        wire_put32(copy + len - 4, wire_crc32(copy, len - 4));
    }
    return (fuzz_bytes_t){copy, len};
}

/* The struct starts full of nonsense, so that a save trips over whatever the load has left unset. */
static void *load(fuzz_bytes_t stored)
{
    void *value = memset(malloc(s_record->struct_size), 0xA5, s_record->struct_size);
    if (s_record->decode(value, stored.at, stored.len) == 0) {
        return value;
    }
    free(value);
    return NULL;
}

/* It must fit in the room that is promised, and in no less than it takes. */
static fuzz_bytes_t save(const void *value, fuzz_bytes_t stored)
{
    uint8_t *buf = malloc(stored.len + s_record->max_size);
    size_t len, unused;
    CHECK(s_record->update(value, stored.at, stored.len, buf, stored.len + s_record->max_size, &len) == 0);
    uint8_t *tight = malloc(len - 1);
    CHECK(s_record->update(value, stored.at, stored.len, tight, len - 1, &unused) == DRAWN_ERR_NO_ROOM);
    free(tight);
    return (fuzz_bytes_t){buf, len};
}

static void check_same(fuzz_bytes_t a, fuzz_bytes_t b)
{
    CHECK(a.len == b.len && memcmp(a.at, b.at, a.len) == 0);
    free((void *)a.at);
    free((void *)b.at);
}

/* Whatever is stored, a load gives what was saved over it, and a second save changes nothing. */
static void check_save(const void *value, fuzz_bytes_t stored)
{
    const fuzz_bytes_t nothing = {NULL, 0}, saved = save(value, stored);
    void *loaded = load(saved);
    CHECK(loaded);
    check_same(save(value, nothing), save(loaded, nothing));
    check_same(save(loaded, saved), saved);
    free(loaded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_bytes_t input = {data, size};
    s_record = &s_records[fuzz_byte(&input) % COUNT_OF(s_records)];
    size_t split = fuzz_byte(&input);
    split = (split + 256u * fuzz_byte(&input)) % (input.len + 1);
    const fuzz_bytes_t stored[] = {sealed(input.at, split), sealed(input.at + split, input.len - split)};
    for (size_t i = 0; i < 2; i++) {
        void *value = load(stored[i]);
        if (value) {
            REACHED("a value", true);
            check_save(value, stored[0]);
            check_save(value, stored[1]);
        }
        free(value);
    }
    free((void *)stored[0].at);
    free((void *)stored[1].at);
    return 0;
}
