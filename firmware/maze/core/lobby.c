#include <string.h>

#include "grid.h"
#include "names.h"
#include "server.h"

static maze_slot_t slot_of(const maze32_seat_t *seat)
{
    return (maze_slot_t)(seat - seat->server->seats);
}

/* Tells the other player and the observers. `name` is the notice's argument. */
static void tell_about(const maze32_seat_t *seat, maze_notice_t *notice, maze_player_name_t name)
{
    memcpy(name, seat->name, sizeof seat->name);
    for (size_t i = 0; i < MAZE32_LINK_COUNT; i++) {
        maze32_client_t *client = &seat->server->clients[i];
        if (client != seat->client &&
            (client->role == MAZE_LINK_ROLE_PLAYER || client->role == MAZE_LINK_ROLE_OBSERVER)) {
            maze32_say(client, notice);
        }
    }
}

static void report_time_out(maze_presence_t *presence, const maze_presence_event_t *event)
{
    (void)event;
    maze32_seat_t *seat = presence->user;
    maze32_server_t *server = seat->server;
    maze_notice_t notice = {.kind = MAZE_NOTICE_PLAYER_TIMED_OUT};
    tell_about(seat, &notice, notice.value.player_timed_out.name);
    maze_match_send_time_out(&server->match, &(maze_match_time_out_event_t){.slot = slot_of(seat)}, server->now);
    if (server->match.state == MAZE_PHASE_FINISHED && server->result.kind == MAZE_RESULT_DRAW_BY_ABSENCE) {
        seat->has_drawn_token = true;
        memcpy(seat->drawn_token, seat->token, sizeof seat->token);
    }
}

static void vacate(maze_presence_t *presence, const maze_presence_event_t *event)
{
    (void)event;
    maze32_seat_t *seat = presence->user;
    maze32_server_t *server = seat->server;
    const maze32_seat_t *other = &server->seats[rival_of(slot_of(seat))];
    if (seat->client) {
        maze32_client_assign(seat->client, MAZE_LINK_ROLE_GUEST);
        seat->client = NULL;
    }
    memset(seat->name, 0, sizeof seat->name);
    memset(seat->token, 0, sizeof seat->token);
    maze_match_send_vacated(&server->match, server->now);
    if (!is_seated(other)) {
        server->rules = server->config.rules;
        server->has_played = false;
    } else if (server->owner == slot_of(seat)) {
        server->owner = slot_of(other);
        if (!has_maze(server)) {
            maze32_say(other->client, &(maze_notice_t){.kind = MAZE_NOTICE_NOW_OWNER});
        }
    }
}

void maze32_lobby_init(maze32_server_t *server)
{
    const maze_presence_hooks_t hooks = {.report_time_out = report_time_out, .vacate = vacate};
    for (size_t slot = 0; slot < MAZE_SLOT_COUNT; slot++) {
        maze32_seat_t *seat = &server->seats[slot];
        seat->server = server;
        maze_presence_start(&seat->presence, &hooks, seat, server->now);
    }
}

static void sit_down(maze32_client_t *client, maze32_seat_t *seat)
{
    seat->client = client;
    client->slot = slot_of(seat);
    maze32_client_assign(client, MAZE_LINK_ROLE_PLAYER);
    client->due |= DUE_WELCOME | DUE_STATUS | DUE_VIEW;
}

maze_answer_t maze32_lobby_join(maze32_client_t *client, const maze_join_t *msg)
{
    maze32_server_t *server = client->server;
    const maze_slot_t slot = is_seated(&server->seats[MAZE_SLOT_ONE]) ? MAZE_SLOT_TWO : MAZE_SLOT_ONE;
    maze32_seat_t *seat = &server->seats[slot];
    const maze32_seat_t *other = &server->seats[rival_of(slot)];
    maze_player_name_t name = "";
    if (is_seated(seat)) {
        return refused(MAZE_NOTICE_NO_FREE_SLOT);
    }
    if (has_maze(server)) {
        return refused(MAZE_NOTICE_MATCH_IN_PROGRESS);
    }
    if (!maze32_name_clean(msg->name, name)) {
        return refused(MAZE_NOTICE_BAD_NAME);
    }
    if (is_seated(other) && maze32_names_alike(name, other->name)) {
        return refused(MAZE_NOTICE_NAME_TAKEN);
    }
    if (!is_seated(other)) {
        server->owner = slot;
    }
    memcpy(seat->name, name, sizeof name);
    server->port.fill_random(server->port.context, seat->token, sizeof seat->token);
    seat->has_ticket = msg->ticket.present;
    memcpy(seat->ticket, msg->ticket.value, sizeof seat->ticket);
    sit_down(client, seat);
    maze_presence_send_join(&seat->presence, server->now);
    maze_notice_t notice = {.kind = MAZE_NOTICE_PLAYER_JOINED};
    tell_about(seat, &notice, notice.value.player_joined.name);
    return granted();
}

/* It takes the same time wherever the tokens differ. */
static bool same_token(const maze_token_t a, const maze_token_t b)
{
    volatile uint8_t differing = 0;
    for (size_t i = 0; i < MAZE_TOKEN_SIZE; i++) {
        differing = (uint8_t)(differing | (a[i] ^ b[i]));
    }
    return differing == 0;
}

maze_answer_t maze32_lobby_resume(maze32_client_t *client, const maze_resume_t *msg)
{
    maze32_server_t *server = client->server;
    maze32_seat_t *seat = NULL;
    maze_notice_kind_t why_not = MAZE_NOTICE_UNKNOWN_TOKEN;
    for (maze32_seat_t *each = server->seats; each < server->seats + MAZE_SLOT_COUNT; each++) {
        const bool by_ticket = same_token(msg->token, each->ticket) && each->has_ticket;
        if ((same_token(msg->token, each->token) || by_ticket) && is_seated(each)) {
            seat = each;
        }
        if (same_token(msg->token, each->drawn_token) && each->has_drawn_token) {
            why_not = MAZE_NOTICE_DRAWN_WHILE_AWAY;
        }
    }
    if (!seat) {
        return refused(why_not);
    }
    if (same_token(msg->token, seat->token)) {
        seat->has_ticket = false;
    }
    maze32_client_t *former = seat->client;
    sit_down(client, seat);
    if (former) {
        maze32_client_assign(former, MAZE_LINK_ROLE_GUEST);
        maze32_client_dismiss(former, MAZE_DISMISSAL_REASON_TAKEN_OVER);
    } else {
        maze_presence_send_resume(&seat->presence, server->now);
        maze_match_send_back(&server->match, server->now);
        maze_notice_t notice = {.kind = MAZE_NOTICE_PLAYER_BACK};
        tell_about(seat, &notice, notice.value.player_back.name);
    }
    return granted();
}

maze_answer_t maze32_lobby_observe(maze32_client_t *client)
{
    if (maze32_count_role(client->server, MAZE_LINK_ROLE_OBSERVER) == MAZE_MAX_OBSERVERS) {
        return refused(MAZE_NOTICE_NO_ROOM_TO_OBSERVE);
    }
    maze32_client_assign(client, MAZE_LINK_ROLE_OBSERVER);
    client->due |= DUE_MAP_START;
    return granted();
}

static maze_answer_t check_owner(const maze32_client_t *client)
{
    return client->slot != client->server->owner ? refused(MAZE_NOTICE_OWNER_ONLY)
           : has_maze(client->server)            ? refused(MAZE_NOTICE_MATCH_IN_PROGRESS)
                                                 : granted();
}

maze_answer_t maze32_lobby_configure(maze32_client_t *client, const maze_configure_t *msg)
{
    const maze_answer_t answer = check_owner(client);
    if (!answer.refusal.present) {
        client->server->rules = msg->rules;
    }
    return answer;
}

maze_answer_t maze32_lobby_start(maze32_client_t *client)
{
    const maze_answer_t answer = check_owner(client);
    if (answer.refusal.present) {
        return answer;
    }
    maze_match_send_start(&client->server->match, client->server->now);
    return has_maze(client->server) ? granted() : refused(MAZE_NOTICE_NEED_TWO_PLAYERS);
}

maze_answer_t maze32_lobby_play_again(maze32_client_t *client)
{
    maze32_server_t *server = client->server;
    if (server->match.state == MAZE_PHASE_FINISHED) {
        maze_notice_t notice = {.kind = MAZE_NOTICE_WANTS_ANOTHER};
        tell_about(&server->seats[client->slot], &notice, notice.value.wants_another.name);
    }
    maze_match_send_again(&server->match, server->now);
    return has_maze(server) ? refused(MAZE_NOTICE_MATCH_IN_PROGRESS) : granted();
}

void maze32_lobby_leave(maze32_client_t *client)
{
    maze32_server_t *server = client->server;
    if (client->role != MAZE_LINK_ROLE_PLAYER) {
        maze32_client_assign(client, MAZE_LINK_ROLE_GUEST);
        return;
    }
    maze32_seat_t *seat = &server->seats[client->slot];
    maze_notice_t notice = {.kind = MAZE_NOTICE_PLAYER_LEFT};
    tell_about(seat, &notice, notice.value.player_left.name);
    if (has_maze(server) && server->match.state != MAZE_PHASE_FINISHED) {
        server->result = (maze_result_t){.kind = MAZE_RESULT_ABANDONED, .value.abandoned.slot = client->slot};
        memcpy(server->result.value.abandoned.name, seat->name, sizeof seat->name);
    }
    maze_match_send_leave(&server->match, server->now);
    maze_presence_send_leave(&seat->presence, server->now);
}

void maze32_lobby_lose(maze32_client_t *player)
{
    maze32_server_t *server = player->server;
    maze32_seat_t *seat = &server->seats[player->slot];
    const maze_match_lost_event_t lost = {.countdown_ms = (uint16_t)maze32_match_countdown_ms(server)};
    seat->client = NULL;
    maze_presence_send_lose(&seat->presence, server->now);
    maze_match_send_lost(&server->match, &lost, server->now);
}
