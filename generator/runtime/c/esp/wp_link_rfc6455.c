#include "wp_link_rfc6455.h"

#include <string.h>

#include "wp_link_private.h"

#define FINAL 0x80u
#define RESERVED 0x70u
#define OPCODE 0x0Fu
#define CONTROL 0x08u
#define MASKED 0x80u
#define MASK_SIZE 4u
#define LONGEST_HEADER_OUT 10u

enum {
    CONTINUATION = 0,
    TEXT = 1,
    BINARY = 2,
    PING = 9,
    PONG = 10
};

static size_t header_size(const wp_link_rfc6455_t *frames)
{
    const unsigned code = frames->header[1] & 0x7Fu;
    return frames->header_len < 2 ? 2u : 2u + (code == 127 ? 8u : code == 126 ? 2u : 0u) + MASK_SIZE;
}

/* Judges the first two bytes. A close frame is refused too, since that closes the socket. */
static bool is_welcome(const wp_link_rfc6455_t *frames)
{
    const uint8_t *header = frames->header;
    const unsigned opcode = header[0] & OPCODE;
    if ((header[0] & RESERVED) || !(header[1] & MASKED)) {
        return false;
    }
    if (opcode == PING || opcode == PONG) {
        return (header[0] & FINAL) && (header[1] & 0x7Fu) <= sizeof frames->pong;
    }
    return frames->message_opcode ? opcode == CONTINUATION : opcode == TEXT || opcode == BINARY;
}

static bool begin_payload(wp_link_rfc6455_t *frames)
{
    const uint8_t opcode = frames->header[0] & OPCODE;
    const size_t length_end = frames->header_len - MASK_SIZE;
    frames->left = length_end == 2 ? frames->header[1] & 0x7Fu : 0;
    for (size_t i = 2; i < length_end; i++) {
        if (frames->left >> 24) {
            return false;
        }
        frames->left = frames->left << 8 | frames->header[i];
    }
    frames->mask_at = 0;
    /* A ping replaces the one before, unless its pong is half sent. */
    frames->takes_ping = opcode == PING && !frames->sends_pong;
    if (frames->takes_ping) {
        frames->pong_len = 0;
        frames->owes_pong = false;
    } else if (opcode == TEXT || opcode == BINARY) {
        frames->message_opcode = opcode;
    }
    return true;
}

static void take_payload(wp_link_rfc6455_t *frames, wp_link_core_t *core, uint8_t *bytes, size_t len)
{
    const uint8_t *mask = frames->header + frames->header_len - MASK_SIZE;
    for (size_t i = 0; i < len; i++) {
        bytes[i] ^= mask[frames->mask_at++ % MASK_SIZE];
    }
    frames->left -= (uint32_t)len;
    if (frames->takes_ping) {
        memcpy(frames->pong + frames->pong_len, bytes, len);
        frames->pong_len = (uint8_t)(frames->pong_len + len);
    } else if (!(frames->header[0] & CONTROL) && frames->message_opcode == BINARY) {
        wp_link_collect(core, bytes, len);
        if (!core->closing) {
            core->heard_at = core->now;
        }
    }
}

static void end_frame(wp_link_rfc6455_t *frames, wp_link_core_t *core)
{
    frames->header_len = 0;
    frames->owes_pong = frames->owes_pong || frames->takes_ping;
    if ((frames->header[0] & (FINAL | CONTROL)) == FINAL) {
        /* Text was not collected, so it counts as an empty message, which is malformed. */
        frames->message_opcode = 0;
        wp_link_take_collected(core);
    }
}

bool wp_link_rfc6455_read(wp_link_rfc6455_t *frames, wp_link_core_t *core, uint8_t *bytes, size_t len, uint32_t now)
{
    core->now = now;
    for (size_t at = 0; at < len;) {
        if (frames->header_len < header_size(frames)) {
            frames->header[frames->header_len++] = bytes[at++];
            if (frames->header_len == 2 && !is_welcome(frames)) {
                return false;
            }
            if (frames->header_len < header_size(frames)) {
                continue;
            }
            if (!begin_payload(frames)) {
                return false;
            }
        } else {
            const size_t size = len - at < frames->left ? len - at : frames->left;
            take_payload(frames, core, bytes + at, size);
            at += size;
        }
        if (frames->left == 0) {
            end_frame(frames, core);
        }
    }
    return true;
}

/* Writes the header of the frame that is being sent, and returns its size, or 0 if there is none. */
static size_t current_frame(const wp_link_rfc6455_t *frames, const wp_link_core_t *core, bool pong, uint8_t *header,
                            const uint8_t **payload, size_t *len)
{
    *len = frames->pong_len;
    *payload = pong ? frames->pong : wp_link_websocket_next(core, len);
    const size_t size = *len < 126 ? 2 : *len <= 0xFFFF ? 4 : LONGEST_HEADER_OUT;
    header[0] = (uint8_t)(FINAL | (pong ? PONG : BINARY));
    header[1] = (uint8_t)(size == 2 ? *len : size == 4 ? 126 : 127);
    for (size_t i = size, rest = *len; i > 2; rest >>= 8) {
        header[--i] = (uint8_t)rest;
    }
    return *payload ? size : 0;
}

static bool is_pong_next(const wp_link_rfc6455_t *frames)
{
    return frames->sends_pong || (frames->sent == 0 && frames->owes_pong);
}

size_t wp_link_rfc6455_peek(wp_link_rfc6455_t *frames, wp_link_core_t *core, uint8_t *buf, size_t cap)
{
    uint8_t header[LONGEST_HEADER_OUT];
    const uint8_t *payload;
    size_t len, count = 0;
    const size_t size = current_frame(frames, core, is_pong_next(frames), header, &payload, &len);
    for (size_t at = frames->sent; at < size + len && count < cap; at++) {
        buf[count++] = at < size ? header[at] : payload[at - size];
    }
    return count;
}

void wp_link_rfc6455_wrote(wp_link_rfc6455_t *frames, wp_link_core_t *core, size_t len)
{
    uint8_t header[LONGEST_HEADER_OUT];
    const uint8_t *payload;
    size_t payload_len;
    const bool pong = is_pong_next(frames);
    const size_t size = current_frame(frames, core, pong, header, &payload, &payload_len);
    frames->sent += len;
    frames->sends_pong = pong && frames->sent > 0;
    if (frames->sent < size + payload_len) {
        return;
    }
    frames->sent = 0;
    if (pong) {
        frames->owes_pong = frames->sends_pong = false;
    } else {
        /* Not wp_link_websocket_sent(): this runs on any task that sends, where no handler may. */
        core->sent_at = core->now;
        wp_link_pop(core);
    }
}
