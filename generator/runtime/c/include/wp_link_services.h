/** What synced state and transfers keep in a link. Applications need only the receiver and the reader. */
#ifndef WP_LINK_SERVICES_H
#define WP_LINK_SERVICES_H

#include "wp_link_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Takes the bytes of a transfer. It gets `data` any number of times, and then exactly one of `end` and `abort`. */
typedef struct {
    /** Returning false refuses the transfer, and leads to `abort`. The sender waits while this runs. */
    bool (*data)(wp_link_request_t request, const uint8_t *bytes, size_t len);
    /** The length and the checksum agree. Returning false still refuses the transfer. */
    bool (*end)(wp_link_request_t request);
    void (*abort)(wp_link_request_t request, wp_err_t why);
} wp_link_bytes_receiver_t;

/** Gives `len` bytes of a transfer, on the link's task. It may be asked for the same bytes again. False gives up. */
typedef bool (*wp_link_bytes_reader_t)(void *context, uint32_t offset, uint8_t *bytes, size_t len);

typedef struct {
    const wp_link_bytes_receiver_t *receiver; /**< NULL unless a transfer runs. */
    wp_link_request_t request;
    uint32_t size;
    uint32_t received;
    uint32_t granted;
    uint32_t crc;
    uint32_t moved_at;
    uint32_t pace_at;
    uint32_t marks[2];
    bool has_granted;
    bool owes_answer;
    uint8_t answer;
} wp_link_incoming_bytes_t;

typedef struct {
    wp_link_bytes_reader_t read;
    wp_link_pending_t *pending;
    uint32_t size;
    uint32_t sent;
    uint32_t granted;
    uint32_t crc;
    uint16_t tag;
    uint8_t stage;
} wp_link_outgoing_bytes_t;

/** A state, as its owner has it. */
typedef struct {
    void *state;
    void *next; /**< What handlers see, so that they need no lock. */
    uint8_t *bits;
    bool (*save)(const void *state);
    uint32_t revision;
    uint32_t told;
    uint32_t saved;
    uint32_t changed_at;
    uint32_t unsaved_since;
    bool is_unsaved;
} wp_link_owned_state_t;

/** What one reader has of a state. Two sets of bits follow it: the leaves to send, and those that are under way. */
typedef struct {
    uint16_t owed_tag;
    bool owes_answer;
    bool has_state;
    bool is_waiting;
    bool is_withheld;
} wp_link_state_feed_t;

/** A state, as a reader has it. */
typedef struct {
    bool is_current;
    bool owes_seen;
} wp_link_state_replica_t;

#ifdef __cplusplus
}
#endif

#endif
