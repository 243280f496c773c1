#include "wp_link_private.h"

#include <string.h>

/* Packets stay whole in the queue, so that a message is encoded straight into it. */
static void compact(wp_link_core_t *core)
{
    core->queue_tail -= core->queue_head;
    memmove(core->queue, core->queue + core->queue_head, core->queue_tail);
    core->queue_head = 0;
}

static bool has_room(wp_link_core_t *core, size_t len)
{
    if (core->queue_size - core->queue_tail < WP_LINK_LENGTH_SIZE + len && core->queue_head > 0) {
        compact(core);
    }
    return core->queue_size - core->queue_tail >= WP_LINK_LENGTH_SIZE + len;
}

static uint8_t *next_packet(const wp_link_core_t *core)
{
    return core->queue + core->queue_tail + WP_LINK_LENGTH_SIZE;
}

static void commit(wp_link_core_t *core, size_t len)
{
    wp_link_put32(core->queue + core->queue_tail, (uint32_t)len);
    core->queue_tail += WP_LINK_LENGTH_SIZE + len;
}

bool wp_link_push(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    if (!has_room(core, len)) {
        return false;
    }
    memcpy(next_packet(core), packet, len);
    commit(core, len);
    return true;
}

const uint8_t *wp_link_peek(const wp_link_core_t *core, size_t offset, size_t *len)
{
    *len = 0;
    if (core->queue_head + offset >= core->queue_tail) {
        return NULL;
    }
    const uint8_t *at = core->queue + core->queue_head + offset;
    *len = (size_t)wp_link_get32(at);
    return at + WP_LINK_LENGTH_SIZE;
}

void wp_link_pop(wp_link_core_t *core)
{
    size_t len;
    if (wp_link_peek(core, 0, &len)) {
        core->queue_head += WP_LINK_LENGTH_SIZE + len;
    }
    if (core->queue_head == core->queue_tail) {
        core->queue_head = core->queue_tail = 0;
    }
    wp_link_pump(core);
}

static wp_err_t queue_full(wp_link_core_t *core)
{
    core->counters.queue_full++;
    return WP_ERR_QUEUE_FULL;
}

/* Tells the peer that its layout cannot hold a value of this message. Once is enough until one gets through. */
static void withhold(wp_link_core_t *core, uint16_t *entry)
{
    if (core->mode != WP_LINK_MODE_PACKET && !(*entry & WP_LINK_WITHHELD)) {
        *entry |= WP_LINK_WITHHELD | WP_LINK_MISSED_UNSENT;
        core->missed_unsent = true;
        wp_link_pump(core);
    }
}

/* `type` is that of a request or a reply, or 0 for a message that goes bare. */
static wp_err_t push_message(wp_link_core_t *core, const wp_link_definition_t *definition, uint8_t type, uint32_t tag,
                             wp_link_encoder_t encode, const void *msg)
{
    uint16_t *entry = wp_link_definition_entry(core, definition);
    const unsigned layout = *entry & WP_LINK_LAYOUT_MASK;
    const size_t tag_at = core->mode == WP_LINK_MODE_PACKET ? WP_LINK_FINGERPRINT_SIZE : 0;
    const size_t header = tag_at + (type ? wp_link_tag_size(core) : 0);
    size_t len = 0;
    if (!(*entry & WP_LINK_AGREED)) {
        return WP_ERR_UNSUPPORTED;
    }
    if (core->role_unsent || !has_room(core, header)) {
        return queue_full(core);
    }
    for (;;) {
        const size_t room = core->queue_size - core->queue_tail - WP_LINK_LENGTH_SIZE - header;
        const wp_err_t err = encode(msg, layout, next_packet(core) + header, room, &len);
        if (err == WP_OK) {
            break;
        }
        if (err == WP_ERR_UNSUPPORTED) {
            withhold(core, entry);
        }
        if (err != WP_ERR_NO_ROOM) {
            return err;
        }
        if (core->queue_head == 0) {
            return queue_full(core);
        }
        compact(core);
    }
    uint8_t *packet = next_packet(core);
    if (tag_at) {
        wp_link_put32(packet, definition->fingerprints[layout]);
    }
    if (type) {
        packet[tag_at] = 0;
        packet[tag_at + 1] = type;
        if (tag_at) {
            wp_link_put32(packet + tag_at + 2, tag);
        } else {
            wp_link_put16(packet + 2, (uint16_t)tag);
        }
    }
    commit(core, header + len);
    *entry &= (uint16_t)~WP_LINK_WITHHELD;
    return WP_OK;
}

wp_err_t wp_link_post(wp_link_core_t *core, uint8_t id, wp_link_encoder_t encode, const void *msg)
{
    const wp_link_definition_t *definition = wp_link_find_definition(core, 0, id);
    wp_link_guard(core, true);
    wp_err_t err = wp_link_admit(core, definition, true);
    if (err == WP_OK) {
        err = push_message(core, definition, 0, 0, encode, msg);
    }
    wp_link_guard(core, false);
    return err;
}

wp_err_t wp_link_post_request(wp_link_core_t *core, uint8_t id, wp_link_encoder_t encode, const void *msg,
                              void (*callback)(void), void *context)
{
    const wp_link_definition_t *definition = wp_link_find_definition(core, 0, id);
    wp_link_pending_t *pending = NULL;
    wp_link_guard(core, true);
    for (size_t i = 0; i < core->binding->pending_count && !pending; i++) {
        pending = core->pending[i].id == 0 ? &core->pending[i] : NULL;
    }
    wp_err_t err = wp_link_admit(core, definition, true);
    if (err == WP_OK) {
        err = pending ? push_message(core, definition, WP_LINK_TYPE_REQUEST, core->next_tag, encode, msg)
                      : queue_full(core);
    }
    if (err == WP_OK && pending) {
        pending->callback = callback;
        pending->context = context;
        pending->timed = false;
        pending->tag = core->mode == WP_LINK_MODE_PACKET ? core->next_tag : (uint16_t)core->next_tag;
        core->next_tag++;
        pending->id = id;
    }
    wp_link_guard(core, false);
    return err;
}

static bool is_awaited(wp_link_request_t request)
{
    return request.connection == request.core->connection && !request.core->closing;
}

static void note_answer(wp_link_request_t request, wp_err_t err)
{
    wp_link_core_t *core = request.core;
    if (is_awaited(request) && request.tag == core->handled_tag && core->handled_answer != WP_LINK_ANSWER_QUEUED) {
        core->handled_answer = err == WP_OK ? WP_LINK_ANSWER_QUEUED : WP_LINK_ANSWER_FAILED;
    }
}

bool wp_link_deliver(wp_link_request_t request)
{
    wp_link_core_t *core = request.core;
    core->handled_tag = request.tag;
    core->handled_answer = WP_LINK_ANSWER_NONE;
    wp_link_guard(core, false);
    const bool handled = core->binding->deliver(core, request);
    wp_link_guard(core, true);
    if (core->handled_answer == WP_LINK_ANSWER_FAILED && is_awaited(request) &&
        wp_link_find_definition(core, 0, request.id)->reply) {
        (void)wp_link_push_refusal(core, request.tag, WP_ERR_UNSUPPORTED);
    }
    return handled;
}

wp_err_t wp_link_post_reply(wp_link_request_t request, uint8_t id, wp_link_encoder_t encode, const void *msg)
{
    wp_link_core_t *core = request.core;
    if (!core) {
        return WP_ERR_LINK_DOWN;
    }
    if (request.id != id) {
        return WP_ERR_WRONG_ID;
    }
    const wp_link_definition_t *reply = wp_link_find_definition(core, 0, wp_link_find_definition(core, 0, id)->reply);
    wp_link_guard(core, true);
    const wp_err_t err = is_awaited(request) ? push_message(core, reply, WP_LINK_TYPE_REPLY, request.tag, encode, msg)
                                             : WP_ERR_LINK_DOWN;
    note_answer(request, err);
    wp_link_guard(core, false);
    return err;
}

wp_err_t wp_link_push_refusal(wp_link_core_t *core, uint32_t tag, wp_err_t err)
{
    uint8_t packet[WP_LINK_TAG_SIZE + 1] = {0, WP_LINK_TYPE_REFUSAL};
    /* Others may hear the same packet, and one of them may answer. */
    if (core->mode == WP_LINK_MODE_PACKET) {
        return WP_OK;
    }
    wp_link_put16(packet + 2, (uint16_t)tag);
    packet[WP_LINK_TAG_SIZE] = err == WP_ERR_WRONG_ROLE ? WP_LINK_REASON_WRONG_ROLE
                               : err == WP_ERR_MISMATCH ? WP_LINK_REASON_MISMATCH
                                                        : WP_LINK_REASON_UNSUPPORTED;
    return wp_link_push(core, packet, sizeof packet) ? WP_OK : queue_full(core);
}

wp_err_t wp_link_refuse(wp_link_request_t request)
{
    if (!request.core) {
        return WP_ERR_LINK_DOWN;
    }
    wp_link_guard(request.core, true);
    const wp_err_t err =
        is_awaited(request) ? wp_link_push_refusal(request.core, request.tag, WP_ERR_UNSUPPORTED) : WP_ERR_LINK_DOWN;
    note_answer(request, err);
    wp_link_guard(request.core, false);
    return err;
}
