/** What every link has, whatever its role and its transport. It does no I/O and reads no clock. */
#ifndef WP_LINK_CORE_H
#define WP_LINK_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "wp_error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    WP_LINK_PHASE_DOWN,
    WP_LINK_PHASE_UP,
    /** Connected, but only `evenOnMismatch` messages pass. wp_link_differing() says why. */
    WP_LINK_PHASE_MISMATCH
} wp_link_phase_t;

/** One of the protocol's roles, or WP_LINK_NO_ROLE. */
typedef uint8_t wp_link_role_t;
#define WP_LINK_NO_ROLE 0

/** What has gone wrong since the link was initialised. */
typedef struct {
    uint32_t damaged;    /**< Runs of serial bytes that were not a frame. */
    uint32_t stale;      /**< Serial frames of another connection. */
    uint32_t resent;     /**< Serial frames that were sent again. */
    uint32_t oversized;  /**< Arrivals longer than anything that this role receives. */
    uint32_t malformed;  /**< Arrivals that did not decode, or came before the handshake. */
    uint32_t unknown;    /**< Arrivals with an id or a fingerprint that this release does not know. */
    uint32_t wrong_role; /**< Arrivals that the peer may not send, or this role may not receive. */
    uint32_t mismatched; /**< Arrivals that were refused because of a mismatch. */
    uint32_t unhandled;  /**< Messages without a handler, and replies that nothing waited for. */
    uint32_t queue_full; /**< Sends that were refused for lack of room. */
    uint32_t timeouts;   /**< Requests that got no reply in time. */
    uint32_t downs;      /**< Times that the link went down. */
    uint32_t missed;     /**< Times that the peer said it had a message that this release cannot hold. */
} wp_link_counters_t;

/** An arrival that was refused, for the hook that each role's _watch_refusals function sets. */
typedef struct {
    const char *message; /**< Its name, or "" if that is not known. */
    uint8_t id;          /**< 0 if it has none, or none was read. */
    wp_err_t err;
    size_t offset; /**< If it did not decode: the byte of the message in which the fault starts. Otherwise 0. */
    char path[64]; /**< If it did not decode: the field, such as "cells[3].state". */
} wp_link_refusal_t;

typedef struct wp_link_core wp_link_core_t;

/** What calls that hook. `buf` is NULL unless a decoder has refused it. */
typedef void (*wp_link_teller_t)(wp_link_core_t *core, wp_err_t err, unsigned key, unsigned layout, const uint8_t *buf,
                                 size_t len);

/** A request that awaits its reply. Copy it to reply later, from any task. */
typedef struct {
    wp_link_core_t *core;
    uint32_t connection;
    uint32_t tag;
    uint8_t id;
} wp_link_request_t;

/** A request that this end has sent. */
typedef struct {
    void (*callback)(void);
    void *context;
    uint32_t sent_at;
    uint32_t timeout_ms;
    uint32_t tag;
    uint8_t id; /**< 0 if the entry is free. */
    bool timed; /**< `sent_at` is set. A sender is not told the time, and the last that was given may be old. */
} wp_link_pending_t;

/** Room for the largest message, which a server lends to its clients. */
typedef struct wp_link_buffer {
    struct wp_link_buffer *next;
    uint8_t *bytes;
    size_t len;
    uint16_t layout;
    uint16_t users;
} wp_link_large_buffer_t;

/** The `core` of a server. Its members are the link's own. */
typedef struct wp_link_server {
    /** Loads the states that are records, and gives an esp_err_t. The first adapter to start calls it. */
    int (*load)(struct wp_link_server *server);
    wp_link_large_buffer_t *buffers;
    size_t buffer_size;
    uint8_t *clients;
    size_t client_size;
    size_t client_count;
    bool is_short; /**< The last that wanted a large buffer got none. */
} wp_link_server_core_t;

/** How far the handshake has come. */
typedef struct {
    bool greeted;
    bool foreign;
    bool offering;
    bool awaiting_offers;
    uint16_t next_definition;
    uint16_t next_layout;
} wp_link_handshake_t;

/**
 * The `core` of each role's link. Set its two times and read its counters; the rest is the link's own.
 * What is used most stands first, since small chips reach only the start of a struct in one instruction.
 */
struct wp_link_core {
    uint8_t mode;
    uint8_t phase;
    wp_link_role_t role;
    wp_link_role_t peer_role;
    bool closing;
    bool role_unsent;
    bool missed_unsent;
    bool is_role_given; /**< The application chose the peer's role, so it is no default. */
    wp_link_handshake_t handshake;
    uint16_t every_ms;
    uint8_t handled_answer;
    bool has_more; /**< A transfer could send more, as soon as the carrier takes it. */
    const struct wp_link_binding *binding;
    uint16_t *definitions;
    uint8_t *inbox;
    size_t inbox_len;
    uint8_t *queue;
    size_t queue_size;
    size_t queue_head;
    size_t queue_tail;
    uint32_t now;
    uint32_t heard_at;
    uint32_t sent_at;
    uint32_t timeout_ms;
    uint32_t peer_timeout_ms;
    uint32_t connection;
    void (*guard)(void *owner, bool enter);
    void *guard_owner;
    uint32_t handled_tag;
    wp_link_teller_t tell_refusal;
    void (*refusal_hook)(void);
    void *message;
    wp_link_server_core_t *server;

    /** How long a request waits for its reply: 5000 at first. */
    uint32_t reply_timeout_ms;
    /** The longest timeout that a WebSocket server grants: 10000 at first, or the server's own if that is more. */
    uint32_t longest_silence_ms;
    wp_link_counters_t counters;

    wp_link_pending_t *pending;
    wp_link_large_buffer_t *large_inbox;
    uint32_t next_tag;
    uint32_t begun_at;
    uint32_t lent_at;
    uint16_t lent_count;
};

wp_link_phase_t wp_link_get_phase(wp_link_core_t *core);

/** This end's role, which a WebSocket server may have changed. */
wp_link_role_t wp_link_get_role(wp_link_core_t *core);

wp_link_role_t wp_link_get_peer_role(wp_link_core_t *core);

/** The name of a role, or "" for none. */
const char *wp_link_role_label(const wp_link_core_t *core, wp_link_role_t role);

/**
 * Gives a WebSocket server's client another role, at once, for the rest of this connection. The client hears of it
 * before any later message. Returns WP_ERR_WRONG_ROLE on any other end, or WP_ERR_LINK_DOWN.
 */
wp_err_t wp_link_assign_role(wp_link_core_t *core, wp_link_role_t role);

/** Whether the message with this id can be sent now: the link is up, the peer knows it and both roles allow it. */
bool wp_link_supports(wp_link_core_t *core, uint8_t id);

/** The name of each message or table on which the two sides differ, counting from 0, and then NULL. */
const char *wp_link_differing(wp_link_core_t *core, size_t index);

/** Declines a request. Its sender gets WP_ERR_DECLINED. */
wp_err_t wp_link_refuse(wp_link_request_t request);

/** Ends this connection once the queue has been sent. Nothing more is sent or delivered on it. */
void wp_link_hang_up(wp_link_core_t *core);

/** Replaces the send queue with a larger one, before a transport starts. A smaller one gives WP_ERR_NO_ROOM. */
wp_err_t wp_link_use_queue(wp_link_core_t *core, uint8_t *queue, size_t size);

/**
 * For adapters: makes the senders and the functions above safe on any task. `guard` takes or gives a lock. Hold that
 * lock around each call of a transport. The link lets go of it while a handler runs, so it need not be recursive.
 */
void wp_link_set_guard(wp_link_core_t *core, void (*guard)(void *owner, bool enter), void *owner);

#ifdef __cplusplus
}
#endif

#endif
