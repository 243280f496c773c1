/* What surrounds a record's payload: its fingerprint in front, and a checksum behind. Private to this component. */
#pragma once

#include "wp_crc32.h"
#include "wp_wire.h"

#define WIRE_PAYLOAD_AT 4
#define WIRE_ENVELOPE_SIZE 8

/* Completes a record whose payload of `size` bytes is in place, and returns its whole length. */
static inline size_t wire_seal(uint8_t *buf, uint32_t fingerprint, size_t size)
{
    wire_put32(buf, fingerprint);
    wire_put32(buf + WIRE_PAYLOAD_AT + size, wire_crc32(buf, WIRE_PAYLOAD_AT + size));
    return size + WIRE_ENVELOPE_SIZE;
}

static inline bool wire_is_sealed(const uint8_t *buf, size_t len)
{
    return len >= WIRE_ENVELOPE_SIZE && wire_get32(buf + len - 4) == wire_crc32(buf, len - 4);
}
