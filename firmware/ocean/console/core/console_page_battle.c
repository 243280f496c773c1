#include "console_pages.h"

#define PROMPT_CARD PAGE_RIGHT(143, 56)

static void add_prompt(console_panel_t *panel, ocean_text_t text, console_font_t font, ocean_ink_t ink)
{
    const console_area_t card = PROMPT_CARD;
    console_add_box(panel, card, 8, OCEAN_INK_BAR);
    console_add_text(panel, AREA(card.x + 11, card.y + 4, card.width - 22, card.height - 8),
                     (console_style_t){font, ink, CONSOLE_ALIGN_CENTER, false}, text);
}

static void add_cursor_prompt(const console_t *console, console_panel_t *panel)
{
    const bool armed = ocean_cursor_is_in(&console->cursor, OCEAN_CURSOR_IN_ARMED);
    if (console->cursor.state == OCEAN_CURSOR_STATE_ALREADY_FIRED) {
        add_prompt(panel, PLAIN(ALREADY_FIRED), CONSOLE_FONT_BODY, OCEAN_INK_BAD);
    } else if (armed) {
        add_prompt(panel, PLAIN(FIRE_HELP), CONSOLE_FONT_BODY, OCEAN_INK_WARNING);
    } else {
        add_prompt(panel, PLAIN(AIM_HELP), CONSOLE_FONT_BODY, OCEAN_INK_TEXT);
    }
    console_add_game_footer(console, panel, armed ? PLAIN(CANCEL_HELP) : PLAIN(MENU_HELP));
}

static void add_volley_prompt(const console_t *console, console_panel_t *panel)
{
    const uint8_t armed = console->armed.count, shots = console->turn.shots;
    add_prompt(panel, TEXT(VOLLEY, volley, armed, shots), CONSOLE_FONT_BODY, OCEAN_INK_WARNING);
    console_add_game_footer(console, panel, PLAIN(VOLLEY_HELP));
}

/* False if the volley has nothing to say, which leaves its place to the last result. */
static bool add_volley_warning(const console_t *console, console_panel_t *panel, console_area_t area)
{
    ocean_text_t text;
    switch (console->volley.state) {
    case OCEAN_VOLLEY_STATE_ALREADY_FIRED:
        text = PLAIN(ALREADY_FIRED);
        break;
    case OCEAN_VOLLEY_STATE_FULL:
        text = PLAIN(VOLLEY_FULL);
        break;
    case OCEAN_VOLLEY_STATE_EMPTY:
        text = PLAIN(VOLLEY_EMPTY);
        break;
    case OCEAN_VOLLEY_STATE_PARTIAL:
        text = TEXT(VOLLEY_PARTIAL, volley_partial, (uint8_t)(console->turn.shots - console->armed.count));
        break;
    default:
        return false;
    }
    console_add_text(panel, area, STYLE(BODY, TEXT, CENTER), text);
    return true;
}

void console_page_battle(const console_t *console, console_panel_t *panel)
{
    static const ocean_ships_t unknown = {0};
    const ocean_mode_t mode = console->modes.state;
    const bool attacking = console->turn.attacking;
    if (mode == OCEAN_MODE_RESOLVING) {
        console_add_header(console, panel, attacking ? PLAIN(FIRING) : PLAIN(INCOMING),
                           attacking ? OCEAN_INK_WARNING : OCEAN_INK_BAD);
    } else {
        console_add_header(console, panel, attacking ? PLAIN(YOUR_TURN) : PLAIN(THEIR_TURN),
                           attacking ? OCEAN_INK_GOOD : OCEAN_INK_QUIET);
    }
    console_add_inset(console, panel, attacking ? PLAIN(YOUR_FLEET) : PLAIN(YOUR_SHOTS), console->inset.cells,
                      attacking ? &console->fleet : &unknown);

    if (mode == OCEAN_MODE_RESOLVING) {
        console_add_notices(console, panel, PAGE_RIGHT(36, 164), CONSOLE_FONT_LARGE);
        console_add_game_footer(console, panel, PLAIN(MENU_HELP));
        return;
    }
    const console_area_t news = PAGE_RIGHT(35, 104);
    if (!add_volley_warning(console, panel, news)) {
        console_add_notices(console, panel, news, CONSOLE_FONT_BODY);
    }
    if (mode == OCEAN_MODE_THEIR_TURN) {
        add_prompt(panel, PLAIN(WAIT_HELP), CONSOLE_FONT_BODY, OCEAN_INK_QUIET);
        console_add_game_footer(console, panel, PLAIN(MENU_HELP));
    } else if (console->firing.count > 0) {
        add_prompt(panel, PLAIN(SENDING), CONSOLE_FONT_BODY, OCEAN_INK_WARNING);
        console_add_game_footer(console, panel, PLAIN(MENU_HELP));
    } else if (console->config.rules.salvo) {
        add_volley_prompt(console, panel);
    } else {
        add_cursor_prompt(console, panel);
    }
}

void console_page_game_over(const console_t *console, console_panel_t *panel)
{
    const ocean_reveal_t *reveal = &console->reveal;
    const ocean_menu_t *menu = &console->menu;
    const bool chooses = console_may_choose(console);
    const ocean_ink_t ink = reveal->won ? OCEAN_INK_GOOD : OCEAN_INK_BAD;
    console_add_header(console, panel, PLAIN(GAME_OVER), ink);
    /* After a lost link, the mode comes a moment before the result. */
    if (reveal->their_ships.count == 0) {
        return;
    }
    console_add_inset(console, panel, PLAIN(THEIR_FLEET), console->inset.cells, &reveal->their_ships);
    console_add_text(panel, PAGE_RIGHT(48, 30), (console_style_t){CONSOLE_FONT_LARGE, ink, CONSOLE_ALIGN_CENTER, false},
                     reveal->won ? PLAIN(WON) : PLAIN(LOST));
    console_add_text(panel, PAGE_RIGHT(80, 30), STYLE(SMALL, QUIET, CENTER),
                     TEXT(SCORE, score, reveal->hits, reveal->shots));
    console_add_list(console, panel, PAGE_RIGHT(118, PAGE_ROW_HEIGHT), ocean_menu_rows(menu->state), menu->context.item,
                     chooses);
    console_add_game_footer(console, panel,
                            chooses ? TEXT(ITEM_HELP, item_help, menu->context.item)
                                    : TEXT(HOST_CHOOSES, host_chooses, console_other_player(console)));
}
