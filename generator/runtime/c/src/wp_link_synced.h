/** What synced state's runtime shares with the code that is generated for each state. Private to this component. */
#ifndef WP_LINK_SYNCED_H
#define WP_LINK_SYNCED_H

#include "wp_link_private.h"
#include "wp_link_services.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A walk over a state. Each leaf has a bit, and so has the shape of each list, optional and union. */
typedef struct {
    uint8_t *bits;         /**< What has changed. */
    const uint8_t *unseen; /**< The changes that a write's author had not seen. NULL in a reader. */
    bool hides;            /**< Secrets are left out. */
    bool may_move;         /**< The edits of a list could stand for a move. */
} wp_link_state_walk_t;

/** The `config` of an owner's service. */
typedef struct {
    size_t at; /**< Where its wp_link_owned_state_t lies in the server. */
    size_t size;
    size_t bit_bytes;
    bool has_secrets;
    wp_link_encoder_t encode;
    wp_err_t (*check)(const void *state);
    void (*mark)(const void *before, const void *after, wp_link_state_walk_t *walk);
    /** Fills in an update: with what is marked, or with the whole state if `walk` has no bits. */
    void (*pack)(const void *state, void *update, wp_link_state_walk_t *walk);
    void (*tell)(wp_link_core_t *core, const void *state);
    /** `next` starts as a copy of `state`. Returns false if the write does not fit. NULL if no role writes. */
    bool (*apply)(const void *write, const void *state, void *next, wp_link_state_walk_t *walk);
    bool (*judge)(wp_link_request_t request, void *next);
} wp_link_owner_config_t;

/** The `config` of a reader's service. */
typedef struct {
    /** Applies the update that has been decoded. Returns false if the state is then of no use. */
    bool (*unpack)(wp_link_core_t *core, bool has_state);
    void (*tell)(wp_link_core_t *core);
} wp_link_reader_config_t;

extern const wp_link_service_ops_t wp_link_feed_ops;
extern const wp_link_service_ops_t wp_link_replica_ops;

void wp_link_own(wp_link_owned_state_t *owned, void *state, void *next, uint8_t *bits);

/** The caller of these two holds the lock. */
wp_err_t wp_link_may_write(wp_link_core_t *core, const wp_link_service_entry_t *service);
wp_err_t wp_link_synced_set(wp_link_server_core_t *server, const wp_link_service_entry_t *service, const void *value);

static inline void wp_link_mark(wp_link_state_walk_t *walk, size_t at)
{
    if (walk->bits) {
        walk->bits[at / 8] |= (uint8_t)(1u << (at % 8));
    }
}

/** The entries of a change to a list, as they are applied. */
typedef struct {
    size_t bit;
    size_t was;
    size_t count;
    size_t next; /**< The least index that the next entry may have. */
    size_t edits;
    bool is_resized;
} wp_link_list_entries_t;

/** Each returns false if the change does not fit the list. */
bool wp_link_take_item(wp_link_list_entries_t *items, size_t at);
/** `from` is SIZE_MAX for a new item. */
bool wp_link_move_item(wp_link_list_entries_t *items, wp_link_state_walk_t *walk, size_t from, bool is_edit);
bool wp_link_end_items(const wp_link_list_entries_t *items, wp_link_state_walk_t *walk, size_t was);

bool wp_link_any_marked(const uint8_t *bits, size_t at, size_t count);

/** Whether a list, an optional or a union has the shape that a write's author saw. */
static inline bool wp_link_is_as_seen(const wp_link_state_walk_t *walk, size_t at)
{
    return !walk->unseen || !wp_link_any_marked(walk->unseen, at, 1);
}

#ifdef __cplusplus
}
#endif

#endif
