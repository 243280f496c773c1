/* What the codecs share. Private to this component. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include "wp_error.h"

static inline uint32_t wire_get16(const uint8_t *p)
{
    return (uint32_t)p[0] | ((uint32_t)p[1] << 8);
}

static inline uint32_t wire_get24(const uint8_t *p)
{
    return (uint32_t)p[0] | ((uint32_t)p[1] << 8) | ((uint32_t)p[2] << 16);
}

static inline uint32_t wire_get32(const uint8_t *p)
{
    return (uint32_t)p[0] | ((uint32_t)p[1] << 8) | ((uint32_t)p[2] << 16) | ((uint32_t)p[3] << 24);
}

static inline void wire_put16(uint8_t *p, uint32_t value)
{
    p[0] = (uint8_t)value;
    p[1] = (uint8_t)(value >> 8);
}

static inline void wire_put24(uint8_t *p, uint32_t value)
{
    wire_put16(p, value);
    p[2] = (uint8_t)(value >> 16);
}

static inline void wire_put32(uint8_t *p, uint32_t value)
{
    wire_put24(p, value);
    p[3] = (uint8_t)(value >> 24);
}

/* The buffer and the position in it, which a codec shares with the functions that it calls. */
typedef struct {
    const uint8_t *buf;
    size_t len;
    uint32_t bit;
    unsigned version;
} wire_reader_t;

typedef struct {
    uint8_t *buf;
    size_t cap;
    uint32_t bit;
    unsigned version;
} wire_writer_t;

/* Takes 1 to 32 bits. The caller has checked the length. */
static inline uint32_t wire_read(wire_reader_t *in, unsigned count)
{
    const uint8_t *p = in->buf + in->bit / 8;
    const unsigned shift = in->bit % 8;
    uint32_t value = (uint32_t)*p >> shift;
    in->bit += count;
    for (unsigned done = 8 - shift; done < count; done += 8) {
        value |= (uint32_t) * ++p << done;
    }
    return value << (32 - count) >> (32 - count);
}

/* Keeps the earlier bits of the first byte, and clears the later bits of the last. */
static inline void wire_write(wire_writer_t *out, unsigned count, uint32_t value)
{
    uint8_t *p = out->buf + out->bit / 8;
    const unsigned shift = out->bit % 8;
    out->bit += count;
    *p = (uint8_t)((shift > 0 ? *p : 0u) | value << shift);
    for (unsigned done = 8 - shift; done < count; done += 8) {
        *++p = (uint8_t)(value >> done);
    }
}

/* The bits from the position to the next byte boundary. */
static inline uint32_t wire_padding(const wire_reader_t *in)
{
    return in->bit % 8 == 0 ? 0 : (uint32_t)in->buf[in->bit / 8] >> (in->bit % 8);
}

/* The same for formats that send the highest byte and bit first. */

static inline uint32_t wire_get16_be(const uint8_t *p)
{
    return ((uint32_t)p[0] << 8) | (uint32_t)p[1];
}

static inline uint32_t wire_get24_be(const uint8_t *p)
{
    return ((uint32_t)p[0] << 16) | wire_get16_be(p + 1);
}

static inline uint32_t wire_get32_be(const uint8_t *p)
{
    return ((uint32_t)p[0] << 24) | wire_get24_be(p + 1);
}

static inline void wire_put16_be(uint8_t *p, uint32_t value)
{
    p[0] = (uint8_t)(value >> 8);
    p[1] = (uint8_t)value;
}

static inline void wire_put24_be(uint8_t *p, uint32_t value)
{
    p[0] = (uint8_t)(value >> 16);
    wire_put16_be(p + 1, value);
}

static inline void wire_put32_be(uint8_t *p, uint32_t value)
{
    p[0] = (uint8_t)(value >> 24);
    wire_put24_be(p + 1, value);
}

static inline uint32_t wire_read_be(wire_reader_t *in, unsigned count)
{
    const uint8_t *p = in->buf + in->bit / 8;
    const unsigned shift = in->bit % 8;
    uint32_t value = (uint32_t)*p << (24 + shift);
    in->bit += count;
    for (unsigned done = 8 - shift; done < count; done += 8) {
        value |= (uint32_t) * ++p << 24 >> done;
    }
    return value >> (32 - count);
}

static inline void wire_write_be(wire_writer_t *out, unsigned count, uint32_t value)
{
    uint8_t *p = out->buf + out->bit / 8;
    const unsigned shift = out->bit % 8;
    out->bit += count;
    value <<= 32 - count;
    *p = (uint8_t)((shift > 0 ? *p : 0u) | value >> (24 + shift));
    for (unsigned done = 8 - shift; done < count; done += 8) {
        *++p = (uint8_t)(value << done >> 24);
    }
}

static inline uint32_t wire_padding_be(const wire_reader_t *in)
{
    return in->bit % 8 == 0 ? 0 : in->buf[in->bit / 8] & (0xFFu >> (in->bit % 8));
}

static inline uint64_t wire_join(uint32_t high, uint32_t low)
{
    return ((uint64_t)high << 32) | low;
}

static inline uint32_t wire_f32_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float wire_f32_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t wire_f64_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double wire_f64_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Why a decoder's first check failed, when it needed this id and `size` bytes. */
static inline wp_err_t wire_refusal(const uint8_t *buf, size_t len, uint8_t id, size_t size)
{
    if (len > 0 && buf[0] != id) {
        return WP_ERR_WRONG_ID;
    }
    return len < size ? WP_ERR_TRUNCATED : WP_ERR_EXTRA_BYTES;
}

/* The length of a string in an array of `size` chars, or `size` if it has no terminator. */
static inline size_t wire_text_length(const char *text, size_t size)
{
    size_t length = 0;
    while (length < size && text[length] != '\0') {
        length++;
    }
    return length;
}

/* Whether bytes are UTF-8 without U+0000. Overlong forms, surrogates and anything past U+10FFFF are not. */
static inline bool wire_is_text(const uint8_t *p, size_t count)
{
    const uint8_t *end = p + count;
    while (p != end) {
        const unsigned lead = *p++;
        if (lead - 1 < 0x7F) {
            continue;
        }
        size_t more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
        if (lead < 0xC2 || lead > 0xF4 || more > (size_t)(end - p)) {
            return false;
        }
        const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        if (*p < low || *p > high) {
            return false;
        }
        for (; more > 0; more--) {
            if ((*p++ & 0xC0) != 0x80) {
                return false;
            }
        }
    }
    return true;
}

#define WIRE_BAD_TEXT SIZE_MAX

/* As `wire_text_length`, or WIRE_BAD_TEXT. Most text is ASCII, and needs no second look. */
static inline size_t wire_text_size(const char *text, size_t size)
{
    const signed char *p = (const signed char *)text, *const end = p + size;
    while (*p > 0) {
        if (++p == end) {
            return size;
        }
    }
    if (*p == 0) {
        return (size_t)((const char *)p - text);
    }
    const size_t length = wire_text_length(text, size);
    return length == size || wire_is_text((const uint8_t *)text, length) ? length : WIRE_BAD_TEXT;
}

/* Copies text and adds its terminator. False if it is not valid. */
static inline bool wire_get_text(char *text, const uint8_t *p, size_t count)
{
    const signed char *from = (const signed char *)p;
    char *const end = text + count;
    *end = '\0';
    while (text != end) {
        const signed char next = *from++;
        *text++ = (char)next;
        if (next <= 0) {
            memcpy(text, from, (size_t)(end - text));
            return wire_is_text(p, count);
        }
    }
    return true;
}

/* Rounds with ties away from zero, if the result is from `min` to `max`. Both are within 2^53. */
static inline bool wire_round(double value, int64_t min, int64_t max, int64_t *result)
{
    if (!(value > -1e18 && value < 1e18)) {
        return false;
    }
    int64_t whole = (int64_t)value;
    const double rest = value - (double)whole;
    whole += rest >= 0.5 ? 1 : rest <= -0.5 ? -1 : 0;
    *result = whole;
    return whole >= min && whole <= max;
}
