/* The machine Match in dsl/maze decides the course of a match. This file gives it its actions and guards. */
#include <string.h>

#include "server.h"

static bool both_connected(const maze_match_t *match, const maze_match_event_t *event)
{
    (void)event;
    const maze32_seat_t *seats = ((const maze32_server_t *)match->user)->seats;
    return seats[MAZE_SLOT_ONE].presence.state == MAZE_PRESENCE_STATE_CONNECTED &&
           seats[MAZE_SLOT_TWO].presence.state == MAZE_PRESENCE_STATE_CONNECTED;
}

static bool nobody_seated(const maze_match_t *match, const maze_match_event_t *event)
{
    (void)event;
    const maze32_seat_t *seats = ((const maze32_server_t *)match->user)->seats;
    return !is_seated(&seats[MAZE_SLOT_ONE]) && !is_seated(&seats[MAZE_SLOT_TWO]);
}

static void build_maze(maze_match_t *match, const maze_match_event_t *event)
{
    (void)event;
    maze32_server_t *server = match->user;
    const maze_rules_t *rules = &server->rules;
    uint64_t seed = server->config.seed;
    if (!server->config.use_seed) {
        server->port.fill_random(server->port.context, (uint8_t *)&seed, sizeof seed);
    }
    maze32_map_generate(&server->game.map, &server->scratch.generator, rules->width, rules->height, seed);
    server->has_played = true;
    maze32_game_begin(&server->game, rules->move_interval_ms);
    for (unsigned slot = 0; slot < MAZE_SLOT_COUNT; slot++) {
        maze32_game_view(&server->game, (maze_slot_t)slot, &server->seats[slot].view);
    }
    maze32_mark_due(server, MAZE_LINK_ROLE_PLAYER, DUE_VIEW);
    maze32_mark_due(server, MAZE_LINK_ROLE_OBSERVER, DUE_MAP_START);
}

static void say_go(maze_match_t *match, const maze_match_event_t *event)
{
    (void)event;
    maze32_server_t *server = match->user;
    for (size_t slot = 0; slot < MAZE_SLOT_COUNT; slot++) {
        maze32_say(server->seats[slot].client, &(maze_notice_t){.kind = MAZE_NOTICE_GO});
    }
}

static void announce_result(maze_match_t *match, const maze_match_event_t *event)
{
    (void)event;
    maze32_server_t *server = match->user;
    maze_contender_t contender = {.slot = match->context.slot};
    memcpy(contender.name, server->seats[contender.slot].name, sizeof contender.name);
    switch (match->context.outcome) {
    case MAZE_OUTCOME_WON:
        server->result = (maze_result_t){.kind = MAZE_RESULT_WON, .value.won = contender};
        break;
    case MAZE_OUTCOME_DRAW_AT_EXIT:
        server->result = (maze_result_t){.kind = MAZE_RESULT_DRAW_AT_EXIT};
        break;
    case MAZE_OUTCOME_DRAW_BY_ABSENCE:
        server->result = (maze_result_t){.kind = MAZE_RESULT_DRAW_BY_ABSENCE, .value.draw_by_absence = contender};
        break;
    }
}

static void on_transition(const maze_match_t *match, maze_phase_t from, maze_phase_t to,
                          const maze_match_event_t *event)
{
    (void)event;
    maze32_server_t *server = match->user;
    if (from != MAZE_PHASE_DRAW_WINDOW && from != MAZE_PHASE_FINISHED) {
        server->decided_at = server->game.clock_ms;
    }
    if (from != to && server->port.phase_changed) {
        server->port.phase_changed(server->port.context, to);
    }
}

void maze32_match_init(maze32_server_t *server)
{
    const maze_match_hooks_t hooks = {
        .build_maze = build_maze,
        .say_go = say_go,
        .announce_result = announce_result,
        .both_connected = both_connected,
        .nobody_seated = nobody_seated,
        .on_transition = on_transition,
    };
    maze_match_start(&server->match, &hooks, server, server->now);
}

uint32_t maze32_match_countdown_ms(const maze32_server_t *server)
{
    uint32_t deadline;
    const bool counting =
        server->match.state == MAZE_PHASE_COUNTDOWN && maze_match_next_deadline(&server->match, &deadline);
    return counting ? deadline - server->now : 0;
}

void maze32_match_on_move(maze_link_server_t *link, const maze_move_t *msg)
{
    const maze32_client_t *client = client_of(link);
    maze32_server_t *server = client->server;
    const maze32_player_t *player = &server->game.players[client->slot];
    const maze_point_t from = player->at;
    maze32_step_t step = {.blocked = true, .block = {.direction = msg->direction, .cause = MAZE_OBSTACLE_NOT_RUNNING}};
    if (is_racing(server)) {
        maze32_game_move(&server->game, client->slot, msg->direction, &step);
    }
    if (step.blocked) {
        maze_link_server_send_blocked(link, &step.block);
        return;
    }
    maze32_game_changed(server, (const maze_point_t[]){from, player->at}, 2);
    maze32_publish(server);
    for (size_t slot = 0; slot < MAZE_SLOT_COUNT; slot++) {
        if (step.has_notice[slot]) {
            maze32_say(server->seats[slot].client, &step.notices[slot]);
        }
    }
    if (player->escaped) {
        maze_match_send_escape(&server->match, &(maze_match_escape_event_t){.slot = client->slot}, server->now);
        maze32_publish(server);
    }
}

void maze32_match_on_drop_key(maze_link_server_t *link, const maze_drop_key_t *msg)
{
    (void)msg;
    maze32_client_t *client = client_of(link);
    maze32_server_t *server = client->server;
    if (is_racing(server) && maze32_game_drop_key(&server->game, client->slot)) {
        maze32_game_changed(server, NULL, 0);
        maze32_publish(server);
        maze32_say(client, &(maze_notice_t){.kind = MAZE_NOTICE_KEY_DROPPED});
    }
}
