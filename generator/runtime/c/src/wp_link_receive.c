#include "wp_link_private.h"

#include <string.h>

static wp_err_t count(uint32_t *counter, wp_err_t err)
{
    ++*counter;
    return err;
}

static uint32_t tag_at(const wp_link_core_t *core, const uint8_t *at)
{
    return core->mode == WP_LINK_MODE_PACKET ? wp_link_get32(at) : wp_link_get16(at);
}

static wp_err_t decode(wp_link_core_t *core, const wp_link_definition_t *definition, const uint8_t *msg, size_t len,
                       const uint8_t *fingerprint)
{
    unsigned layout = fingerprint ? 0 : *wp_link_definition_entry(core, definition) & WP_LINK_LAYOUT_MASK;
    while (fingerprint && definition->fingerprints[layout] != wp_link_get32(fingerprint)) {
        if (++layout == definition->layout_count) {
            return count(&core->counters.unknown, WP_ERR_UNKNOWN_LAYOUT);
        }
    }
    const wp_err_t err = core->binding->decode(core, layout, msg, len);
    if (err == WP_OK) {
        return WP_OK;
    }
    return count(err == WP_ERR_WRONG_ROLE ? &core->counters.wrong_role : &core->counters.malformed, err);
}

static wp_err_t take_message(wp_link_core_t *core, const uint8_t *tag, const uint8_t *msg, size_t len,
                             const uint8_t *fingerprint)
{
    wp_link_counters_t *counters = &core->counters;
    const wp_link_definition_t *definition = wp_link_find_definition(core, 0, msg[0]);
    if (!definition) {
        return count(&counters->unknown, WP_ERR_UNKNOWN_LAYOUT);
    }
    wp_err_t err = wp_link_admit(core, definition, false);
    if (err != WP_OK) {
        return count(err == WP_ERR_WRONG_ROLE ? &counters->wrong_role
                     : err == WP_ERR_MISMATCH ? &counters->mismatched
                                              : &counters->unknown,
                     err);
    }
    err = decode(core, definition, msg, len, fingerprint);
    if (err != WP_OK) {
        return err;
    }
    if ((tag != NULL) != (definition->reply != 0)) {
        return count(&counters->malformed, WP_ERR_WRONG_ID);
    }
    const wp_link_request_t request = {core, core->connection, tag ? tag_at(core, tag) : 0, msg[0]};
    return wp_link_deliver(request) ? WP_OK : count(&counters->unhandled, WP_ERR_UNSUPPORTED);
}

/* A reply needs no check of roles: its request had one, and may itself have changed them. */
static wp_err_t take_answer(wp_link_core_t *core, const uint8_t *packet, size_t len, const uint8_t *fingerprint)
{
    const uint8_t *body = packet + wp_link_tag_size(core);
    for (size_t i = 0; i < core->binding->pending_count; i++) {
        wp_link_pending_t *pending = &core->pending[i];
        if (pending->id == 0 || pending->tag != tag_at(core, packet + 2)) {
            continue;
        }
        if (packet[1] == WP_LINK_TYPE_REFUSAL) {
            wp_link_finish_request(core, pending,
                                   body[0] == WP_LINK_REASON_WRONG_ROLE ? WP_ERR_WRONG_ROLE
                                   : body[0] == WP_LINK_REASON_MISMATCH ? WP_ERR_MISMATCH
                                                                        : WP_ERR_UNSUPPORTED);
            return WP_OK;
        }
        if (body[0] == wp_link_find_definition(core, 0, pending->id)->reply) {
            const wp_link_definition_t *definition = wp_link_find_definition(core, 0, body[0]);
            const wp_err_t err = decode(core, definition, body, len - wp_link_tag_size(core), fingerprint);
            wp_link_finish_request(core, pending, err);
            return err;
        }
    }
    return count(&core->counters.unhandled, WP_ERR_UNSUPPORTED);
}

static wp_err_t take_missed(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    const wp_link_definition_t *definition = len > 2 ? wp_link_find_definition(core, 0, packet[2]) : NULL;
    if (!definition || core->phase == WP_LINK_PHASE_DOWN || core->mode == WP_LINK_MODE_PACKET) {
        return count(&core->counters.malformed, WP_ERR_WRONG_ID);
    }
    core->counters.missed++;
    wp_link_guard(core, false);
    core->binding->tell_outdated(core, packet[2], definition->name);
    wp_link_guard(core, true);
    return WP_OK;
}

wp_err_t wp_link_take(wp_link_core_t *core, const uint8_t *packet, size_t len, const uint8_t *fingerprint)
{
    uint32_t *malformed = &core->counters.malformed;
    wp_link_settle(core);
    if (core->mode == WP_LINK_MODE_CLOSED || core->closing) {
        return WP_ERR_LINK_DOWN;
    }
    if (len == 0 || (packet[0] == 0 && len < 2)) {
        return count(malformed, WP_ERR_TRUNCATED);
    }
    if (packet[0] == 0 && packet[1] == WP_LINK_TYPE_MISSED) {
        return take_missed(core, packet, len);
    }
    if (packet[0] == 0 && packet[1] > WP_LINK_TYPE_MISSED) {
        return count(&core->counters.unknown, WP_ERR_UNKNOWN_LAYOUT);
    }
    if (packet[0] == 0 && packet[1] < WP_LINK_TYPE_REQUEST) {
        const bool taken =
            !fingerprint && (packet[1] == WP_LINK_TYPE_HEARTBEAT || wp_link_negotiate(core, packet, len));
        return taken ? WP_OK : count(malformed, WP_ERR_WRONG_ID);
    }
    if (core->phase == WP_LINK_PHASE_DOWN) {
        return count(malformed, WP_ERR_LINK_DOWN);
    }
    if (packet[0] != 0) {
        return take_message(core, NULL, packet, len, fingerprint);
    }
    const size_t header = wp_link_tag_size(core);
    if (len <= header) {
        return count(malformed, WP_ERR_TRUNCATED);
    }
    if (packet[1] != WP_LINK_TYPE_REQUEST) {
        return take_answer(core, packet, len, fingerprint);
    }
    const wp_err_t err = take_message(core, packet + 2, packet + header, len - header, fingerprint);
    if (err != WP_OK) {
        (void)wp_link_push_refusal(core, tag_at(core, packet + 2), err);
    }
    return err;
}

void wp_link_collect(wp_link_core_t *core, const uint8_t *piece, size_t len)
{
    const size_t size = core->binding->inbox_size;
    if (core->inbox_len > size || len > size - core->inbox_len) {
        core->inbox_len = size + 1;
    } else {
        memcpy(core->inbox + core->inbox_len, piece, len);
        core->inbox_len += len;
    }
}

void wp_link_take_collected(wp_link_core_t *core)
{
    const size_t len = core->inbox_len;
    core->inbox_len = 0;
    if (len > core->binding->inbox_size) {
        core->counters.oversized++;
    } else {
        (void)wp_link_take(core, core->inbox, len, NULL);
    }
}
