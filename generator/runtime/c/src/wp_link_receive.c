#include "wp_link_private.h"

wp_err_t wp_link_reject(wp_link_core_t *core, uint32_t *counter, wp_err_t err, unsigned id)
{
    ++*counter;
    if (core->tell_refusal) {
        core->tell_refusal(core, err, id, 0, NULL, 0);
    }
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
            return wp_link_reject(core, &core->counters.unknown, WP_ERR_UNKNOWN_LAYOUT, msg[0]);
        }
    }
    const wp_err_t err = core->binding->decode(core, (unsigned)definition->key, layout, msg, len);
    if (err == WP_OK) {
        return WP_OK;
    }
    ++*(err == WP_ERR_WRONG_ROLE ? &core->counters.wrong_role : &core->counters.malformed);
    if (core->tell_refusal) {
        core->tell_refusal(core, err, (unsigned)definition->key, layout, msg, len);
    }
    return err;
}

static wp_err_t take_message(wp_link_core_t *core, const uint8_t *tag, const uint8_t *msg, size_t len,
                             const uint8_t *fingerprint)
{
    wp_link_counters_t *counters = &core->counters;
    const wp_link_definition_t *definition = wp_link_find_definition(core, 0, msg[0]);
    if (definition && tag && (definition->flags & WP_LINK_DEFINITION_SYNCED)) {
        definition = wp_link_find_definition(core, 0, msg[0] + WP_LINK_WRITE_KEY);
    }
    if (!definition) {
        return wp_link_reject(core, &counters->unknown, WP_ERR_UNKNOWN_LAYOUT, msg[0]);
    }
    wp_err_t err = wp_link_admit(core, definition, false);
    if (err != WP_OK) {
        return wp_link_reject(core,
                              err == WP_ERR_WRONG_ROLE ? &counters->wrong_role
                              : err == WP_ERR_MISMATCH ? &counters->mismatched
                                                       : &counters->unknown,
                              err, msg[0]);
    }
    err = decode(core, definition, msg, len, fingerprint);
    if (err == WP_OK && (tag != NULL) != (definition->reply || (definition->flags & WP_LINK_DEFINITION_ACCEPTED))) {
        err = wp_link_reject(core, &counters->malformed, WP_ERR_WRONG_ID, msg[0]);
    }
    if (err != WP_OK) {
        /* The sender of a request hears only that it was malformed. */
        return tag && !fingerprint && err != WP_ERR_WRONG_ROLE ? WP_ERR_MALFORMED : err;
    }
    const wp_link_request_t request = {core, core->connection, tag ? tag_at(core, tag) : 0, msg[0]};
    for (size_t i = 0; i < core->binding->service_count && !fingerprint; i++) {
        const wp_link_service_entry_t *service = &core->binding->services[i];
        if (service->id == msg[0] && service->ops->deliver) {
            return service->ops->deliver(service, request);
        }
    }
    wp_link_begin_handler(request);
    const bool handled = core->binding->deliver(core, request);
    if (tag) {
        (void)wp_link_end_handler(request);
    } else {
        wp_link_guard(core, true);
    }
    return handled ? WP_OK : wp_link_reject(core, &counters->unhandled, WP_ERR_NO_HANDLER, msg[0]);
}

/* A reply needs no check of roles: its request had one, and may itself have changed them. */
static wp_err_t take_answer(wp_link_core_t *core, const uint8_t *packet, size_t len, const uint8_t *fingerprint)
{
    const uint8_t type = packet[1], *body = packet + wp_link_tag_size(core);
    for (size_t i = 0; i < core->binding->pending_count; i++) {
        wp_link_pending_t *pending = &core->pending[i];
        if (pending->id == 0 || pending->tag != tag_at(core, packet + 2)) {
            continue;
        }
        const uint8_t reply = wp_link_find_definition(core, 0, pending->id)->reply;
        if (type == WP_LINK_TYPE_REFUSAL || (type == WP_LINK_TYPE_ACCEPTED && !reply)) {
            const uint8_t reason = type == WP_LINK_TYPE_REFUSAL && body[0] < sizeof wp_link_reasons ? body[0] : 0;
            wp_link_finish_request(core, pending,
                                   type == WP_LINK_TYPE_REFUSAL ? (wp_err_t)wp_link_reasons[reason] : WP_OK);
            return WP_OK;
        }
        const bool fails = type == WP_LINK_TYPE_FAILURE;
        const wp_link_definition_t *definition =
            wp_link_find_definition(core, 0, fails ? pending->id + WP_LINK_FAILURE_KEY : reply);
        if (type != WP_LINK_TYPE_ACCEPTED && definition && body[0] == (uint8_t)definition->key &&
            (fingerprint || (*wp_link_definition_entry(core, definition) & WP_LINK_AGREED))) {
            const wp_err_t err = decode(core, definition, body, len - wp_link_tag_size(core), fingerprint);
            wp_link_finish_request(core, pending, err == WP_OK && fails ? WP_ERR_FAILED : err);
            return err;
        }
    }
    return wp_link_reject(core, &core->counters.unhandled, WP_ERR_UNSUPPORTED, 0);
}

static wp_err_t take_for_service(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    for (size_t i = 0; i < core->binding->service_count; i++) {
        const wp_link_service_entry_t *service = &core->binding->services[i];
        if (service->ops->take && service->ops->take(core, service, packet, len)) {
            return WP_OK;
        }
    }
    /* The end of a transfer is told again by its sender, whoever ended it. */
    return packet[1] == WP_LINK_TYPE_CANCEL ? WP_OK
                                            : wp_link_reject(core, &core->counters.unhandled, WP_ERR_NO_HANDLER, 0);
}

static wp_err_t take_missed(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    const wp_link_definition_t *definition = len > 2 ? wp_link_find_definition(core, 0, packet[2]) : NULL;
    if (!definition || core->phase == WP_LINK_PHASE_DOWN || core->mode == WP_LINK_MODE_PACKET) {
        return wp_link_reject(core, &core->counters.malformed, WP_ERR_WRONG_ID, 0);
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
        return wp_link_reject(core, malformed, WP_ERR_TRUNCATED, 0);
    }
    if (packet[0] == 0 && packet[1] == WP_LINK_TYPE_MISSED) {
        return take_missed(core, packet, len);
    }
    if (packet[0] == 0 && packet[1] > WP_LINK_TYPE_CANCEL) {
        return wp_link_reject(core, &core->counters.unknown, WP_ERR_UNKNOWN_LAYOUT, 0);
    }
    if (packet[0] == 0 && packet[1] < WP_LINK_TYPE_REQUEST) {
        const bool taken =
            !fingerprint && (packet[1] == WP_LINK_TYPE_HEARTBEAT || wp_link_negotiate(core, packet, len));
        return taken ? WP_OK : wp_link_reject(core, malformed, WP_ERR_WRONG_ID, 0);
    }
    if (core->phase == WP_LINK_PHASE_DOWN) {
        return wp_link_reject(core, malformed, WP_ERR_LINK_DOWN, 0);
    }
    if (packet[0] != 0) {
        return take_message(core, NULL, packet, len, fingerprint);
    }
    if (packet[1] > WP_LINK_TYPE_ACCEPTED) {
        return take_for_service(core, packet, len);
    }
    const size_t header = wp_link_tag_size(core);
    if (len < header + (packet[1] == WP_LINK_TYPE_ACCEPTED ? 0 : 1)) {
        return wp_link_reject(core, malformed, WP_ERR_TRUNCATED, 0);
    }
    if (packet[1] != WP_LINK_TYPE_REQUEST) {
        return take_answer(core, packet, len, fingerprint);
    }
    const wp_err_t err = take_message(core, packet + 2, packet + header, len - header, fingerprint);
    if (err != WP_OK) {
        (void)wp_link_push_answer(core, tag_at(core, packet + 2), err);
    }
    return err;
}
