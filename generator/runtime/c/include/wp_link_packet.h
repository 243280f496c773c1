/** A link over MQTT, BLE, ESP-NOW or the like. It has no handshake: each packet carries its own fingerprint. */
#ifndef WP_LINK_PACKET_H
#define WP_LINK_PACKET_H

#include "wp_link_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Brings the link up. `seed` must be 32 new random bits, so that no reply to another client or run is taken. */
void wp_link_packet_start(wp_link_core_t *core, uint32_t seed, uint32_t now);

/** Sends in a frozen release's layouts from now on, or the current ones for NULL. An unknown label is unsupported. */
wp_err_t wp_link_packet_use_release(wp_link_core_t *core, const char *label);

/** Takes one packet, and says why if it was refused. Handlers run inside this call. */
wp_err_t wp_link_packet_receive(wp_link_core_t *core, const uint8_t *bytes, size_t len, uint32_t now);

/** Lets time pass. Call it regularly if the link makes requests: a timeout counts from the next call. */
void wp_link_packet_tick(wp_link_core_t *core, uint32_t now);

/** The next packet to send, or NULL. The pointer is good until the next call on this link. */
const uint8_t *wp_link_packet_next(const wp_link_core_t *core, size_t *len);

/** Drops the packet that wp_link_packet_next() gave. */
void wp_link_packet_sent(wp_link_core_t *core);

#ifdef __cplusplus
}
#endif

#endif
