/* The envelopes of an external format. Private to this component. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include "wp_error.h"

/* A number of `size` bytes, or none. `at` counts from the start in the header, and back from the end in the trailer. */
typedef struct {
    uint16_t at;
    uint8_t size;
    bool big_endian;
} wire_slot_t;

typedef struct {
    uint16_t at;
    uint16_t size;
    const char *bytes;
} wire_bytes_t;

typedef enum {
    WIRE_CRC,
    WIRE_SUM,
    WIRE_XOR,
    WIRE_RUNNING_SUM,
} wire_checksum_kind_t;

/* It covers all but the first `from` and the last `trailing` bytes. A sum also starts at `init` and ends in `xorout`.
 */
typedef struct {
    wire_slot_t slot;
    wire_checksum_kind_t kind;
    uint16_t from;
    uint16_t trailing;
    uint8_t width;
    bool refin;
    bool refout;
    uint32_t poly;
    uint32_t init;
    uint32_t xorout;
} wire_checksum_t;

typedef struct {
    uint16_t header_size;
    uint16_t trailer_size;
    uint16_t max_size;
    bool ends_at_silence;
    wire_bytes_t sync;
    wire_bytes_t addresses; /* The values that the byte `at` can have, if not all can. */
    wire_slot_t id;
    wire_slot_t length;
    int32_t uncovered; /* A frame's size is its length plus this. */
    wire_checksum_t checksum;
    wire_bytes_t footer;
} wire_envelope_t;

static inline uint32_t wire_get_slot(const uint8_t *p, const wire_slot_t *slot)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < slot->size; i++) {
        value = (value << 8) | p[slot->big_endian ? i : slot->size - 1 - i];
    }
    return value;
}

static inline void wire_put_slot(uint8_t *p, const wire_slot_t *slot, uint32_t value)
{
    for (unsigned i = 0; i < slot->size; i++) {
        p[slot->big_endian ? slot->size - 1 - i : i] = (uint8_t)(value >> (8 * i));
    }
}

static inline uint32_t wire_reflect(uint32_t value, unsigned width)
{
    uint32_t reflected = 0;
    for (unsigned i = 0; i < width; i++) {
        reflected = (reflected << 1) | ((value >> i) & 1);
    }
    return reflected;
}

/* The register is kept at the top of 32 bits or, reflected, at the bottom, so one loop serves every width. */
static inline uint32_t wire_crc(const wire_checksum_t *sum, const uint8_t *p, const uint8_t *end)
{
    const unsigned spare = 32u - sum->width;
    const uint32_t divisor = sum->refin ? wire_reflect(sum->poly, sum->width) : sum->poly << spare;
    uint32_t crc = sum->refin ? wire_reflect(sum->init, sum->width) : sum->init << spare;
    for (; p < end; p++) {
        crc ^= sum->refin ? (uint32_t)*p : (uint32_t)*p << 24;
        for (unsigned bit = 0; bit < 8; bit++) {
            crc = sum->refin ? (crc >> 1) ^ (crc & 1 ? divisor : 0) : (crc << 1) ^ (crc >> 31 ? divisor : 0);
        }
    }
    if (!sum->refin) {
        crc >>= spare;
    }
    return sum->refin == sum->refout ? crc : wire_reflect(crc, sum->width);
}

static inline uint32_t wire_checksum(const wire_checksum_t *sum, const uint8_t *frame, size_t len)
{
    const uint8_t *p = frame + sum->from;
    const uint8_t *end = frame + len - sum->trailing;
    uint32_t value = sum->kind == WIRE_CRC ? wire_crc(sum, p, end) : sum->init;
    for (; sum->kind != WIRE_CRC && p < end; p++) {
        if (sum->kind == WIRE_RUNNING_SUM) {
            /* The first sum is the low byte, and the sum of those sums is the high byte. */
            value = ((value + *p) & 0xFF) | ((((value >> 8) + value + *p) & 0xFF) << 8);
        } else {
            value = sum->kind == WIRE_SUM ? value + *p : value ^ *p;
        }
    }
    return (value ^ sum->xorout) & (UINT32_MAX >> (32 - sum->width));
}

/* The size that a frame's length claims. */
static inline int64_t wire_claimed_size(const wire_envelope_t *envelope, const uint8_t *frame)
{
    return (int64_t)wire_get_slot(frame + envelope->length.at, &envelope->length) + envelope->uncovered;
}

/* Fills in the length and the checksum of a frame that has all else. */
static inline void wire_seal(const wire_envelope_t *envelope, uint8_t *frame, size_t len)
{
    const wire_checksum_t *sum = &envelope->checksum;
    wire_put_slot(frame + envelope->length.at, &envelope->length, (uint32_t)((int32_t)len - envelope->uncovered));
    if (sum->slot.size > 0) {
        wire_put_slot(frame + len - sum->slot.at, &sum->slot, wire_checksum(sum, frame, len));
    }
}

/* What is wrong with the envelope of one whole frame. */
static inline wp_err_t wire_frame_fault(const wire_envelope_t *envelope, const uint8_t *frame, size_t len)
{
    const wire_checksum_t *sum = &envelope->checksum;
    const wire_bytes_t *footer = &envelope->footer;
    if (len < (size_t)envelope->header_size + envelope->trailer_size) {
        return WP_ERR_TRUNCATED;
    }
    if (envelope->sync.size > 0 && memcmp(frame, envelope->sync.bytes, envelope->sync.size) != 0) {
        return WP_ERR_WRONG_CONSTANT;
    }
    const int64_t size = envelope->length.size > 0 ? wire_claimed_size(envelope, frame) : (int64_t)len;
    if (size != (int64_t)len) {
        return (int64_t)len < size ? WP_ERR_TRUNCATED : WP_ERR_EXTRA_BYTES;
    }
    if (footer->size > 0 && memcmp(frame + len - footer->at, footer->bytes, footer->size) != 0) {
        return WP_ERR_WRONG_CONSTANT;
    }
    if (sum->slot.size > 0 && wire_get_slot(frame + len - sum->slot.at, &sum->slot) != wire_checksum(sum, frame, len)) {
        return WP_ERR_DAMAGED;
    }
    return len > envelope->max_size ? WP_ERR_TOO_LONG : WP_OK;
}

/* As `wire_frame_fault`, for a frame that must have this id. */
static inline wp_err_t wire_open(const wire_envelope_t *envelope, uint32_t id, const uint8_t *frame, size_t len)
{
    const wp_err_t fault = wire_frame_fault(envelope, frame, len);
    if (fault != WP_OK || envelope->id.size == 0) {
        return fault;
    }
    return wire_get_slot(frame + envelope->id.at, &envelope->id) == id ? WP_OK : WP_ERR_WRONG_ID;
}
