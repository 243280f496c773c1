/* Writes JSON as JavaScript's JSON.stringify() does, without printf or a heap. Private to this component. */
#pragma once

#include "wp_wire.h"

/* `len` counts on when the buffer is full. */
typedef struct {
    char *buf;
    size_t cap;
    size_t len;
    char last;
} wire_json_t;

static inline wire_json_t wire_json_start(char *buf, size_t cap)
{
    const wire_json_t out = {buf, cap, 0, '\0'};
    if (cap > 0) {
        buf[0] = '\0';
    }
    return out;
}

static inline void wire_json_char(wire_json_t *out, char c)
{
    if (out->cap > 0 && out->len < out->cap - 1) {
        out->buf[out->len] = c;
        out->buf[out->len + 1] = '\0';
    }
    out->len++;
    out->last = c;
}

static inline void wire_json_put(wire_json_t *out, const char *text)
{
    while (*text != '\0') {
        wire_json_char(out, *text++);
    }
}

static inline void wire_json_comma(wire_json_t *out)
{
    if (out->last != '{' && out->last != '[') {
        wire_json_char(out, ',');
    }
}

static inline void wire_json_name(wire_json_t *out, const char *name)
{
    wire_json_char(out, '"');
    wire_json_put(out, name);
    wire_json_char(out, '"');
}

static inline void wire_json_key(wire_json_t *out, const char *name)
{
    wire_json_comma(out);
    wire_json_name(out, name);
    wire_json_char(out, ':');
}

/* To load a bool that is neither 0 nor 1 would be undefined. */
static inline bool wire_json_is_set(const bool *flag)
{
    static const bool clear = false;
    return memcmp(flag, &clear, sizeof clear) != 0;
}

static inline void wire_json_bool(wire_json_t *out, const bool *flag)
{
    wire_json_put(out, wire_json_is_set(flag) ? "true" : "false");
}

static inline void wire_json_uint(wire_json_t *out, uint64_t value)
{
    char digits[21] = {0};
    char *first = &digits[20];
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    wire_json_put(out, first);
}

static inline void wire_json_int(wire_json_t *out, int64_t value)
{
    wire_json_put(out, value < 0 ? "-" : "");
    wire_json_uint(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

/* `name` is from an enum's name function. */
static inline void wire_json_member(wire_json_t *out, const char *name, uint32_t number)
{
    if (name[0] == '?') {
        wire_json_uint(out, number);
    } else {
        wire_json_name(out, name);
    }
}

/* Ends a list. One whose count is past its limit gets a last item that says so. */
static inline void wire_json_end_list(wire_json_t *out, size_t count, size_t max)
{
    if (count > max) {
        wire_json_put(out, ",\"TOO_LONG: ");
        wire_json_uint(out, count);
        wire_json_char(out, '"');
    }
    wire_json_char(out, ']');
}

static inline void wire_json_bytes(wire_json_t *out, const uint8_t *items, size_t count, size_t max)
{
    wire_json_char(out, '[');
    for (size_t i = 0; i < count && i < max; i++) {
        wire_json_comma(out);
        wire_json_uint(out, items[i]);
    }
    wire_json_end_list(out, count, max);
}

static inline void wire_json_ascii(wire_json_t *out, char c)
{
    static const char plain[] = "\"\\\b\f\n\r\t", escaped[] = "\"\\bfnrt", hex[] = "0123456789abcdef";
    size_t i = 0;
    while (plain[i] != '\0' && plain[i] != c) {
        i++;
    }
    if (plain[i] != '\0') {
        wire_json_char(out, '\\');
        c = escaped[i];
    } else if (c < ' ') {
        wire_json_put(out, c < 16 ? "\\u000" : "\\u001");
        c = hex[c % 16];
    }
    wire_json_char(out, c);
}

/* Reads at most `size` chars. A byte that is not UTF-8 becomes U+FFFD. */
static inline void wire_json_text(wire_json_t *out, const char *text, size_t size)
{
    const uint8_t *at = (const uint8_t *)text, *end = at + wire_text_length(text, size);
    wire_json_char(out, '"');
    while (at != end) {
        size_t count = *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : 2;
        if (*at < 0x80) {
            wire_json_ascii(out, (char)*at++);
        } else if (count > (size_t)(end - at) || !wire_is_text(at, count)) {
            wire_json_put(out, "\\ufffd");
            at++;
        } else {
            /* What is cut short ends before a character, and so is still text. */
            out->cap = out->len + count < out->cap ? out->cap : 0;
            for (; count > 0; count--) {
                wire_json_char(out, (char)*at++);
            }
        }
    }
    wire_json_char(out, '"');
}

/* A natural number, lowest word first, with room for 2^1076 times 100. */
#define WIRE_BIG_WORDS 35
typedef struct {
    uint32_t words[WIRE_BIG_WORDS];
} wire_big_t;

static inline void wire_big_set(wire_big_t *big, uint64_t value, unsigned shift)
{
    memset(big, 0, sizeof *big);
    for (; value > 0; value >>= 1, shift++) {
        big->words[shift / 32] |= (uint32_t)(value & 1) << shift % 32;
    }
}

static inline void wire_big_times_ten(wire_big_t *big)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < WIRE_BIG_WORDS; i++, carry >>= 32) {
        carry += (uint64_t)big->words[i] * 10;
        big->words[i] = (uint32_t)carry;
    }
}

/* The sign of `a + times * b - c`. With `keep`, that sum replaces `a`. */
static inline int wire_big_sum(wire_big_t *a, int times, const wire_big_t *b, const wire_big_t *c, bool keep)
{
    int64_t carry = 0;
    uint32_t any = 0;
    for (size_t i = 0; i < WIRE_BIG_WORDS; i++) {
        carry += (int64_t)a->words[i] + times * (int64_t)b->words[i] - (int64_t)c->words[i];
        const uint32_t word = (uint32_t)carry;
        carry = (carry - (int64_t)word) / ((int64_t)1 << 32);
        any |= word;
        a->words[i] = keep ? word : a->words[i];
    }
    return carry < 0 ? -1 : carry > 0 || any != 0;
}

/*
 * The fewest digits that read back as the double `mantissa * 2^exponent`, by the free-format method of Steele and
 * White. The number is 0.digits * 10^point, and this returns the point.
 */
static inline int wire_shortest_digits(uint64_t mantissa, int exponent, char *digits)
{
    /* The number is rest / unit. Those from `margin` below it to `above` margins above it round to it. */
    wire_big_t rest, unit, margin;
    const int above = mantissa == (uint64_t)1 << 52 && exponent > -1074 ? 2 : 1;
    const int least = mantissa % 2 == 0 ? 0 : 1;
    const unsigned up = exponent > 0 ? (unsigned)exponent : 0, down = exponent < 0 ? (unsigned)-exponent : 0;
    wire_big_set(&rest, mantissa, up + (unsigned)above);
    wire_big_set(&unit, 1, down + (unsigned)above);
    wire_big_set(&margin, 1, up);
    int point = 0;
    for (; wire_big_sum(&rest, above, &margin, &unit, false) >= least; point++) {
        wire_big_times_ten(&unit);
    }
    for (size_t count = 0;;) {
        int digit = 0;
        wire_big_times_ten(&rest);
        wire_big_times_ten(&margin);
        for (; wire_big_sum(&rest, 0, &rest, &unit, false) >= 0; digit++) {
            wire_big_sum(&rest, 0, &rest, &unit, true);
        }
        const bool low = wire_big_sum(&margin, 0, &margin, &rest, false) >= least;
        const bool high = wire_big_sum(&rest, above, &margin, &unit, false) >= least;
        digit += high && (!low || wire_big_sum(&rest, 1, &rest, &unit, false) + digit % 2 > 0);
        if (count == 0 && digit == 0) {
            point--;
            continue;
        }
        digits[count++] = (char)('0' + digit);
        if (low || high) {
            digits[count] = '\0';
            return point;
        }
    }
}

static inline void wire_json_digits(wire_json_t *out, const char *digits, int point)
{
    const int count = (int)strlen(digits);
    const bool plain = point > -6 && point <= 21;
    const int dot = plain ? point : 1;
    for (int i = dot > 0 ? 0 : dot - 1; i < count || i < dot; i++) {
        wire_json_put(out, i == dot ? "." : "");
        wire_json_char(out, i >= 0 && i < count ? digits[i] : (char)'0');
    }
    if (!plain) {
        wire_json_put(out, point > 0 ? "e+" : "e");
        wire_json_int(out, point - 1);
    }
}

/* Takes the bits of either width, since a `double` may have only 32. Both print as the double of the same value. */
static inline void wire_json_float(wire_json_t *out, uint64_t bits, bool wide)
{
    const unsigned fraction_bits = wide ? 52 : 23, top = wide ? 0x7FF : 0xFF;
    const unsigned biased = (unsigned)(bits >> fraction_bits) & top;
    const bool negative = bits >> (wide ? 63 : 31) != 0;
    uint64_t mantissa = bits & (((uint64_t)1 << fraction_bits) - 1);
    if (biased == top) {
        wire_json_name(out, mantissa != 0 ? "NaN" : negative ? "-Infinity" : "Infinity");
    } else if (biased == 0 && mantissa == 0) {
        wire_json_put(out, negative ? "\"-0\"" : "0");
    } else {
        char digits[18];
        int exponent = (int)(biased > 0 ? biased : 1) - (int)(top / 2 + fraction_bits);
        mantissa |= (uint64_t)(biased > 0) << fraction_bits;
        for (; mantissa >> 52 == 0 && exponent > -1074; exponent--) {
            mantissa <<= 1;
        }
        wire_json_put(out, negative ? "-" : "");
        wire_json_digits(out, digits, wire_shortest_digits(mantissa, exponent, digits));
    }
}

static inline void wire_json_f32(wire_json_t *out, float value)
{
    wire_json_float(out, wire_f32_bits(value), false);
}

static inline void wire_json_f64(wire_json_t *out, double value)
{
    const bool wide = sizeof value == sizeof(uint64_t);
    wire_json_float(out, wide ? wire_f64_bits(value) : wire_f32_bits((float)value), wide);
}
