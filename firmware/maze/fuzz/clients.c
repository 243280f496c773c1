/*
 * The server and its clients. An input is steps, each a letter and a link's number: a socket opens or closes, a packet
 * of the input's own arrives, a player walks somewhere, or time passes.
 */
#include "fuzz.h"
#include "grid.h"
#include "maze32.h"
#include "maze_link_private.h"

#define ON_ACCESS_POINT 3
#define HELLO_MISSED_AT 12
#define MOST_MOVES 300

static maze32_server_t s_server;
static struct {
    uint32_t now;
    uint32_t drawn;
    unsigned moves;
    size_t speaker;
    bool is_open[MAZE32_LINK_COUNT];
    bool is_deaf[MAZE32_LINK_COUNT];
} s_run;

static void fill_random(void *context, uint8_t *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        bytes[i] = (uint8_t)((s_run.drawn = s_run.drawn * 1664525u + 1013904223u) >> 24);
    }
}

static bool is_on_access_point(void *context, size_t link)
{
    return link == ON_ACCESS_POINT;
}

static bool save_wifi(void *context, const maze_wifi_settings_t *settings)
{
    uint8_t bytes[MAZE_WIFI_SETTINGS_MAX_SIZE];
    size_t len;
    CHECK(s_run.speaker == ON_ACCESS_POINT);
    CHECK(maze_wifi_settings_encode(settings, bytes, sizeof bytes, &len) == MAZE_OK);
    maze32_set_wifi_status(&s_server, &(maze_wifi_status_t){.state = MAZE_WIFI_STATE_CONNECTING});
    return true;
}

static void scan_wifi(void *context)
{
    CHECK(s_run.speaker == ON_ACCESS_POINT);
    maze32_set_networks(&s_server, &(maze_networks_t){.networks = {.count = 2, .items = {{.ssid = "home"}}}});
}

/* A token goes only to its owner, and what concerns Wi-Fi only over the access point. */
static void check_sent(size_t link, const uint8_t *packet, size_t len)
{
    maze_welcome_t welcome;
    maze_view_t view;
    CHECK(link == ON_ACCESS_POINT || (packet[0] != MAZE_WIFI_STATUS_ID && packet[0] != MAZE_NETWORKS_ID));
    if (packet[0] == MAZE_WELCOME_ID) {
        CHECK(maze_welcome_decode(&welcome, packet, len) == MAZE_OK);
        CHECK(s_run.is_deaf[link] || s_server.seats[welcome.slot].client == &s_server.clients[link]);
    } else if (packet[0] == MAZE_VIEW_ID) {
        CHECK(maze_view_decode(&view, packet, len) == MAZE_OK);
        CHECK(view.area.columns <= 2 * view.sight.radius + 1 && view.area.rows <= 2 * view.sight.radius + 1);
    }
}

static void flush(size_t link)
{
    maze_link_core_t *core = maze32_link(&s_server, link);
    size_t len;
    for (const uint8_t *packet; (packet = maze_link_websocket_next(core, &len)); maze_link_websocket_sent(core)) {
        check_sent(link, packet, len);
    }
}

static void receive(size_t link, const uint8_t *packet, size_t len)
{
    s_run.speaker = link;
    maze_link_websocket_receive(maze32_link(&s_server, link), packet, len, s_run.now);
    for (size_t i = 0; i < MAZE32_LINK_COUNT; i++) {
        if (!s_run.is_deaf[i]) {
            flush(i);
        }
    }
}

static void wait(uint32_t ms)
{
    static const uint8_t heartbeat[] = {0, MAZE_LINK_TYPE_HEARTBEAT};
    maze32_tick(&s_server, s_run.now += ms);
    for (size_t link = 0; link < MAZE32_LINK_COUNT; link++) {
        if (s_run.is_open[link]) {
            receive(link, heartbeat, sizeof heartbeat);
            s_run.is_open[link] = maze_link_websocket_tick(maze32_link(&s_server, link), s_run.now);
        }
    }
}

/* The server's own hello is also that of a client of the same release. This one asks to be waited for longer. */
static void connect(size_t link, bool is_deaf)
{
    maze_link_core_t *core = maze32_link(&s_server, link);
    size_t len;
    maze_link_websocket_accept(core, MAZE_LINK_ROLE_GUEST, s_run.now);
    const uint8_t *first = maze_link_websocket_next(core, &len);
    uint8_t *hello = fuzz_copy((fuzz_bytes_t){first, len});
    s_run.is_open[link] = true;
    s_run.is_deaf[link] = is_deaf;
    hello[HELLO_MISSED_AT] = UINT8_MAX;
    receive(link, hello, len);
    CHECK(core->timeout_ms == MAZE_LINK_OWN_TIMEOUT_MS);
    free(hello);
}

/* A token is out of a fuzzer's reach, so this sends that of a seat. */
static void resume(size_t link, maze_slot_t slot)
{
    uint8_t packet[MAZE_LINK_TAG_SIZE + 1 + sizeof(maze_token_t)] = {0, MAZE_LINK_TYPE_REQUEST, 0, 0, MAZE_RESUME_ID};
    memcpy(packet + MAZE_LINK_TAG_SIZE + 1, &s_server.seats[slot].token, sizeof(maze_token_t));
    receive(link, packet, sizeof packet);
}

static bool find_route(maze_point_t at, maze_point_t goal, bool *seen, uint8_t *route)
{
    maze32_map_t *map = &s_server.game.map;
    seen[index_of(map, at)] = true;
    for (uint8_t direction = 0; direction < 4 && !same_point(at, goal); direction++) {
        const bool is_open = !((cell_at(map, at)->walls | outer_sides(map, at)) & side_bit(direction));
        *route = direction;
        if (is_open && !seen[index_of(map, neighbour(at, direction))] &&
            find_route(neighbour(at, direction), goal, seen, route + 1)) {
            return true;
        }
    }
    *route = UINT8_MAX;
    return same_point(at, goal);
}

/* Sends the moves that lead to a key, a compass or out of the exit, so that a short input can finish a match. */
static void walk(size_t link, uint8_t where)
{
    const maze32_map_t *map = &s_server.game.map;
    const maze_slot_t slot = s_server.clients[link].slot;
    const maze_point_t places[] = {map->key, map->exit, map->compass, map->start};
    bool seen[MAZE32_MAX_CELLS] = {0};
    uint8_t route[MAZE32_MAX_CELLS + 3], packet[MAZE_MOVE_MAX_SIZE];
    if (maze32_phase(&s_server) != MAZE_PHASE_RUNNING || s_server.game.players[slot].escaped) {
        return;
    }
    const maze_point_t goal = place_for(map, places[where % 4], where & 4 ? rival_of(slot) : slot);
    CHECK(find_route(s_server.game.players[slot].at, goal, seen, route));
    if (same_point(goal, place_for(map, map->exit, slot))) {
        uint8_t *end = memchr(route, UINT8_MAX, sizeof route);
        end[0] = end[1] = (uint8_t)__builtin_ctz(outer_sides(map, goal));
        end[2] = UINT8_MAX;
    }
    for (size_t i = 0, len; route[i] != UINT8_MAX && s_run.moves++ < MOST_MOVES; i++) {
        wait(s_server.game.move_interval_ms);
        CHECK(maze_move_encode(&(maze_move_t){.direction = route[i]}, packet, sizeof packet, &len) == MAZE_OK);
        receive(link, packet, len);
    }
}

static void take_step(uint8_t action, size_t link, fuzz_bytes_t step)
{
    switch (action) {
    case 'o':
        return connect(link, fuzz_byte(&step) == 1);
    case 'x':
        s_run.is_open[link] = false;
        return maze_link_websocket_closed(maze32_link(&s_server, link));
    case 'r':
        return resume(link, fuzz_byte(&step) % MAZE_SLOT_COUNT);
    case 'g':
        return walk(link, fuzz_byte(&step));
    case 'w':
        return wait(500u * fuzz_byte(&step));
    default: {
        uint8_t *packet = fuzz_copy(step);
        receive(link, packet, step.len);
        free(packet);
    }
    }
}

/* A seat's client is a player that knows of that seat, and only the access point has installers. */
static void check(void)
{
    REACHED("a win", maze32_phase(&s_server) == MAZE_PHASE_FINISHED && s_server.result.kind == MAZE_RESULT_WON &&
                         s_run.moves > 0);
    for (size_t link = 0; link < MAZE32_LINK_COUNT; link++) {
        const maze32_client_t *client = &s_server.clients[link];
        const bool is_seated = s_server.seats[client->slot].client == client;
        CHECK(is_seated == (client->connected && client->role == MAZE_LINK_ROLE_PLAYER));
        CHECK(link == ON_ACCESS_POINT || client->role != MAZE_LINK_ROLE_INSTALLER);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const maze32_port_t port = {.fill_random = fill_random,
                                       .is_on_access_point = is_on_access_point,
                                       .save_wifi = save_wifi,
                                       .scan_wifi = scan_wifi};
    fuzz_bytes_t input = {data, size};
    maze32_config_t config = maze32_default_config();
    config.rules.width = config.rules.height = MAZE_MIN_SIDE;
    memset(&s_run, 0, sizeof s_run);
    CHECK(maze32_init(&s_server, &config, &port) == MAZE_OK);
    maze32_tick(&s_server, s_run.now = UINT32_MAX - 5000);
    while (input.len > 0) {
        fuzz_bytes_t step = fuzz_step(&input);
        const uint8_t action = fuzz_byte(&step);
        const size_t link = fuzz_byte(&step) % MAZE32_LINK_COUNT;
        take_step(action, link, step);
        check();
    }
    return 0;
}
