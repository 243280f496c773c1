/* The guards and actions of the Cursor and Volley machines. */
#include "console_private.h"

static bool is_fired(const console_t *console, int cell)
{
    return console->grid.cells[cell] != OCEAN_CELL_STATE_WATER;
}

static void fire(console_t *console, ocean_targets_t targets)
{
    console->firing = targets;
    if (console->config.rules.salvo) {
        ocean_link_console_send_fire_volley(&console->link, &(ocean_fire_volley_t){targets});
    } else {
        ocean_link_console_send_fire(&console->link, &(ocean_fire_t){targets.items[0]});
    }
}

void console_fire_again(console_t *console)
{
    if (console->firing.count > 0 && !is_fired(console, console->firing.items[0])) {
        fire(console, console->firing);
    } else {
        console->firing.count = 0;
    }
}

GUARD(cursor, cursor_is_fired)
{
    return is_fired(m->user, event->value.press.cell);
}

ACTION(cursor, cursor_fire)
{
    fire(m->user, (ocean_targets_t){1, {m->context.cell}});
}

ACTION(cursor, cursor_flash)
{
    console_start_effect(m->user, event->value.press.cell, OCEAN_EFFECT_BLOCKED);
}

/* The grid times the cursor's blink and its fade from these moments. */
static void cursor_moved(const ocean_cursor_t *m, ocean_cursor_state_t from, ocean_cursor_state_t to,
                         GAME_UNUSED const ocean_cursor_event_t *event)
{
    console_t *console = m->user;
    if (from != to) {
        *(to == OCEAN_CURSOR_STATE_FADING ? &console->fading_at : &console->armed_at) = m->now;
    }
}

GUARD(volley, volley_is_fired)
{
    return is_fired(m->user, event->value.press.cell);
}

GUARD(volley, is_armed)
{
    const console_t *console = m->user;
    return game_find_target(&console->armed, event->value.press.cell) >= 0;
}

GUARD(volley, is_empty)
{
    const console_t *console = m->user;
    return console->armed.count == 0;
}

GUARD(volley, is_full)
{
    const console_t *console = m->user;
    return console->armed.count >= console->turn.shots;
}

ACTION(volley, arm)
{
    console_t *console = m->user;
    if (console->armed.count < OCEAN_MAX_SHIPS) {
        console->armed.items[console->armed.count++] = event->value.press.cell;
        console->armed_at = console->now;
    }
}

ACTION(volley, disarm)
{
    console_t *console = m->user;
    ocean_targets_t kept = {0};
    for (int i = 0; i < console->armed.count; i++) {
        if (console->armed.items[i] != event->value.press.cell) {
            kept.items[kept.count++] = console->armed.items[i];
        }
    }
    console->armed = kept;
}

ACTION(volley, clear)
{
    console_t *console = m->user;
    console->armed.count = 0;
}

ACTION(volley, volley_fire)
{
    console_t *console = m->user;
    fire(console, console->armed);
}

ACTION(volley, volley_flash)
{
    console_start_effect(m->user, event->value.press.cell, OCEAN_EFFECT_BLOCKED);
}

void console_aiming_start(console_t *console)
{
    static const ocean_cursor_hooks_t cursor_hooks = {
        .is_fired = cursor_is_fired,
        .fire = cursor_fire,
        .flash = cursor_flash,
        .on_transition = cursor_moved,
    };
    static const ocean_volley_hooks_t volley_hooks = {
        .is_fired = volley_is_fired,
        .is_armed = is_armed,
        .is_empty = is_empty,
        .is_full = is_full,
        .arm = arm,
        .disarm = disarm,
        .clear = clear,
        .fire = volley_fire,
        .flash = volley_flash,
    };
    ocean_cursor_start(&console->cursor, &cursor_hooks, console, console->now);
    ocean_volley_start(&console->volley, &volley_hooks, console, console->now);
}
