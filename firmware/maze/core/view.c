#include <string.h>

#include "grid.h"
#include "keys.h"

static maze_runner_t runner_of(const maze32_game_t *game, maze_slot_t slot)
{
    maze_runner_t runner = {.at = game->players[slot].at, .escaped = game->players[slot].escaped};
    for (unsigned owner = 0; owner < MAZE_SLOT_COUNT; owner++) {
        if (holds_key(game, slot, (maze_slot_t)owner)) {
            runner.carrying.present = true;
            runner.carrying.value = (maze_slot_t)owner;
        }
    }
    return runner;
}

static maze_sight_t sight_of(const maze32_player_t *player)
{
    return (maze_sight_t){.radius = player->artifact_moves > 0 ? MAZE_ARTIFACT_RADIUS : MAZE_NORMAL_RADIUS,
                          .artifact_moves = player->artifact_moves};
}

static void list_keys(const maze32_game_t *game, maze_point_t from, unsigned radius, maze_loose_keys_t *keys)
{
    for (unsigned owner = 0; owner < MAZE_SLOT_COUNT; owner++) {
        const maze32_key_t *key = &game->keys[owner];
        if (key->place == MAZE32_KEY_ON_FLOOR && sight_distance(from, key->at) <= radius) {
            keys->items[keys->count++] = (maze_loose_key_t){.owner = (maze_slot_t)owner, .at = key->at};
        }
    }
}

/* Each bearing covers 45 degrees. A slope is below tan(22.5) = sqrt(2) - 1 exactly if (a + b)^2 < 2 b^2. */
static maze_bearing_t bearing(maze_point_t from, maze_point_t to)
{
    const unsigned across = difference(from.x, to.x), down = difference(from.y, to.y), sum = across + down;
    const bool east = to.x > from.x, south = to.y > from.y;
    if (sum * sum < 2 * down * down) {
        return south ? MAZE_BEARING_S : MAZE_BEARING_N;
    }
    if (sum * sum < 2 * across * across) {
        return east ? MAZE_BEARING_E : MAZE_BEARING_W;
    }
    return south ? (east ? MAZE_BEARING_SE : MAZE_BEARING_SW) : (east ? MAZE_BEARING_NE : MAZE_BEARING_NW);
}

/* Returns how many cells of one axis are within the radius, and sets the first. */
static uint8_t clip(unsigned middle, unsigned radius, unsigned size, uint8_t *first)
{
    *first = (uint8_t)(middle > radius ? middle - radius : 0);
    return (uint8_t)((middle + radius < size ? middle + radius + 1 : size) - *first);
}

void maze32_game_view(const maze32_game_t *game, maze_slot_t slot, maze_view_t *view)
{
    const maze32_map_t *map = &game->map;
    const maze_point_t at = game->players[slot].at;
    memset(view, 0, sizeof *view);
    view->self = runner_of(game, slot);
    view->sight = sight_of(&game->players[slot]);
    view->exit_open = game->keys[slot].place == MAZE32_KEY_IN_LOCK;

    maze_area_t *area = &view->area;
    area->columns = clip(at.x, view->sight.radius, map->width, &area->corner.x);
    area->rows = clip(at.y, view->sight.radius, map->height, &area->corner.y);
    const maze_cell_t *corner = &map->cells[index_of(map, area->corner)];
    for (size_t row = 0; row < area->rows; row++) {
        memcpy(&view->cells.items[row * area->columns], corner + row * map->width, area->columns * sizeof *corner);
    }
    view->cells.count = (uint8_t)(area->rows * area->columns);

    list_keys(game, at, view->sight.radius, &view->keys);
    if (sight_distance(at, game->players[rival_of(slot)].at) <= view->sight.radius) {
        view->opponent.present = true;
        view->opponent.value = runner_of(game, rival_of(slot));
    }
    if (same_point(at, place_for(map, map->compass, slot))) {
        view->arrow.present = true;
        view->arrow.value = bearing(at, place_for(map, map->exit, slot));
    }
}

void maze32_game_overview(const maze32_game_t *game, maze_map_update_t *update)
{
    memset(update, 0, sizeof *update);
    for (unsigned slot = 0; slot < MAZE_SLOT_COUNT; slot++) {
        update->runners[slot] = runner_of(game, (maze_slot_t)slot);
        update->sights[slot] = sight_of(&game->players[slot]);
    }
    list_keys(game, game->map.start, MAZE_MAX_SIDE, &update->keys);
}
