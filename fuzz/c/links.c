/* An input is a transport's number, and then steps: what the far end sends, and what the application does. */
#include "lab_link_private.h"
#include "transports.h"

#define MOST_REQUESTS 256

static const transport_t *const s_transports[] = {&serial_transport, &server_transport, &client_transport,
                                                  &packet_transport};

static lab_link_device_t s_link;
static struct {
    const transport_t *transport;
    uint32_t now;
    lab_link_phase_t phase;
    lab_link_request_t unanswered;
    bool is_awaited[MOST_REQUESTS];
    size_t requests;
    unsigned commands;
} s_run;

/* A handler runs only on a link that is up, for a sender that the roles allow, with a value that can be encoded. */
#define CHECK_ARRIVAL(name, msg, phase_ok, role_ok)                                                                    \
    do {                                                                                                               \
        uint8_t bytes[LAB_MAX_MESSAGE_SIZE];                                                                           \
        size_t len;                                                                                                    \
        CHECK(s_run.phase == LAB_LINK_PHASE_UP || (phase_ok));                                                         \
        CHECK(s_run.transport == &packet_transport || (role_ok));                                                      \
        CHECK(lab_##name##_encode(msg, bytes, sizeof bytes, &len) == LAB_OK);                                          \
    } while (0)

static bool peer_is(lab_link_role_t role)
{
    return lab_link_get_peer_role(&s_link.core) == role;
}

static void on_note(lab_link_device_t *link, const lab_note_t *msg)
{
    CHECK_ARRIVAL(note, msg, false, peer_is(LAB_LINK_ROLE_PAGE) || peer_is(LAB_LINK_ROLE_DEVICE));
    (void)lab_link_device_send_note(link, msg);
}

static void on_ask(lab_link_device_t *link, const lab_ask_t *msg, lab_link_request_t request)
{
    CHECK_ARRIVAL(ask, msg, false, peer_is(LAB_LINK_ROLE_PAGE) || peer_is(LAB_LINK_ROLE_DEVICE));
    s_run.unanswered = request;
    if (msg->n % 2 == 0) {
        (void)lab_link_device_reply_ask(request, &(lab_answer_t){.n = msg->n});
    }
}

static void on_command(lab_link_device_t *link, const lab_command_t *msg)
{
    CHECK_ARRIVAL(command, msg, false, peer_is(LAB_LINK_ROLE_PAGE));
    s_run.commands++;
}

static void on_join(lab_link_device_t *link, const lab_join_t *msg, lab_link_request_t request)
{
    CHECK_ARRIVAL(join, msg, false, peer_is(LAB_LINK_ROLE_GUEST));
    (void)lab_link_assign_role(&link->core, LAB_LINK_ROLE_PAGE);
    (void)lab_link_refuse(request);
}

static void on_upload(lab_link_device_t *link, const lab_upload_t *msg)
{
    CHECK_ARRIVAL(upload, msg, s_run.phase == LAB_LINK_PHASE_MISMATCH, peer_is(LAB_LINK_ROLE_PAGE));
}

static void phase_changed(lab_link_device_t *link, lab_link_phase_t phase)
{
    CHECK((phase == LAB_LINK_PHASE_DOWN) != (s_run.phase == LAB_LINK_PHASE_DOWN));
    CHECK(phase != LAB_LINK_PHASE_MISMATCH || lab_link_differing(&link->core, 0));
    REACHED("a mismatch", phase == LAB_LINK_PHASE_MISMATCH);
    s_run.phase = phase;
}

static void answered(lab_link_device_t *link, lab_err_t err, const lab_answer_t *reply, void *context)
{
    bool *is_awaited = context;
    CHECK(*is_awaited && (err == LAB_OK) == (reply != NULL));
    REACHED("a reply over a cable", reply && s_run.transport == &serial_transport);
    REACHED("a reply to a server", reply && s_run.transport == &server_transport);
    REACHED("a reply to a client", reply && s_run.transport == &client_transport);
    REACHED("a reply in a packet", reply && s_run.transport == &packet_transport);
    *is_awaited = false;
}

static void ask(uint8_t n)
{
    if (s_run.requests < MOST_REQUESTS) {
        bool *is_awaited = &s_run.is_awaited[s_run.requests++];
        *is_awaited = lab_link_device_send_ask(&s_link, &(lab_ask_t){.n = n}, answered, is_awaited) == LAB_OK;
    }
}

static void take_step(uint8_t action, fuzz_bytes_t step)
{
    lab_link_core_t *core = &s_link.core;
    switch (action) {
    case 'c':
        return s_run.transport->connect(core, s_run.now);
    case 'f':
        return s_run.transport->forge(core, step, s_run.now);
    case 'b':
        return s_run.transport->pour(core, step, s_run.now);
    case 'w':
        s_run.now += 25u * fuzz_byte(&step);
        return s_run.transport->drain(core, 7u * fuzz_byte(&step), s_run.now);
    case 'a':
        return ask(fuzz_byte(&step));
    case 'l':
        return (void)lab_link_device_reply_ask(s_run.unanswered, &(lab_answer_t){.n = 1});
    case 'n':
        return (void)lab_link_device_send_note(&s_link, &(lab_note_t){.data.count = fuzz_byte(&step)});
    case 'r':
        return (void)lab_link_assign_role(core, fuzz_byte(&step));
    case 'h':
        return lab_link_hang_up(core);
    default:
        return s_run.transport->deliver(core, step, s_run.now);
    }
}

/* Whatever came before, an honest peer that connects now is heard, and each request has ended by then. */
static void check_recovery(void)
{
    lab_link_core_t *core = &s_link.core;
    uint8_t hello[21] = {0, LAB_LINK_TYPE_HELLO}, command[4 + LAB_COMMAND_MAX_SIZE];
    size_t len;
    lab_link_put32(hello + 2, LAB_LINK_SPEC_KEY);
    lab_link_put32(hello + 6, LAB_LINK_SPEC_DIGEST);
    lab_link_put32(hello + 13, lab_link_spec_roles[LAB_LINK_ROLE_PAGE - 1].key);
    lab_link_put32(hello + 17, lab_link_spec_roles[LAB_LINK_ROLE_DEVICE - 1].key);
    lab_link_put32(command, lab_link_find_message(LAB_COMMAND_ID)->fingerprints[0]);
    CHECK(lab_command_encode(&(lab_command_t){.level = 1}, command + 4, sizeof command - 4, &len) == LAB_OK);
    const size_t skipped = s_run.transport == &packet_transport ? 0 : 4;
    s_run.commands = 0;
    s_run.transport->connect(core, s_run.now);
    s_run.transport->deliver(core, (fuzz_bytes_t){hello, sizeof hello}, s_run.now);
    s_run.transport->deliver(core, (fuzz_bytes_t){command + skipped, 4 + len - skipped}, s_run.now);
    CHECK(s_run.commands == 1);
    CHECK(!memchr(s_run.is_awaited, true, sizeof s_run.is_awaited));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const lab_link_device_handlers_t handlers = {.phase_changed = phase_changed,
                                                        .on_note = on_note,
                                                        .on_ask = on_ask,
                                                        .on_command = on_command,
                                                        .on_join = on_join,
                                                        .on_upload = on_upload};
    fuzz_bytes_t input = {data, size};
    lab_link_core_t *core = &s_link.core;
    memset(&s_run, 0, sizeof s_run);
    s_run.transport = s_transports[fuzz_byte(&input) % COUNT_OF(s_transports)];
    s_run.now = UINT32_MAX - 2000;
    lab_link_device_init(&s_link, &handlers, NULL);
    /* ASan sees no overrun from one member of a struct into the next, so the buffers move to the heap. */
    core->inbox = malloc(sizeof s_link.inbox);
    core->queue = malloc(sizeof s_link.queue);
    core->definitions = calloc(1, sizeof s_link.definitions);

    s_run.transport->connect(core, s_run.now);
    while (input.len > 0) {
        fuzz_bytes_t step = fuzz_step(&input);
        const uint8_t action = fuzz_byte(&step);
        uint8_t *bytes = fuzz_copy(step);
        take_step(action, (fuzz_bytes_t){bytes, step.len});
        free(bytes);
        CHECK(core->queue_head <= core->queue_tail && core->queue_tail <= core->queue_size);
        CHECK(core->phase == s_run.phase);
    }
    check_recovery();
    free(core->inbox);
    free(core->queue);
    free(core->definitions);
    return 0;
}
