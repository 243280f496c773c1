/* The far end of a cable. docs/reference/link-protocol.md has the frames. */
#include "lab_crc32.h"
#include "lab_link_framing.h"
#include "lab_link_private.h"
#include "transports.h"

#define HEADER_SIZE 9u
#define PIECE_SIZE 64u
#define LONGEST 100u

static lab_link_serial_t s_serial;
static uint8_t s_heard[LAB_LINK_SERIAL_FRAME_SIZE];
static size_t s_heard_len;

static void pour(lab_link_core_t *core, fuzz_bytes_t bytes, uint32_t now)
{
    lab_link_serial_receive(&s_serial, bytes.at, bytes.len, now);
}

static void seal(uint8_t frame[LONGEST + 4], size_t len, uint32_t now)
{
    uint8_t cable[LONGEST + 8] = {0};
    lab_link_put32(frame + len, wire_crc32(frame, len));
    memcpy(cable + 2, frame, len + 4);
    lab_link_cobs_encode(cable + 1, len + 5);
    lab_link_serial_receive(&s_serial, cable, len + 7, now);
}

static void put_header(uint8_t *frame, uint8_t flags)
{
    frame[0] = flags;
    lab_link_put32(frame + 1, wire_crc32((const uint8_t *)s_serial.nonces + 4, 8));
    lab_link_put16(frame + 5, s_serial.expected);
    lab_link_put16(frame + 7, s_serial.highest);
}

/* The input changes a correct header, so that zeros keep it correct. */
static void forge(lab_link_core_t *core, fuzz_bytes_t bytes, uint32_t now)
{
    uint8_t frame[LONGEST + 4] = {0};
    const size_t len = bytes.len < LONGEST ? bytes.len : LONGEST;
    put_header(frame, 0);
    if (len > 0 && (bytes.at[0] & 0x80)) {
        memcpy(frame + 1, (const uint8_t *)s_serial.nonces + 4, 8);
    }
    for (size_t i = 0; i < len; i++) {
        frame[i] ^= bytes.at[i];
    }
    seal(frame, len, now);
}

static void deliver(lab_link_core_t *core, fuzz_bytes_t packet, uint32_t now)
{
    for (size_t at = 0; at < packet.len; at += PIECE_SIZE) {
        uint8_t frame[LONGEST + 4];
        const size_t size = packet.len - at < PIECE_SIZE ? packet.len - at : PIECE_SIZE;
        put_header(frame, (uint8_t)((at == 0 ? 1 : 0) | (at + size == packet.len ? 2 : 0)));
        memcpy(frame + HEADER_SIZE, packet.at + at, size);
        seal(frame, HEADER_SIZE + size, now);
    }
}

static void connect(lab_link_core_t *core, uint32_t now)
{
    if (core->connection == 0) {
        s_heard_len = 0;
        lab_link_serial_start(&s_serial, core, 1, now);
    }
    for (size_t len = 5; len <= 9; len += 4) {
        uint8_t call[LONGEST + 4] = {0x80};
        lab_link_put32(call + 1, ~lab_link_get32(s_serial.nonces[0]));
        memcpy(call + 5, s_serial.nonces[0], 4);
        seal(call, len, now);
    }
}

/* Whatever the link has been told, all that it sends is frames with a right checksum. */
static void hear(uint8_t byte)
{
    if (byte != 0) {
        CHECK(s_heard_len < sizeof s_heard - 2);
        s_heard[s_heard_len++] = byte;
    } else if (s_heard_len > 0) {
        CHECK(lab_link_cobs_decode(s_heard, s_heard_len) && s_heard_len >= 10);
        CHECK(wire_crc32(s_heard + 1, s_heard_len - 5) == lab_link_get32(s_heard + s_heard_len - 4));
        s_heard_len = 0;
    }
}

static void drain(lab_link_core_t *core, size_t room, uint32_t now)
{
    uint8_t *bytes = malloc(room);
    const size_t len = lab_link_serial_transmit(&s_serial, bytes, room, now);
    for (size_t i = 0; i < len; i++) {
        hear(bytes[i]);
    }
    free(bytes);
}

const transport_t serial_transport = {connect, deliver, forge, pour, drain};
