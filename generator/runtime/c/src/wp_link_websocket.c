#include "wp_link_websocket.h"

#include "wp_link_private.h"

void wp_link_websocket_accept(wp_link_core_t *core, wp_link_role_t client_role, uint32_t now)
{
    wp_link_begin(core, WP_LINK_MODE_SERVER, now);
    core->begun_at = now;
    if (client_role == WP_LINK_NO_ROLE) {
        core->peer_role = core->binding->only_partner;
    } else if (client_role <= WP_LINK_SPEC_ROLES) {
        core->peer_role = client_role;
        core->is_role_given = true;
    }
    wp_link_greet(core);
}

void wp_link_websocket_connect(wp_link_core_t *core, uint32_t now)
{
    wp_link_begin(core, WP_LINK_MODE_CLIENT, now);
    core->begun_at = now;
    wp_link_greet(core);
}

void wp_link_websocket_receive(wp_link_core_t *core, const uint8_t *bytes, size_t len, uint32_t now)
{
    wp_link_set_time(core, now);
    if (!core->closing) {
        core->heard_at = now;
    }
    if (len > core->binding->inbox_size) {
        (void)wp_link_reject(core, WP_LINK_COUNTER_AT(oversized), WP_ERR_TOO_LONG, 0);
    } else {
        (void)wp_link_take(core, bytes, len);
    }
}

bool wp_link_websocket_tick(wp_link_core_t *core, uint32_t now)
{
    static const uint8_t heartbeat[] = {0, WP_LINK_TYPE_HEARTBEAT};
    if (!wp_link_advance(core, now)) {
        wp_link_end(core);
        return false;
    }
    if (core->queue_head == core->queue_tail && now - core->sent_at >= core->every_ms) {
        (void)wp_link_push(core, heartbeat, sizeof heartbeat);
    }
    return true;
}

const uint8_t *wp_link_websocket_next(const wp_link_core_t *core, size_t *len)
{
    return wp_link_peek(core, 0, len);
}

void wp_link_websocket_sent(wp_link_core_t *core)
{
    core->sent_at = core->now;
    wp_link_pop(core);
    if (core->has_more) {
        wp_link_advance_services(core);
    }
}

void wp_link_websocket_closed(wp_link_core_t *core)
{
    wp_link_end(core);
}
