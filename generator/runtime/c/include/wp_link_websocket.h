/** A link over one WebSocket, with one packet in each binary message. Times are wrapping milliseconds. */
#ifndef WP_LINK_WEBSOCKET_H
#define WP_LINK_WEBSOCKET_H

#include "wp_link_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Starts the server's end of a new socket. Nothing is left of the client before but the counters.
 * With WP_LINK_NO_ROLE the client gets the only role that talks to this one. If several do, it has none, and all its
 * messages are refused until wp_link_assign_role().
 */
void wp_link_websocket_accept(wp_link_core_t *core, wp_link_role_t client_role, uint32_t now);

/** Starts the client's end of a new socket. */
void wp_link_websocket_connect(wp_link_core_t *core, uint32_t now);

/** Takes one whole binary message. Handlers run inside this call. */
void wp_link_websocket_receive(wp_link_core_t *core, const uint8_t *bytes, size_t len, uint32_t now);

/** Lets time pass: call it several times in each heartbeat. Returns false once the socket should be closed. */
bool wp_link_websocket_tick(wp_link_core_t *core, uint32_t now);

/** The next binary message to send, or NULL. The pointer is good until the next call on this link. */
const uint8_t *wp_link_websocket_next(const wp_link_core_t *core, size_t *len);

/** Drops the message that wp_link_websocket_next() gave, once the socket has taken it. A transfer then adds more. */
void wp_link_websocket_sent(wp_link_core_t *core);

/** Reports that the socket has closed. */
void wp_link_websocket_closed(wp_link_core_t *core);

#ifdef __cplusplus
}
#endif

#endif
