/** What the link's sources, the roles and the adapters share. Applications do not need it. */
#ifndef WP_LINK_PRIVATE_H
#define WP_LINK_PRIVATE_H

#include "wp_link_core.h"
#include "wp_link_spec.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A packet that starts with 0 is the link's own. Its second byte is one of these. */
enum {
    WP_LINK_TYPE_HEARTBEAT,
    WP_LINK_TYPE_HELLO,
    WP_LINK_TYPE_OFFER,
    WP_LINK_TYPE_OFFERS_END,
    WP_LINK_TYPE_ROLE,
    WP_LINK_TYPE_REQUEST,
    WP_LINK_TYPE_REPLY,
    WP_LINK_TYPE_REFUSAL,
    WP_LINK_TYPE_MISSED,
    WP_LINK_TYPE_FAILURE,
    WP_LINK_TYPE_ACCEPTED,
    WP_LINK_TYPE_SEEN,
    WP_LINK_TYPE_CREDIT,
    WP_LINK_TYPE_DATA,
    WP_LINK_TYPE_FINISH,
    WP_LINK_TYPE_CANCEL
};

enum {
    WP_LINK_MODE_CLOSED,
    WP_LINK_MODE_SERIAL,
    WP_LINK_MODE_SERVER,
    WP_LINK_MODE_CLIENT,
    WP_LINK_MODE_PACKET
};

/** In `core->handled_answer`, until the running handler has tried to answer its request. Then it has the result. */
#define WP_LINK_NO_ANSWER 0xFFu

/** The bytes in front of a request or a reply: 0, the type and the tag. */
#define WP_LINK_TAG_SIZE 4u
/** The packet transport's tag is longer, since it alone tells apart the clients of a shared topic. */
#define WP_LINK_PACKET_TAG_SIZE 6u
/** The bytes in front of each packet in the queue: its length. */
#define WP_LINK_LENGTH_SIZE sizeof(unsigned)
#define WP_LINK_FINGERPRINT_SIZE 4u
/** The most bytes of a transfer in one packet. */
#define WP_LINK_CHUNK_SIZE 384u

/** What is added to an id for the key of its failure, or of its write. */
#define WP_LINK_FAILURE_KEY 256u
#define WP_LINK_WRITE_KEY 512u

/** The flags of a definition. The first two also go in an offer. */
#define WP_LINK_DEFINITION_TABLE 0x01u
#define WP_LINK_DEFINITION_CURRENT 0x02u
#define WP_LINK_DEFINITION_EVEN_ON_MISMATCH 0x04u
#define WP_LINK_DEFINITION_SYNCED 0x08u
/** A write or a transfer: a request that is accepted, and has no reply. */
#define WP_LINK_DEFINITION_ACCEPTED 0x10u

/** An entry of `core->definitions` after the handshake: one of these two and the layout to speak, or 0 if the peer
 * lacks it.
 */
#define WP_LINK_AGREED 0x8000u
#define WP_LINK_DIFFERS 0x4000u
/** Beside WP_LINK_AGREED: a value did not fit the peer's layout, and none has passed since; the peer has yet to hear.
 */
#define WP_LINK_WITHHELD 0x2000u
#define WP_LINK_MISSED_UNSENT 0x1000u
#define WP_LINK_LAYOUT_MASK 0x0FFFu

/* An AVR copies constants to RAM, unless they are marked. Only GNU C can mark them. */
#if defined(__FLASH) && !defined(__STRICT_ANSI__)
#define WP_LINK_IN_FLASH __flash
#else
#define WP_LINK_IN_FLASH
#endif

/** A message or a table. */
typedef WP_LINK_IN_FLASH struct {
    const char *name;
    uint32_t key; /**< A message's id, or the CRC of a table's name. */
    uint8_t flags;
    uint8_t reply;
    uint16_t layout_count;
    const WP_LINK_IN_FLASH uint32_t *fingerprints; /**< The current one first, unless this is a table's former name. */
    wp_link_role_bits_t from;
    wp_link_role_bits_t to;
} wp_link_definition_t;

typedef WP_LINK_IN_FLASH struct {
    const char *name;
    uint32_t key;
} wp_link_named_t;

typedef struct {
    const char *label;
    const uint16_t *definitions; /**< What a handshake with that release would leave in `core->definitions`. */
} wp_link_frozen_t;

/** Messages and then tables, each by rising key. */
extern const wp_link_definition_t wp_link_spec_definitions[];
extern const wp_link_named_t wp_link_spec_roles[];
/** For the packet transport. The last has no label. */
extern const wp_link_frozen_t wp_link_spec_releases[];

typedef struct wp_link_service wp_link_service_entry_t;

/** All run under the lock. The first two may be NULL. */
typedef struct {
    /** Takes the decoded message, and says why if it refuses a request. */
    wp_err_t (*deliver)(const wp_link_service_entry_t *service, const wp_link_request_t *request);
    /** Returns false if a packet is not for it. */
    bool (*take)(wp_link_core_t *core, const wp_link_service_entry_t *service, const uint8_t *packet, size_t len);
    void (*advance)(wp_link_core_t *core, const wp_link_service_entry_t *service);
    /** The connection has ended, or a role has changed. Only in the first case may it call a handler. */
    void (*reset)(wp_link_core_t *core, const wp_link_service_entry_t *service);
} wp_link_service_ops_t;

/** One side of synced state, or of a transfer. */
struct wp_link_service {
    const wp_link_service_ops_t *ops;
    const void *config;
    size_t at; /**< Where its state lies in the link. */
    uint8_t id;
};

/** The requests that a role makes. Only such a role names these functions, so that no other links them. */
typedef struct {
    wp_err_t (*take)(wp_link_core_t *core, const uint8_t *packet, size_t len);
    /** Ends the requests that are late, or all of them if the connection has ended. */
    void (*expire)(wp_link_core_t *core);
    void (*answer)(wp_link_core_t *core, const wp_link_pending_t *pending, wp_err_t err);
    uint8_t pending_count;
} wp_link_asker_config_t;

/** Ties the core to the types of one role. */
typedef struct wp_link_binding {
    wp_link_role_t role;
    wp_link_role_t only_partner;
    size_t inbox_size;
    size_t own_inbox_size; /**< Less than that in a server's client, which borrows the rest. */
    const wp_link_service_entry_t *services;
    uint8_t service_count;
    /** Decodes into the link's own storage, from where handlers and replies get it. */
    wp_err_t (*decode)(wp_link_core_t *core, unsigned key, unsigned layout, const uint8_t *buf, size_t len);
    bool (*deliver)(wp_link_core_t *core, const wp_link_request_t *request);
    const wp_link_asker_config_t *asker; /**< NULL if the role makes no requests. */
    void (*tell_phase)(wp_link_core_t *core, wp_link_phase_t phase);
    void (*tell_role)(wp_link_core_t *core, wp_link_role_t role);
    void (*tell_outdated)(wp_link_core_t *core, uint8_t id, const char *name);
} wp_link_binding_t;

typedef wp_err_t (*wp_link_encoder_t)(const void *msg, unsigned layout, uint8_t *buf, size_t cap, size_t *len);

/** A message to queue. */
typedef struct {
    const wp_link_definition_t *definition;
    wp_link_encoder_t encode;
    const void *msg;
    uint8_t type; /**< That of a request or an answer, or 0 for a message that goes bare. */
    uint32_t tag;
    bool is_quiet; /**< The peer does not hear that it missed a value which its layout cannot hold. */
    /** In a broadcast: a large buffer that holds the message already, and that the broadcast is a user of. */
    wp_link_large_buffer_t **shared;
} wp_link_queued_message_t;

static inline uint16_t wp_link_get16(const uint8_t *at)
{
    return (uint16_t)(at[0] | (unsigned)at[1] << 8);
}

static inline void wp_link_put16(uint8_t *at, uint16_t value)
{
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

uint32_t wp_link_get32(const uint8_t *at);
void wp_link_put32(uint8_t *at, uint32_t value);
void wp_link_count(uint32_t *counter);
void wp_link_guard(wp_link_core_t *core, bool enter);

/** The longest silence that this release declares, whatever the peer asks for. */
#define WP_LINK_OWN_TIMEOUT_MS ((uint32_t)WP_LINK_SPEC_EVERY_MS * WP_LINK_SPEC_MISSED)

/* Each of these is constant for a protocol without the feature, and then the compiler drops the code behind it. */
#define WP_LINK_IS_PACKET(core) (WP_LINK_SPEC_HAS_PACKET && (core)->mode == WP_LINK_MODE_PACKET)
#define WP_LINK_IS_SERVER(core) (WP_LINK_SPEC_HAS_WEBSOCKET && (core)->mode == WP_LINK_MODE_SERVER)
#define WP_LINK_IS_CLIENT(core) (WP_LINK_SPEC_HAS_WEBSOCKET && (core)->mode == WP_LINK_MODE_CLIENT)
#define WP_LINK_SERVICES_OF(core) (WP_LINK_SPEC_HAS_SERVICES ? (core)->binding->service_count : 0)
#define WP_LINK_MAY_BORROW(core) (WP_LINK_SPEC_HAS_LARGE_BUFFERS && (core)->server)

static inline size_t wp_link_tag_size(const wp_link_core_t *core)
{
    return WP_LINK_IS_PACKET(core) ? WP_LINK_PACKET_TAG_SIZE : WP_LINK_TAG_SIZE;
}

static inline uint32_t wp_link_tag_of(const wp_link_core_t *core, const uint8_t *packet)
{
    return WP_LINK_IS_PACKET(core) ? wp_link_get32(packet + 2) : wp_link_get16(packet + 2);
}

static inline void *wp_link_service_state(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    return (uint8_t *)core + service->at;
}

static inline wp_link_core_t *wp_link_client_at(const wp_link_server_core_t *server, size_t index)
{
    return (wp_link_core_t *)(void *)(server->clients + index * server->client_size);
}

/** All of a server's clients have the same lock. */
static inline void wp_link_server_guard(const wp_link_server_core_t *server, bool enter)
{
    wp_link_guard(wp_link_client_at(server, 0), enter);
}

/** For adapters, before they start. Gives an esp_err_t. */
static inline int wp_link_load(wp_link_server_core_t *server)
{
    return server && server->load ? server->load(server) : 0;
}

static inline uint8_t *wp_link_next_packet(const wp_link_core_t *core)
{
    return core->queue + core->queue_tail + WP_LINK_LENGTH_SIZE;
}

void wp_link_advance_services(wp_link_core_t *core);
void wp_link_reset_services(wp_link_core_t *core);
void wp_link_bind(wp_link_core_t *core, const wp_link_binding_t *binding, void *message, uint16_t *definitions,
                  wp_link_pending_t *pending, uint8_t *inbox, uint8_t *queue, size_t queue_size);
/** Starts a connection, after ending the one before. */
void wp_link_begin(wp_link_core_t *core, uint8_t mode, uint32_t now);
void wp_link_end(wp_link_core_t *core);
/** Hangs up if the link has not run for so long that the peer has given up: what was sent now would be lost. */
void wp_link_check_pause(wp_link_core_t *core, uint32_t now);
void wp_link_set_time(wp_link_core_t *core, uint32_t now);
/** Lets time pass. Returns false if the connection should end. */
bool wp_link_advance(wp_link_core_t *core, uint32_t now);
void wp_link_enter_phase(wp_link_core_t *core, wp_link_phase_t phase);
const wp_link_definition_t *wp_link_find_definition(uint8_t flags, uint32_t key);
/** `key` is an id, or that of its failure or its write. */
const wp_link_definition_t *wp_link_find_message(unsigned key);
uint16_t *wp_link_definition_entry(const wp_link_core_t *core, const wp_link_definition_t *definition);
/** Why a message, or the reply that it calls for, cannot cross this connection in one direction. */
wp_err_t wp_link_admit(const wp_link_core_t *core, const wp_link_definition_t *definition, bool outgoing);

void wp_link_greet(wp_link_core_t *core);
/** Queues what the link itself has to say, as far as there is room. Calls no handler. */
void wp_link_pump(wp_link_core_t *core);
/** Ends the handshake, if both sides have said all. */
void wp_link_settle(wp_link_core_t *core);
/** Takes a packet of the handshake, or a change of role. Returns false if it is malformed or out of place. */
bool wp_link_negotiate(wp_link_core_t *core, const uint8_t *packet, size_t len);

/** The most bytes that the next packet can have. It makes `wanted` possible, if it can. */
size_t wp_link_queue_room(wp_link_core_t *core, size_t wanted);
/** Queues what has been written at wp_link_next_packet(). */
void wp_link_commit(wp_link_core_t *core, size_t len);
bool wp_link_push(wp_link_core_t *core, const uint8_t *packet, size_t len);
/** A large buffer of this client's server that has no user, or NULL. */
wp_link_large_buffer_t *wp_link_borrow(wp_link_core_t *core);
bool wp_link_push_lent(wp_link_core_t *core, wp_link_large_buffer_t *buffer);
void wp_link_add_buffer(wp_link_server_core_t *server, wp_link_large_buffer_t *buffer, uint8_t *bytes);
/** A packet of the queue, counting from 0, or NULL past its end. */
const uint8_t *wp_link_peek(const wp_link_core_t *core, size_t index, size_t *len);
void wp_link_pop(wp_link_core_t *core);
void wp_link_empty_buffers(wp_link_core_t *core);

/** The errors that a refusal can give, by its reason. */
extern const WP_LINK_IN_FLASH uint8_t wp_link_reasons[11];
/** Counts a send that found no room, and gives its error. */
wp_err_t wp_link_queue_full(wp_link_core_t *core);
/** Accepts a request with WP_OK, or refuses it. */
wp_err_t wp_link_push_answer(wp_link_core_t *core, uint32_t tag, wp_err_t err);
wp_err_t wp_link_push_message(wp_link_core_t *core, const wp_link_queued_message_t *packet);
/** Around a handler, which runs without the lock. The second says whether the request has had its answer. */
void wp_link_begin_handler(const wp_link_request_t *request);
bool wp_link_end_handler(const wp_link_request_t *request);
wp_err_t wp_link_post(wp_link_core_t *core, uint8_t id, wp_link_encoder_t encode, const void *msg);
wp_err_t wp_link_broadcast(wp_link_server_core_t *server, uint8_t id, wp_link_encoder_t encode, const void *msg);
/** `type` is that of a reply or of a failure. */
wp_err_t wp_link_post_answer(const wp_link_request_t *request, uint8_t id, uint8_t type, wp_link_encoder_t encode,
                             const void *msg);

wp_err_t wp_link_push_request(wp_link_core_t *core, unsigned key, wp_link_encoder_t encode, const void *msg,
                              void (*callback)(void), void *context, wp_link_pending_t **pending);
wp_err_t wp_link_post_request(wp_link_core_t *core, unsigned key, wp_link_encoder_t encode, const void *msg,
                              void (*callback)(void), void *context);
wp_err_t wp_link_take_answer(wp_link_core_t *core, const uint8_t *packet, size_t len);
void wp_link_expire_requests(wp_link_core_t *core);
void wp_link_finish_request(wp_link_core_t *core, wp_link_pending_t *pending, wp_err_t err);

#define WP_LINK_COUNTER_AT(name) ((uint8_t)offsetof(wp_link_counters_t, name))
/** Counts an arrival that is refused, tells any hook, and returns `err`. `id` is 0 if no message's was read. */
wp_err_t wp_link_reject(wp_link_core_t *core, uint8_t counter, wp_err_t err, uint8_t id);
/** Decodes the message that is `header` bytes into a packet, or rejects it. */
wp_err_t wp_link_read_message(wp_link_core_t *core, const wp_link_definition_t *definition, const uint8_t *packet,
                              size_t len, size_t header);

/** Takes one whole packet. On the packet transport, its fingerprint lies in front of it. */
wp_err_t wp_link_take(wp_link_core_t *core, const uint8_t *packet, size_t len);
/** How many bytes may be collected now. It borrows a large buffer if that is fewer than `wanted`. */
size_t wp_link_inbox_room(wp_link_core_t *core, size_t wanted);
/** Collects a packet that arrives in pieces. */
void wp_link_collect(wp_link_core_t *core, const uint8_t *piece, size_t len);
void wp_link_take_collected(wp_link_core_t *core);

#ifdef __cplusplus
}
#endif

#endif
