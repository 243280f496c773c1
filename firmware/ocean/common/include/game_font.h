/* The font of all three screens: proportional, with capitals seven dots high and two more rows for descenders. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *dots;
    int width;
    int rows;
} game_glyph_t;

/** The glyph of the UTF-8 character at `*text`, which is moved past it. One that the font lacks is a box. */
game_glyph_t game_font_next(const char **text);

/** False outside the glyph. */
static inline bool game_glyph_dot(const game_glyph_t *glyph, int x, int y)
{
    return x >= 0 && x < glyph->width && y >= 0 && y < glyph->rows && glyph->dots[y * (glyph->width + 1) + x] == '#';
}
