/* How the parts of a console call one another. */
#pragma once

#include "console_core.h"
#include "game_board.h"
#include "game_hooks.h"

/** Define a guard or an action of the machine ocean_<machine>_t. Its `user` is the console. */
#define GUARD(machine, name)                                                                                           \
    static bool name(const ocean_##machine##_t *m, GAME_UNUSED const ocean_##machine##_event_t *event)
#define ACTION(machine, name)                                                                                          \
    static void name(ocean_##machine##_t *m, GAME_UNUSED const ocean_##machine##_event_t *event)

/* console_link.c */
void console_link_start(console_t *console, uint32_t seed);

/* console_modes.c */
void console_modes_start(console_t *console);
/** Whether this console picks what follows game over. */
bool console_may_choose(const console_t *console);

/* console_menu.c */
void console_menu_start(console_t *console);
void console_menu_turn(console_t *console, ocean_detents_t detents);
void console_dim(console_t *console, ocean_detents_t detents);
/** The row that is `detents` away from `item`. A list wraps at both ends. */
ocean_menu_item_t console_row_after(const ocean_menu_items_t *rows, ocean_menu_item_t item, int detents);
/** The rule that a row toggles, or NULL. */
bool *console_rule_of(ocean_rules_t *rules, ocean_menu_item_t item);
/** The size that a row starts, if it starts one. */
bool console_size_of(ocean_menu_item_t item, ocean_board_size_t *size);
bool console_is_greyed(const console_t *console, ocean_menu_item_t item);

/* console_aiming.c */
void console_aiming_start(console_t *console);
/** Given a new connection's grid, sends the confirmed shots again unless that shows them as fired. */
void console_fire_again(console_t *console);

/* console_placing.c */
typedef enum {
    CONSOLE_SELECTION_LEGAL,
    CONSOLE_SELECTION_BENT,
    CONSOLE_SELECTION_GAPPED,
    CONSOLE_SELECTION_TOUCHING,
    CONSOLE_SELECTION_WRONG_LENGTH,
} console_verdict_t;

typedef struct {
    console_verdict_t verdict;
    uint8_t count;
    ocean_ship_t ship; /**< If it is legal. */
} console_selection_t;

void console_placing_start(console_t *console);
/** Starts afresh, unless this is the placement that a lost link interrupted. */
void console_placing_begin(console_t *console);
void console_placing_turn(console_t *console, int detents);
console_selection_t console_judge_selection(const console_t *console);

/* console_grid.c */
/** What a cell stands for: the brain's state, under the console's own cursor or half-placed fleet. */
ocean_cell_state_t console_cell_shown(const console_t *console, int cell);
void console_start_effect(console_t *console, int cell, ocean_effect_t effect);

/* console_snake.c */
void console_snake_start(console_snake_t *snake, uint32_t seed, uint32_t now);
void console_snake_tick(console_snake_t *snake, uint32_t now);
void console_snake_draw(const console_snake_t *snake, ocean_color_t pixels[OCEAN_GRID_CELLS]);
