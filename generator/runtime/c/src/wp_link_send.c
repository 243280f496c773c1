#include "wp_link_private.h"

const WP_LINK_IN_FLASH uint8_t wp_link_reasons[11] = {
    WP_ERR_UNSUPPORTED, WP_ERR_WRONG_ROLE, WP_ERR_MISMATCH, WP_ERR_DECLINED, WP_ERR_NO_HANDLER, WP_ERR_MALFORMED,
    WP_ERR_BUSY,        WP_ERR_STALE,      WP_ERR_DAMAGED,  WP_ERR_TOO_LONG, WP_ERR_TIMEOUT,
};

wp_err_t wp_link_queue_full(wp_link_core_t *core)
{
    wp_link_count(&core->counters.queue_full);
    return WP_ERR_QUEUE_FULL;
}

/* Tells the peer that its layout cannot hold a value of this message. Once is enough until one gets through. */
static void withhold(wp_link_core_t *core, uint16_t *entry)
{
    if (!WP_LINK_IS_PACKET(core) && !(*entry & WP_LINK_WITHHELD)) {
        *entry |= WP_LINK_WITHHELD | WP_LINK_MISSED_UNSENT;
        core->missed_unsent = true;
        wp_link_pump(core);
    }
}

/* Writes a packet, with what goes in front of its message. */
static wp_err_t write_packet(const wp_link_core_t *core, const wp_link_queued_message_t *packet, unsigned layout,
                             uint8_t *buf, size_t cap, size_t *len)
{
    const size_t tag_at = WP_LINK_IS_PACKET(core) ? WP_LINK_FINGERPRINT_SIZE : 0;
    const size_t header = tag_at + (packet->type ? wp_link_tag_size(core) : 0);
    const wp_err_t err =
        cap > header ? packet->encode(packet->msg, layout, buf + header, cap - header, len) : WP_ERR_NO_ROOM;
    if (err != WP_OK) {
        return err;
    }
    if (tag_at) {
        wp_link_put32(buf, packet->definition->fingerprints[layout]);
    }
    if (packet->type) {
        buf[tag_at] = 0;
        buf[tag_at + 1] = packet->type;
        if (tag_at) {
            wp_link_put32(buf + tag_at + 2, packet->tag);
        } else {
            wp_link_put16(buf + 2, (uint16_t)packet->tag);
        }
    }
    *len += header;
    return WP_OK;
}

/* For a packet that has found no room in the queue. */
static wp_err_t push_large(wp_link_core_t *core, const wp_link_queued_message_t *packet, unsigned layout)
{
    wp_link_large_buffer_t *buffer = packet->shared ? *packet->shared : NULL;
    if (!buffer || buffer->layout != layout) {
        if (buffer) {
            buffer->users--;
            *packet->shared = NULL;
        }
        buffer = wp_link_borrow(core);
        const wp_err_t err =
            buffer ? write_packet(core, packet, layout, buffer->bytes, core->server->buffer_size, &buffer->len)
                   : WP_ERR_NO_ROOM;
        if (err != WP_OK) {
            return err;
        }
        /* A client that does not read must not take the large buffers for its small messages. */
        if (buffer->len <= core->queue_size / 2) {
            return WP_ERR_NO_ROOM;
        }
        buffer->layout = (uint16_t)layout;
        if (packet->shared) {
            buffer->users++;
            *packet->shared = buffer;
        }
    }
    return wp_link_push_lent(core, buffer) ? WP_OK : WP_ERR_NO_ROOM;
}

wp_err_t wp_link_push_message(wp_link_core_t *core, const wp_link_queued_message_t *packet)
{
    uint16_t *entry = wp_link_definition_entry(core, packet->definition);
    const unsigned layout = *entry & WP_LINK_LAYOUT_MASK;
    wp_err_t err = WP_ERR_NO_ROOM;
    size_t len = 0;
    if (!(*entry & WP_LINK_AGREED)) {
        return WP_ERR_UNSUPPORTED;
    }
    if (WP_LINK_IS_SERVER(core) && core->role_unsent) {
        return wp_link_queue_full(core);
    }
    /* The queue is compacted only if the message does not fit as it is. */
    for (size_t tries = core->queue_head > 0 ? 2 : 1, wanted = 0; tries > 0 && err == WP_ERR_NO_ROOM; tries--) {
        const size_t room = wp_link_queue_room(core, wanted);
        err = room > 0 ? write_packet(core, packet, layout, wp_link_next_packet(core), room, &len) : WP_ERR_NO_ROOM;
        wanted = core->queue_size;
    }
    if (err == WP_OK) {
        wp_link_commit(core, len);
    } else if (err == WP_ERR_NO_ROOM && WP_LINK_MAY_BORROW(core)) {
        err = push_large(core, packet, layout);
    }
    if (err == WP_OK) {
        *entry &= (uint16_t)~WP_LINK_WITHHELD;
    } else if (err == WP_ERR_UNSUPPORTED && !packet->is_quiet) {
        withhold(core, entry);
    }
    return err == WP_ERR_NO_ROOM ? wp_link_queue_full(core) : err;
}

static wp_err_t post(wp_link_core_t *core, uint8_t id, wp_link_encoder_t encode, const void *msg,
                     wp_link_large_buffer_t **shared)
{
    const wp_link_queued_message_t packet = {wp_link_find_message(id), encode, msg, 0, 0, false, shared};
    wp_link_guard(core, true);
    wp_err_t err = wp_link_admit(core, packet.definition, true);
    if (err == WP_OK) {
        err = wp_link_push_message(core, &packet);
    } else if (shared) {
        /* A broadcast is not meant for this client. */
        err = WP_OK;
    }
    wp_link_guard(core, false);
    return err;
}

wp_err_t wp_link_post(wp_link_core_t *core, uint8_t id, wp_link_encoder_t encode, const void *msg)
{
    return post(core, id, encode, msg, NULL);
}

wp_err_t wp_link_broadcast(wp_link_server_core_t *server, uint8_t id, wp_link_encoder_t encode, const void *msg)
{
    wp_link_large_buffer_t *shared = NULL;
    wp_err_t first = WP_OK;
    for (size_t i = 0; i < server->client_count; i++) {
        const wp_err_t err = post(wp_link_client_at(server, i), id, encode, msg, &shared);
        first = first == WP_OK ? err : first;
    }
    if (shared) {
        wp_link_server_guard(server, true);
        shared->users--;
        wp_link_server_guard(server, false);
    }
    return first;
}

static bool is_awaited(const wp_link_request_t *request)
{
    return request->connection == request->core->connection && !request->core->closing;
}

/* Keeps what came of an answer, if its request's handler is running. */
static wp_err_t note_answer(const wp_link_request_t *request, wp_err_t err)
{
    wp_link_core_t *core = request->core;
    if (is_awaited(request) && request->tag == core->handled_tag && core->handled_answer != WP_OK) {
        core->handled_answer = (uint8_t)err;
    }
    return err;
}

void wp_link_begin_handler(const wp_link_request_t *request)
{
    request->core->handled_tag = request->tag;
    request->core->handled_answer = WP_LINK_NO_ANSWER;
    wp_link_guard(request->core, false);
}

bool wp_link_end_handler(const wp_link_request_t *request)
{
    wp_link_core_t *core = request->core;
    wp_link_guard(core, true);
    const uint8_t err = core->handled_answer;
    /* The sender of a request whose answer could not be sent must not be left waiting. */
    if (err != WP_LINK_NO_ANSWER && err != WP_OK && is_awaited(request)) {
        (void)wp_link_push_answer(core, request->tag,
                                  err == WP_ERR_QUEUE_FULL    ? WP_ERR_BUSY
                                  : err == WP_ERR_UNSUPPORTED ? WP_ERR_UNSUPPORTED
                                                              : WP_ERR_DECLINED);
    }
    return err != WP_LINK_NO_ANSWER;
}

wp_err_t wp_link_post_answer(const wp_link_request_t *request, uint8_t id, uint8_t type, wp_link_encoder_t encode,
                             const void *msg)
{
    wp_link_core_t *core = request->core;
    if (!core) {
        return WP_ERR_LINK_DOWN;
    }
    if (request->id != id) {
        return WP_ERR_WRONG_ID;
    }
    const bool fails = type == WP_LINK_TYPE_FAILURE;
    const unsigned key = fails ? id + WP_LINK_FAILURE_KEY : wp_link_find_message(id)->reply;
    const wp_link_queued_message_t packet = {wp_link_find_message(key), encode, msg, type, request->tag, fails, NULL};
    wp_link_guard(core, true);
    /* A release that lacks the declared error hears that the request was declined. */
    const bool declines = fails && !(*wp_link_definition_entry(core, packet.definition) & WP_LINK_AGREED);
    const wp_err_t err = note_answer(request, !is_awaited(request) ? WP_ERR_LINK_DOWN
                                              : declines ? wp_link_push_answer(core, request->tag, WP_ERR_DECLINED)
                                                         : wp_link_push_message(core, &packet));
    wp_link_guard(core, false);
    return err;
}

wp_err_t wp_link_push_answer(wp_link_core_t *core, uint32_t tag, wp_err_t err)
{
    uint8_t packet[WP_LINK_TAG_SIZE + 1] = {0, (uint8_t)(err == WP_OK ? WP_LINK_TYPE_ACCEPTED : WP_LINK_TYPE_REFUSAL)};
    /* Others may hear the same packet, and one of them may answer. */
    if (WP_LINK_IS_PACKET(core)) {
        return WP_OK;
    }
    wp_link_put16(packet + 2, (uint16_t)tag);
    for (size_t reason = 0; reason < sizeof wp_link_reasons; reason++) {
        if (wp_link_reasons[reason] == err) {
            packet[WP_LINK_TAG_SIZE] = (uint8_t)reason;
        }
    }
    return wp_link_push(core, packet, err == WP_OK ? WP_LINK_TAG_SIZE : sizeof packet) ? WP_OK
                                                                                       : wp_link_queue_full(core);
}

wp_err_t wp_link_refuse(wp_link_request_t request)
{
    if (!request.core) {
        return WP_ERR_LINK_DOWN;
    }
    wp_link_guard(request.core, true);
    const wp_err_t err =
        note_answer(&request, is_awaited(&request) ? wp_link_push_answer(request.core, request.tag, WP_ERR_DECLINED)
                                                   : WP_ERR_LINK_DOWN);
    wp_link_guard(request.core, false);
    return err;
}
