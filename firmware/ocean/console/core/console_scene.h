/* Putting shapes and words on a panel. What does not fit in a console_panel_t is left out. */
#pragma once

#include "console_panel.h"
#include "console_type.h"

typedef enum {
    CONSOLE_SHAPE_BOX,   /**< `style` is the radius of its corners. */
    CONSOLE_SHAPE_TEXT,  /**< One line. `style` is its font. */
    CONSOLE_SHAPE_WAVE,  /**< A box with a wavy top. `style` shifts the waves. */
    CONSOLE_SHAPE_TILES, /**< The small board's cells. `style` is its side. */
    CONSOLE_SHAPE_PEGS,  /**< The shots on the small board. `style` is its side. */
} console_shape_kind_t;

typedef struct {
    int x, y, width, height;
} console_area_t;

typedef enum {
    CONSOLE_ALIGN_LEFT,
    CONSOLE_ALIGN_CENTER,
    CONSOLE_ALIGN_RIGHT,
} console_align_t;

typedef struct {
    console_font_t font; /**< The largest to try. */
    ocean_ink_t ink;
    console_align_t align;
    bool chosen; /**< It is the chosen row of a list. */
} console_style_t;

void console_add_shape(console_panel_t *panel, console_shape_kind_t kind, console_area_t area, int style,
                       const ocean_color_t *color);
void console_add_box(console_panel_t *panel, console_area_t area, int radius, ocean_ink_t ink);

/** Wraps the text in the largest font that fits the area, and centres it from top to bottom. */
void console_add_text(console_panel_t *panel, console_area_t area, console_style_t style, ocean_text_t text);

/** The same, but a list of sinkings that cannot fit, as once the turn has passed, gives way to their number. */
void console_add_notice(console_panel_t *panel, console_area_t area, console_style_t style,
                        const ocean_notice_t *notice);

/** The small board, with the hulls of `ships` under its pegs. A panel has room for one. */
void console_add_board(console_panel_t *panel, console_area_t area, ocean_board_size_t size, const ocean_grid_t cells,
                       const ocean_ships_t *ships);
