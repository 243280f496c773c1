#include "wp_link_private.h"

static wp_err_t refuse(wp_link_core_t *core, uint8_t counter, wp_err_t err, unsigned key, unsigned layout,
                       const uint8_t *msg, size_t len)
{
    wp_link_count((uint32_t *)(void *)((uint8_t *)&core->counters + counter));
    if (core->tell_refusal) {
        core->tell_refusal(core, err, key, layout, msg, len);
    }
    return err;
}

wp_err_t wp_link_reject(wp_link_core_t *core, uint8_t counter, wp_err_t err, uint8_t id)
{
    return refuse(core, counter, err, id, 0, NULL, 0);
}

static wp_err_t malformed(wp_link_core_t *core, wp_err_t err)
{
    return wp_link_reject(core, WP_LINK_COUNTER_AT(malformed), err, 0);
}

wp_err_t wp_link_read_message(wp_link_core_t *core, const wp_link_definition_t *definition, const uint8_t *packet,
                              size_t len, size_t header)
{
    const uint8_t *msg = packet + header;
    const unsigned key = (unsigned)definition->key;
    unsigned layout = WP_LINK_IS_PACKET(core) ? 0 : *wp_link_definition_entry(core, definition) & WP_LINK_LAYOUT_MASK;
    while (WP_LINK_IS_PACKET(core) &&
           definition->fingerprints[layout] != wp_link_get32(packet - WP_LINK_FINGERPRINT_SIZE)) {
        if (++layout == definition->layout_count) {
            return wp_link_reject(core, WP_LINK_COUNTER_AT(unknown), WP_ERR_UNKNOWN_LAYOUT, msg[0]);
        }
    }
    const wp_err_t err = core->binding->decode(core, key, layout, msg, len - header);
    const uint8_t counter = err == WP_ERR_WRONG_ROLE ? WP_LINK_COUNTER_AT(wrong_role) : WP_LINK_COUNTER_AT(malformed);
    return err == WP_OK ? WP_OK : refuse(core, counter, err, key, layout, msg, len - header);
}

static wp_err_t deliver(const wp_link_request_t *request, bool is_request)
{
    wp_link_core_t *core = request->core;
    for (int i = 0; i < WP_LINK_SERVICES_OF(core) && !WP_LINK_IS_PACKET(core); i++) {
        const wp_link_service_entry_t *service = &core->binding->services[i];
        if (service->id == request->id && service->ops->deliver) {
            return service->ops->deliver(service, request);
        }
    }
    wp_link_begin_handler(request);
    const bool handled = core->binding->deliver(core, request);
    if (is_request) {
        (void)wp_link_end_handler(request);
    } else {
        wp_link_guard(core, true);
    }
    return handled ? WP_OK : wp_link_reject(core, WP_LINK_COUNTER_AT(unhandled), WP_ERR_NO_HANDLER, request->id);
}

/* `header` is 0 for a message that came bare, and not in a request. */
static wp_err_t take_message(wp_link_core_t *core, const uint8_t *packet, size_t len, size_t header)
{
    const uint8_t id = packet[header];
    const wp_link_definition_t *definition = wp_link_find_message(id);
    if (WP_LINK_SPEC_HAS_SERVICES && definition && header && (definition->flags & WP_LINK_DEFINITION_SYNCED)) {
        definition = wp_link_find_message(id + WP_LINK_WRITE_KEY);
    }
    wp_err_t err = definition ? wp_link_admit(core, definition, false) : WP_ERR_UNKNOWN_LAYOUT;
    if (err != WP_OK) {
        return wp_link_reject(core,
                              err == WP_ERR_WRONG_ROLE ? WP_LINK_COUNTER_AT(wrong_role)
                              : err == WP_ERR_MISMATCH ? WP_LINK_COUNTER_AT(mismatched)
                                                       : WP_LINK_COUNTER_AT(unknown),
                              err, id);
    }
    err = wp_link_read_message(core, definition, packet, len, header);
    if (err == WP_OK && (header > 0) != (definition->reply || (definition->flags & WP_LINK_DEFINITION_ACCEPTED))) {
        err = wp_link_reject(core, WP_LINK_COUNTER_AT(malformed), WP_ERR_WRONG_ID, id);
    }
    if (err != WP_OK) {
        /* The sender of a request hears only that it was malformed. */
        return header && !WP_LINK_IS_PACKET(core) && err != WP_ERR_WRONG_ROLE ? WP_ERR_MALFORMED : err;
    }
    const wp_link_request_t request = {core, core->connection, header ? wp_link_tag_of(core, packet) : 0, id};
    return deliver(&request, header > 0);
}

static wp_err_t take_for_service(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    for (int i = 0; i < WP_LINK_SERVICES_OF(core); i++) {
        const wp_link_service_entry_t *service = &core->binding->services[i];
        if (service->ops->take && service->ops->take(core, service, packet, len)) {
            return WP_OK;
        }
    }
    /* The end of a transfer is told again by its sender, whoever ended it. */
    return packet[1] == WP_LINK_TYPE_CANCEL ? WP_OK
                                            : wp_link_reject(core, WP_LINK_COUNTER_AT(unhandled), WP_ERR_NO_HANDLER, 0);
}

static wp_err_t take_missed(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    const wp_link_definition_t *definition = len > 2 ? wp_link_find_message(packet[2]) : NULL;
    if (!definition || core->phase == WP_LINK_PHASE_DOWN || WP_LINK_IS_PACKET(core)) {
        return malformed(core, WP_ERR_WRONG_ID);
    }
    wp_link_count(&core->counters.missed);
    wp_link_guard(core, false);
    core->binding->tell_outdated(core, packet[2], definition->name);
    wp_link_guard(core, true);
    return WP_OK;
}

wp_err_t wp_link_take(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    wp_link_settle(core);
    if (core->mode == WP_LINK_MODE_CLOSED || core->closing) {
        return WP_ERR_LINK_DOWN;
    }
    if (len == 0 || (packet[0] == 0 && len < 2)) {
        return malformed(core, WP_ERR_TRUNCATED);
    }
    /* A bare message goes the way of a request, without its header. */
    const uint8_t type = packet[0] == 0 ? packet[1] : (uint8_t)WP_LINK_TYPE_REQUEST;
    const size_t header = packet[0] == 0 ? wp_link_tag_size(core) : 0;
    if (type == WP_LINK_TYPE_MISSED) {
        return take_missed(core, packet, len);
    }
    if (type > WP_LINK_TYPE_CANCEL) {
        return wp_link_reject(core, WP_LINK_COUNTER_AT(unknown), WP_ERR_UNKNOWN_LAYOUT, 0);
    }
    if (type < WP_LINK_TYPE_REQUEST) {
        const bool taken =
            !WP_LINK_IS_PACKET(core) && (type == WP_LINK_TYPE_HEARTBEAT || wp_link_negotiate(core, packet, len));
        return taken ? WP_OK : malformed(core, WP_ERR_WRONG_ID);
    }
    if (core->phase == WP_LINK_PHASE_DOWN) {
        return malformed(core, WP_ERR_LINK_DOWN);
    }
    if (type > WP_LINK_TYPE_ACCEPTED) {
        return take_for_service(core, packet, len);
    }
    if (len < header + (type == WP_LINK_TYPE_ACCEPTED ? 0 : 1)) {
        return malformed(core, WP_ERR_TRUNCATED);
    }
    if (type != WP_LINK_TYPE_REQUEST) {
        const wp_link_asker_config_t *asker = core->binding->asker;
        return asker ? asker->take(core, packet, len)
                     : wp_link_reject(core, WP_LINK_COUNTER_AT(unhandled), WP_ERR_UNSUPPORTED, 0);
    }
    const wp_err_t err = take_message(core, packet, len, header);
    if (err != WP_OK && header) {
        (void)wp_link_push_answer(core, wp_link_tag_of(core, packet), err);
    }
    return err;
}
