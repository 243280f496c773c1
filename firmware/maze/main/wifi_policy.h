/** When to join, scan, and open or close the fallback access point. Portable: times are milliseconds, and may wrap. */
#pragma once

#include "maze.h"

typedef enum {
    WIFI_POLICY_REST,
    WIFI_POLICY_LEAVE,
    WIFI_POLICY_JOIN,
    WIFI_POLICY_SCAN,
    WIFI_POLICY_OPEN_AP,
    WIFI_POLICY_CLOSE_AP,
    WIFI_POLICY_REPORT, /**< Tell installers `state`. */
} wifi_policy_action_t;

/** Zeroed, it has no network. Read `state` and `ap_open`; the rest is private. */
typedef struct {
    maze_wifi_state_t state;
    bool ap_open;

    bool joining;
    uint8_t failures;
    maze_wifi_state_t why; /**< The most telling reason for them. */
    uint32_t since;        /**< The start or the end of the last attempt. */
    uint32_t ap_needed_at;
    bool scan_wanted;
    bool scanning;
    uint32_t scan_since;
    bool must_leave;
    bool must_report;
} wifi_policy_t;

/** There is a network to join, in place of any other. */
void wifi_policy_configure(wifi_policy_t *policy, uint32_t now);

/** The station has an address, or a new one. */
void wifi_policy_joined(wifi_policy_t *policy);

/** An attempt has failed, or the network is lost. `why` is WrongPassword, NotFound or Failed. */
void wifi_policy_failed(wifi_policy_t *policy, maze_wifi_state_t why, uint32_t now);

void wifi_policy_want_scan(wifi_policy_t *policy);
void wifi_policy_scanned(wifi_policy_t *policy);

/** Call it after each event and a few times a second, until it gives WIFI_POLICY_REST. */
wifi_policy_action_t wifi_policy_next(wifi_policy_t *policy, bool ap_has_guests, uint32_t now);
