/* The byte stuffing of an external format. Private to this component. */
#pragma once

#include "wp_envelope.h"

typedef enum {
    WIRE_SLIP,
    WIRE_HDLC,
    WIRE_COBS,
} wire_stuffing_kind_t;

typedef struct {
    wire_stuffing_kind_t kind;
    uint8_t delimiter;
    uint8_t escape;
    wire_bytes_t escaped;
} wire_stuffing_t;

#define WIRE_BAD_STUFFING SIZE_MAX

static inline void wire_put_if(uint8_t *line, size_t at, size_t byte)
{
    if (line) {
        line[at] = (uint8_t)byte;
    }
}

/* Gives the size of a frame on the line, and writes it there unless `line` is NULL. */
static inline size_t wire_stuffed(const wire_stuffing_t *stuffing, const uint8_t *frame, size_t len, uint8_t *line)
{
    size_t size = 1;
    size_t block = 0;
    wire_put_if(line, 0, stuffing->delimiter);
    for (size_t i = 0; i < len; i++) {
        uint8_t byte = frame[i];
        if (stuffing->kind == WIRE_COBS) {
            if (byte != 0) {
                wire_put_if(line, size++, byte);
            }
            if (byte == 0 || (size - block == 255 && i + 1 < len)) {
                wire_put_if(line, block, size - block);
                block = size++;
            }
            continue;
        }
        if (memchr(stuffing->escaped.bytes, byte, stuffing->escaped.size)) {
            wire_put_if(line, size++, stuffing->escape);
            byte = (uint8_t)(stuffing->kind == WIRE_HDLC ? byte ^ 0x20 : byte == stuffing->delimiter ? 0xDC : 0xDD);
        }
        wire_put_if(line, size++, byte);
    }
    if (stuffing->kind == WIRE_COBS) {
        wire_put_if(line, block, size - block);
    }
    wire_put_if(line, size, stuffing->delimiter);
    return size + 1;
}

/* Stuffs the first `len` bytes of a buffer where they are. It gives their new size, or 0 if there is no room. */
static inline size_t wire_stuff(const wire_stuffing_t *stuffing, uint8_t *buf, size_t len, size_t cap)
{
    const size_t size = wire_stuffed(stuffing, buf, len, NULL);
    if (size > cap) {
        return 0;
    }
    /* From the far end, the frame is always read before the line catches up with it. */
    memmove(buf + size - len, buf, len);
    return wire_stuffed(stuffing, buf + size - len, len, buf);
}

/* Gives the size of what the bytes between two delimiters stand for, and keeps `cap` of it. `frame` may be `run`. */
static inline size_t wire_unstuff_run(const wire_stuffing_t *stuffing, const uint8_t *run, size_t len, uint8_t *frame,
                                      size_t cap)
{
    size_t size = 0;
    size_t next_code = 0;
    bool is_full = true;
    for (size_t at = 0; at < len; at++) {
        uint8_t byte = run[at];
        if (stuffing->kind == WIRE_COBS && at == next_code) {
            const bool ends_in_zero = !is_full;
            next_code = at + byte;
            is_full = byte == 255;
            byte = 0;
            if (!ends_in_zero) {
                continue;
            }
        } else if (stuffing->kind != WIRE_COBS && byte == stuffing->escape) {
            if (++at == len || (stuffing->kind == WIRE_SLIP && run[at] != 0xDC && run[at] != 0xDD)) {
                return WIRE_BAD_STUFFING;
            }
            /* An HDLC sender may escape any byte. */
            byte = (uint8_t)(stuffing->kind == WIRE_HDLC ? run[at] ^ 0x20
                             : run[at] == 0xDC           ? stuffing->delimiter
                                                         : byte);
        }
        if (size < cap) {
            frame[size] = byte;
        }
        size++;
    }
    return next_code > len ? WIRE_BAD_STUFFING : size;
}

/* Turns `*len` bytes of the line into a frame of `*len` bytes. A delimiter in front is optional. */
static inline wp_err_t wire_unstuff(const wire_stuffing_t *stuffing, const wire_envelope_t *envelope, uint32_t id,
                                    const uint8_t *line, size_t *len, uint8_t *frame, size_t cap)
{
    const size_t start = *len > 0 && line[0] == stuffing->delimiter ? 1 : 0;
    size_t end = start;
    while (end < *len && line[end] != stuffing->delimiter) {
        end++;
    }
    if (end + 1 != *len) {
        return end == *len ? WP_ERR_TRUNCATED : WP_ERR_EXTRA_BYTES;
    }
    *len = wire_unstuff_run(stuffing, line + start, end - start, frame, cap);
    if (*len == WIRE_BAD_STUFFING) {
        return WP_ERR_DAMAGED;
    }
    if (*len <= cap) {
        return WP_OK;
    }
    return wire_get_slot(frame + envelope->id.at, &envelope->id) == id ? WP_ERR_EXTRA_BYTES : WP_ERR_WRONG_ID;
}
