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
#define NONCE_SIZE 4u

enum {
    OWN,
    PEER,
    OWN_AGAIN
};

static bool is_bound(const wp_link_serial_t *serial)
{
    return serial->core->mode == WP_LINK_MODE_SERIAL;
}

/* Forgets the connection. A new nonce keeps its frames out of the next one. */
static void call_again(wp_link_serial_t *serial)
{
    memset(serial, 0, offsetof(wp_link_serial_t, owes_call));
    serial->owes_call = true;
    wp_link_put32(serial->nonces[OWN], wp_link_get32(serial->nonces[OWN]) * 1664525u + 1013904223u);
    memcpy(serial->nonces[OWN_AGAIN], serial->nonces[OWN], NONCE_SIZE);
    wp_link_end(serial->core);
}

void wp_link_serial_start(wp_link_serial_t *serial, wp_link_core_t *core, uint32_t seed, uint32_t now)
{
    core->now = now;
    memset(serial, 0, sizeof *serial);
    serial->core = core;
    /* Two roles of one simulator may well be given the same number. */
    wp_link_put32(serial->nonces[OWN], seed ^ wp_link_spec_roles[core->binding->role - 1].key);
    call_again(serial);
}

static uint32_t seal_of(const wp_link_serial_t *serial, size_t sender)
{
    return wire_crc32((const uint8_t *)serial->nonces + sender * NONCE_SIZE, 2 * NONCE_SIZE);
}

static void take_call(wp_link_serial_t *serial, const uint8_t *frame, size_t len)
{
    wp_link_core_t *core = serial->core;
    const uint8_t *caller = frame + 1;
    const bool echoes = len >= ECHO_SIZE && memcmp(frame + CALL_SIZE, serial->nonces[OWN], NONCE_SIZE) == 0;
    if (memcmp(caller, serial->nonces[OWN], NONCE_SIZE) == 0) {
        wp_link_count(&core->counters.stale);
        return;
    }
    if (is_bound(serial)) {
        if (echoes && memcmp(caller, serial->nonces[PEER], NONCE_SIZE) == 0) {
            return;
        }
        call_again(serial);
    } else if (echoes) {
        wp_link_begin(core, WP_LINK_MODE_SERIAL, core->now);
        wp_link_greet(core);
    }
    memcpy(serial->nonces[PEER], caller, NONCE_SIZE);
    serial->heard = serial->owes_call = true;
}

static void take_ack(wp_link_serial_t *serial, uint16_t ack, bool wanted_round)
{
    const uint16_t gain = (uint16_t)(ack - serial->acked);
    if (gain > (uint16_t)(serial->highest - serial->acked)) {
        return;
    }
    if (wanted_round != ((serial->rounds & FLAG_ROUND) != 0) || gain > (uint16_t)(serial->next - serial->acked)) {
        serial->rounds = (uint8_t)((serial->rounds & FLAG_WANTED_ROUND) | (wanted_round ? FLAG_ROUND : 0));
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
    if (!is_bound(serial) || wp_link_get32(frame + 1) != seal_of(serial, PEER)) {
        wp_link_count(&core->counters.stale);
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
    } else if (ahead != 0 && ahead < 0x8000u && !(flags & FLAG_ROUND) == !(serial->rounds & FLAG_WANTED_ROUND)) {
        /* One request covers a gap: the frames already under way still carry the old round. */
        serial->rounds ^= FLAG_WANTED_ROUND;
        serial->owes_ack = true;
    }
}

static void take_frame(wp_link_serial_t *serial, size_t held)
{
    const uint8_t *frame = serial->in + 1;
    const size_t len = held - 1 - CRC_SIZE;
    const bool is_whole = held > CALL_SIZE + CRC_SIZE && held <= sizeof serial->in &&
                          wp_link_cobs_decode(serial->in, held) && wire_crc32(frame, len) == wp_link_get32(frame + len);
    if (is_whole && (frame[0] & FLAG_CALL)) {
        take_call(serial, frame, len);
    } else if (is_whole && len >= HEADER_SIZE) {
        take_data(serial, frame, len);
    } else {
        wp_link_count(&serial->core->counters.damaged);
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
        memcpy(frame + 1, serial->nonces, 2 * NONCE_SIZE);
        return serial->heard ? ECHO_SIZE : CALL_SIZE;
    }
    if (!is_bound(serial)) {
        return 0;
    }
    frame[0] = serial->rounds;
    wp_link_put16(frame + 5, serial->next);
    wp_link_put16(frame + 7, serial->expected);
    const size_t size = put_piece(serial, frame);
    if (size > 0) {
        if (serial->next++ == serial->highest) {
            serial->highest++;
        } else {
            wp_link_count(&core->counters.resent);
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
    wp_link_put32(frame + 1, seal_of(serial, OWN));
    return HEADER_SIZE + size;
}

static bool load_frame(wp_link_serial_t *serial)
{
    uint8_t *frame = serial->out + 2;
    size_t len = put_frame(serial, frame);
    if (len == 0) {
        return false;
    }
    wp_link_put32(frame + len, wire_crc32(frame, len));
    len += 1 + CRC_SIZE;
    wp_link_cobs_encode(serial->out + 1, len);
    /* The first byte stays 0, which ends whatever else was on the cable, such as a boot log. */
    serial->out[len + 1] = 0;
    serial->out_len = (uint8_t)(len + 2);
    serial->out_at = 0;
    serial->core->sent_at = serial->core->now;
    return true;
}

static void advance(wp_link_serial_t *serial, uint32_t now)
{
    if (!wp_link_advance(serial->core, now) && is_bound(serial)) {
        call_again(serial);
    }
}

size_t wp_link_serial_transmit(wp_link_serial_t *serial, uint8_t *buf, size_t cap, uint32_t now)
{
    size_t len = 0;
    advance(serial, now);
    while (len < cap && (serial->out_at < serial->out_len || load_frame(serial))) {
        buf[len++] = serial->out[serial->out_at++];
    }
    return len;
}

bool wp_link_serial_next(wp_link_serial_t *serial, uint32_t now)
{
    advance(serial, now);
    return serial->out_at < serial->out_len || load_frame(serial);
}
