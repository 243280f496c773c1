/* The requests that this end makes, from their sending to their answer. */
#include "wp_link_private.h"

wp_err_t wp_link_push_request(wp_link_core_t *core, unsigned key, wp_link_encoder_t encode, const void *msg,
                              void (*callback)(void), void *context, wp_link_pending_t **taken)
{
    const wp_link_definition_t *definition = wp_link_find_message(key);
    const wp_link_queued_message_t packet = {definition,     encode, msg, WP_LINK_TYPE_REQUEST,
                                             core->next_tag, false,  NULL};
    wp_link_pending_t *pending = NULL;
    for (size_t i = 0; i < core->binding->asker->pending_count && !pending; i++) {
        pending = core->pending[i].id == 0 ? &core->pending[i] : NULL;
    }
    wp_err_t err = wp_link_admit(core, definition, true);
    if (err == WP_OK) {
        err = pending ? wp_link_push_message(core, &packet) : wp_link_queue_full(core);
    }
    if (err == WP_OK && pending) {
        pending->callback = callback;
        pending->context = context;
        pending->timeout_ms = core->reply_timeout_ms;
        pending->timed = false;
        pending->tag = WP_LINK_IS_PACKET(core) ? core->next_tag : (uint16_t)core->next_tag;
        core->next_tag++;
        pending->id = (uint8_t)key;
        *taken = pending;
    }
    return err;
}

wp_err_t wp_link_post_request(wp_link_core_t *core, unsigned key, wp_link_encoder_t encode, const void *msg,
                              void (*callback)(void), void *context)
{
    wp_link_pending_t *pending;
    wp_link_guard(core, true);
    const wp_err_t err = wp_link_push_request(core, key, encode, msg, callback, context, &pending);
    wp_link_guard(core, false);
    return err;
}

void wp_link_finish_request(wp_link_core_t *core, wp_link_pending_t *pending, wp_err_t err)
{
    const wp_link_pending_t finished = *pending;
    pending->id = 0;
    if (finished.callback) {
        wp_link_guard(core, false);
        core->binding->asker->answer(core, &finished, err);
        wp_link_guard(core, true);
    }
}

void wp_link_expire_requests(wp_link_core_t *core)
{
    for (size_t i = 0; i < core->binding->asker->pending_count; i++) {
        wp_link_pending_t *pending = &core->pending[i];
        if (!pending->timed) {
            pending->timed = true;
            pending->sent_at = core->now;
        }
        if (pending->id != 0 && core->mode == WP_LINK_MODE_CLOSED) {
            wp_link_finish_request(core, pending, WP_ERR_LINK_DOWN);
        } else if (pending->id != 0 && core->now - pending->sent_at >= pending->timeout_ms) {
            wp_link_count(&core->counters.timeouts);
            wp_link_finish_request(core, pending, WP_ERR_TIMEOUT);
        }
    }
}

/* A reply needs no check of roles: its request had one, and may itself have changed them. */
wp_err_t wp_link_take_answer(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    const uint8_t type = packet[1], *body = packet + wp_link_tag_size(core);
    for (size_t i = 0; i < core->binding->asker->pending_count; i++) {
        wp_link_pending_t *pending = &core->pending[i];
        if (pending->id == 0 || pending->tag != wp_link_tag_of(core, packet)) {
            continue;
        }
        const uint8_t reply = wp_link_find_message(pending->id)->reply;
        if (type == WP_LINK_TYPE_REFUSAL || (type == WP_LINK_TYPE_ACCEPTED && !reply)) {
            const uint8_t reason = type == WP_LINK_TYPE_REFUSAL && body[0] < sizeof wp_link_reasons ? body[0] : 0;
            wp_link_finish_request(core, pending,
                                   type == WP_LINK_TYPE_REFUSAL ? (wp_err_t)wp_link_reasons[reason] : WP_OK);
            return WP_OK;
        }
        const bool fails = type == WP_LINK_TYPE_FAILURE;
        const wp_link_definition_t *definition =
            wp_link_find_message(fails ? pending->id + WP_LINK_FAILURE_KEY : reply);
        if (type != WP_LINK_TYPE_ACCEPTED && definition && body[0] == (uint8_t)definition->key &&
            (WP_LINK_IS_PACKET(core) || (*wp_link_definition_entry(core, definition) & WP_LINK_AGREED))) {
            const wp_err_t err = wp_link_read_message(core, definition, packet, len, wp_link_tag_size(core));
            wp_link_finish_request(core, pending, err == WP_OK && fails ? WP_ERR_FAILED : err);
            return err;
        }
    }
    return wp_link_reject(core, WP_LINK_COUNTER_AT(unhandled), WP_ERR_UNSUPPORTED, 0);
}
