/* The 144 LEDs: each state's colour and animation, then brightness, then the current budget. */
#include <string.h>

#include "console_private.h"

#define FULL 255u
#define SLOW_BLINK_MS 800u
#define FAST_BLINK_MS 140u
#define PULSE_MS 1100u
#define CHANNEL_MA 20u
#define IDLE_MA (1u * OCEAN_GRID_CELLS)

/* Roughly even steps to the eye. At the lowest, a miss still has a duty of 1. */
static const uint8_t s_duties[OCEAN_MAX_BRIGHTNESS] = {20, 30, 44, 62, 84, 110, 140, 174, 212, 255};

/* No result's effect outlasts a muted beat, so one cell is still before the next lands. */
static const struct {
    uint32_t length_ms;
    uint32_t flicker_ms; /* 0 for a smooth fade. */
} s_effects[OCEAN_EFFECT_COUNT] = {
    [OCEAN_EFFECT_BLAST] = {500, 100}, [OCEAN_EFFECT_SPLASH] = {500, 0},  [OCEAN_EFFECT_SINKING] = {600, 0},
    [OCEAN_EFFECT_NOT_NOW] = {350, 0}, [OCEAN_EFFECT_BLOCKED] = {300, 0}, [OCEAN_EFFECT_REJECTED] = {500, 250},
};

void console_start_effect(console_t *console, int cell, ocean_effect_t effect)
{
    console->effects[cell] = effect;
    console->effects_at[cell] = console->now;
}

ocean_cell_state_t console_cell_shown(const console_t *console, int cell)
{
    const bool placing = console->modes.state == OCEAN_MODE_PLACEMENT;
    const bool aimed =
        ocean_cursor_is_in(&console->cursor, OCEAN_CURSOR_IN_ARMED) && console->cursor.context.cell == cell;
    if (console->grid.cells[cell] != OCEAN_CELL_STATE_WATER) {
        return console->grid.cells[cell];
    }
    if (game_find_target(&console->firing, cell) >= 0) {
        return OCEAN_CELL_STATE_LAUNCHING;
    }
    if (aimed || game_find_target(&console->armed, cell) >= 0 || (placing && console->draft.selected[cell])) {
        return OCEAN_CELL_STATE_ARMED;
    }
    const bool drafted = placing && game_ship_at(&console->draft.ships, cell) != GAME_NO_SHIP;
    return drafted ? OCEAN_CELL_STATE_SHIP : OCEAN_CELL_STATE_WATER;
}

static uint8_t mix_channel(uint8_t from, uint8_t to, uint32_t share)
{
    return (uint8_t)((from * (FULL - share) + to * share) / FULL);
}

static ocean_color_t mix(ocean_color_t from, ocean_color_t to, uint32_t share)
{
    return (ocean_color_t){mix_channel(from.red, to.red, share), mix_channel(from.green, to.green, share),
                           mix_channel(from.blue, to.blue, share)};
}

static ocean_color_t dimmed(ocean_color_t color, uint32_t share)
{
    return mix((ocean_color_t){0}, color, share);
}

/* From FULL down to 0. It is squared, since a duty that falls evenly seems to hang and then drop. */
static uint32_t fade(uint32_t age, uint32_t length)
{
    const uint32_t left = age < length ? FULL * (length - age) / length : 0;
    return left * left / FULL;
}

static ocean_color_t armed_color(const console_t *console)
{
    const ocean_color_t yellow = *ocean_palette(OCEAN_CELL_STATE_ARMED);
    uint32_t deadline;
    if (console->modes.state == OCEAN_MODE_PLACEMENT) {
        const uint32_t phase = console->now % PULSE_MS;
        return dimmed(yellow, 40 + (FULL - 40) * 2 * (phase < PULSE_MS / 2 ? phase : PULSE_MS - phase) / PULSE_MS);
    }
    if (console->cursor.state == OCEAN_CURSOR_STATE_FADING && ocean_cursor_next_deadline(&console->cursor, &deadline)) {
        const uint32_t share = fade(console->now - console->fading_at, deadline - console->fading_at);
        return mix(*ocean_palette(OCEAN_CELL_STATE_WATER), yellow, share);
    }
    /* It never goes out, so that a glance always finds it. */
    return dimmed(yellow, (console->now - console->armed_at) % SLOW_BLINK_MS < SLOW_BLINK_MS * 5 / 8 ? FULL : 40);
}

static ocean_color_t cell_color(const console_t *console, int cell)
{
    const ocean_cell_state_t state = console_cell_shown(console, cell);
    ocean_color_t color = state == OCEAN_CELL_STATE_ARMED ? armed_color(console) : *ocean_palette(state);
    if (state == OCEAN_CELL_STATE_LAUNCHING && console->now % FAST_BLINK_MS >= FAST_BLINK_MS / 2) {
        color = (ocean_color_t){0};
    }

    const ocean_effect_t effect = console->effects[cell];
    const uint32_t age = console->now - console->effects_at[cell];
    const uint32_t length = s_effects[effect].length_ms, flicker = s_effects[effect].flicker_ms;
    if (state == OCEAN_CELL_STATE_OFF || age >= length) {
        return color;
    }
    if (flicker > 0) {
        /* It ends on the cell's own colour. A blast starts on it too, so that the light comes with the sound. */
        return (length - 1 - age) % flicker < flicker / 2 || (effect == OCEAN_EFFECT_BLAST && age < flicker)
                   ? color
                   : *ocean_effect_color(effect);
    }
    return mix(color, *ocean_effect_color(effect), FULL - fade(length - age, length));
}

static uint32_t affordable_duty(const console_t *console, const ocean_color_t *pixels)
{
    uint32_t total = 0;
    for (int cell = 0; cell < OCEAN_GRID_CELLS; cell++) {
        total += (uint32_t)(pixels[cell].red + pixels[cell].green + pixels[cell].blue);
    }
    const uint32_t wanted = s_duties[console->dimmer.context.level - 1];
    const uint64_t spare_ma = console->led_budget_ma > IDLE_MA ? console->led_budget_ma - IDLE_MA : 0;
    const uint64_t most = total > 0 ? spare_ma * FULL * FULL / (total * CHANNEL_MA) : FULL;
    return most < wanted ? (uint32_t)most : wanted;
}

void console_draw_grid(const console_t *console, ocean_color_t pixels[OCEAN_GRID_CELLS])
{
    const ocean_mode_t mode = console->modes.state;
    memset(pixels, 0, OCEAN_GRID_CELLS * sizeof *pixels);
    if (mode == OCEAN_MODE_TITLE || mode == OCEAN_MODE_HOST_MENU || mode == OCEAN_MODE_STANDBY) {
        console_snake_draw(&console->snake, pixels);
    } else {
        for (int cell = 0; cell < OCEAN_GRID_CELLS; cell++) {
            pixels[cell] = cell_color(console, cell);
        }
    }
    /* Rounding down keeps the frame inside the budget, and a dim colour from gaining on a bright one. */
    const uint32_t duty = affordable_duty(console, pixels);
    for (int cell = 0; cell < OCEAN_GRID_CELLS; cell++) {
        pixels[cell] = dimmed(pixels[cell], duty);
    }
}

uint8_t console_backlight(const console_t *console)
{
    return s_duties[console->dimmer.context.level - 1];
}
