/** A link over a stream of bytes that may be damaged, such as a UART. Times are wrapping milliseconds. */
#ifndef WP_LINK_SERIAL_H
#define WP_LINK_SERIAL_H

#include "wp_link_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The longest frame on the cable, with both of its zeros. */
#define WP_LINK_SERIAL_FRAME_SIZE 80

/** The state of one cable. Its members are the link's own. */
typedef struct {
    /* These are cleared with each connection. */
    size_t head_acked;
    uint16_t acked;
    uint16_t next;
    uint16_t highest;
    uint16_t expected;
    uint8_t rounds; /**< The two flags of the next frame. */
    bool heard;
    bool confirmed;
    bool owes_ack;
    bool probed;

    bool owes_call;
    uint8_t in_len;
    uint8_t out_len;
    uint8_t out_at;
    uint8_t nonces[3][4]; /**< This end's, the peer's and this end's again, so that each seal is of two in a row. */
    wp_link_core_t *core;
    uint8_t in[WP_LINK_SERIAL_FRAME_SIZE - 2];
    uint8_t out[WP_LINK_SERIAL_FRAME_SIZE];
} wp_link_serial_t;

/** Starts calling the other end. `seed` must be a new random number at each start. */
void wp_link_serial_start(wp_link_serial_t *serial, wp_link_core_t *core, uint32_t seed, uint32_t now);

/** Takes bytes from the cable, in pieces of any size. Handlers run inside this call. */
void wp_link_serial_receive(wp_link_serial_t *serial, const uint8_t *bytes, size_t len, uint32_t now);

/**
 * Lets time pass, and gives up to `cap` bytes, which must all go to the cable. Call it every few milliseconds, even
 * with a `cap` of 0. It reports a silent peer and a late reply, so handlers may run inside it too.
 */
size_t wp_link_serial_transmit(wp_link_serial_t *serial, uint8_t *buf, size_t cap, uint32_t now);

/**
 * In place of wp_link_serial_transmit(), for a port that others write to as well: lets time pass, and says whether a
 * frame waits. Write its wp_link_serial_rest(), and report how much the port took with wp_link_serial_sent().
 */
bool wp_link_serial_next(wp_link_serial_t *serial, uint32_t now);

/** What is left of the frame that waits. Unlike wp_link_serial_next(), it runs no handler. */
static inline const uint8_t *wp_link_serial_rest(const wp_link_serial_t *serial, size_t *len)
{
    *len = (size_t)(serial->out_len - serial->out_at);
    return serial->out + serial->out_at;
}

static inline void wp_link_serial_sent(wp_link_serial_t *serial, size_t len)
{
    serial->out_at = (uint8_t)(serial->out_at + len);
}

#ifdef __cplusplus
}
#endif

#endif
