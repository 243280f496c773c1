#include <string.h>

#include "grid.h"
#include "keys.h"

/* The rail has one line, so a later notice of the same move replaces an earlier one. */
static maze_notice_t *tell(maze32_step_t *step, maze_slot_t slot, maze_notice_kind_t kind)
{
    step->has_notice[slot] = true;
    step->notices[slot].kind = kind;
    return &step->notices[slot];
}

static void block(maze32_step_t *step, maze_direction_t direction, maze_obstacle_t cause, uint8_t impacts)
{
    step->blocked = true;
    step->block = (maze_blocked_t){.direction = direction, .cause = cause, .impacts = impacts};
}

static bool is_at_own_exit(const maze32_game_t *game, maze_slot_t slot)
{
    return same_point(game->players[slot].at, place_for(&game->map, game->map.exit, slot));
}

static void visit_feature(maze32_game_t *game, maze_slot_t slot, maze32_step_t *step)
{
    maze32_player_t *player = &game->players[slot];
    maze_cell_t *cell = cell_at(&game->map, player->at);
    const bool is_one = slot == MAZE_SLOT_ONE;
    if (cell->feature == MAZE_FEATURE_ARTIFACT) {
        cell->feature = MAZE_FEATURE_NONE;
        player->artifact_moves = MAZE_ARTIFACT_MOVES;
        tell(step, slot, MAZE_NOTICE_ARTIFACT_TAKEN)->value.artifact_taken.moves = MAZE_ARTIFACT_MOVES;
    } else if (cell->feature == MAZE_FEATURE_COMPASS_ONE || cell->feature == MAZE_FEATURE_COMPASS_TWO) {
        const bool own = is_one == (cell->feature == MAZE_FEATURE_COMPASS_ONE);
        tell(step, slot, own ? MAZE_NOTICE_COMPASS_FOUND : MAZE_NOTICE_RIVAL_COMPASS);
    } else if (cell->feature == (is_one ? MAZE_FEATURE_EXIT_TWO : MAZE_FEATURE_EXIT_ONE)) {
        tell(step, slot, MAZE_NOTICE_RIVAL_EXIT);
    } else if (is_at_own_exit(game, slot) && game->keys[slot].place != MAZE32_KEY_IN_LOCK) {
        tell(step, slot, MAZE_NOTICE_EXIT_LOCKED);
    }
}

static bool lies_at(const maze32_key_t *key, maze_point_t at)
{
    return key->place == MAZE32_KEY_ON_FLOOR && same_point(key->at, at);
}

static void pick_up(maze32_game_t *game, maze_slot_t slot, maze32_step_t *step)
{
    const maze_point_t at = game->players[slot].at;
    const maze_slot_t owner = lies_at(&game->keys[slot], at) ? slot : rival_of(slot);
    maze32_key_t *key = &game->keys[owner];
    if (!lies_at(key, at)) {
        return;
    }
    if (holds_key(game, slot, rival_of(owner))) {
        tell(step, slot, MAZE_NOTICE_HANDS_FULL);
        return;
    }
    key->place = MAZE32_KEY_CARRIED;
    key->carrier = slot;
    tell(step, slot, owner == slot ? MAZE_NOTICE_OWN_KEY_TAKEN : MAZE_NOTICE_RIVAL_KEY_TAKEN);
}

static void meet(maze32_game_t *game, maze32_step_t *step)
{
    const bool swap = holds_key(game, MAZE_SLOT_ONE, MAZE_SLOT_TWO) && holds_key(game, MAZE_SLOT_TWO, MAZE_SLOT_ONE);
    for (unsigned i = 0; i < MAZE_SLOT_COUNT; i++) {
        const maze_slot_t owner = (maze_slot_t)i;
        if (holds_key(game, rival_of(owner), owner)) {
            game->keys[owner].carrier = owner;
            tell(step, owner, swap ? MAZE_NOTICE_KEYS_SWAPPED : MAZE_NOTICE_KEY_RETURNED);
            tell(step, rival_of(owner), swap ? MAZE_NOTICE_KEYS_SWAPPED : MAZE_NOTICE_KEY_SURRENDERED);
        }
    }
}

static void try_unlock(maze32_game_t *game, maze_slot_t slot, maze32_step_t *step)
{
    if (is_at_own_exit(game, slot) && holds_key(game, slot, slot)) {
        const maze_point_t at = game->players[slot].at;
        game->keys[slot].place = MAZE32_KEY_IN_LOCK;
        cell_at(&game->map, at)->walls &= (uint8_t)~outer_sides(&game->map, at);
        tell(step, slot, MAZE_NOTICE_EXIT_OPENED);
    }
}

static void lay_trail(maze32_game_t *game, maze_slot_t slot, maze_direction_t side)
{
    maze_cell_t *cell = cell_at(&game->map, game->players[slot].at);
    *(slot == MAZE_SLOT_ONE ? &cell->trail_one : &cell->trail_two) |= side_bit(side);
}

static void walk(maze32_game_t *game, maze_slot_t slot, maze_direction_t direction, maze32_step_t *step)
{
    maze32_player_t *player = &game->players[slot];
    const maze32_player_t *rival = &game->players[rival_of(slot)];
    lay_trail(game, slot, direction);
    player->at = neighbour(player->at, direction);
    lay_trail(game, slot, opposite(direction));
    player->impacts = 0;
    if (player->artifact_moves > 0) {
        player->artifact_moves--;
    }
    visit_feature(game, slot, step);
    pick_up(game, slot, step);
    if (!rival->escaped && same_point(player->at, rival->at)) {
        meet(game, step);
        try_unlock(game, rival_of(slot), step);
    }
    try_unlock(game, slot, step);
}

/* Returns true if the wall gives way. */
static bool strike(maze32_game_t *game, maze32_player_t *player, maze_direction_t direction)
{
    if (direction != player->impact_direction || game->clock_ms - player->acted_at > MAZE_IMPACT_WINDOW_MS) {
        player->impacts = 0;
    }
    player->impact_direction = direction;
    if (++player->impacts < MAZE_BREAKING_IMPACT) {
        return false;
    }
    open_passage(&game->map, player->at, direction);
    return true;
}

void maze32_game_begin(maze32_game_t *game, uint16_t move_interval_ms)
{
    for (unsigned i = 0; i < MAZE_SLOT_COUNT; i++) {
        const maze_slot_t slot = (maze_slot_t)i;
        game->players[slot] = (maze32_player_t){.at = place_for(&game->map, game->map.start, slot)};
        game->keys[slot] = (maze32_key_t){.at = place_for(&game->map, game->map.key, slot)};
    }
    game->move_interval_ms = move_interval_ms;
    game->clock_ms = 0;
}

void maze32_game_move(maze32_game_t *game, maze_slot_t slot, maze_direction_t direction, maze32_step_t *step)
{
    maze32_player_t *player = &game->players[slot];
    const bool walled = cell_at(&game->map, player->at)->walls & side_bit(direction);
    const bool outward = outer_sides(&game->map, player->at) & side_bit(direction);
    memset(step, 0, sizeof *step);
    if (player->escaped) {
        block(step, direction, MAZE_OBSTACLE_NOT_RUNNING, 0);
    } else if (player->has_acted && game->clock_ms - player->acted_at < game->move_interval_ms) {
        block(step, direction, MAZE_OBSTACLE_COOLDOWN, 0);
    } else if (outward && (walled || !is_at_own_exit(game, slot))) {
        block(step, direction, MAZE_OBSTACLE_PERIMETER, 0);
    } else {
        if (outward) {
            player->escaped = true;
        } else if (!walled) {
            walk(game, slot, direction, step);
        } else if (strike(game, player, direction)) {
            tell(step, slot, MAZE_NOTICE_WALL_BROKEN);
            walk(game, slot, direction, step);
        } else {
            block(step, direction, MAZE_OBSTACLE_WALL, player->impacts);
        }
        player->has_acted = true;
        player->acted_at = game->clock_ms;
    }
}

bool maze32_game_drop_key(maze32_game_t *game, maze_slot_t slot)
{
    const maze_slot_t owner = holds_key(game, slot, slot) ? slot : rival_of(slot);
    if (game->players[slot].escaped || !holds_key(game, slot, owner)) {
        return false;
    }
    game->keys[owner] = (maze32_key_t){.place = MAZE32_KEY_ON_FLOOR, .at = game->players[slot].at};
    return true;
}
