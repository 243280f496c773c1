/* Picks the page for the mode, and composes those that are outside a game. */
#include <string.h>

#include "console_pages.h"

static void add_seascape(console_panel_t *panel)
{
    static const console_area_t warship[] = {
        {98, 131, 124, 14}, {86, 128, 60, 6},  {134, 118, 52, 14}, {143, 108, 20, 12},
        {151, 92, 2, 18},   {146, 98, 12, 2},  {169, 109, 9, 10},  {112, 121, 16, 8},
        {97, 123, 18, 2},   {193, 124, 16, 8}, {206, 126, 17, 2},
    };
    console_add_shape(panel, CONSOLE_SHAPE_WAVE, AREA(0, 128, CONSOLE_PANEL_WIDTH, 24), 40,
                      ocean_ink_color(OCEAN_INK_BAR));
    for (size_t i = 0; i < sizeof warship / sizeof warship[0]; i++) {
        console_add_box(panel, warship[i], warship[i].height > 4 && warship[i].width > 4 ? 3 : 0, OCEAN_INK_QUIET);
    }
    console_add_shape(panel, CONSOLE_SHAPE_WAVE, AREA(0, 136, CONSOLE_PANEL_WIDTH, 32), 12,
                      ocean_ink_color(OCEAN_INK_WAVE));
    console_add_shape(panel, CONSOLE_SHAPE_WAVE, AREA(0, 154, CONSOLE_PANEL_WIDTH, 86), 46,
                      ocean_ink_color(OCEAN_INK_BAR));
}

static void page_title(const console_t *console, console_panel_t *panel)
{
    const ocean_config_t *config = &console->config;
    add_seascape(panel);
    console_add_text(panel, PAGE_WIDE(24, 50), STYLE(LOGO, TEXT, CENTER), PLAIN(NAME));
    if (config->player == 0) {
        return;
    }
    console_add_text(panel, PAGE_WIDE(176, 26), STYLE(BODY, ACCENT, CENTER),
                     config->practice ? PLAIN(PRESS_TO_PRACTISE) : PLAIN(PRESS_TO_HOST));
    if (console->say.notices.count > 0) {
        console_add_notices(console, panel, PAGE_WIDE(206, 26), CONSOLE_FONT_BODY);
    } else if (console->modes.context.interrupted) {
        console_add_text(panel, PAGE_WIDE(206, 26), STYLE(BODY, WARNING, CENTER), PLAIN(GAME_LOST));
    } else {
        console_add_text(panel, PAGE_WIDE(206, 26), STYLE(SMALL, QUIET, CENTER),
                         config->practice ? PLAIN(ONE_CONSOLE) : TEXT(PLAYER, player, config->player));
    }
}

static ocean_text_t menu_title(ocean_menu_state_t state)
{
    switch (state) {
    case OCEAN_MENU_STATE_SIZES:
        return PLAIN(SIZES_TITLE);
    case OCEAN_MENU_STATE_RULES:
        return PLAIN(RULES_TITLE);
    case OCEAN_MENU_STATE_PAUSED:
        return PLAIN(PAUSED_TITLE);
    case OCEAN_MENU_STATE_ENDING:
        return PLAIN(ENDING_TITLE);
    default:
        return PLAIN(NAME);
    }
}

static void page_menu(const console_t *console, console_panel_t *panel)
{
    const ocean_menu_t *menu = &console->menu;
    const ocean_menu_item_t item = menu->context.item;
    const ocean_text_t help = TEXT(ITEM_HELP, item_help, item);
    console_add_header(console, panel, menu_title(menu->state), OCEAN_INK_ACCENT);
    console_add_list(console, panel, PAGE_WIDE(38, PAGE_ROW_HEIGHT), ocean_menu_rows(menu->state), item, true);

    const bool explains_grey = item == OCEAN_MENU_ITEM_HIT_FIRES_AGAIN || item == OCEAN_MENU_ITEM_SALVO;
    if (menu->context.adjusting) {
        console_add_footer(panel, PLAIN(ADJUST_HELP), OCEAN_INK_WARNING);
    } else if (explains_grey && console_is_greyed(console, OCEAN_MENU_ITEM_HIT_FIRES_AGAIN)) {
        console_add_footer(panel, PLAIN(GREYED_BY_SALVO), OCEAN_INK_WARNING);
    } else if (ocean_text_format(&help, OCEAN_LOCALE_EN, NULL, 0) > 0) {
        console_add_footer(panel, help, OCEAN_INK_QUIET);
    } else {
        console_add_rules_strip(console, panel);
    }
}

static void page_standby(const console_t *console, console_panel_t *panel)
{
    static const ocean_menu_items_t rows = {1, {OCEAN_MENU_ITEM_BRIGHTNESS}};
    const uint8_t host = console_other_player(console);
    console_add_header(console, panel, PLAIN(STANDBY), OCEAN_INK_ACCENT);
    if (console->config.other_present) {
        console_add_text(panel, AREA(40, 50, 240, 80), STYLE(LARGE, TEXT, CENTER),
                         console->config.practice ? TEXT(PRACTISING, practising, host) : TEXT(HOSTING, hosting, host));
    } else {
        console_add_text(panel, PAGE_WIDE(56, 30), STYLE(BODY, WARNING, CENTER), TEXT(UNPLUGGED, unplugged, host));
        console_add_text(panel, PAGE_WIDE(90, 30), STYLE(BODY, ACCENT, CENTER), PLAIN(PRESS_TO_HOST));
    }
    console_add_list(console, panel, PAGE_WIDE(158, PAGE_ROW_HEIGHT), &rows, rows.items[0], true);
    console_add_rules_strip(console, panel);
}

static void page_link_lost(const console_t *console, console_panel_t *panel)
{
    static const console_area_t plugs[] = {
        {0, 61, 110, 6}, {104, 48, 36, 32}, {138, 54, 14, 5}, {138, 69, 14, 5}, {180, 48, 36, 32}, {210, 61, 110, 6},
    };
    for (size_t i = 0; i < sizeof plugs / sizeof plugs[0]; i++) {
        console_add_box(panel, plugs[i], plugs[i].height > 6 ? 6 : 0, OCEAN_INK_GREYED);
    }
    console_add_text(panel, AREA(50, 108, 220, 70), STYLE(LARGE, BAD, CENTER),
                     console->mismatched ? PLAIN(MISMATCH) : PLAIN(LINK_LOST));
    const ocean_text_t help = console->modes.context.interrupted ? PLAIN(INTERRUPTED_HELP) : PLAIN(LINK_LOST_HELP);
    console_add_footer(panel, console->mismatched ? PLAIN(MISMATCH_HELP) : help, OCEAN_INK_QUIET);
}

void console_compose(const console_t *console, console_panel_t *panel)
{
    /* Panels are compared byte for byte. */
    memset(panel, 0, sizeof *panel);
    const bool in_menu = console->menu.state != OCEAN_MENU_STATE_CLOSED;
    switch (console->modes.state) {
    case OCEAN_MODE_TITLE:
        page_title(console, panel);
        break;
    case OCEAN_MODE_HOST_MENU:
        page_menu(console, panel);
        break;
    case OCEAN_MODE_STANDBY:
        page_standby(console, panel);
        break;
    case OCEAN_MODE_PLACEMENT:
        (in_menu ? page_menu : console_page_placement)(console, panel);
        break;
    case OCEAN_MODE_READY:
        (in_menu ? page_menu : console_page_ready)(console, panel);
        break;
    case OCEAN_MODE_MY_TURN:
    case OCEAN_MODE_THEIR_TURN:
    case OCEAN_MODE_RESOLVING:
        (in_menu ? page_menu : console_page_battle)(console, panel);
        break;
    case OCEAN_MODE_GAME_OVER:
        console_page_game_over(console, panel);
        break;
    case OCEAN_MODE_LINK_LOST:
        page_link_lost(console, panel);
        break;
    }
}
