/** Joins a transfer to ESP-IDF's OTA. One upload runs at a time, whichever link it comes on. */
#ifndef WP_LINK_OTA_H
#define WP_LINK_OTA_H

#include "wp_link_services.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Return this from a transfer's handler. The image becomes the boot partition once its length and checksum agree and
 * ESP-IDF has verified it. Then the device restarts, unless `installed` is given: that is called instead.
 * It declines a WebSocket client whose role is a default, and an image that no partition holds.
 */
const wp_link_bytes_receiver_t *wp_link_ota_begin(wp_link_request_t request, uint32_t size, void (*installed)(void));

#ifdef __cplusplus
}
#endif

#endif
