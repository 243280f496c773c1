/* The inside of a console_t. It is in a header only so that the caller can allocate one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "console_panel.h"
#include "game_random.h"
#include "ocean.h"

#define CONSOLE_SNAKE_LENGTH 10

typedef struct {
    uint8_t cells[CONSOLE_SNAKE_LENGTH]; /**< The head comes first. */
    uint8_t way;
    uint8_t hue;
    uint32_t moved_at;
    game_random_t random;
} console_snake_t;

/** A fleet that the brain has not heard of yet. */
typedef struct {
    ocean_ships_t ships;
    ocean_hull_t hull; /**< The one that the selection is to become. */
    bool selected[OCEAN_GRID_CELLS];
    struct {
        bool known;
        uint8_t round;
        ocean_board_size_t size;
        bool can_touch;
    } game; /**< Which placement it belongs to. */
} console_draft_t;

struct console {
    uint32_t now;
    uint32_t led_budget_ma;
    ocean_console_settings_t settings;
    bool settings_unsaved;
    ocean_link_console_t link;
    ocean_link_serial_t serial;
    bool mismatched;

    /* What the brain has said. */
    ocean_config_t config;
    ocean_set_mode_t turn;
    ocean_cells_all_t grid;
    ocean_inset_t inset;
    ocean_ships_t fleet;
    ocean_say_t say;
    ocean_reveal_t reveal;

    ocean_modes_t modes;
    ocean_menu_t menu;
    ocean_placing_t placing;
    ocean_cursor_t cursor;
    ocean_volley_t volley;
    ocean_dimmer_t dimmer;

    console_draft_t draft;
    ocean_targets_t armed;
    ocean_targets_t firing; /**< Confirmed, and not yet answered by the brain. It outlasts a lost link. */
    uint32_t armed_at;
    uint32_t fading_at;
    ocean_effect_t effects[OCEAN_GRID_CELLS];
    uint32_t effects_at[OCEAN_GRID_CELLS];
    console_snake_t snake;
    console_panel_t panel;
    console_panel_t next_panel;
};
