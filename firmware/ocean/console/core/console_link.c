/* What the brain sends, which a console keeps as it came. */
#include "console_private.h"

static console_t *console_of(const ocean_link_console_t *link)
{
    return link->context;
}

static ocean_effect_t effect_of(ocean_cell_state_t state)
{
    switch (state) {
    case OCEAN_CELL_STATE_HIT:
    case OCEAN_CELL_STATE_SHIP_HIT:
        return OCEAN_EFFECT_BLAST;
    case OCEAN_CELL_STATE_MISS:
    case OCEAN_CELL_STATE_THEIR_MISS:
        return OCEAN_EFFECT_SPLASH;
    case OCEAN_CELL_STATE_SUNK:
    case OCEAN_CELL_STATE_SHIP_SUNK:
        return OCEAN_EFFECT_SINKING;
    default:
        return OCEAN_EFFECT_NONE;
    }
}

static void on_cells_dirty(ocean_link_console_t *link, const ocean_cells_dirty_t *msg)
{
    for (const ocean_dirty_cell_t *cell = msg->cells.items; cell < msg->cells.items + msg->cells.count; cell++) {
        console_of(link)->grid.cells[cell->index] = cell->state;
        console_start_effect(console_of(link), cell->index, effect_of(cell->state));
    }
}

static void on_cells_all(ocean_link_console_t *link, const ocean_cells_all_t *msg)
{
    console_of(link)->grid = *msg;
    for (int cell = 0; cell < OCEAN_GRID_CELLS; cell++) {
        console_start_effect(console_of(link), cell, OCEAN_EFFECT_NONE);
    }
    console_fire_again(console_of(link));
}

static void on_config(ocean_link_console_t *link, const ocean_config_t *msg)
{
    console_of(link)->config = *msg;
}

static void on_set_mode(ocean_link_console_t *link, const ocean_set_mode_t *msg)
{
    console_t *console = console_of(link);
    if (msg->mode != OCEAN_MODE_MY_TURN || msg->round != console->turn.round) {
        console->firing.count = 0;
    }
    console->turn = *msg;
    ocean_modes_send_set_mode(&console->modes, msg, console->now);
}

static void on_fleet(ocean_link_console_t *link, const ocean_fleet_t *msg)
{
    console_t *console = console_of(link);
    console->fleet = msg->ships;
    if (msg->ships.count > 0) {
        ocean_placing_send_fleet_arrived(&console->placing, console->now);
    }
}

static void on_say(ocean_link_console_t *link, const ocean_say_t *msg)
{
    console_t *console = console_of(link);
    console->say = *msg;
    if (msg->notices.count > 0 && msg->notices.items[0].kind == OCEAN_NOTICE_SHOT_REFUSED) {
        console->firing.count = 0;
    }
}

static void on_reveal(ocean_link_console_t *link, const ocean_reveal_t *msg)
{
    console_of(link)->reveal = *msg;
}

static void on_inset(ocean_link_console_t *link, const ocean_inset_t *msg)
{
    console_of(link)->inset = *msg;
}

static void phase_changed(ocean_link_console_t *link, ocean_link_phase_t phase)
{
    console_t *console = console_of(link);
    console->mismatched = phase == OCEAN_LINK_PHASE_MISMATCH;
    if (phase != OCEAN_LINK_PHASE_UP) {
        ocean_modes_send_link_down(&console->modes, console->now);
    }
}

void console_link_start(console_t *console, uint32_t seed)
{
    static const ocean_link_console_handlers_t handlers = {
        .phase_changed = phase_changed,
        .on_cells_dirty = on_cells_dirty,
        .on_cells_all = on_cells_all,
        .on_config = on_config,
        .on_set_mode = on_set_mode,
        .on_fleet = on_fleet,
        .on_say = on_say,
        .on_reveal = on_reveal,
        .on_inset = on_inset,
    };
    ocean_link_console_init(&console->link, &handlers, console);
    ocean_link_serial_start(&console->serial, &console->link.core, seed, console->now);
}
