#include "console_scene.h"

#include <string.h>

#include "game_board.h"

void console_add_shape(console_panel_t *panel, console_shape_kind_t kind, console_area_t area, int style,
                       const ocean_color_t *color)
{
    if (panel->shape_count < CONSOLE_PANEL_MAX_SHAPES) {
        panel->shapes[panel->shape_count++] = (console_shape_t){
            .x = (int16_t)area.x,
            .y = (int16_t)area.y,
            .width = (int16_t)area.width,
            .height = (int16_t)area.height,
            .kind = (uint8_t)kind,
            .style = (uint8_t)style,
            .color = *color,
        };
    }
}

void console_add_box(console_panel_t *panel, console_area_t area, int radius, ocean_ink_t ink)
{
    console_add_shape(panel, CONSOLE_SHAPE_BOX, area, radius, ocean_ink_color(ink));
}

/* The bytes of as many words as fit on a line, and of at least one. */
static size_t line_length(console_font_t font, const char *text, int width)
{
    size_t len = 0;
    for (size_t end = 0;; end++) {
        if (text[end] != ' ' && text[end] != '\n' && text[end] != '\0') {
            continue;
        }
        if (len > 0 && console_font_width(font, text, end) > width) {
            return len;
        }
        len = end;
        if (text[end] != ' ') {
            return len;
        }
    }
}

static const char *next_line(const char *text, size_t len)
{
    return text + len + (text[len] != '\0');
}

/* The size of the text when it is wrapped to `width`. A word that is too long makes it wider. */
static console_area_t measure(console_font_t font, const char *text, int width)
{
    console_area_t size = {.height = console_font_capital_height(font) - console_font_line_height(font)};
    while (*text) {
        const size_t len = line_length(font, text, width);
        const int line_width = console_font_width(font, text, len);
        size.width = line_width > size.width ? line_width : size.width;
        size.height += console_font_line_height(font);
        text = next_line(text, len);
    }
    return size;
}

static void append(console_panel_t *panel, const char *text)
{
    memcpy(panel->text + panel->text_len, text, strlen(text));
    panel->text_len = (uint16_t)(panel->text_len + strlen(text));
}

static void add_words(console_panel_t *panel, console_area_t area, console_style_t style, const char *words)
{
    if (!*words || panel->text_len + strlen(words) + sizeof "> \n" > sizeof panel->text) {
        return;
    }
    console_font_t font = style.font;
    console_area_t size = measure(font, words, area.width);
    while (font > CONSOLE_FONT_SMALL && (size.width > area.width || size.height > area.height)) {
        size = measure(--font, words, area.width);
    }

    append(panel, style.chosen ? "> " : "");
    const char *text = panel->text + panel->text_len;
    append(panel, words);
    console_area_t line = {.y = area.y + (area.height - size.height) / 2, .height = console_font_line_height(font)};
    for (; *text && panel->shape_count < CONSOLE_PANEL_MAX_SHAPES; line.y += line.height) {
        const size_t len = line_length(font, text, area.width);
        line.width = console_font_width(font, text, len);
        line.x = area.x + (area.width - line.width) * (int)style.align / CONSOLE_ALIGN_RIGHT;
        console_add_shape(panel, CONSOLE_SHAPE_TEXT, line, (int)font, ocean_ink_color(style.ink));
        panel->shapes[panel->shape_count - 1].text_at = (uint16_t)(text - panel->text);
        panel->shapes[panel->shape_count - 1].length = (uint8_t)len;
        text = next_line(text, len);
    }
    append(panel, "\n");
}

void console_add_text(console_panel_t *panel, console_area_t area, console_style_t style, ocean_text_t text)
{
    char words[OCEAN_TEXT_MAX_TEXT_SIZE];
    ocean_text_format(&text, OCEAN_LOCALE_EN, words, sizeof words);
    add_words(panel, area, style, words);
}

void console_add_notice(console_panel_t *panel, console_area_t area, console_style_t style,
                        const ocean_notice_t *notice)
{
    char words[OCEAN_NOTICE_MAX_TEXT_SIZE];
    ocean_notice_format(notice, OCEAN_LOCALE_EN, words, sizeof words);
    const bool theirs = notice->kind == OCEAN_NOTICE_SANK_THEIRS;
    if ((theirs || notice->kind == OCEAN_NOTICE_SANK_YOURS) &&
        measure(CONSOLE_FONT_SMALL, words, area.width).height > area.height) {
        const uint8_t count = theirs ? notice->value.sank_theirs.hulls.count : notice->value.sank_yours.hulls.count;
        console_add_text(panel, area, style, (ocean_text_t){OCEAN_TEXT_SANK_MANY, .value.sank_many = {theirs, count}});
    } else {
        add_words(panel, area, style, words);
    }
}

void console_add_board(console_panel_t *panel, console_area_t area, ocean_board_size_t size, const ocean_grid_t cells,
                       const ocean_ships_t *ships)
{
    const int side = ocean_board_side(size), margin = game_margin(size);
    const int pitch = area.width / side, spare = (area.width - pitch * side) / 2;
    const console_area_t board = {area.x + spare, area.y + spare, pitch * side, pitch * side};
    const ocean_color_t *water = ocean_inset_palette(OCEAN_CELL_STATE_WATER);
    for (int i = 0; i < side * side; i++) {
        panel->board[i] = cells[game_cell(margin + i / side, margin + i % side)];
    }

    console_add_shape(panel, CONSOLE_SHAPE_TILES, board, side, water);
    for (const ocean_ship_t *ship = ships->items; ship < ships->items + ships->count; ship++) {
        const int beam = pitch - 3, length = ocean_hull_length(ship->hull) * pitch - 3;
        const console_area_t hull = {board.x + (game_column(ship->bow) - margin) * pitch + 1,
                                     board.y + (game_row(ship->bow) - margin) * pitch + 1,
                                     ship->vertical ? beam : length, ship->vertical ? length : beam};
        const bool sunk = cells[ship->bow] == OCEAN_CELL_STATE_SHIP_SUNK;
        const ocean_color_t *color = ocean_inset_palette(sunk ? OCEAN_CELL_STATE_SHIP_SUNK : OCEAN_CELL_STATE_SHIP);
        console_add_shape(panel, CONSOLE_SHAPE_BOX, hull, beam / 2, color);
    }
    console_add_shape(panel, CONSOLE_SHAPE_PEGS, board, side, water);
}

const char *console_panel_text(const console_panel_t *panel)
{
    return panel->text;
}
