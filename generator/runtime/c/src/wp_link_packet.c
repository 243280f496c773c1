#include "wp_link_packet.h"

#include <string.h>

#include "wp_link_private.h"

static void speak(wp_link_core_t *core, const wp_link_frozen_t *release)
{
    for (size_t i = 0; i < WP_LINK_SPEC_DEFINITIONS; i++) {
        core->definitions[i] = release ? release->definitions[i] : (uint16_t)WP_LINK_AGREED;
    }
}

void wp_link_packet_start(wp_link_core_t *core, uint32_t seed, uint32_t now)
{
    wp_link_begin(core, WP_LINK_MODE_PACKET, now);
    core->next_tag = seed;
    speak(core, NULL);
    wp_link_enter_phase(core, WP_LINK_PHASE_UP);
}

wp_err_t wp_link_packet_use_release(wp_link_core_t *core, const char *label)
{
    const wp_link_frozen_t *release = NULL;
    for (const wp_link_frozen_t *known = wp_link_spec_releases; label && known->label; known++) {
        if (strlen(known->label) == strlen(label) && memcmp(known->label, label, strlen(label)) == 0) {
            release = known;
        }
    }
    if (core->mode != WP_LINK_MODE_PACKET) {
        return WP_ERR_LINK_DOWN;
    }
    if (label && !release) {
        return WP_ERR_UNSUPPORTED;
    }
    speak(core, release);
    return WP_OK;
}

wp_err_t wp_link_packet_receive(wp_link_core_t *core, const uint8_t *bytes, size_t len, uint32_t now)
{
    core->now = now;
    if (len < WP_LINK_FINGERPRINT_SIZE) {
        return wp_link_reject(core, WP_LINK_COUNTER_AT(malformed), WP_ERR_TRUNCATED, 0);
    }
    return wp_link_take(core, bytes + WP_LINK_FINGERPRINT_SIZE, len - WP_LINK_FINGERPRINT_SIZE);
}

void wp_link_packet_tick(wp_link_core_t *core, uint32_t now)
{
    if (!wp_link_advance(core, now)) {
        wp_link_end(core);
    }
}

const uint8_t *wp_link_packet_next(const wp_link_core_t *core, size_t *len)
{
    return wp_link_peek(core, 0, len);
}

void wp_link_packet_sent(wp_link_core_t *core)
{
    wp_link_pop(core);
}
