/*
 * Runs the protocol's state machines: the order of steps, the queue and the timers. What a machine does in each state
 * is in wp_machines.c. The TypeScript module has the same engine, as MachineRun.
 */
#pragma once

#include "wp.h"

typedef wp_engine_core_t wire_core_t;
typedef wp_engine_timer_t wire_timer_t;

/* The parent of the root, and the owner of a timer that is stopped. */
#define WIRE_OUTSIDE 0u
#define WIRE_ROOT 1u

typedef struct {
    uint16_t parent;
    uint16_t leaf; /* Where entering it ends. */
} wire_node_t;

/* One machine. A function that looks for a transition returns whether it took one. One with nothing to do is NULL. */
typedef struct {
    const wire_node_t *nodes;
    void (*run_entry)(void *machine, unsigned node, const void *cause);
    void (*run_exit)(void *machine, unsigned node, const void *cause);
    bool (*handle)(void *machine, unsigned node, const void *cause);
    bool (*expire)(void *machine, unsigned node, size_t timer);
    bool (*always)(void *machine, unsigned node, const void *cause);
    void (*report)(void *machine, unsigned from, const void *cause);
    size_t core_offset;
    size_t now_offset;
    size_t timers_offset;
    size_t timer_slots;
    size_t queue_offset;
    size_t queue_size;
    size_t event_size;
} wire_chart_t;

static inline const wire_chart_t *wire_chart(const wire_core_t *core)
{
    return (const wire_chart_t *)core->chart;
}

/* An instance holds no pointer into itself, so that it can be copied. */
static inline void *wire_member(wire_core_t *core, size_t offset)
{
    return (char *)core - wire_chart(core)->core_offset + offset;
}

static inline void *wire_machine(wire_core_t *core)
{
    return wire_member(core, 0);
}

static inline unsigned wire_parent(const wire_core_t *core, unsigned node)
{
    return wire_chart(core)->nodes[node].parent;
}

static inline unsigned wire_active_child(const wire_core_t *core, unsigned parent)
{
    unsigned node = core->leaf;
    while (wire_parent(core, node) != parent)
        node = wire_parent(core, node);
    return node;
}

/* Enters the states below `within`, outermost first, through `target` and down to a leaf. */
static inline void wire_enter(wire_core_t *core, unsigned within, unsigned target, const void *event)
{
    core->leaf = wire_chart(core)->nodes[target].leaf;
    while (within != core->leaf) {
        within = wire_active_child(core, within);
        wire_chart(core)->run_entry(wire_machine(core), within, event);
    }
}

/* Exits the states below `within`, innermost first. */
static inline void wire_leave(wire_core_t *core, unsigned within, const void *event)
{
    const wire_chart_t *chart = wire_chart(core);
    for (unsigned node = core->leaf; chart->run_exit && node != within; node = wire_parent(core, node))
        chart->run_exit(wire_machine(core), node, event);
}

/* Asks the active states, innermost first, until one takes a transition. */
static inline bool wire_offer(wire_core_t *core, bool (*take)(void *, unsigned, const void *), const void *event)
{
    const unsigned from = core->leaf;
    for (unsigned node = from; take && node != WIRE_OUTSIDE; node = wire_parent(core, node)) {
        if (take(wire_machine(core), node, event)) {
            wire_chart(core)->report(wire_machine(core), from, event);
            return true;
        }
    }
    return false;
}

/* Takes transitions that need no event, until none applies. The generator has shown that this ends. */
static inline void wire_settle(wire_core_t *core, const void *event)
{
    while (wire_offer(core, wire_chart(core)->always, event)) {
    }
}

/* The queue has one slot more than its size, for the event that is being handled. */
static inline void *wire_slot(wire_core_t *core, size_t index)
{
    const wire_chart_t *chart = wire_chart(core);
    return wire_member(core, chart->queue_offset + index % (chart->queue_size + 1) * chart->event_size);
}

static inline void wire_drain(wire_core_t *core)
{
    while (core->waiting > 0) {
        const void *event = wire_slot(core, core->first);
        core->first = (uint8_t)((core->first + 1u) % (wire_chart(core)->queue_size + 1));
        core->waiting--;
        wire_offer(core, wire_chart(core)->handle, event);
        wire_settle(core, event);
    }
}

/* The slot of the running timer that is due first, or `slots`. Of two that are due together, the older. */
static inline size_t wire_next_timer(const wire_timer_t *timers, size_t slots, uint32_t now)
{
    size_t next = slots;
    for (size_t i = 0; i < slots; i++) {
        if (timers[i].owner != WIRE_OUTSIDE &&
            (next == slots || timers[i].deadline - now < timers[next].deadline - now))
            next = i;
    }
    return next;
}

static inline bool wire_next_deadline(const wire_timer_t *timers, size_t slots, uint32_t now, uint32_t *deadline)
{
    const size_t next = wire_next_timer(timers, slots, now);
    if (next < slots)
        *deadline = timers[next].deadline;
    return next < slots;
}

/* Moves the time on to `now`, firing the timers that are due by `last`. Inside a step, time stands still. */
static inline void wire_advance(wire_core_t *core, uint32_t last, uint32_t now)
{
    if (core->busy)
        return;
    const wire_chart_t *chart = wire_chart(core);
    uint32_t *time = (uint32_t *)wire_member(core, chart->now_offset);
    core->busy = true;
    while (chart->expire) {
        wire_timer_t *timers = (wire_timer_t *)wire_member(core, chart->timers_offset);
        const size_t slot = wire_next_timer(timers, chart->timer_slots, *time);
        if (slot == chart->timer_slots || last - timers[slot].deadline > INT32_MAX)
            break;
        const unsigned from = core->leaf, owner = timers[slot].owner;
        timers[slot].owner = WIRE_OUTSIDE;
        *time = timers[slot].deadline;
        if (chart->expire(wire_machine(core), owner, slot))
            chart->report(wire_machine(core), from, NULL);
        wire_settle(core, NULL);
        wire_drain(core);
    }
    *time = now;
    core->busy = false;
}

/* A slot at the end of the queue, or NULL. Then wire_refusal() says why. */
static inline void *wire_reserve(wire_core_t *core, uint32_t now)
{
    if (!core->chart)
        return NULL;
    wire_advance(core, now - 1, now);
    if (core->waiting < wire_chart(core)->queue_size)
        return wire_slot(core, (size_t)core->first + core->waiting++);
    core->overflowed = true;
    return NULL;
}

static inline wp_err_t wire_refusal(const wire_core_t *core)
{
    return core->chart ? WP_ERR_QUEUE_FULL : WP_ERR_NOT_STARTED;
}

/* Ends a call. One from inside an action leaves the queue to the call that is running already. */
static inline wp_err_t wire_finish_call(wire_core_t *core)
{
    if (core->busy)
        return WP_OK;
    core->busy = true;
    wire_drain(core);
    core->busy = false;
    const bool overflowed = core->overflowed;
    core->overflowed = false;
    return overflowed ? WP_ERR_QUEUE_FULL : WP_OK;
}

static inline wp_err_t wire_start(wire_core_t *core, const wire_chart_t *chart)
{
    core->chart = chart;
    core->busy = true;
    wire_enter(core, WIRE_OUTSIDE, WIRE_ROOT, NULL);
    wire_settle(core, NULL);
    core->busy = false;
    return wire_finish_call(core);
}

static inline wp_err_t wire_tick(wire_core_t *core, uint32_t now)
{
    if (!core->chart)
        return WP_ERR_NOT_STARTED;
    wire_advance(core, now, now);
    return wire_finish_call(core);
}

static inline bool wire_is_in(const wire_core_t *core, unsigned node)
{
    for (unsigned active = core->leaf; active != WIRE_OUTSIDE; active = wire_parent(core, active)) {
        if (active == node)
            return true;
    }
    return false;
}
