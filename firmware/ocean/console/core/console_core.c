#include <string.h>

#include "console_pages.h"
#include "game_dial.h"

void console_start(console_t *console, const console_options_t *options, uint32_t now)
{
    memset(console, 0, sizeof *console);
    console->now = now;
    console->led_budget_ma = options->led_budget_ma;
    if (options->settings) {
        console->settings = *options->settings;
    } else {
        ocean_console_settings_set_defaults(&console->settings);
    }
    console_snake_start(&console->snake, options->seed, now);
    console_menu_start(console);
    console_aiming_start(console);
    console_placing_start(console);
    /* Last of the machines, since its entry actions drive the others. */
    console_modes_start(console);
    console_link_start(console, options->seed);
}

void console_receive(console_t *console, const uint8_t *bytes, size_t len, uint32_t now)
{
    console->now = now;
    ocean_link_serial_receive(&console->serial, bytes, len, now);
}

size_t console_transmit(console_t *console, uint8_t *bytes, size_t room, uint32_t now)
{
    console->now = now;
    return ocean_link_serial_transmit(&console->serial, bytes, room, now);
}

void console_press_cell(console_t *console, uint8_t cell, uint32_t now)
{
    console->now = now;
    if (cell < OCEAN_GRID_CELLS && console->grid.cells[cell] != OCEAN_CELL_STATE_OFF) {
        ocean_modes_send_press_cell(&console->modes, &(ocean_modes_press_cell_event_t){cell}, now);
    }
}

void console_press_dial(console_t *console, uint32_t now)
{
    console->now = now;
    ocean_modes_send_press_dial(&console->modes, now);
}

void console_turn_dial(console_t *console, int detents, uint32_t now)
{
    console->now = now;
    if (detents != 0) {
        ocean_modes_send_turn_dial(&console->modes, &(ocean_modes_turn_dial_event_t){game_detents(detents)}, now);
    }
}

void console_tick(console_t *console, uint32_t now)
{
    console->now = now;
    ocean_modes_tick(&console->modes, now);
    ocean_menu_tick(&console->menu, now);
    ocean_placing_tick(&console->placing, now);
    ocean_cursor_tick(&console->cursor, now);
    ocean_volley_tick(&console->volley, now);
    console_snake_tick(&console->snake, now);
}

bool console_take_panel(console_t *console, console_panel_t *panel)
{
    console_compose(console, &console->next_panel);
    if (memcmp(&console->next_panel, &console->panel, sizeof *panel) == 0) {
        return false;
    }
    memcpy(&console->panel, &console->next_panel, sizeof *panel);
    memcpy(panel, &console->panel, sizeof *panel);
    return true;
}

bool console_take_settings(console_t *console, ocean_console_settings_t *settings)
{
    if (!console->settings_unsaved) {
        return false;
    }
    console->settings_unsaved = false;
    *settings = console->settings;
    return true;
}
