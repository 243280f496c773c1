/* The guards and actions of the Modes machine. Most pass an input on to the machine that the mode gives it to. */
#include "console_private.h"

bool console_may_choose(const console_t *console)
{
    return console->config.is_host || !console->config.other_present;
}

GUARD(modes, is_menu_open)
{
    const console_t *console = m->user;
    return console->menu.state != OCEAN_MENU_STATE_CLOSED;
}

GUARD(modes, is_salvo)
{
    const console_t *console = m->user;
    return console->config.rules.salvo;
}

GUARD(modes, is_firing)
{
    const console_t *console = m->user;
    return console->firing.count > 0;
}

GUARD(modes, is_other_away)
{
    const console_t *console = m->user;
    return !console->config.other_present;
}

GUARD(modes, may_choose)
{
    return console_may_choose(m->user);
}

ACTION(modes, claim_host)
{
    console_t *console = m->user;
    ocean_link_console_send_claim_host(&console->link, &(ocean_claim_host_t){0});
}

ACTION(modes, dim)
{
    console_dim(m->user, event->value.turn_dial.detents);
}

ACTION(modes, open_main_menu)
{
    console_t *console = m->user;
    ocean_menu_send_open_main(&console->menu, console->now);
}

ACTION(modes, open_game_menu)
{
    console_t *console = m->user;
    ocean_menu_send_open_game(&console->menu, console->now);
}

ACTION(modes, open_sequel_menu)
{
    console_t *console = m->user;
    ocean_menu_send_open_sequel(&console->menu, console->now);
}

ACTION(modes, close_menu)
{
    console_t *console = m->user;
    ocean_menu_send_close(&console->menu, console->now);
}

ACTION(modes, press_menu)
{
    console_t *console = m->user;
    ocean_menu_send_press(&console->menu, console->now);
}

ACTION(modes, turn_menu)
{
    console_menu_turn(m->user, event->value.turn_dial.detents);
}

ACTION(modes, begin_placing)
{
    console_placing_begin(m->user);
}

ACTION(modes, forget_draft)
{
    console_t *console = m->user;
    console->draft.game.known = false;
}

ACTION(modes, press_placing_cell)
{
    console_t *console = m->user;
    const ocean_placing_press_cell_event_t press = {event->value.press_cell.cell};
    ocean_placing_send_press_cell(&console->placing, &press, console->now);
}

ACTION(modes, press_placing)
{
    console_t *console = m->user;
    ocean_placing_send_press(&console->placing, console->now);
}

ACTION(modes, turn_placing)
{
    console_placing_turn(m->user, event->value.turn_dial.detents);
}

ACTION(modes, press_cursor)
{
    console_t *console = m->user;
    ocean_cursor_send_press(&console->cursor, &(ocean_cursor_press_event_t){event->value.press_cell.cell},
                            console->now);
}

ACTION(modes, cancel_cursor)
{
    console_t *console = m->user;
    ocean_cursor_send_cancel(&console->cursor, console->now);
}

ACTION(modes, press_volley)
{
    console_t *console = m->user;
    ocean_volley_send_press(&console->volley, &(ocean_volley_press_event_t){event->value.press_cell.cell},
                            console->now);
}

ACTION(modes, commit_volley)
{
    console_t *console = m->user;
    ocean_volley_send_commit(&console->volley, console->now);
}

ACTION(modes, clear_volley)
{
    console_t *console = m->user;
    ocean_volley_send_clear(&console->volley, console->now);
}

ACTION(modes, show_not_now)
{
    console_start_effect(m->user, event->value.press_cell.cell, OCEAN_EFFECT_NOT_NOW);
}

ACTION(modes, forget_board)
{
    console_t *console = m->user;
    console->grid = (ocean_cells_all_t){0};
    console->inset = (ocean_inset_t){0};
    console->fleet = (ocean_ships_t){0};
    console->say = (ocean_say_t){0};
    console->reveal = (ocean_reveal_t){0};
}

void console_modes_start(console_t *console)
{
    static const ocean_modes_hooks_t modes_hooks = {
        .is_menu_open = is_menu_open,
        .is_salvo = is_salvo,
        .is_firing = is_firing,
        .is_other_away = is_other_away,
        .may_choose = may_choose,
        .claim_host = claim_host,
        .dim = dim,
        .open_main_menu = open_main_menu,
        .open_game_menu = open_game_menu,
        .open_sequel_menu = open_sequel_menu,
        .close_menu = close_menu,
        .press_menu = press_menu,
        .turn_menu = turn_menu,
        .begin_placing = begin_placing,
        .forget_draft = forget_draft,
        .press_placing_cell = press_placing_cell,
        .press_placing = press_placing,
        .turn_placing = turn_placing,
        .press_cursor = press_cursor,
        .cancel_cursor = cancel_cursor,
        .press_volley = press_volley,
        .commit_volley = commit_volley,
        .clear_volley = clear_volley,
        .show_not_now = show_not_now,
        .forget_board = forget_board,
    };
    ocean_modes_start(&console->modes, &modes_hooks, console, console->now);
}
