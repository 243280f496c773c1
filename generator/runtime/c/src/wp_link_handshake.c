#include "wp_link_private.h"

#define HELLO_SIZE 21u
#define ROLE_SIZE 6u
#define LEAST_EVERY_MS 10u
#define ENTRY_SIZE 9u
#define ENTRIES_PER_OFFER 6u
/* Offers wait until the queue is this short, so that the application finds room in it when the link comes up. */
#define OFFER_BACKLOG (sizeof(size_t) > 2 ? 128u : 8u)

/* An entry of `core->definitions` while offers arrive. Its layout is the peer's current one, if KNOW_THEIRS is set. */
#define LISTED 0x8000u
#define CURRENT_THERE 0x4000u
#define KNOW_THEIRS 0x2000u
#define KNOWS_MINE 0x1000u

static uint32_t role_key(wp_link_role_t role)
{
    return role == WP_LINK_NO_ROLE ? 0 : wp_link_spec_roles[role - 1].key;
}

static wp_link_role_t role_at(const uint8_t *key)
{
    wp_link_role_t role = WP_LINK_SPEC_ROLES;
    while (role != WP_LINK_NO_ROLE && role_key(role) != wp_link_get32(key)) {
        role--;
    }
    return role;
}

void wp_link_greet(wp_link_core_t *core)
{
    uint8_t hello[HELLO_SIZE] = {0, WP_LINK_TYPE_HELLO};
    wp_link_put32(hello + 2, WP_LINK_SPEC_KEY);
    wp_link_put32(hello + 6, WP_LINK_SPEC_DIGEST);
    wp_link_put16(hello + 10, WP_LINK_SPEC_EVERY_MS);
    hello[12] = WP_LINK_SPEC_MISSED;
    wp_link_put32(hello + 13, role_key(core->role));
    wp_link_put32(hello + 17, role_key(core->peer_role));
    (void)wp_link_push(core, hello, sizeof hello);
}

static void push_offer(wp_link_core_t *core)
{
    wp_link_handshake_t *handshake = &core->handshake;
    uint8_t offer[2 + ENTRIES_PER_OFFER * ENTRY_SIZE] = {0, WP_LINK_TYPE_OFFER};
    size_t len = 2;
    for (; len < sizeof offer && handshake->next_definition < WP_LINK_SPEC_DEFINITIONS; len += ENTRY_SIZE) {
        const wp_link_definition_t *definition = &wp_link_spec_definitions[handshake->next_definition];
        const unsigned current = handshake->next_layout == 0 ? WP_LINK_DEFINITION_CURRENT : 0;
        offer[len] = (uint8_t)(definition->flags & (WP_LINK_DEFINITION_TABLE | current));
        wp_link_put32(offer + len + 1, definition->key);
        wp_link_put32(offer + len + 5, definition->fingerprints[handshake->next_layout]);
        if (++handshake->next_layout == definition->layout_count) {
            handshake->next_layout = 0;
            handshake->next_definition++;
        }
    }
    if (len == 2) {
        offer[1] = WP_LINK_TYPE_OFFERS_END;
        handshake->offering = false;
    }
    (void)wp_link_push(core, offer, len);
}

/* Returns false if the queue had no room for them all. */
static bool push_missed(wp_link_core_t *core)
{
    for (size_t i = 0; i < WP_LINK_SPEC_DEFINITIONS; i++) {
        const uint8_t packet[] = {0, WP_LINK_TYPE_MISSED, (uint8_t)wp_link_spec_definitions[i].key};
        if ((core->definitions[i] & WP_LINK_MISSED_UNSENT) && !wp_link_push(core, packet, sizeof packet)) {
            return false;
        }
        core->definitions[i] &= (uint16_t)~WP_LINK_MISSED_UNSENT;
    }
    return true;
}

void wp_link_pump(wp_link_core_t *core)
{
    while (core->handshake.offering && core->queue_tail - core->queue_head < OFFER_BACKLOG) {
        push_offer(core);
    }
    if (WP_LINK_IS_SERVER(core) && core->role_unsent) {
        uint8_t packet[ROLE_SIZE] = {0, WP_LINK_TYPE_ROLE};
        wp_link_put32(packet + 2, role_key(core->peer_role));
        core->role_unsent = !wp_link_push(core, packet, sizeof packet);
    }
    core->missed_unsent = core->missed_unsent && !push_missed(core);
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t capped(const wp_link_core_t *core, uint32_t agreed, uint32_t servers_own)
{
    return agreed > core->longest_silence_ms ? larger(core->longest_silence_ms, servers_own) : agreed;
}

/* A WebSocket beats at its server's pace, so an honest client never meets the server's ceiling. */
static void adopt_heartbeat(wp_link_core_t *core, uint16_t every_ms, uint8_t missed)
{
    const uint32_t slower = larger(every_ms, WP_LINK_SPEC_EVERY_MS);
    const uint32_t agreed = slower * larger(missed, WP_LINK_SPEC_MISSED);
    core->timeout_ms = core->peer_timeout_ms = agreed;
    if (WP_LINK_IS_SERVER(core)) {
        core->timeout_ms = capped(core, agreed, WP_LINK_OWN_TIMEOUT_MS);
    } else if (WP_LINK_IS_CLIENT(core)) {
        core->peer_timeout_ms = capped(core, agreed, (uint32_t)every_ms * missed);
        core->every_ms = (uint16_t)larger(every_ms, LEAST_EVERY_MS);
    } else {
        core->every_ms = (uint16_t)slower;
    }
}

static void take_hello(wp_link_core_t *core, const uint8_t *hello)
{
    wp_link_handshake_t *handshake = &core->handshake;
    adopt_heartbeat(core, wp_link_get16(hello + 10), hello[12]);
    handshake->greeted = true;
    handshake->foreign = wp_link_get32(hello + 2) != WP_LINK_SPEC_KEY;
    if (handshake->foreign) {
        return;
    }
    if (!WP_LINK_IS_SERVER(core)) {
        core->peer_role = role_at(hello + 13);
    }
    if (WP_LINK_IS_CLIENT(core)) {
        core->role = role_at(hello + 17);
    }
    handshake->offering = handshake->awaiting_offers = wp_link_get32(hello + 6) != WP_LINK_SPEC_DIGEST;
    for (size_t i = 0; i < WP_LINK_SPEC_DEFINITIONS && !handshake->offering; i++) {
        core->definitions[i] = LISTED | CURRENT_THERE | KNOWS_MINE;
    }
}

static void take_entry(wp_link_core_t *core, const uint8_t *entry)
{
    const wp_link_definition_t *definition = wp_link_find_definition(entry[0], wp_link_get32(entry + 1));
    if (!definition) {
        return;
    }
    const uint32_t fingerprint = wp_link_get32(entry + 5);
    uint16_t *known = wp_link_definition_entry(core, definition);
    *known |= LISTED;
    if ((definition->flags & WP_LINK_DEFINITION_CURRENT) && fingerprint == definition->fingerprints[0]) {
        *known |= KNOWS_MINE;
    }
    if ((entry[0] & WP_LINK_DEFINITION_CURRENT) && !(*known & CURRENT_THERE)) {
        *known |= CURRENT_THERE;
        for (uint16_t layout = 0; layout < definition->layout_count; layout++) {
            if (definition->fingerprints[layout] == fingerprint) {
                *known |= (uint16_t)(KNOW_THEIRS | layout);
                break;
            }
        }
    }
}

static uint16_t decide(const wp_link_definition_t *definition, uint16_t known)
{
    const uint16_t theirs = known & WP_LINK_LAYOUT_MASK;
    if (!(known & LISTED) || !((known & CURRENT_THERE) || (definition->flags & WP_LINK_DEFINITION_CURRENT))) {
        return 0;
    }
    if ((known & KNOW_THEIRS) &&
        (!(known & KNOWS_MINE) || definition->fingerprints[theirs] < definition->fingerprints[0])) {
        return (uint16_t)(WP_LINK_AGREED | theirs);
    }
    return known & KNOWS_MINE ? WP_LINK_AGREED : WP_LINK_DIFFERS;
}

void wp_link_settle(wp_link_core_t *core)
{
    const wp_link_handshake_t *handshake = &core->handshake;
    wp_link_pump(core);
    if (core->phase != WP_LINK_PHASE_DOWN || !handshake->greeted || handshake->offering || handshake->awaiting_offers) {
        return;
    }
    bool differs = handshake->foreign;
    for (size_t i = 0; i < WP_LINK_SPEC_DEFINITIONS; i++) {
        core->definitions[i] = decide(&wp_link_spec_definitions[i], core->definitions[i]);
        differs = differs || core->definitions[i] == WP_LINK_DIFFERS;
    }
    wp_link_enter_phase(core, differs ? WP_LINK_PHASE_MISMATCH : WP_LINK_PHASE_UP);
}

bool wp_link_negotiate(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    wp_link_handshake_t *handshake = &core->handshake;
    if (packet[1] == WP_LINK_TYPE_HELLO && !handshake->greeted && len >= HELLO_SIZE) {
        take_hello(core, packet);
    } else if (packet[1] == WP_LINK_TYPE_OFFER && handshake->awaiting_offers && (len - 2) % ENTRY_SIZE == 0) {
        for (size_t at = 2; at < len; at += ENTRY_SIZE) {
            take_entry(core, packet + at);
        }
    } else if (packet[1] == WP_LINK_TYPE_OFFERS_END && handshake->awaiting_offers) {
        handshake->awaiting_offers = false;
    } else if (packet[1] == WP_LINK_TYPE_ROLE && handshake->greeted && WP_LINK_IS_CLIENT(core) && len >= ROLE_SIZE) {
        core->role = role_at(packet + 2);
        wp_link_reset_services(core);
        if (core->phase != WP_LINK_PHASE_DOWN) {
            wp_link_guard(core, false);
            core->binding->tell_role(core, core->role);
            wp_link_guard(core, true);
        }
    } else {
        return false;
    }
    wp_link_settle(core);
    return true;
}
