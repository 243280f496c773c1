#include "wp_link_serial.h"

#include <string.h>

#include "wp_crc32.h"
#include "wp_link_framing.h"
#include "wp_link_private.h"

#define FLAG_FIRST 0x01u
#define FLAG_LAST 0x02u
#define FLAG_ROUND 0x04u
#define FLAG_WANTED_ROUND 0x08u
#define FLAG_PROBE 0x10u
#define FLAG_CALL 0x80u

#define CALL_SIZE 5u
#define ECHO_SIZE 9u
#define HEADER_SIZE 9u
#define PIECE_SIZE 64u
#define CRC_SIZE 4u
#define WINDOW 8u

static bool is_bound(const wp_link_serial_t *serial)
{
    return serial->core->mode == WP_LINK_MODE_SERIAL;
}

/* Forgets the connection. A new nonce keeps its frames out of the next one. */
static void call_again(wp_link_serial_t *serial)
{
    serial->nonce = serial->nonce * 1664525u + 1013904223u;
    serial->head_acked = 0;
    serial->acked = serial->next = serial->highest = serial->expected = 0;
    serial->heard = serial->confirmed = serial->owes_ack = serial->round = serial->wanted_round = false;
    serial->probed = false;
    serial->owes_call = true;
    wp_link_end(serial->core);
}

void wp_link_serial_start(wp_link_serial_t *serial, wp_link_core_t *core, uint32_t seed, uint32_t now)
{
    memset(serial, 0, sizeof *serial);
    serial->core = core;
    /* Two roles of one simulator may well be given the same number. */
    serial->nonce = seed ^ core->binding->spec->roles[core->binding->role - 1].key;
    core->now = now;
    call_again(serial);
}

static uint32_t seal_of(uint32_t sender, uint32_t receiver)
{
    uint8_t nonces[8];
    wp_link_put32(nonces, sender);
    wp_link_put32(nonces + 4, receiver);
    return wire_crc32(nonces, sizeof nonces);
}

static void take_call(wp_link_serial_t *serial, const uint8_t *frame, size_t len)
{
    wp_link_core_t *core = serial->core;
    const uint32_t caller = wp_link_get32(frame + 1);
    const bool echoes = len >= ECHO_SIZE && wp_link_get32(frame + CALL_SIZE) == serial->nonce;
    if (caller == serial->nonce) {
        core->counters.stale++;
        return;
    }
    if (is_bound(serial)) {
        if (echoes && caller == serial->peer_nonce) {
            return;
        }
        call_again(serial);
    } else if (echoes) {
        serial->seal_out = seal_of(serial->nonce, caller);
        serial->seal_in = seal_of(caller, serial->nonce);
        wp_link_begin(core, WP_LINK_MODE_SERIAL, core->now);
        wp_link_greet(core);
    }
    serial->peer_nonce = caller;
    serial->heard = serial->owes_call = true;
}

static void take_ack(wp_link_serial_t *serial, uint16_t ack, bool wanted_round)
{
    const uint16_t gain = (uint16_t)(ack - serial->acked);
    if (gain > (uint16_t)(serial->highest - serial->acked)) {
        return;
    }
    if (wanted_round != serial->round || gain > (uint16_t)(serial->next - serial->acked)) {
        serial->round = wanted_round;
        serial->next = ack;
    }
    for (; serial->acked != ack; serial->acked++) {
        size_t len;
        serial->probed = false;
        (void)wp_link_peek(serial->core, 0, &len);
        serial->head_acked += PIECE_SIZE;
        if (serial->head_acked >= len) {
            serial->head_acked = 0;
            wp_link_pop(serial->core);
        }
    }
}

static void take_data(wp_link_serial_t *serial, const uint8_t *frame, size_t len)
{
    wp_link_core_t *core = serial->core;
    const uint8_t flags = frame[0];
    const uint16_t ahead = (uint16_t)(wp_link_get16(frame + 5) - serial->expected);
    if (!is_bound(serial) || wp_link_get32(frame + 1) != serial->seal_in) {
        core->counters.stale++;
        return;
    }
    serial->confirmed = true;
    core->heard_at = core->now;
    take_ack(serial, wp_link_get16(frame + 7), (flags & FLAG_WANTED_ROUND) != 0);
    serial->owes_ack = serial->owes_ack || len > HEADER_SIZE || (flags & FLAG_PROBE);
    /* A piece that finds no room is as good as lost, and is sent again. */
    if (ahead == 0 && len > HEADER_SIZE && wp_link_inbox_room(core, len - HEADER_SIZE) >= len - HEADER_SIZE) {
        serial->expected++;
        wp_link_collect(core, frame + HEADER_SIZE, len - HEADER_SIZE);
        if (flags & FLAG_LAST) {
            wp_link_take_collected(core);
        }
    } else if (ahead != 0 && ahead < 0x8000u && ((flags & FLAG_ROUND) != 0) == serial->wanted_round) {
        /* One request covers a gap: the frames already under way still carry the old round. */
        serial->wanted_round = !serial->wanted_round;
        serial->owes_ack = true;
    }
}

static void take_frame(wp_link_serial_t *serial, size_t len)
{
    uint8_t *frame = serial->in;
    if (len > sizeof serial->in || !wp_link_cobs_decode(frame, &len) || len < CALL_SIZE + CRC_SIZE ||
        wire_crc32(frame, len - CRC_SIZE) != wp_link_get32(frame + len - CRC_SIZE)) {
        serial->core->counters.damaged++;
    } else if (frame[0] & FLAG_CALL) {
        take_call(serial, frame, len - CRC_SIZE);
    } else if (len >= HEADER_SIZE + CRC_SIZE) {
        take_data(serial, frame, len - CRC_SIZE);
    } else {
        serial->core->counters.damaged++;
    }
}

void wp_link_serial_receive(wp_link_serial_t *serial, const uint8_t *bytes, size_t len, uint32_t now)
{
    wp_link_set_time(serial->core, now);
    for (size_t i = 0; i < len; i++) {
        const size_t held = serial->in_len;
        if (bytes[i] == 0) {
            serial->in_len = 0;
            if (held > 0) {
                take_frame(serial, held);
            }
        } else if (held < sizeof serial->in) {
            serial->in[serial->in_len++] = bytes[i];
        } else {
            serial->in_len = sizeof serial->in + 1;
        }
    }
}

/* Puts the piece with the number `next` in a frame. Returns its length, which is 0 if none may be sent. */
static size_t put_piece(const wp_link_serial_t *serial, uint8_t *frame)
{
    size_t skipped = (uint16_t)(serial->next - serial->acked), index = 0, at = serial->head_acked, len;
    const uint8_t *packet = skipped < WINDOW ? wp_link_peek(serial->core, 0, &len) : NULL;
    for (; packet && skipped > 0; skipped--) {
        at += PIECE_SIZE;
        if (at >= len) {
            at = 0;
            packet = wp_link_peek(serial->core, ++index, &len);
        }
    }
    if (!packet) {
        return 0;
    }
    const size_t size = len - at < PIECE_SIZE ? len - at : PIECE_SIZE;
    frame[0] |= (uint8_t)((at == 0 ? FLAG_FIRST : 0) | (at + size == len ? FLAG_LAST : 0));
    memcpy(frame + HEADER_SIZE, packet + at, size);
    return size;
}

/* Returns the length of the frame that is due, without its CRC, or 0. */
static size_t put_frame(wp_link_serial_t *serial, uint8_t *frame)
{
    wp_link_core_t *core = serial->core;
    const uint32_t idle = core->now - core->sent_at;
    if (serial->owes_call || (!serial->confirmed && idle >= core->every_ms)) {
        serial->owes_call = false;
        serial->owes_ack = is_bound(serial);
        frame[0] = FLAG_CALL;
        wp_link_put32(frame + 1, serial->nonce);
        wp_link_put32(frame + CALL_SIZE, serial->peer_nonce);
        return serial->heard ? ECHO_SIZE : CALL_SIZE;
    }
    if (!is_bound(serial)) {
        return 0;
    }
    frame[0] = (uint8_t)((serial->round ? FLAG_ROUND : 0) | (serial->wanted_round ? FLAG_WANTED_ROUND : 0));
    wp_link_put32(frame + 1, serial->seal_out);
    wp_link_put16(frame + 5, serial->next);
    wp_link_put16(frame + 7, serial->expected);
    const size_t size = put_piece(serial, frame);
    if (size > 0) {
        if (serial->next++ == serial->highest) {
            serial->highest++;
        } else {
            core->counters.resent++;
        }
    } else if (serial->confirmed && serial->next != serial->acked &&
               (serial->probed ? idle >= core->every_ms : idle > core->every_ms / 4u)) {
        /* Only one comes early: the pieces may still be in a transmit buffer, where more probes would pile up. */
        serial->probed = true;
        frame[0] |= FLAG_PROBE;
    } else if (!serial->owes_ack && idle < core->every_ms) {
        return 0;
    }
    serial->owes_ack = false;
    return HEADER_SIZE + size;
}

static bool load_frame(wp_link_serial_t *serial)
{
    uint8_t frame[HEADER_SIZE + PIECE_SIZE + CRC_SIZE];
    size_t len = put_frame(serial, frame);
    if (len == 0) {
        return false;
    }
    wp_link_put32(frame + len, wire_crc32(frame, len));
    len = wp_link_cobs_encode(frame, len + CRC_SIZE, serial->out + 1);
    /* The zero in front ends whatever else was on the cable, such as a boot log. */
    serial->out[0] = serial->out[len + 1] = 0;
    serial->out_len = (uint8_t)(len + 2);
    serial->out_at = 0;
    serial->core->sent_at = serial->core->now;
    return true;
}

size_t wp_link_serial_transmit(wp_link_serial_t *serial, uint8_t *buf, size_t cap, uint32_t now)
{
    size_t len = 0;
    if (!wp_link_advance(serial->core, now) && is_bound(serial)) {
        call_again(serial);
    }
    while (len < cap && (serial->out_at < serial->out_len || load_frame(serial))) {
        buf[len++] = serial->out[serial->out_at++];
    }
    return len;
}
