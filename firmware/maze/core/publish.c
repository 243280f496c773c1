#include <string.h>

#include "grid.h"
#include "server.h"

/* A whole map would fill the queue and hold up all else, so it goes a few rows at a tick. */
#define ROWS_PER_TICK 4

static uint8_t whole_seconds(uint32_t ms)
{
    return (uint8_t)((ms + 999) / 1000);
}

static void describe(const maze32_server_t *server, maze_status_t *status)
{
    const maze_phase_t phase = server->match.state;
    memset(status, 0, sizeof *status);
    status->phase = phase == MAZE_PHASE_DRAW_WINDOW ? MAZE_PHASE_RUNNING : phase;
    status->countdown = whole_seconds(maze32_match_countdown_ms(server));
    status->rules = server->rules;
    status->observers = maze32_count_role(server, MAZE_LINK_ROLE_OBSERVER);
    for (size_t slot = 0; slot < MAZE_SLOT_COUNT; slot++) {
        const maze32_seat_t *seat = &server->seats[slot];
        maze_seat_t *shown = &status->seats[slot].value;
        uint32_t deadline;
        status->seats[slot].present = is_seated(seat);
        memcpy(shown->name, seat->name, sizeof shown->name);
        shown->is_owner = slot == server->owner;
        if (maze_presence_next_deadline(&seat->presence, &deadline)) {
            shown->seconds_to_return.present = true;
            shown->seconds_to_return.value = whole_seconds(deadline - server->now);
        }
    }
    if (phase == MAZE_PHASE_FINISHED) {
        status->result.present = true;
        status->result.value = server->result;
    } else if (phase == MAZE_PHASE_WAITING && server->has_played) {
        status->previous.present = true;
        status->previous.value.result = server->result;
        status->previous.value.elapsed_ms = server->decided_at;
    }
}

static maze_err_t send_welcome(maze32_client_t *client)
{
    maze_welcome_t welcome = {.slot = client->slot};
    memcpy(welcome.token, client->server->seats[client->slot].token, sizeof welcome.token);
    return maze_link_server_send_welcome(&client->link, &welcome);
}

static maze_err_t send_status(maze32_client_t *client)
{
    const maze32_server_t *server = client->server;
    maze_status_t status = server->status;
    if (has_maze(server)) {
        status.elapsed_ms = status.result.present ? server->decided_at : server->game.clock_ms;
    }
    return maze_link_server_send_status(&client->link, &status);
}

static maze_err_t send_view(maze32_client_t *client)
{
    return maze_link_server_send_view(&client->link, &client->server->seats[client->slot].view);
}

static maze_err_t send_map_start(maze32_client_t *client)
{
    const maze32_map_t *map = &client->server->game.map;
    client->due |= DUE_MAP_UPDATE;
    client->due_rows = UINT64_MAX >> (64 - map->height);
    return maze_link_server_send_map_start(&client->link, &(maze_map_start_t){map->width, map->height});
}

static maze_err_t send_map_update(maze32_client_t *client)
{
    maze_map_update_t update;
    maze32_game_overview(&client->server->game, &update);
    return maze_link_server_send_map_update(&client->link, &update);
}

static maze_err_t send_wifi_status(maze32_client_t *client)
{
    return maze_link_server_send_wifi_status(&client->link, &client->server->wifi);
}

static maze_err_t send_networks(maze32_client_t *client)
{
    return maze_link_server_send_networks(&client->link, &client->server->networks);
}

static const struct {
    uint8_t due;
    maze_err_t (*send)(maze32_client_t *client);
} s_senders[] = {
    {DUE_WELCOME, send_welcome},     {DUE_STATUS, send_status},         {DUE_VIEW, send_view},
    {DUE_MAP_START, send_map_start}, {DUE_MAP_UPDATE, send_map_update}, {DUE_WIFI_STATUS, send_wifi_status},
    {DUE_NETWORKS, send_networks},
};

_Static_assert(MAZE_MAX_SIDE <= 64, "due_rows has a bit for each row");

static void send_rows(maze32_client_t *client)
{
    const maze32_map_t *map = &client->server->game.map;
    maze_map_row_t row = {.cells.count = map->width};
    for (unsigned sent = 0; client->due_rows != 0 && sent < ROWS_PER_TICK; row.y++) {
        const uint64_t bit = (uint64_t)1 << row.y;
        if (client->due_rows & bit) {
            memcpy(row.cells.items, &map->cells[row.y * map->width], map->width * sizeof *map->cells);
            if (maze_link_server_send_map_row(&client->link, &row) == MAZE_ERR_QUEUE_FULL) {
                return;
            }
            client->due_rows &= ~bit;
            sent++;
        }
    }
}

static void send_due(maze32_client_t *client)
{
    if (!has_maze(client->server)) {
        client->due &= (uint8_t) ~(DUE_VIEW | DUE_MAP_START | DUE_MAP_UPDATE);
        client->due_rows = 0;
    }
    for (size_t i = 0; client->due != 0 && i < sizeof s_senders / sizeof *s_senders; i++) {
        if ((client->due & s_senders[i].due) && s_senders[i].send(client) == MAZE_ERR_QUEUE_FULL) {
            return;
        }
        client->due &= (uint8_t)~s_senders[i].due;
    }
}

void maze32_publish(maze32_server_t *server)
{
    maze_status_t status;
    describe(server, &status);
    const bool changed = memcmp(&status, &server->status, sizeof status) != 0;
    memcpy(&server->status, &status, sizeof status);
    for (size_t i = 0; i < MAZE32_LINK_COUNT; i++) {
        maze32_client_t *client = &server->clients[i];
        if (changed && client->role != MAZE_LINK_NO_ROLE) {
            client->due |= DUE_STATUS;
        }
        send_due(client);
    }
}

void maze32_stream_map(maze32_server_t *server)
{
    for (size_t i = 0; i < MAZE32_LINK_COUNT; i++) {
        maze32_client_t *client = &server->clients[i];
        if (client->due == 0 && client->due_rows != 0) {
            send_rows(client);
        }
    }
}

void maze32_mark_due(maze32_server_t *server, maze_link_role_t role, unsigned due)
{
    for (size_t i = 0; i < MAZE32_LINK_COUNT; i++) {
        if (server->clients[i].role == role) {
            server->clients[i].due |= (uint8_t)due;
        }
    }
}

/* A view that has not changed is not sent: its mere arrival would tell that the hidden opponent has moved. */
static void refresh_view(maze32_server_t *server, maze_slot_t slot)
{
    maze32_seat_t *seat = &server->seats[slot];
    maze32_game_view(&server->game, slot, &server->scratch.view);
    if (memcmp(&server->scratch.view, &seat->view, sizeof seat->view) != 0) {
        memcpy(&seat->view, &server->scratch.view, sizeof seat->view);
        if (seat->client) {
            seat->client->due |= DUE_VIEW;
        }
    }
}

void maze32_game_changed(maze32_server_t *server, const maze_point_t *cells, size_t count)
{
    refresh_view(server, MAZE_SLOT_ONE);
    refresh_view(server, MAZE_SLOT_TWO);

    maze_map_update_t update;
    uint64_t rows = 0;
    maze32_game_overview(&server->game, &update);
    for (size_t i = 0; i < count; i++) {
        update.changed.items[update.changed.count++] =
            (maze_changed_cell_t){.at = cells[i], .cell = *cell_at(&server->game.map, cells[i])};
        rows |= (uint64_t)1 << cells[i].y;
    }
    for (size_t i = 0; i < MAZE32_LINK_COUNT; i++) {
        maze32_client_t *client = &server->clients[i];
        if (client->role == MAZE_LINK_ROLE_OBSERVER &&
            (client->due != 0 || maze_link_server_send_map_update(&client->link, &update) != MAZE_OK)) {
            client->due |= DUE_MAP_UPDATE;
            client->due_rows |= rows;
        }
    }
}

void maze32_say(maze32_client_t *client, const maze_notice_t *notice)
{
    if (client) {
        maze_link_server_send_say(&client->link, &(maze_say_t){.notice = *notice});
    }
}
