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

/* Up to 24 bits, from `bit` bits past `p`. */
static inline uint32_t wire_get_bits(const uint8_t *p, size_t bit, unsigned count)
{
    const unsigned shift = (unsigned)(bit % 8);
    uint32_t value = 0;
    p += bit / 8;
    for (unsigned done = 0; done < shift + count; done += 8) {
        value |= (uint32_t)*p++ << done;
    }
    return (value >> shift) & (((uint32_t)1 << count) - 1);
}

/* Keeps the earlier bits of the first byte, and clears the later bits of the last. */
static inline void wire_put_bits(uint8_t *p, size_t bit, unsigned count, uint32_t value)
{
    const unsigned shift = (unsigned)(bit % 8);
    p += bit / 8;
    if (shift > 0) {
        value = (value << shift) | *p;
    }
    for (unsigned done = 0; done < shift + count; done += 8) {
        *p++ = (uint8_t)(value >> done);
    }
}

/* Whether the bits from `bit` to the next byte boundary are zero. */
static inline bool wire_is_padding(const uint8_t *p, size_t bit)
{
    return bit % 8 == 0 || (p[bit / 8] >> (bit % 8)) == 0;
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

static inline uint32_t wire_get_bits_be(const uint8_t *p, size_t bit, unsigned count)
{
    const unsigned shift = (unsigned)(bit % 8);
    uint32_t value = 0;
    p += bit / 8;
    for (unsigned done = 0; done < shift + count; done += 8) {
        value |= (uint32_t)*p++ << (24 - done);
    }
    return (value << shift) >> (32 - count);
}

static inline void wire_put_bits_be(uint8_t *p, size_t bit, unsigned count, uint32_t value)
{
    const unsigned shift = (unsigned)(bit % 8);
    p += bit / 8;
    value <<= 32 - shift - count;
    if (shift > 0) {
        value |= (uint32_t)*p << 24;
    }
    for (unsigned done = 0; done < shift + count; done += 8) {
        *p++ = (uint8_t)(value >> (24 - done));
    }
}

static inline bool wire_is_padding_be(const uint8_t *p, size_t bit)
{
    return bit % 8 == 0 || (p[bit / 8] & (0xFF >> (bit % 8))) == 0;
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

static inline bool wire_is_little_endian(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 1;
}

/* Copies `count` numbers of `size` bytes between memory and the wire, which has the lowest byte first. */
static inline void wire_copy_numbers(void *to, const void *from, size_t count, size_t size)
{
    if (wire_is_little_endian()) {
        memcpy(to, from, count * size);
        return;
    }
    for (size_t i = 0; i < count * size; i++) {
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i ^ (size - 1)];
    }
}

/*
 * Items of 1 to 4 bits, from 0 to `max`, which take `size` bytes each in memory. These two move eight at a time, in
 * whole words, and give the number that they moved. The caller's own loop takes the rest. They leave it all of them
 * if one is wrong, if the build is for size, or where words cannot be used.
 */
#if defined(__GNUC__) && !defined(__OPTIMIZE_SIZE__)

#if defined(__x86_64__) || defined(__ARM_FEATURE_UNALIGNED)
#define WIRE_WORD_ALIGNMENT 1
#else
#define WIRE_WORD_ALIGNMENT sizeof(uintptr_t)
#endif

/* Their widths and limits are constants only once they are inlined. */
#define WIRE_ALWAYS_INLINE static inline __attribute__((always_inline))

typedef uintptr_t __attribute__((may_alias, aligned(WIRE_WORD_ALIGNMENT))) wire_any_word;

WIRE_ALWAYS_INLINE bool wire_takes_words(const void *items, size_t size)
{
    return size == 1 && wire_is_little_endian() && (uintptr_t)items % WIRE_WORD_ALIGNMENT == 0;
}

/* A word with `value` in each of its parts of `width` bits. */
WIRE_ALWAYS_INLINE uintptr_t wire_repeat(uint32_t value, unsigned width)
{
    return (uintptr_t)(UINT64_MAX / (((uint64_t)1 << width) - 1) * value);
}

/* Whether any byte of a word is above `max`, which is below 128. */
WIRE_ALWAYS_INLINE bool wire_any_above(uintptr_t bytes, uint32_t max)
{
    return ((bytes | (bytes + wire_repeat(0x7Fu - max, 8))) & wire_repeat(0x80u, 8)) != 0;
}

/* The bytes of a word as adjacent fields of `bits` bits. */
WIRE_ALWAYS_INLINE uint32_t wire_squeeze(uintptr_t word, unsigned bits)
{
    word = (word | (word >> (8 - bits))) & wire_repeat((1u << 2 * bits) - 1, 16);
    word = (word | (word >> (16 - 2 * bits))) & wire_repeat((1u << 4 * bits) - 1, 32);
    return (uint32_t)(sizeof word > 4 ? word | (word >> (32 - 4 * bits)) : word);
}

/* The lowest fields of `bits` bits as the bytes of a word. */
WIRE_ALWAYS_INLINE uintptr_t wire_spread(uintptr_t word, unsigned bits)
{
    word = (sizeof word > 4 ? word | (word << (32 - 4 * bits)) : word) & wire_repeat((1u << 4 * bits) - 1, 32);
    word = (word | (word << (16 - 2 * bits))) & wire_repeat((1u << 2 * bits) - 1, 16);
    return (word | (word << (8 - bits))) & wire_repeat((1u << bits) - 1, 8);
}

WIRE_ALWAYS_INLINE size_t wire_pack_small(uint8_t *p, const void *items, size_t size, size_t count, unsigned bits,
                                          uint32_t max)
{
    if (!wire_takes_words(items, size)) {
        return 0;
    }
    for (size_t group = 0; group < count / 8; group++) {
        const wire_any_word *words = (const wire_any_word *)items + group * (8 / sizeof(wire_any_word));
        const uintptr_t low = words[0];
        const uintptr_t high = sizeof low > 4 ? 0 : words[1];
        if (wire_any_above(low, max) || wire_any_above(high, max)) {
            return 0;
        }
        const uint32_t fields = wire_squeeze(low, bits) | (wire_squeeze(high, bits) << 4 * bits);
        __builtin_memcpy(p + group * bits, &fields, bits);
    }
    return count / 8 * 8;
}

WIRE_ALWAYS_INLINE size_t wire_unpack_small(void *items, const uint8_t *p, size_t size, size_t count, unsigned bits,
                                            uint32_t max)
{
    if (!wire_takes_words(items, size)) {
        return 0;
    }
    for (size_t group = 0; group < count / 8; group++) {
        const uint8_t *from = p + group * bits;
        const uint32_t fields = bits == 1   ? *from
                                : bits == 2 ? wire_get16(from)
                                : bits == 3 ? wire_get24(from)
                                            : wire_get32(from);
        const uintptr_t low = wire_spread(fields, bits);
        const uintptr_t high = sizeof low > 4 ? 0 : wire_spread(fields >> 4 * bits, bits);
        if (max < (1u << bits) - 1 && (wire_any_above(low, max) || wire_any_above(high, max))) {
            return 0;
        }
        wire_any_word *words = (wire_any_word *)items + group * (8 / sizeof(wire_any_word));
        words[0] = low;
        if (sizeof low == 4) {
            words[1] = high;
        }
    }
    return count / 8 * 8;
}

#else
#define wire_pack_small(p, items, size, count, bits, max) ((size_t)0)
#define wire_unpack_small(items, p, size, count, bits, max) ((size_t)0)
#endif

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

/* As `wire_text_length`, up to the first byte that is not ASCII. Most text then needs no second look. */
static inline size_t wire_ascii_length(const char *text, size_t size)
{
    size_t length = 0;
    while (length < size && ((const signed char *)text)[length] > 0) {
        length++;
    }
    return length;
}

/* Whether each of four bytes is from 1 to 127. */
static inline bool wire_is_ascii(uint32_t bytes)
{
    return ((bytes | (bytes - 0x01010101u)) & 0x80808080u) == 0;
}

/* Whether bytes are UTF-8 without U+0000. Overlong forms, surrogates and anything past U+10FFFF are not. */
static inline bool wire_is_text(const uint8_t *p, size_t count)
{
    const uint8_t *end = p + count;
    for (; count >= 4 && wire_is_ascii(wire_get32(p)); count -= 4) {
        p += 4;
    }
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
