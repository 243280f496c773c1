/** What the server's files share. */
#pragma once

#include "maze32.h"

/* State is sent whole, and stays due until a queue takes it. So a slow client skips steps, but never drifts. */
enum {
    DUE_WELCOME = 1 << 0,
    DUE_STATUS = 1 << 1,
    DUE_VIEW = 1 << 2,
    DUE_MAP_START = 1 << 3,
    DUE_MAP_UPDATE = 1 << 4,
    DUE_WIFI_STATUS = 1 << 5,
    DUE_NETWORKS = 1 << 6
};

static inline maze32_client_t *client_of(maze_link_server_t *link)
{
    return link->context;
}

static inline bool is_seated(const maze32_seat_t *seat)
{
    return seat->presence.state != MAZE_PRESENCE_STATE_FREE;
}

static inline bool has_maze(const maze32_server_t *server)
{
    return server->match.state != MAZE_PHASE_WAITING;
}

/** Whether moves count and the game's clock runs. */
static inline bool is_racing(const maze32_server_t *server)
{
    return server->match.state == MAZE_PHASE_RUNNING || server->match.state == MAZE_PHASE_DRAW_WINDOW;
}

static inline maze_answer_t granted(void)
{
    return (maze_answer_t){.refusal.present = false};
}

static inline maze_answer_t refused(maze_notice_kind_t why)
{
    return (maze_answer_t){.refusal = {.present = true, .value.kind = why}};
}

/* clients.c: connections, their roles and their limits. */
void maze32_client_phase_changed(maze_link_server_t *link, maze_link_phase_t phase);
void maze32_client_assign(maze32_client_t *client, maze_link_role_t role);
void maze32_client_dismiss(maze32_client_t *client, maze_dismissal_reason_t reason);
/** Charges a request to the client's allowance. Returns false if that is used up. */
bool maze32_client_may_ask(maze32_client_t *client);
void maze32_clients_tick(maze32_server_t *server, uint32_t passed_ms);
uint8_t maze32_count_role(const maze32_server_t *server, maze_link_role_t role);

/* lobby.c: slots, tokens and observers. */
void maze32_lobby_init(maze32_server_t *server);
maze_answer_t maze32_lobby_join(maze32_client_t *client, const maze_join_t *msg);
maze_answer_t maze32_lobby_resume(maze32_client_t *client, const maze_resume_t *msg);
maze_answer_t maze32_lobby_observe(maze32_client_t *client);
maze_answer_t maze32_lobby_configure(maze32_client_t *client, const maze_configure_t *msg);
maze_answer_t maze32_lobby_start(maze32_client_t *client);
maze_answer_t maze32_lobby_play_again(maze32_client_t *client);
void maze32_lobby_leave(maze32_client_t *client);
void maze32_lobby_lose(maze32_client_t *player);

/* match.c: the Match machine's hooks, and a player's commands. */
void maze32_match_init(maze32_server_t *server);
/** What is left of the countdown, or 0 outside it. */
uint32_t maze32_match_countdown_ms(const maze32_server_t *server);
void maze32_match_on_move(maze_link_server_t *link, const maze_move_t *msg);
void maze32_match_on_drop_key(maze_link_server_t *link, const maze_drop_key_t *msg);

/* setup.c: Wi-Fi provisioning. */
maze_answer_t maze32_setup_begin(maze32_client_t *client);
maze_answer_t maze32_setup_scan(maze32_client_t *client);
maze_answer_t maze32_setup_save(maze32_client_t *client, const maze_save_wifi_t *msg);

/* publish.c: what each role is sent. */
void maze32_mark_due(maze32_server_t *server, maze_link_role_t role, unsigned due);
/** Call after a move or a drop, with the cells that it may have changed. */
void maze32_game_changed(maze32_server_t *server, const maze_point_t *cells, size_t count);
/** Sends what is due, as far as each queue has room. */
void maze32_publish(maze32_server_t *server);
/** Sends each observer some of the rows that it lacks. Call it after maze32_publish(). */
void maze32_stream_map(maze32_server_t *server);
/** A notice is not state: one that finds the queue full is dropped. `client` may be NULL. */
void maze32_say(maze32_client_t *client, const maze_notice_t *notice);

/* requests.c: the links' handlers. */
extern const maze_link_server_handlers_t maze32_handlers;
