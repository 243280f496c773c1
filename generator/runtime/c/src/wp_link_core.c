#include "wp_link_private.h"

#include <string.h>

#define DEFAULT_REPLY_TIMEOUT_MS 5000u
#define DEFAULT_LONGEST_SILENCE_MS 10000u
/* A WebSocket has this long, whatever it sends: the application cannot hang up on one that it has not heard of. */
#define HANDSHAKE_MS 5000u
/* A client loses its link if it keeps a large buffer for this long, and the server has run short of them. */
#define LONGEST_LOAN_MS 2000u

uint32_t wp_link_get32(const uint8_t *at)
{
    uint32_t value = 0;
    for (const uint8_t *end = at + 4; end != at;) {
        value = value << 8 | *--end;
    }
    return value;
}

void wp_link_put32(uint8_t *at, uint32_t value)
{
    wp_link_put16(at, (uint16_t)value);
    wp_link_put16(at + 2, (uint16_t)(value >> 16));
}

void wp_link_count(uint32_t *counter)
{
    ++*counter;
}

void wp_link_guard(wp_link_core_t *core, bool enter)
{
    if (core->guard) {
        core->guard(core->guard_owner, enter);
    }
}

void wp_link_bind(wp_link_core_t *core, const wp_link_binding_t *binding, void *message, uint16_t *definitions,
                  wp_link_pending_t *pending, uint8_t *inbox, uint8_t *queue, size_t queue_size)
{
    core->reply_timeout_ms = DEFAULT_REPLY_TIMEOUT_MS;
    core->longest_silence_ms = DEFAULT_LONGEST_SILENCE_MS;
    core->binding = binding;
    core->message = message;
    core->definitions = definitions;
    core->pending = pending;
    core->inbox = inbox;
    core->queue = queue;
    core->queue_size = queue_size;
    core->role = binding->role;
}

void wp_link_enter_phase(wp_link_core_t *core, wp_link_phase_t phase)
{
    core->phase = (uint8_t)phase;
    wp_link_guard(core, false);
    core->binding->tell_phase(core, phase);
    wp_link_guard(core, true);
}

void wp_link_advance_services(wp_link_core_t *core)
{
    core->has_more = false;
    for (int i = 0; i < WP_LINK_SERVICES_OF(core); i++) {
        core->binding->services[i].ops->advance(core, &core->binding->services[i]);
    }
}

void wp_link_reset_services(wp_link_core_t *core)
{
    for (int i = 0; i < WP_LINK_SERVICES_OF(core); i++) {
        core->binding->services[i].ops->reset(core, &core->binding->services[i]);
    }
}

static void expire_requests(wp_link_core_t *core)
{
    if (core->binding->asker) {
        core->binding->asker->expire(core);
    }
}

void wp_link_end(wp_link_core_t *core)
{
    const bool was_up = core->phase != WP_LINK_PHASE_DOWN;
    core->mode = WP_LINK_MODE_CLOSED;
    core->phase = WP_LINK_PHASE_DOWN;
    core->connection++;
    wp_link_empty_buffers(core);
    core->role_unsent = core->missed_unsent = core->closing = core->is_role_given = false;
    core->every_ms = WP_LINK_SPEC_EVERY_MS;
    core->timeout_ms = core->peer_timeout_ms = WP_LINK_OWN_TIMEOUT_MS;
    memset(&core->handshake, 0, sizeof core->handshake);
    wp_link_reset_services(core);
    expire_requests(core);
    if (was_up) {
        wp_link_count(&core->counters.downs);
        wp_link_enter_phase(core, WP_LINK_PHASE_DOWN);
    }
}

void wp_link_begin(wp_link_core_t *core, uint8_t mode, uint32_t now)
{
    wp_link_end(core);
    memset(core->definitions, 0, WP_LINK_SPEC_DEFINITIONS * sizeof *core->definitions);
    core->mode = mode;
    core->role = core->binding->role;
    core->peer_role = WP_LINK_NO_ROLE;
    core->now = core->heard_at = core->sent_at = now;
}

void wp_link_check_pause(wp_link_core_t *core, uint32_t now)
{
    /* While packets wait for a slow carrier, the peer is still hearing earlier ones. */
    const uint32_t quiet = now - (core->queue_head != core->queue_tail ? core->now : core->sent_at);
    /* A time that was read before the last one is no pause. */
    if (core->phase != WP_LINK_PHASE_DOWN && !WP_LINK_IS_PACKET(core) && quiet >= core->peer_timeout_ms &&
        quiet <= INT32_MAX) {
        core->closing = true;
    }
}

void wp_link_set_time(wp_link_core_t *core, uint32_t now)
{
    wp_link_check_pause(core, now);
    core->now = now;
}

bool wp_link_advance(wp_link_core_t *core, uint32_t now)
{
    wp_link_set_time(core, now);
    expire_requests(core);
    wp_link_advance_services(core);
    if (core->mode == WP_LINK_MODE_CLOSED || (core->closing && core->queue_head == core->queue_tail) ||
        (WP_LINK_MAY_BORROW(core) && core->lent_count > 0 && core->server->is_short &&
         core->now - core->lent_at >= LONGEST_LOAN_MS)) {
        return false;
    }
    if (WP_LINK_IS_PACKET(core)) {
        return true;
    }
    wp_link_settle(core);
    if (core->phase == WP_LINK_PHASE_DOWN && (WP_LINK_IS_SERVER(core) || WP_LINK_IS_CLIENT(core))) {
        return core->now - core->begun_at < HANDSHAKE_MS;
    }
    return core->now - core->heard_at < core->timeout_ms;
}

const wp_link_definition_t *wp_link_find_definition(uint8_t flags, uint32_t key)
{
    const bool is_table = flags & WP_LINK_DEFINITION_TABLE;
    size_t low = is_table ? WP_LINK_SPEC_MESSAGES : 0,
           high = is_table ? WP_LINK_SPEC_DEFINITIONS : WP_LINK_SPEC_MESSAGES;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const wp_link_definition_t *definition = &wp_link_spec_definitions[middle];
        if (definition->key == key) {
            return definition;
        }
        if (definition->key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

const wp_link_definition_t *wp_link_find_message(unsigned key)
{
    return wp_link_find_definition(0, key);
}

uint16_t *wp_link_definition_entry(const wp_link_core_t *core, const wp_link_definition_t *definition)
{
    return &core->definitions[definition - wp_link_spec_definitions];
}

static bool has_role(wp_link_role_bits_t roles, wp_link_role_t role)
{
    return role != WP_LINK_NO_ROLE && (roles >> (role - 1) & 1) != 0;
}

static wp_err_t check_layout(const wp_link_core_t *core, const wp_link_definition_t *definition)
{
    const uint16_t entry = *wp_link_definition_entry(core, definition);
    return entry & WP_LINK_AGREED ? WP_OK : entry & WP_LINK_DIFFERS ? WP_ERR_MISMATCH : WP_ERR_UNSUPPORTED;
}

wp_err_t wp_link_admit(const wp_link_core_t *core, const wp_link_definition_t *definition, bool outgoing)
{
    if (core->phase == WP_LINK_PHASE_DOWN || core->closing) {
        return WP_ERR_LINK_DOWN;
    }
    if (core->handshake.foreign ||
        (core->phase == WP_LINK_PHASE_MISMATCH && !(definition->flags & WP_LINK_DEFINITION_EVEN_ON_MISMATCH))) {
        return WP_ERR_MISMATCH;
    }
    /* A packet does not say who sent it. */
    const bool anonymous = WP_LINK_IS_PACKET(core);
    if (!has_role(outgoing ? definition->from : definition->to, core->role) ||
        !(anonymous || has_role(outgoing ? definition->to : definition->from, core->peer_role))) {
        return WP_ERR_WRONG_ROLE;
    }
    if (anonymous && !outgoing) {
        return WP_OK;
    }
    const wp_err_t err = check_layout(core, definition);
    return err == WP_OK && definition->reply ? check_layout(core, wp_link_find_message(definition->reply)) : err;
}

wp_link_phase_t wp_link_get_phase(wp_link_core_t *core)
{
    wp_link_guard(core, true);
    const wp_link_phase_t phase = (wp_link_phase_t)core->phase;
    wp_link_guard(core, false);
    return phase;
}

wp_link_role_t wp_link_get_role(wp_link_core_t *core)
{
    wp_link_guard(core, true);
    const wp_link_role_t role = core->role;
    wp_link_guard(core, false);
    return role;
}

wp_link_role_t wp_link_get_peer_role(wp_link_core_t *core)
{
    wp_link_guard(core, true);
    const wp_link_role_t role = core->peer_role;
    wp_link_guard(core, false);
    return role;
}

const char *wp_link_role_label(const wp_link_core_t *core, wp_link_role_t role)
{
    (void)core;
    return role == WP_LINK_NO_ROLE || role > WP_LINK_SPEC_ROLES ? "" : wp_link_spec_roles[role - 1].name;
}

wp_err_t wp_link_assign_role(wp_link_core_t *core, wp_link_role_t role)
{
    wp_err_t err = WP_OK;
    wp_link_guard(core, true);
    if (core->mode == WP_LINK_MODE_CLOSED) {
        err = WP_ERR_LINK_DOWN;
    } else if (!WP_LINK_IS_SERVER(core) || role > WP_LINK_SPEC_ROLES) {
        err = WP_ERR_WRONG_ROLE;
    } else {
        core->role_unsent = core->role_unsent || role != core->peer_role;
        core->peer_role = role;
        core->is_role_given = true;
        wp_link_reset_services(core);
        wp_link_pump(core);
    }
    wp_link_guard(core, false);
    return err;
}

bool wp_link_supports(wp_link_core_t *core, uint8_t id)
{
    const wp_link_definition_t *definition = wp_link_find_message(id);
    wp_link_guard(core, true);
    const bool supported = definition && wp_link_admit(core, definition, true) == WP_OK;
    wp_link_guard(core, false);
    return supported;
}

const char *wp_link_differing(wp_link_core_t *core, size_t index)
{
    const char *name = NULL;
    wp_link_guard(core, true);
    if (core->handshake.foreign) {
        name = index == 0 ? "the protocol's name" : NULL;
    } else if (core->phase == WP_LINK_PHASE_MISMATCH) {
        for (size_t i = 0; i < WP_LINK_SPEC_DEFINITIONS && !name; i++) {
            if ((core->definitions[i] & WP_LINK_DIFFERS) && index-- == 0) {
                name = wp_link_spec_definitions[i].name;
            }
        }
    }
    wp_link_guard(core, false);
    return name;
}

void wp_link_hang_up(wp_link_core_t *core)
{
    wp_link_guard(core, true);
    core->closing = core->mode != WP_LINK_MODE_CLOSED;
    wp_link_guard(core, false);
}

wp_err_t wp_link_use_queue(wp_link_core_t *core, uint8_t *queue, size_t size)
{
    if (size < core->queue_size) {
        return WP_ERR_NO_ROOM;
    }
    memmove(queue, core->queue, core->queue_tail);
    core->queue = queue;
    core->queue_size = size;
    return WP_OK;
}

void wp_link_set_guard(wp_link_core_t *core, void (*guard)(void *owner, bool enter), void *owner)
{
    core->guard_owner = owner;
    core->guard = guard;
}
