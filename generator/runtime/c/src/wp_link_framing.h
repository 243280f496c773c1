/**
 * COBS, which keeps zeros out of a serial frame. A frame has under 254 bytes, so it grows by exactly one, in front, and
 * both directions work in place. `len` counts that byte.
 */
#ifndef WP_LINK_FRAMING_H
#define WP_LINK_FRAMING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline void wp_link_cobs_encode(uint8_t *bytes, size_t len)
{
    uint8_t run = 1;
    bytes[0] = 0;
    for (uint8_t *at = bytes + len; at != bytes; run++) {
        if (*--at == 0) {
            *at = run;
            run = 0;
        }
    }
}

/** None of the bytes may be 0. Returns false if they are not COBS. */
static inline bool wp_link_cobs_decode(uint8_t *bytes, size_t len)
{
    size_t at = 0;
    while (at < len) {
        const uint8_t run = bytes[at];
        bytes[at] = 0;
        at += run;
    }
    return at == len;
}

#endif
