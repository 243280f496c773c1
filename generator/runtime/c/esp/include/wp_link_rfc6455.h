/** The server's side of RFC 6455, without I/O: it takes and gives bytes in pieces of any size, and never waits. */
#ifndef WP_LINK_RFC6455_H
#define WP_LINK_RFC6455_H

#include "wp_link_websocket.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WP_LINK_RFC6455_KEY_LEN 24
#define WP_LINK_RFC6455_ACCEPT_LEN 28

/** The state of one socket. Zero it for each new one. */
typedef struct {
    uint32_t left;
    size_t sent;
    uint8_t header[14];
    uint8_t header_len;
    uint8_t mask_at;
    uint8_t message_opcode;
    uint8_t pong_len;
    bool takes_ping;
    bool owes_pong;
    bool sends_pong;
    uint8_t pong[125];
} wp_link_rfc6455_t;

/** Writes the Sec-WebSocket-Accept for a Sec-WebSocket-Key, and a terminator. */
void wp_link_rfc6455_accept(const char *key, char *accept);

/**
 * Whether a page's Origin is in `allowed`, which is NULL or ends with NULL, or is the Host that it asked for and that
 * is an address or a local name. Under a public name, the page could be a stranger's who pointed it at this device.
 */
bool wp_link_rfc6455_origin_ok(const char *origin, const char *host, const char *const *allowed);

/** Unmasks the bytes in place and passes their messages to the link. Returns false if the socket should be closed. */
bool wp_link_rfc6455_read(wp_link_rfc6455_t *frames, wp_link_core_t *core, uint8_t *bytes, size_t len, uint32_t now);

/** Copies the next bytes to send. They stay next until wp_link_rfc6455_wrote(), which must follow at once. */
size_t wp_link_rfc6455_peek(wp_link_rfc6455_t *frames, wp_link_core_t *core, uint8_t *buf, size_t cap);

void wp_link_rfc6455_wrote(wp_link_rfc6455_t *frames, wp_link_core_t *core, size_t len);

#ifdef __cplusplus
}
#endif

#endif
