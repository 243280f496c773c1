/* A link's buffers: its queue of packets to send, its inbox, and the large buffers that a server lends to both. */
#include <string.h>

#include "wp_link_private.h"

/* In place of a packet's length: the address of a large buffer follows. */
#define LENT (~0u)

wp_link_large_buffer_t *wp_link_borrow(wp_link_core_t *core)
{
    wp_link_large_buffer_t *buffer = core->server->buffers;
    while (buffer && buffer->users > 0) {
        buffer = buffer->next;
    }
    core->server->is_short = !buffer;
    return buffer;
}

static void hold(wp_link_core_t *core, wp_link_large_buffer_t *buffer)
{
    buffer->users++;
    if (core->lent_count++ == 0) {
        core->lent_at = core->now;
    }
}

static void release(wp_link_core_t *core, wp_link_large_buffer_t *buffer)
{
    buffer->users--;
    core->lent_count--;
    core->lent_at = core->now;
}

size_t wp_link_queue_room(wp_link_core_t *core, size_t wanted)
{
    /* Packets stay whole, so that a message is encoded straight into the queue. */
    if (core->queue_size - core->queue_tail < WP_LINK_LENGTH_SIZE + wanted && core->queue_head > 0) {
        core->queue_tail -= core->queue_head;
        memmove(core->queue, core->queue + core->queue_head, core->queue_tail);
        core->queue_head = 0;
    }
    const size_t room = core->queue_size - core->queue_tail;
    return room < WP_LINK_LENGTH_SIZE ? 0 : room - WP_LINK_LENGTH_SIZE;
}

static void put_length(uint8_t *at, unsigned len)
{
    memcpy(at, &len, sizeof len);
}

void wp_link_commit(wp_link_core_t *core, size_t len)
{
    put_length(core->queue + core->queue_tail, (unsigned)len);
    core->queue_tail += WP_LINK_LENGTH_SIZE + len;
}

bool wp_link_push(wp_link_core_t *core, const uint8_t *packet, size_t len)
{
    if (wp_link_queue_room(core, len) < len) {
        return false;
    }
    memcpy(wp_link_next_packet(core), packet, len);
    wp_link_commit(core, len);
    return true;
}

bool wp_link_push_lent(wp_link_core_t *core, wp_link_large_buffer_t *buffer)
{
    if (!wp_link_push(core, (const uint8_t *)&buffer, sizeof buffer)) {
        return false;
    }
    put_length(core->queue + core->queue_tail - sizeof buffer - WP_LINK_LENGTH_SIZE, LENT);
    hold(core, buffer);
    return true;
}

/* Gives the size of the entry at a position, and its large buffer if it has one. */
static size_t entry_at(const wp_link_core_t *core, size_t at, wp_link_large_buffer_t **buffer)
{
    unsigned len;
    memcpy(&len, core->queue + at, sizeof len);
    *buffer = NULL;
    if (WP_LINK_MAY_BORROW(core) && len == LENT) {
        memcpy(buffer, core->queue + at + WP_LINK_LENGTH_SIZE, sizeof *buffer);
        len = sizeof *buffer;
    }
    return WP_LINK_LENGTH_SIZE + len;
}

const uint8_t *wp_link_peek(const wp_link_core_t *core, size_t index, size_t *len)
{
    wp_link_large_buffer_t *buffer;
    for (size_t at = core->queue_head, size; at < core->queue_tail; at += size) {
        size = entry_at(core, at, &buffer);
        if (index-- == 0) {
            *len = buffer ? buffer->len : size - WP_LINK_LENGTH_SIZE;
            return buffer ? buffer->bytes : core->queue + at + WP_LINK_LENGTH_SIZE;
        }
    }
    *len = 0;
    return NULL;
}

static void drop_first(wp_link_core_t *core)
{
    wp_link_large_buffer_t *buffer;
    core->queue_head += entry_at(core, core->queue_head, &buffer);
    if (buffer) {
        release(core, buffer);
    }
    if (core->queue_head == core->queue_tail) {
        core->queue_head = core->queue_tail = 0;
    }
}

void wp_link_pop(wp_link_core_t *core)
{
    if (core->queue_head != core->queue_tail) {
        drop_first(core);
    }
    wp_link_pump(core);
}

static wp_link_large_buffer_t *large_inbox_of(const wp_link_core_t *core)
{
    return WP_LINK_MAY_BORROW(core) ? core->large_inbox : NULL;
}

static uint8_t *inbox_of(const wp_link_core_t *core)
{
    return large_inbox_of(core) ? core->large_inbox->bytes : core->inbox;
}

static void empty_inbox(wp_link_core_t *core)
{
    if (large_inbox_of(core)) {
        release(core, core->large_inbox);
        core->large_inbox = NULL;
    }
    core->inbox_len = 0;
}

void wp_link_empty_buffers(wp_link_core_t *core)
{
    while (core->queue_head != core->queue_tail) {
        drop_first(core);
    }
    empty_inbox(core);
}

size_t wp_link_inbox_room(wp_link_core_t *core, size_t wanted)
{
    const size_t own = core->binding->own_inbox_size;
    /* A packet that is too long is only counted, and so needs no room. */
    if (!WP_LINK_MAY_BORROW(core) || own == core->binding->inbox_size || core->inbox_len > core->binding->inbox_size) {
        return SIZE_MAX;
    }
    if (!core->large_inbox && own - core->inbox_len < wanted && (core->large_inbox = wp_link_borrow(core)) != NULL) {
        hold(core, core->large_inbox);
        memcpy(core->large_inbox->bytes, core->inbox, core->inbox_len);
    }
    /* What follows the end of this packet must fit the link's own inbox. */
    return core->large_inbox ? own : own - core->inbox_len;
}

void wp_link_collect(wp_link_core_t *core, const uint8_t *piece, size_t len)
{
    const size_t size = large_inbox_of(core) ? core->binding->inbox_size : core->binding->own_inbox_size;
    if (core->inbox_len > size || len > size - core->inbox_len) {
        empty_inbox(core);
        core->inbox_len = core->binding->inbox_size + 1;
    } else {
        memcpy(inbox_of(core) + core->inbox_len, piece, len);
        core->inbox_len += len;
    }
}

void wp_link_take_collected(wp_link_core_t *core)
{
    if (core->inbox_len > core->binding->inbox_size) {
        (void)wp_link_reject(core, WP_LINK_COUNTER_AT(oversized), WP_ERR_TOO_LONG, 0);
    } else {
        (void)wp_link_take(core, inbox_of(core), core->inbox_len);
    }
    empty_inbox(core);
}

void wp_link_add_buffer(wp_link_server_core_t *server, wp_link_large_buffer_t *buffer, uint8_t *bytes)
{
    memset(buffer, 0, sizeof *buffer);
    buffer->bytes = bytes;
    buffer->next = server->buffers;
    server->buffers = buffer;
}
