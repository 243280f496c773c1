#include "wifi_policy.h"

/* Routers drop the odd attempt, so one failure proves nothing. */
#define QUICK_TRIES 3
#define QUICK_RETRY_MS 1000
#define RETRY_MS 15000
/* An attempt takes the one radio off the access point's channel for a while. */
#define RETRY_WITH_GUESTS_MS 120000
/* The driver reports nothing if DHCP never answers. */
#define ATTEMPT_MS 20000
#define SCAN_MS 10000
/* After leaving, the driver refuses a scan until it has wound up. */
#define SETTLE_MS 500
/* Joining moves the access point to the router's channel. A phone that this throws off can come back for the address.
 */
#define AP_LINGER_MS 60000

static bool is_online(const wifi_policy_t *policy)
{
    return policy->state == MAZE_WIFI_STATE_CONNECTED;
}

static void set_state(wifi_policy_t *policy, maze_wifi_state_t state)
{
    policy->state = state;
    policy->must_report = true;
}

static void end_attempt(wifi_policy_t *policy, uint32_t now)
{
    policy->must_leave |= policy->joining || is_online(policy);
    policy->joining = false;
    policy->since = now;
}

void wifi_policy_configure(wifi_policy_t *policy, uint32_t now)
{
    end_attempt(policy, now);
    policy->failures = 0;
    set_state(policy, MAZE_WIFI_STATE_CONNECTING);
}

void wifi_policy_joined(wifi_policy_t *policy)
{
    if (policy->joining || is_online(policy)) {
        policy->joining = false;
        set_state(policy, MAZE_WIFI_STATE_CONNECTED);
    }
}

/* A router that has refused a password may shun the next attempts, and the driver then gives a vaguer reason. */
static bool is_still_refused(const wifi_policy_t *policy, maze_wifi_state_t why)
{
    return policy->failures > 0 && policy->why == MAZE_WIFI_STATE_WRONG_PASSWORD &&
           (why == MAZE_WIFI_STATE_FAILED || policy->failures < QUICK_TRIES);
}

void wifi_policy_failed(wifi_policy_t *policy, maze_wifi_state_t why, uint32_t now)
{
    /* Between attempts, a failure is only the echo of our own leaving. */
    if (is_online(policy)) {
        wifi_policy_configure(policy, now);
    } else if (policy->joining) {
        end_attempt(policy, now);
        if (!is_still_refused(policy, why)) {
            policy->why = why;
        }
        if (policy->failures < QUICK_TRIES) {
            policy->failures++;
        }
        if (policy->failures == QUICK_TRIES) {
            set_state(policy, policy->why);
        }
    }
}

void wifi_policy_want_scan(wifi_policy_t *policy)
{
    policy->scan_wanted = !policy->scanning;
}

void wifi_policy_scanned(wifi_policy_t *policy)
{
    policy->scanning = false;
}

static wifi_policy_action_t next_for_access_point(wifi_policy_t *policy, bool has_guests, uint32_t now)
{
    if (has_guests || !is_online(policy)) {
        policy->ap_needed_at = now;
    }
    if (!policy->ap_open && !is_online(policy) && policy->state != MAZE_WIFI_STATE_CONNECTING) {
        policy->ap_open = true;
        return WIFI_POLICY_OPEN_AP;
    }
    if (policy->ap_open && now - policy->ap_needed_at >= AP_LINGER_MS) {
        policy->ap_open = false;
        return WIFI_POLICY_CLOSE_AP;
    }
    return WIFI_POLICY_REST;
}

/* The driver cannot scan and join at once. */
static wifi_policy_action_t next_for_station(wifi_policy_t *policy, bool has_guests, uint32_t now)
{
    if (policy->joining || policy->scanning) {
        return WIFI_POLICY_REST;
    }
    const uint32_t slow_ms = has_guests ? RETRY_WITH_GUESTS_MS : RETRY_MS;
    const uint32_t wait_ms = policy->failures < QUICK_TRIES ? QUICK_RETRY_MS : slow_ms;
    if (policy->state != MAZE_WIFI_STATE_UNCONFIGURED && !is_online(policy) && now - policy->since >= wait_ms) {
        policy->joining = true;
        policy->since = now;
        return WIFI_POLICY_JOIN;
    }
    if (policy->scan_wanted && now - policy->since >= SETTLE_MS) {
        policy->scan_wanted = false;
        policy->scanning = true;
        policy->scan_since = now;
        return WIFI_POLICY_SCAN;
    }
    return WIFI_POLICY_REST;
}

wifi_policy_action_t wifi_policy_next(wifi_policy_t *policy, bool ap_has_guests, uint32_t now)
{
    if (policy->joining && now - policy->since >= ATTEMPT_MS) {
        wifi_policy_failed(policy, MAZE_WIFI_STATE_FAILED, now);
    }
    if (policy->scanning && now - policy->scan_since >= SCAN_MS) {
        wifi_policy_scanned(policy);
    }
    if (policy->must_leave) {
        policy->must_leave = false;
        return WIFI_POLICY_LEAVE;
    }
    if (policy->must_report) {
        policy->must_report = false;
        return WIFI_POLICY_REPORT;
    }
    const wifi_policy_action_t action = next_for_access_point(policy, ap_has_guests, now);
    return action != WIFI_POLICY_REST ? action : next_for_station(policy, ap_has_guests, now);
}
