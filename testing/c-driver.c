/*
 * Runs generated codecs for tests. Each input line is "e CODEC numbers..." or "d CODEC count bytes...", and gives one
 * output line: an error's name, then the bytes or the numbers. The test appends the table of codecs.
 */
#include <assert.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t struct_size;
    size_t max_size;
    void (*visit)(void *msg);
    int (*encode)(const void *msg, uint8_t *buf, size_t cap, size_t *len);
    int (*decode)(void *msg, const uint8_t *buf, size_t len);
} codec_t;

static const codec_t *codec_at(size_t index);
static const char *error_name(int error);

static bool s_reading;

/* An AVR's printf and scanf know no numbers of 64 bits. */
static uint64_t visit_number(uint64_t value)
{
    char digits[21] = {0};
    if (s_reading) {
        assert(scanf("%20s", digits) == 1);
        value = 0;
        for (const char *digit = digits; *digit; digit++) {
            value = value * 10 + (uint64_t)(*digit - '0');
        }
    } else {
        char *first = &digits[20];
        for (uint64_t rest = value; rest > 0 || !*first; rest /= 10) {
            *--first = (char)('0' + rest % 10);
        }
        printf(" %s", first);
    }
    return value;
}

#define NUMBER(x) ((x) = (__typeof__(x))visit_number(s_reading ? 0 : (uint64_t)(x)))
#define SIGNED(x) ((x) = (__typeof__(x))(int64_t)visit_number(s_reading ? 0 : (uint64_t)(int64_t)(x)))

static inline void visit_f32(float *value)
{
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    bits = (uint32_t)visit_number(*value != *value ? 0x7FC00000 : bits);
    memcpy(value, &bits, sizeof bits);
}

static inline void visit_f64(double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    bits = visit_number(*value != *value ? 0x7FF8000000000000 : bits);
    memcpy(value, &bits, sizeof bits);
}

static inline void visit_text(char *text)
{
    const size_t length = (size_t)visit_number(s_reading ? 0 : strlen(text));
    for (size_t i = 0; i < length; i++) {
        text[i] = (char)visit_number((uint8_t)text[i]);
    }
    text[length] = '\0';
}

/* Memory of exactly this size, so that ASan sees any overrun, and full of a value that is no bool. */
static uint8_t *allocate(size_t size)
{
    return memset(malloc(size), 0xA5, size);
}

static void encode(const codec_t *codec, const void *msg)
{
    uint8_t *buf = allocate(codec->max_size);
    size_t len = 0;
    const int error = codec->encode(msg, buf, codec->max_size, &len);
    printf("%s", error_name(error));
    for (size_t i = 0; error == 0 && i < codec->max_size; i++) {
        if (i < len) {
            printf(" %u", buf[i]);
        } else {
            assert(buf[i] == 0xA5);
        }
    }
    for (size_t less = 0; error == 0 && less <= 1 && less <= len; less++) {
        uint8_t *tight = allocate(len - less);
        size_t again = 0;
        assert(strcmp(error_name(codec->encode(msg, tight, len - less, &again)), less ? "NO_ROOM" : "OK") == 0);
        assert(less || (again == len && memcmp(tight, buf, len) == 0));
        free(tight);
    }
    free(buf);
}

static void decode(const codec_t *codec, void *msg)
{
    const size_t len = (size_t)visit_number(0);
    uint8_t *buf = allocate(len);
    for (size_t i = 0; i < len; i++) {
        NUMBER(buf[i]);
    }
    const int error = codec->decode(msg, buf, len);
    printf("%s", error_name(error));
    s_reading = false;
    if (error == 0) {
        codec->visit(msg);
    }
    free(buf);
}

int main(void)
{
    char command;
    unsigned index;
    while (scanf(" %c %u", &command, &index) == 2) {
        const codec_t *codec = codec_at(index);
        void *msg = allocate(codec->struct_size);
        s_reading = true;
        if (command == 'e') {
            codec->visit(msg);
            encode(codec, msg);
        } else {
            decode(codec, msg);
        }
        printf("\n");
        free(msg);
    }
    return 0;
}
