/** The server's memory. A port includes maze32.h, and touches none of this. */
#pragma once

#include "maze32_game.h"

/** One link, and whoever is connected to it. */
typedef struct {
    maze_link_server_t link;
    maze32_server_t *server;
    bool connected;
    bool evicted;
    maze_link_role_t role;
    maze_slot_t slot;    /**< A player's. */
    uint8_t due;         /**< The messages that it has yet to be sent, as DUE_ bits. */
    uint64_t due_rows;   /**< The rows of the map that an observer has yet to be sent. */
    uint32_t idle_since; /**< When it connected, or stopped being a player. */
    uint32_t spent_ms;   /**< How much of its allowance of requests it has used. */
} maze32_client_t;

typedef struct {
    maze_presence_t presence;
    maze32_server_t *server;
    maze32_client_t *client; /**< NULL unless the player is connected. */
    maze_player_name_t name;
    maze_token_t token;
    bool has_ticket;
    maze_token_t ticket; /**< From Join, for a player whom Welcome never reached. */
    bool has_drawn_token;
    maze_token_t
        drawn_token;  /**< That of the last player here who was still away when a match was drawn for absence. */
    maze_view_t view; /**< The latest, so that only a change is sent. */
} maze32_seat_t;

struct maze32_server {
    maze32_config_t config;
    maze32_port_t port;
    uint32_t now;
    maze32_client_t clients[MAZE32_LINK_COUNT];

    maze32_seat_t seats[MAZE_SLOT_COUNT];
    maze_slot_t owner;
    maze_rules_t rules;
    maze_status_t status; /**< The latest, with no elapsed time, so that only a change is sent. */

    maze_match_t match;
    bool has_played; /**< Since the lobby was last empty. */
    maze_result_t result;
    uint32_t
        decided_at; /**< The game's clock at the first exit, or at the pause or the leaving that ended the match. */
    maze32_game_t game;
    union {
        maze32_scratch_t generator;
        maze_view_t view;
    } scratch;

    maze_wifi_status_t wifi;
    maze_networks_t networks;
};
