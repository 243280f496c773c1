#include "wp_link_synced.h"

#include <string.h>

/* A record is saved once it has been left alone for this long, so that a slider does not wear the flash. */
#define SETTLE_MS 1000u
#define LONGEST_UNSAVED_MS 60000u
/* How often a write is tried again, if the application sets the state while the write's handler runs. */
#define WRITE_TRIES 3u

bool wp_link_any_marked(const uint8_t *bits, size_t at, size_t count)
{
    for (const size_t end = at + count; at < end; at += at % 8 == 0 && bits[at / 8] == 0 ? 8 : 1) {
        if (bits[at / 8] & (1u << (at % 8))) {
            return true;
        }
    }
    return false;
}

/* Entries are in rising order, and leave no gap past the list's old end. */
bool wp_link_take_item(wp_link_list_entries_t *items, size_t at)
{
    const bool fits = at >= items->next && at < items->count && (at <= items->was || at == items->next);
    items->next = at + 1;
    return fits;
}

bool wp_link_move_item(wp_link_list_entries_t *items, wp_link_state_walk_t *walk, size_t from, bool is_edit)
{
    items->edits += is_edit;
    if (from != items->next - 1) {
        wp_link_mark(walk, items->bit);
    }
    return from == SIZE_MAX || from < items->was;
}

/* A reader's list may have had another length than the owner knows of. */
bool wp_link_end_items(const wp_link_list_entries_t *items, wp_link_state_walk_t *walk, size_t was)
{
    if (items->is_resized) {
        wp_link_mark(walk, items->bit);
    }
    walk->may_move = walk->may_move || items->edits > (items->is_resized ? 0u : 1u);
    return (was == items->was || (!walk->unseen && items->is_resized)) &&
           (items->count <= items->was || items->next == items->count);
}

static const wp_link_owner_config_t *synced_of(const wp_link_service_entry_t *service)
{
    return (const wp_link_owner_config_t *)service->config;
}

static wp_link_owned_state_t *owned_of(wp_link_server_core_t *server, const wp_link_service_entry_t *service)
{
    return (wp_link_owned_state_t *)(void *)((uint8_t *)server + synced_of(service)->at);
}

static wp_link_state_feed_t *feed_of(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    return (wp_link_state_feed_t *)wp_link_service_state(core, service);
}

void wp_link_own(wp_link_owned_state_t *owned, void *state, void *next, uint8_t *bits)
{
    owned->state = state;
    owned->next = next;
    owned->bits = bits;
    /* The application is told of the first state, which needs no saving. */
    owned->revision = owned->saved = 1;
}

/* Makes `next` the state. `owned->bits` has the lists whose items have moved. */
static void commit(wp_link_server_core_t *server, const wp_link_service_entry_t *service, const void *next)
{
    const wp_link_owner_config_t *synced = synced_of(service);
    wp_link_owned_state_t *owned = owned_of(server, service);
    /* Readers must not learn that a secret has changed, or a writer could test its guesses. */
    wp_link_state_walk_t walk = {owned->bits, NULL, true, false};
    synced->mark(owned->state, next, &walk);
    const bool shows = wp_link_any_marked(owned->bits, 0, synced->bit_bytes * 8);
    for (size_t i = 0; i < server->client_count; i++) {
        wp_link_state_feed_t *feed = feed_of(wp_link_client_at(server, i), service);
        uint8_t *unsent = (uint8_t *)(feed + 1);
        for (size_t at = 0; at < synced->bit_bytes; at++) {
            unsent[at] |= owned->bits[at];
        }
        feed->is_withheld = feed->is_withheld && !shows;
    }
    if (synced->has_secrets) {
        walk.hides = false;
        synced->mark(owned->state, next, &walk);
    }
    if (wp_link_any_marked(owned->bits, 0, synced->bit_bytes * 8)) {
        memcpy(owned->state, next, synced->size);
        owned->revision++;
    }
}

wp_err_t wp_link_synced_set(wp_link_server_core_t *server, const wp_link_service_entry_t *service, const void *value)
{
    const wp_err_t err = synced_of(service)->check(value);
    if (err == WP_OK) {
        memset(owned_of(server, service)->bits, 0, synced_of(service)->bit_bytes);
        commit(server, service, value);
    }
    return err;
}

/* Applies the write to `owned->next`. Its moves are marked in the second half of `owned->bits`, which a set leaves
 * alone. */
static wp_err_t try_write(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    const wp_link_owner_config_t *synced = synced_of(service);
    wp_link_owned_state_t *owned = owned_of(core->server, service);
    wp_link_state_feed_t *feed = feed_of(core, service);
    uint8_t *unsent = (uint8_t *)(feed + 1), *unseen = unsent + synced->bit_bytes;
    wp_link_state_walk_t walk = {owned->bits + synced->bit_bytes, unseen, false, false};
    if (!feed->has_state) {
        return WP_ERR_STALE;
    }
    /* What is unsent will be under way before it is seen, so it may join those bits early. */
    for (size_t at = 0; at < synced->bit_bytes; at++) {
        unseen[at] |= unsent[at];
    }
    memset(walk.bits, 0, synced->bit_bytes);
    memcpy(owned->next, owned->state, synced->size);
    if (!synced->apply(core->message, owned->state, owned->next, &walk)) {
        return WP_ERR_STALE;
    }
    /* A writer that goes by positions would misplace what it does not see. */
    const uint16_t entry = *wp_link_definition_entry(core, wp_link_find_message(service->id));
    return walk.may_move && (synced->has_secrets || (entry & WP_LINK_LAYOUT_MASK)) ? WP_ERR_UNSUPPORTED : WP_OK;
}

static wp_err_t take_write(const wp_link_service_entry_t *service, const wp_link_request_t *request)
{
    wp_link_core_t *core = request->core;
    const wp_link_owner_config_t *synced = synced_of(service);
    wp_link_owned_state_t *owned = owned_of(core->server, service);
    wp_link_state_feed_t *feed = feed_of(core, service);
    for (unsigned tries = 0; tries < WRITE_TRIES && !feed->owes_answer; tries++) {
        const uint32_t revision = owned->revision;
        const wp_err_t err = try_write(core, service);
        if (err != WP_OK) {
            return err;
        }
        wp_link_begin_handler(request);
        const bool accepted = synced->judge(*request, owned->next);
        if (wp_link_end_handler(request)) {
            return WP_OK;
        }
        if (!accepted || synced->check(owned->next) != WP_OK) {
            return WP_ERR_DECLINED;
        }
        if (revision == owned->revision) {
            memcpy(owned->bits, owned->bits + synced->bit_bytes, synced->bit_bytes);
            commit(core->server, service, owned->next);
            feed->owed_tag = (uint16_t)request->tag;
            feed->owes_answer = true;
            return WP_OK;
        }
    }
    return WP_ERR_BUSY;
}

static bool take_seen(wp_link_core_t *core, const wp_link_service_entry_t *service, const uint8_t *packet, size_t len)
{
    const size_t bit_bytes = synced_of(service)->bit_bytes;
    wp_link_state_feed_t *feed = feed_of(core, service);
    if (packet[1] != WP_LINK_TYPE_SEEN || len < 4 || packet[2] != service->id || !feed->is_waiting) {
        return false;
    }
    feed->is_waiting = false;
    feed->has_state = feed->has_state && packet[3] == 0;
    memset((uint8_t *)(feed + 1) + bit_bytes, 0, bit_bytes);
    return true;
}

/* Sends what the reader lacks. Returns false if that must wait for room. */
static bool send_update(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    const wp_link_definition_t *definition = wp_link_find_message(service->id);
    const wp_link_owner_config_t *synced = synced_of(service);
    wp_link_state_feed_t *feed = feed_of(core, service);
    uint8_t *unsent = (uint8_t *)(feed + 1), *unseen = unsent + synced->bit_bytes;
    if (wp_link_admit(core, definition, true) != WP_OK) {
        feed->has_state = false;
        return true;
    }
    while (!feed->is_withheld && (!feed->has_state || wp_link_any_marked(unsent, 0, synced->bit_bytes * 8))) {
        wp_link_state_walk_t walk = {feed->has_state ? unsent : NULL, NULL, true, false};
        wp_link_queued_message_t packet = {definition, synced->encode, core->message, 0, 0, feed->has_state, NULL};
        synced->pack(owned_of(core->server, service)->state, core->message, &walk);
        const wp_err_t err = wp_link_push_message(core, &packet);
        if (err == WP_ERR_QUEUE_FULL) {
            return false;
        }
        if (err == WP_OK) {
            for (size_t at = 0; at < synced->bit_bytes; at++) {
                unseen[at] = feed->has_state ? unsent[at] : 0xFF;
                unsent[at] = 0;
            }
            feed->has_state = feed->is_waiting = true;
        } else {
            /* The reader's release cannot hold the change. It may hold the whole, with its fallbacks. */
            feed->is_withheld = !feed->has_state;
            feed->has_state = false;
        }
    }
    return true;
}

/* Tells the application of a change, and saves one that has settled. */
static void attend(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_owned_state_t *owned = owned_of(core->server, service);
    const bool is_new = owned->told != owned->revision;
    if (is_new && owned->saved != owned->revision) {
        owned->changed_at = core->now;
        owned->unsaved_since = owned->is_unsaved ? owned->unsaved_since : core->now;
        owned->is_unsaved = true;
    }
    const bool saves = owned->save && owned->is_unsaved &&
                       ((int32_t)(core->now - owned->changed_at) >= (int32_t)SETTLE_MS ||
                        (int32_t)(core->now - owned->unsaved_since) >= (int32_t)LONGEST_UNSAVED_MS);
    if (!is_new && !saves) {
        return;
    }
    owned->told = owned->revision;
    memcpy(owned->next, owned->state, synced_of(service)->size);
    wp_link_guard(core, false);
    if (is_new) {
        synced_of(service)->tell(core, owned->next);
    }
    const bool has_failed = saves && !owned->save(owned->next);
    wp_link_guard(core, true);
    if (saves) {
        /* After a failure, the next try is a minute later. */
        owned->is_unsaved = has_failed;
        owned->changed_at = core->now + LONGEST_UNSAVED_MS;
        owned->unsaved_since = core->now;
    }
}

/* Only one update is under way at a time, so a slow reader gets no backlog. */
static void advance_feed(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_state_feed_t *feed = feed_of(core, service);
    /* A write is accepted behind the update that has its result. */
    if (!feed->is_waiting && send_update(core, service) && feed->owes_answer) {
        feed->owes_answer = wp_link_push_answer(core, feed->owed_tag, WP_OK) != WP_OK;
    }
    attend(core, service);
}

static void reset_feed(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_state_feed_t *feed = feed_of(core, service);
    if (core->mode == WP_LINK_MODE_CLOSED) {
        memset(feed, 0, sizeof *feed);
    } else if (wp_link_admit(core, wp_link_find_message(service->id), true) != WP_OK) {
        feed->has_state = false;
    }
}

const wp_link_service_ops_t wp_link_feed_ops = {take_write, take_seen, advance_feed, reset_feed};

static wp_link_state_replica_t *replica_of(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    return (wp_link_state_replica_t *)wp_link_service_state(core, service);
}

static void advance_replica(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_state_replica_t *replica = replica_of(core, service);
    const uint8_t seen[] = {0, WP_LINK_TYPE_SEEN, service->id, (uint8_t)!replica->is_current};
    replica->owes_seen = replica->owes_seen && !wp_link_push(core, seen, sizeof seen);
}

static wp_err_t take_update(const wp_link_service_entry_t *service, const wp_link_request_t *request)
{
    wp_link_core_t *core = request->core;
    wp_link_state_replica_t *replica = replica_of(core, service);
    const wp_link_reader_config_t *reading = (const wp_link_reader_config_t *)service->config;
    replica->is_current = reading->unpack(core, replica->is_current);
    /* In front of any write that the handler makes, so that the owner knows what its author saw. */
    replica->owes_seen = true;
    advance_replica(core, service);
    if (replica->is_current) {
        wp_link_guard(core, false);
        reading->tell(core);
        wp_link_guard(core, true);
    }
    return WP_OK;
}

static void reset_replica(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_state_replica_t *replica = replica_of(core, service);
    replica->is_current = replica->is_current && wp_link_admit(core, wp_link_find_message(service->id), false) == WP_OK;
    replica->owes_seen = replica->owes_seen && core->mode != WP_LINK_MODE_CLOSED;
}

/* A second write would rest on a state that lacks the first. */
wp_err_t wp_link_may_write(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    const wp_err_t err = wp_link_admit(core, wp_link_find_message(service->id + WP_LINK_WRITE_KEY), true);
    for (size_t i = 0; i < core->binding->asker->pending_count && err == WP_OK; i++) {
        if (core->pending[i].id == service->id) {
            return WP_ERR_BUSY;
        }
    }
    return err == WP_OK && !replica_of(core, service)->is_current ? WP_ERR_STALE : err;
}

const wp_link_service_ops_t wp_link_replica_ops = {take_update, NULL, advance_replica, reset_replica};
