/*
 * What the formatters of string tables share. A text is stored as UTF-8, with marks between its characters, in bytes
 * that can begin no character. A step asks the entry's code to show an argument, or to choose a branch:
 *
 *     WIRE_PLURAL_1 WIRE_CASE "no shots" WIRE_ONE "one shot" WIRE_OTHER WIRE_SHOW_1 " shots" WIRE_DONE " left" WIRE_END
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
/* A page can be longer than the 4,095 bytes that C99 promises for a literal. */
#pragma GCC diagnostic ignored "-Woverlength-strings"
#endif

#define WIRE_ZERO "\370"
#define WIRE_ONE "\371"
#define WIRE_TWO "\372"
#define WIRE_FEW "\373"
#define WIRE_MANY "\374"
#define WIRE_OTHER "\375" /* The last branch, which is taken if no other is. */
#define WIRE_CASE "\376"  /* An exact number, or a case of a select. */
#define WIRE_DONE "\377"  /* Ends a choice. */
#define WIRE_END "\000"

/* The same marks as numbers. */
#define WIRE_TO_ZERO 0xF8u
#define WIRE_TO_ONE 0xF9u
#define WIRE_TO_TWO 0xFAu
#define WIRE_TO_FEW 0xFBu
#define WIRE_TO_MANY 0xFCu
#define WIRE_TO_OTHER 0xFDu
#define WIRE_TO_ANY_CASE 0xFEu
#define WIRE_TO_DONE 0xFFu

/* A choice's cases count from 0. */
#define WIRE_TO_CASE(index) (0x100u + (index))

/* A step is its number on top of one of the first two. Each WIRE_MORE_STEPS before it adds WIRE_STEPS_PER_BYTE. */
#define WIRE_SHOWING_STEP 0x80u
#define WIRE_CHOOSING_STEP 0xA0u
#define WIRE_MORE_STEPS 0xF5u
#define WIRE_STEPS_PER_BYTE 32u

/* The texts that one array holds, back to back. A pointer to each text would cost more than all the code. */
#define WIRE_PAGE_SIZE 16u

/* A text on its way into a buffer. */
typedef struct {
    char *buf;
    size_t cap;
    size_t kept;      /* The bytes in the buffer. */
    size_t length;    /* The bytes of the whole text. Once this is ahead, nothing more is kept. */
    const char *rest; /* What is left of the stored text. */
    unsigned step;    /* The step that it has come to. */
} wire_out_t;

static inline const char *wire_find(const char *const *pages, uint32_t count, uint32_t entry)
{
    if (entry >= count)
        return "?";
    const char *text = pages[entry / WIRE_PAGE_SIZE];
    for (uint32_t before = entry % WIRE_PAGE_SIZE; before > 0; before--)
        text += strlen(text) + 1;
    return text;
}

static inline wire_out_t wire_open(char *buf, size_t cap, const char *text)
{
    wire_out_t out = {buf, buf ? cap : 0, 0, 0, text, 0};
    return out;
}

/* The size of some UTF-8 without any unfinished character at its end. */
static inline size_t wire_whole(const char *text, size_t size)
{
    for (size_t back = 1; back <= 3 && back <= size; back++) {
        uint8_t byte = (uint8_t)text[size - back];
        if (byte < 0x80)
            break;
        if (byte < 0xC0)
            continue;
        size_t needed = byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
        return back < needed ? size - back : size;
    }
    return size;
}

static inline void wire_say_bytes(wire_out_t *out, const char *text, size_t size)
{
    if (out->cap > 0 && out->kept == out->length) {
        size_t room = out->cap - 1 - out->kept;
        size_t count = size <= room ? size : wire_whole(text, room);
        memcpy(out->buf + out->kept, text, count);
        out->kept += count;
    }
    out->length += size;
}

static inline void wire_say(wire_out_t *out, const char *text)
{
    wire_say_bytes(out, text, strlen(text));
}

/* The bytes before the next mark, or the end. */
static inline size_t wire_plain_size(const char *text)
{
    for (size_t size = 0;;) {
        const uint8_t byte = (uint8_t)text[size];
        if (byte == 0 || (byte >= 0x80 && byte < 0xC0) || byte >= WIRE_MORE_STEPS)
            return size;
        size += byte < 0x80 ? 1u : byte < 0xE0 ? 2u : byte < 0xF0 ? 3u : 4u;
    }
}

/* Skips to a branch of the choice in hand. With WIRE_TO_DONE, it skips the rest of the choice. */
static inline void wire_choose(wire_out_t *out, unsigned branch)
{
    unsigned depth = 0, cases = 0;
    for (;;) {
        out->rest += wire_plain_size(out->rest);
        const unsigned mark = (uint8_t)*out->rest++;
        if (mark >= WIRE_CHOOSING_STEP && mark < WIRE_MORE_STEPS) {
            depth++;
        } else if (depth > 0) {
            depth -= mark == WIRE_TO_DONE;
        } else if ((mark == WIRE_TO_ANY_CASE ? WIRE_TO_CASE(cases++) : mark) == branch ||
                   (mark == WIRE_TO_OTHER && branch != WIRE_TO_DONE)) {
            return;
        }
    }
}

/* Writes the text up to its next step. False at its end. */
static inline bool wire_next(wire_out_t *out)
{
    for (out->step = 0;;) {
        const size_t size = wire_plain_size(out->rest);
        wire_say_bytes(out, out->rest, size);
        const unsigned mark = (uint8_t)out->rest[size];
        out->rest += size + 1;
        if (mark < WIRE_MORE_STEPS) {
            out->step += mark % WIRE_STEPS_PER_BYTE;
            return mark != 0;
        }
        if (mark == WIRE_MORE_STEPS)
            out->step += WIRE_STEPS_PER_BYTE;
        else if (mark != WIRE_TO_DONE)
            wire_choose(out, WIRE_TO_DONE);
    }
}

/* An argument of at most `max` bytes, which may lack its terminator. */
static inline void wire_say_text(wire_out_t *out, const char *text, size_t max)
{
    size_t size = 0;
    while (size < max && text[size] != '\0')
        size++;
    wire_say_bytes(out, text, wire_whole(text, size));
}

static inline uint32_t wire_abs32(int32_t value)
{
    return value < 0 ? 0u - (uint32_t)value : (uint32_t)value;
}

static inline uint64_t wire_abs64(int64_t value)
{
    return value < 0 ? 0u - (uint64_t)value : (uint64_t)value;
}

/* Apart from wire_say_u64, so that a 32-bit chip divides in 64 bits only for an argument that needs it. */
static inline void wire_say_u32(wire_out_t *out, uint32_t value)
{
    char digits[10];
    size_t at = sizeof digits;
    do {
        digits[--at] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    wire_say_bytes(out, digits + at, sizeof digits - at);
}

static inline void wire_say_u64(wire_out_t *out, uint64_t value)
{
    uint64_t unit = 1;
    while (value / unit >= 10)
        unit *= 10;
    for (; unit > 0; unit /= 10)
        wire_say_u32(out, (uint32_t)(value / unit % 10));
}

static inline void wire_say_i32(wire_out_t *out, int32_t value)
{
    if (value < 0)
        wire_say(out, "-");
    wire_say_u32(out, wire_abs32(value));
}

static inline void wire_say_i64(wire_out_t *out, int64_t value)
{
    if (value < 0)
        wire_say(out, "-");
    wire_say_u64(out, wire_abs64(value));
}

/* A small number with the same plural form: above a million, every rule repeats each million. */
static inline uint32_t wire_plural_operand(uint64_t n)
{
    return (uint32_t)(n < 1000000 ? n : 1000000 + n % 1000000);
}

/* A list's count, kept within its items. */
static inline uint32_t wire_count(uint32_t count, uint32_t max)
{
    return count < max ? count : max;
}

static inline size_t wire_finish(wire_out_t *out)
{
    if (out->cap > 0)
        out->buf[out->kept] = '\0';
    return out->length;
}
