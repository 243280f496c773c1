/* A server with synced state and transfers. Each step is an action, the number of an end, and bytes. */
#include "lab_crc32.h"
#include "lab_link_private.h"
#include "transports.h"

#define MOST_REQUESTS 256
/* Every secret that is not empty becomes this, which fits no other part of the vault. */
#define SECRET "########"

/* The server's clients, and then a page in C, which is the far end of the last of them. */
enum {
    FIRST_SOCKET,
    SECOND_SOCKET,
    CABLE,
    PAIRED,
    PAGE,
    END_COUNT
};

typedef struct {
    bool is_awaited;
    uint32_t size;
} request_t;

typedef struct {
    lab_link_core_t *core;
    bool is_receiving;
    bool has_been_page;
    uint32_t size, received, crc, tag;
} end_t;

static const transport_t *const s_transports[] = {&server_transport, &server_transport, &serial_transport,
                                                  &client_transport, &client_transport};
static lab_server_t s_server;
static lab_client_t s_clients[PAGE];
static lab_link_page_t s_page, s_probe;
static struct {
    end_t ends[END_COUNT];
    uint32_t now;
    const uint8_t *packet;
    /** The page or its client has heard a lie, so their states may differ. */
    bool is_misled;
    request_t requests[MOST_REQUESTS];
    size_t request_count;
} s_run;

static end_t *end_of(const lab_link_core_t *core)
{
    end_t *end = s_run.ends;
    while (end->core != core) {
        end++;
    }
    return end;
}

static void replace_secrets(lab_vault_t *vault, const char *text)
{
    lab_key_t *keys = vault->keys.items;
    char *const secrets[] = {keys[0].secret, keys[1].secret, keys[2].secret, vault->master.value.secret,
                             vault->shape.kind == LAB_SHAPE_LOCK ? vault->shape.value.lock.secret : NULL};
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        if (secrets[i] && secrets[i][0]) {
            strcpy(secrets[i], text);
        }
    }
}

/** Both states, as messages. */
typedef struct {
    uint8_t lights[LAB_LIGHTS_MAX_SIZE], keys[LAB_KEYS_MAX_SIZE];
} encoded_t;

static encoded_t encoded(const lab_state_t *state, const lab_vault_t *vault)
{
    encoded_t out = {0};
    size_t len;
    CHECK(!state ||
          !lab_lights_encode(&(lab_lights_t){.update.value.whole = *state}, out.lights, sizeof out.lights, &len));
    CHECK(!vault || !lab_keys_encode(&(lab_keys_t){.update.value.whole = *vault}, out.keys, sizeof out.keys, &len));
    return out;
}

static bool is_page(lab_client_t *client)
{
    return lab_link_get_peer_role(&client->core) == LAB_LINK_ROLE_PAGE;
}

static bool on_write_lights(lab_client_t *client, lab_state_t *next, lab_link_request_t request)
{
    CHECK(is_page(client));
    encoded(next, NULL);
    REACHED("a write that moves items", next->items.count == 2 && next->items.items[0].level == 2);
    REACHED("a write in an earlier layout",
            *lab_link_definition_entry(&client->core, lab_link_find_definition(0, LAB_LIGHTS_ID)) &
                LAB_LINK_LAYOUT_MASK);
    if (next->pair[0].level == 9) {
        (void)lab_link_device_fail_lights(request, &(lab_denial_t){LAB_DENIAL_NEVER});
    }
    /* An adjustment that is no value of the type. */
    next->pair[1].level += next->pair[1].level == 9;
    return next->pair[0].level < 8;
}

static bool on_write_keys(lab_client_t *client, lab_vault_t *next, lab_link_request_t request)
{
    CHECK(is_page(client));
    encoded(NULL, next);
    replace_secrets(next, SECRET);
    REACHED("a write of a secret", memmem(next, sizeof *next, SECRET, strlen(SECRET)));
    return true;
}

static void on_sign_in(lab_client_t *client, const lab_sign_in_t *msg, lab_link_request_t request)
{
    if (msg->pin % 2) {
        (void)lab_link_device_fail_sign_in(request, &(lab_denial_t){LAB_DENIAL_NO});
    } else {
        (void)lab_link_assign_role(&client->core, LAB_LINK_ROLE_PAGE);
        (void)lab_link_device_reply_sign_in(request, &(lab_done_t){0});
    }
}

static void on_large(lab_client_t *client, const lab_large_t *msg)
{
    REACHED("a frame in a large buffer", client->core.large_inbox && client != &s_clients[CABLE]);
    REACHED("a cable's packet in a large buffer", client->core.large_inbox && client == &s_clients[CABLE]);
    (void)lab_server_broadcast_large(&s_server, msg);
}

static void on_refusal(lab_client_t *client, const lab_link_refusal_t *refusal)
{
    CHECK(refusal->err != LAB_OK && memchr(refusal->path, 0, sizeof refusal->path));
}

static void on_page_refusal(lab_link_page_t *link, const lab_link_refusal_t *refusal)
{
    on_refusal(NULL, refusal);
}

static void on_page_lights(lab_link_page_t *link, const lab_state_t *state)
{
    encoded(state, NULL);
}

static void on_page_keys(lab_link_page_t *link, const lab_vault_t *vault)
{
    encoded(NULL, vault);
}

static bool take_data(lab_link_request_t request, const uint8_t *bytes, size_t len)
{
    end_t *end = end_of(request.core);
    CHECK(end->is_receiving && len > 0 && len <= end->size - end->received);
    end->received += len;
    end->crc = wire_crc32_after(end->crc, bytes, len);
    if (bytes[0] == 0xFE && request.core->server) {
        (void)lab_link_device_fail_upload(request, &(lab_denial_t){LAB_DENIAL_NO});
    }
    return bytes[0] != 0xFF;
}

static bool take_end(lab_link_request_t request)
{
    const lab_link_core_t *core = request.core;
    const uint8_t *finish = !core->inbox_len    ? s_run.packet
                            : core->large_inbox ? core->large_inbox->bytes
                                                : core->inbox;
    end_t *end = end_of(core);
    CHECK(end->is_receiving && end->received == end->size);
    CHECK(lab_link_get32(finish + LAB_LINK_TAG_SIZE) == end->crc);
    REACHED("the end of an upload", core->server && end->size > 0);
    REACHED("the end of a download", !core->server && end->size > 0);
    end->is_receiving = false;
    return end->size != 1;
}

static void take_abort(lab_link_request_t request, lab_err_t why)
{
    end_t *end = end_of(request.core);
    CHECK(end->is_receiving && why != LAB_OK);
    REACHED("a wrong checksum", why == LAB_ERR_DAMAGED);
    end->is_receiving = false;
}

static const lab_link_bytes_receiver_t *begin(uint32_t size, lab_link_request_t request)
{
    static const lab_link_bytes_receiver_t receiver = {take_data, take_end, take_abort};
    end_t *end = end_of(request.core);
    CHECK(!end->is_receiving && size <= 5000);
    *end = (end_t){end->core, true, end->has_been_page, .size = size, .tag = request.tag};
    return &receiver;
}

static const lab_link_bytes_receiver_t *on_upload(lab_client_t *client, const lab_upload_t *msg,
                                                  lab_link_request_t request)
{
    CHECK(is_page(client));
    if (msg->header.slot == 1) {
        (void)lab_link_device_fail_upload(request, &(lab_denial_t){LAB_DENIAL_NEVER});
    }
    return msg->header.slot == 0 ? begin(msg->size, request) : NULL;
}

static const lab_link_bytes_receiver_t *on_backup(lab_link_page_t *link, const lab_backup_t *msg,
                                                  lab_link_request_t request)
{
    return begin(msg->size, request);
}

static bool read_piece(void *context, uint32_t offset, uint8_t *bytes, size_t len)
{
    const request_t *request = context;
    CHECK(request->is_awaited && offset + len <= request->size);
    memset(bytes, 7, len);
    return request->size != 25;
}

static void finish(request_t *request)
{
    CHECK(request->is_awaited);
    request->is_awaited = false;
}

static void backup_done(lab_client_t *client, lab_err_t err, void *context)
{
    finish(context);
}

static void keys_done(lab_link_page_t *link, lab_err_t err, void *context)
{
    finish(context);
}

static void page_done(lab_link_page_t *link, lab_err_t err, const lab_denial_t *detail, void *context)
{
    CHECK((err == LAB_ERR_FAILED) == (detail != NULL));
    REACHED("a failure", detail);
    finish(context);
}

static void edit_lights(lab_state_t *state, void *context)
{
    *state = s_probe.message.lights.update.value.whole;
}

static void edit_keys(lab_vault_t *vault, void *context)
{
    *vault = s_probe.message.keys.update.value.whole;
}

static lab_err_t probe(fuzz_bytes_t msg, unsigned layout)
{
    memset(&s_probe.message, 0, sizeof s_probe.message);
    return s_probe.core.binding->decode(&s_probe.core, msg.at[0], layout, msg.at, msg.len);
}

/* The bytes are a whole state, which the page writes or the owner sets. */
static lab_err_t set_state(size_t index, fuzz_bytes_t msg, request_t *request)
{
    if (msg.len == 0 || (msg.at[0] != LAB_LIGHTS_ID && msg.at[0] != LAB_KEYS_ID) || probe(msg, 0) != LAB_OK) {
        return LAB_ERR_MALFORMED;
    }
    lab_keys_update_t *keys = &s_probe.message.keys.update;
    if (msg.at[0] == LAB_LIGHTS_ID && s_probe.message.lights.update.kind == LAB_LIGHTS_UPDATE_WHOLE) {
        if (index == PAGE) {
            return lab_link_page_update_lights(&s_page, edit_lights, page_done, request);
        }
        CHECK(lab_server_update_lights(&s_server, edit_lights, NULL) == LAB_OK);
    } else if (msg.at[0] == LAB_KEYS_ID && keys->kind == LAB_KEYS_UPDATE_WHOLE) {
        if (index == PAGE) {
            return lab_link_page_update_keys(&s_page, edit_keys, keys_done, request);
        }
        replace_secrets(&keys->value.whole, SECRET);
        CHECK(lab_server_set_keys(&s_server, &keys->value.whole) == LAB_OK);
    }
    return LAB_ERR_NO_HANDLER;
}

/* The owner's state encodes, no queue holds a secret, and each large buffer's users are all accounted for. */
static void check_server(void)
{
    size_t loans = 0, len;
    encoded(&s_server.feed_lights.state, &s_server.feed_keys.state);
    for (size_t i = 0; i < PAGE; i++) {
        lab_link_core_t *core = &s_clients[i].core;
        end_t *end = &s_run.ends[i];
        const uint16_t entry = *lab_link_definition_entry(core, lab_link_find_definition(0, LAB_KEYS_ID));
        const uint8_t *packet;
        end->has_been_page = core->mode != LAB_LINK_MODE_CLOSED && (end->has_been_page || is_page(&s_clients[i]));
        for (size_t at = 0; (packet = lab_link_peek(core, at, &len)); at++) {
            if (packet[0] == LAB_KEYS_ID) {
                CHECK(end->has_been_page && probe((fuzz_bytes_t){packet, len}, entry & LAB_LINK_LAYOUT_MASK) == LAB_OK);
                CHECK(!memmem(&s_probe.message, sizeof s_probe.message.keys, SECRET, strlen(SECRET)));
            }
        }
        CHECK(core->mode != LAB_LINK_MODE_CLOSED || (core->lent_count == 0 && !end->is_receiving));
        loans += core->lent_count;
    }
    CHECK(loans == (size_t)s_server.buffers[0].core.users + s_server.buffers[1].core.users);
    REACHED("a server that is short of buffers", s_server.core.is_short);
}

static void deliver(size_t index, fuzz_bytes_t packet)
{
    s_run.packet = packet.at;
    s_transports[index]->deliver(s_run.ends[index].core, packet, s_run.now);
}

/* Passes up to so many packets from one end of the pair to the other. */
static void pass(size_t from, size_t count)
{
    lab_link_core_t *core = s_run.ends[from].core;
    fuzz_bytes_t packet;
    (void)lab_link_websocket_tick(core, s_run.now);
    while (count-- > 0 && (packet.at = lab_link_websocket_next(core, &packet.len))) {
        check_server();
        deliver(PAIRED + PAGE - from, packet);
        lab_link_websocket_sent(core);
    }
}

static void connect(size_t index)
{
    if (index < PAIRED) {
        return s_transports[index]->connect(s_run.ends[index].core, s_run.now);
    }
    lab_link_websocket_accept(&s_clients[PAIRED].core, LAB_LINK_ROLE_PAGE, s_run.now);
    lab_link_websocket_connect(&s_page.core, s_run.now);
    s_run.is_misled = false;
}

static void take_step(uint8_t action, size_t index, fuzz_bytes_t step)
{
    end_t *end = &s_run.ends[index];
    request_t *request = &s_run.requests[s_run.request_count];
    uint8_t last[LAB_LINK_TAG_SIZE + 4] = {0, LAB_LINK_TYPE_FINISH};
    if (strchr("sg", action) && ++s_run.request_count == MOST_REQUESTS) {
        return (void)s_run.request_count--;
    }
    s_run.is_misled = s_run.is_misled || (index >= PAIRED && !memchr("cwsgrh", action, 6));
    switch (action) {
    case 'c':
        return connect(index);
    case 'f':
        s_run.packet = step.at;
        return s_transports[index]->forge(end->core, step, s_run.now);
    case 'b':
        s_run.packet = step.at;
        return s_transports[index]->pour(end->core, step, s_run.now);
    case 'w':
        s_run.now += 25u * fuzz_byte(&step);
        if (index >= PAIRED) {
            return pass(index, fuzz_byte(&step));
        }
        s_transports[index]->drain(end->core, 0, s_run.now);
        check_server();
        return s_transports[index]->drain(end->core, 16u * fuzz_byte(&step), s_run.now);
    case 's':
        request->is_awaited = set_state(index, step, request) == LAB_OK;
        return;
    case 'g':
        request->size = 25u * fuzz_byte(&step);
        request->is_awaited =
            LAB_OK == (index == PAGE
                           ? lab_link_page_send_upload(&s_page, &(lab_upload_t){request->size, {fuzz_byte(&step)}},
                                                       read_piece, page_done, request)
                           : lab_client_send_backup(&s_clients[index], &(lab_backup_t){request->size}, read_piece,
                                                    backup_done, request));
        return;
    case 'e':
        lab_link_put16(last + 2, (uint16_t)end->tag);
        lab_link_put32(last + LAB_LINK_TAG_SIZE, end->crc ^ fuzz_byte(&step));
        return deliver(index, (fuzz_bytes_t){last, sizeof last});
    case 'r':
        return (void)lab_link_assign_role(end->core, fuzz_byte(&step));
    case 'h':
        return lab_link_hang_up(end->core);
    default:
        return deliver(index, step);
    }
}

/* A page that has heard no lie comes to have the owner's state, without its secrets. */
static bool check_agreement(void)
{
    lab_state_t state;
    lab_vault_t vault, owned;
    for (int round = 0; round < 8; round++) {
        pass(PAGE, 100);
        pass(PAIRED, 100);
    }
    if (s_run.is_misled || !lab_link_supports(&s_clients[PAIRED].core, LAB_KEYS_ID) ||
        !lab_link_supports(&s_page.core, LAB_LARGE_ID)) {
        return false;
    }
    CHECK(lab_link_page_get_lights(&s_page, &state) && lab_link_page_get_keys(&s_page, &vault));
    lab_server_get_keys(&s_server, &owned);
    replace_secrets(&owned, "");
    const encoded_t theirs = encoded(&state, &vault), ours = encoded(&s_server.feed_lights.state, &owned);
    CHECK(memcmp(&theirs, &ours, sizeof ours) == 0);
    return true;
}

static void check_end(void)
{
    for (size_t i = 0; i < PAIRED; i++) {
        lab_link_end(&s_clients[i].core);
    }
    check_agreement();
    connect(PAGE);
    CHECK(check_agreement());
    lab_link_end(&s_clients[PAIRED].core);
    lab_link_end(&s_page.core);
    check_server();
    CHECK(!s_run.ends[PAGE].is_receiving);
    for (size_t i = 0; i < s_run.request_count; i++) {
        CHECK(!s_run.requests[i].is_awaited);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const lab_server_handlers_t handlers = {.on_sign_in = on_sign_in,
                                                   .on_large = on_large,
                                                   .on_write_lights = on_write_lights,
                                                   .on_write_keys = on_write_keys,
                                                   .on_upload = on_upload};
    static const lab_link_page_handlers_t page_handlers = {
        .on_lights = on_page_lights, .on_keys = on_page_keys, .on_backup = on_backup};
    fuzz_bytes_t input = {data, size};
    memset(&s_run, 0, sizeof s_run);
    s_run.now = UINT32_MAX - 2000;
    lab_server_init(&s_server, s_clients, COUNT_OF(s_clients), &handlers, NULL);
    lab_link_page_init(&s_page, &page_handlers, NULL);
    lab_server_watch_refusals(&s_server, on_refusal);
    lab_link_page_watch_refusals(&s_page, on_page_refusal);
    lab_link_page_init(&s_probe, &page_handlers, NULL);
    /* ASan sees no overrun from one member of a struct into the next, so the buffers move to the heap. */
    for (size_t i = 0; i < END_COUNT; i++) {
        lab_link_core_t *core = s_run.ends[i].core = i == PAGE ? &s_page.core : &s_clients[i].core;
        core->inbox = malloc(core->binding->own_inbox_size);
        core->queue = malloc(core->queue_size);
    }
    for (lab_link_large_buffer_t *buffer = s_server.core.buffers; buffer; buffer = buffer->next) {
        buffer->bytes = malloc(s_server.core.buffer_size);
    }
    for (size_t i = 0; i < PAGE; i++) {
        connect(i);
    }
    while (input.len > 0) {
        fuzz_bytes_t step = fuzz_step(&input);
        const uint8_t action = fuzz_byte(&step), index = fuzz_byte(&step) % END_COUNT;
        uint8_t *bytes = fuzz_copy(step);
        take_step(action, index, (fuzz_bytes_t){bytes, step.len});
        free(bytes);
        check_server();
    }
    check_end();
    for (size_t i = 0; i < END_COUNT; i++) {
        free(s_run.ends[i].core->inbox);
        free(s_run.ends[i].core->queue);
    }
    for (lab_link_large_buffer_t *buffer = s_server.core.buffers; buffer; buffer = buffer->next) {
        free(buffer->bytes);
    }
    return 0;
}
