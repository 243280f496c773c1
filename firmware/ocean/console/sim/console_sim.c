/* A console's core as a WebAssembly module. Whatever is more than a number passes through one buffer. */
#include "console_private.h"

#define EXPORT(name) __attribute__((export_name(#name)))
#define STRIP_ROWS 16

static console_t s_console;
static console_panel_t s_panel;
static union {
    uint8_t bytes[4096];
    ocean_color_t leds[OCEAN_GRID_CELLS];
    uint16_t strip[STRIP_ROWS * CONSOLE_PANEL_WIDTH];
} s_buffer;

EXPORT(buffer) void *sim_buffer(void)
{
    return &s_buffer;
}

/* The buffer holds `stored_len` bytes of the stored record. */
EXPORT(start) void sim_start(size_t stored_len, uint32_t seed, uint32_t led_budget_ma, uint32_t now)
{
    ocean_console_settings_t settings;
    const bool loaded = ocean_console_settings_decode(&settings, s_buffer.bytes, stored_len) == OCEAN_OK;
    console_start(&s_console, &(console_options_t){loaded ? &settings : NULL, seed, led_budget_ma}, now);
}

EXPORT(receive) void sim_receive(size_t len, uint32_t now)
{
    console_receive(&s_console, s_buffer.bytes, len, now);
}

EXPORT(transmit) size_t sim_transmit(size_t room, uint32_t now)
{
    return console_transmit(&s_console, s_buffer.bytes, room, now);
}

EXPORT(pressCell) void sim_press_cell(uint32_t cell, uint32_t now)
{
    console_press_cell(&s_console, cell > UINT8_MAX ? UINT8_MAX : (uint8_t)cell, now);
}

EXPORT(pressDial) void sim_press_dial(uint32_t now)
{
    console_press_dial(&s_console, now);
}

EXPORT(turnDial) void sim_turn_dial(int detents, uint32_t now)
{
    console_turn_dial(&s_console, detents, now);
}

EXPORT(tick) void sim_tick(uint32_t now)
{
    console_tick(&s_console, now);
}

/* The buffer holds the stored record. Returns the length of one to store, which follows it there, or 0. */
EXPORT(takeSettings) size_t sim_take_settings(size_t stored_len)
{
    ocean_console_settings_t settings;
    size_t len = 0;
    if (console_take_settings(&s_console, &settings)) {
        ocean_console_settings_update(&settings, s_buffer.bytes, stored_len, s_buffer.bytes + stored_len,
                                      sizeof s_buffer - stored_len, &len);
    }
    return len;
}

EXPORT(drawGrid) void sim_draw_grid(void)
{
    console_draw_grid(&s_console, s_buffer.leds);
}

EXPORT(takePanel) bool sim_take_panel(void)
{
    return console_take_panel(&s_console, &s_panel);
}

/* Draws the strip that starts at `top`, and returns its rows. */
EXPORT(drawStrip) int sim_draw_strip(int top)
{
    console_panel_draw(&s_panel, top, STRIP_ROWS, s_buffer.strip);
    return STRIP_ROWS;
}

EXPORT(text) const char *sim_text(void)
{
    return console_panel_text(&s_panel);
}

EXPORT(backlight) uint8_t sim_backlight(void)
{
    return console_backlight(&s_console);
}

EXPORT(mode) const char *sim_mode(void)
{
    return ocean_mode_name(s_console.modes.state);
}

EXPORT(cell) const char *sim_cell(int cell)
{
    return ocean_cell_state_name(console_cell_shown(&s_console, cell));
}
