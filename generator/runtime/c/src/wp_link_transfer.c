/* A transfer is one request, whose bytes follow it as the receiver grants them. */
#include "wp_link_transfer.h"

#include <string.h>

#include "wp_crc32.h"

/* Either side gives up after this long without progress. Flash can take many seconds to erase or to verify. */
#define STALL_MS 30000u
/* A receiver lets the sender be ahead by what it took in the last one to two of these. So little waits on the way. */
#define PACE_MS 150u
#define LONGEST_LEAD 262144u
/* And by this many packets more. A cable is slow and has no delay, and a network the other way round. */
#define LEAST_PACKETS(core) ((core)->mode == WP_LINK_MODE_SERIAL ? 2u : 20u)
/* A sender adds a packet only to a queue that is this short, and leaves room, so that other messages pass. */
#define BACKLOG 1024u
#define SPARE_ROOM 128u
/* The most packets in one tick. Then other clients get their turn. */
#define BURST 16u

enum {
    STAGE_IDLE,
    STAGE_OFFERED,
    STAGE_SENDING,
    STAGE_FINISHED
};

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static void put_head(uint8_t *packet, uint8_t type, uint32_t tag)
{
    packet[0] = 0;
    packet[1] = type;
    wp_link_put16(packet + 2, (uint16_t)tag);
}

static void end_incoming(wp_link_incoming_bytes_t *in, wp_err_t answer, bool is_answered)
{
    in->receiver = NULL;
    in->answer = (uint8_t)answer;
    in->owes_answer = !is_answered;
}

static void abort_incoming(wp_link_core_t *core, wp_link_incoming_bytes_t *in, wp_err_t why, bool is_answered)
{
    const wp_link_bytes_receiver_t *receiver = in->receiver;
    end_incoming(in, why, is_answered);
    wp_link_guard(core, false);
    receiver->abort(in->request, why);
    wp_link_guard(core, true);
}

static void grant(wp_link_core_t *core, wp_link_incoming_bytes_t *in)
{
    uint8_t packet[WP_LINK_TAG_SIZE + 8];
    if (core->now - in->pace_at >= PACE_MS) {
        in->pace_at = core->now;
        in->marks[0] = in->marks[1];
        in->marks[1] = in->received;
    }
    const uint32_t lead = LEAST_PACKETS(core) * WP_LINK_CHUNK_SIZE + least(in->received - in->marks[0], LONGEST_LEAD);
    const uint32_t total = in->received + least(in->size - in->received, lead - lead % WP_LINK_CHUNK_SIZE);
    if (in->has_granted && (total <= in->granted || (total < in->size && total - in->granted < lead / 8))) {
        return;
    }
    put_head(packet, WP_LINK_TYPE_CREDIT, in->request.tag);
    wp_link_put32(packet + WP_LINK_TAG_SIZE, total);
    wp_link_put32(packet + WP_LINK_TAG_SIZE + 4, in->received);
    if (wp_link_push(core, packet, sizeof packet)) {
        in->granted = total;
        in->has_granted = true;
    }
}

static void advance_incoming(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_incoming_bytes_t *in = (wp_link_incoming_bytes_t *)wp_link_service_state(core, service);
    if (in->receiver && core->now - in->moved_at >= STALL_MS) {
        abort_incoming(core, in, WP_ERR_TIMEOUT, false);
    }
    if (in->receiver) {
        grant(core, in);
    } else if (in->owes_answer) {
        in->owes_answer = wp_link_push_answer(core, in->request.tag, (wp_err_t)in->answer) != WP_OK;
    }
}

static wp_err_t begin_incoming(const wp_link_service_entry_t *service, const wp_link_request_t *request)
{
    wp_link_core_t *core = request->core;
    const wp_link_transfer_config_t *transfer = (const wp_link_transfer_config_t *)service->config;
    wp_link_incoming_bytes_t *in = (wp_link_incoming_bytes_t *)wp_link_service_state(core, service);
    const wp_link_bytes_receiver_t *receiver = NULL;
    uint32_t size;
    /* Each transfer's struct starts with its size. */
    memcpy(&size, core->message, sizeof size);
    if (size > transfer->max_bytes) {
        return WP_ERR_TOO_LONG;
    }
    if (in->receiver || in->owes_answer) {
        return WP_ERR_BUSY;
    }
    wp_link_begin_handler(request);
    const bool has_handler = transfer->begin(*request, &receiver);
    const bool is_answered = wp_link_end_handler(request);
    if (!receiver) {
        return is_answered ? WP_OK : has_handler ? WP_ERR_DECLINED : WP_ERR_NO_HANDLER;
    }
    memset(in, 0, sizeof *in);
    in->receiver = receiver;
    in->request = *request;
    in->size = size;
    in->moved_at = in->pace_at = core->now;
    grant(core, in);
    return WP_OK;
}

static bool take_incoming(wp_link_core_t *core, const wp_link_service_entry_t *service, const uint8_t *packet,
                          size_t len)
{
    wp_link_incoming_bytes_t *in = (wp_link_incoming_bytes_t *)wp_link_service_state(core, service);
    const uint8_t type = packet[1];
    if (type < WP_LINK_TYPE_DATA || len < WP_LINK_TAG_SIZE || !in->receiver ||
        in->request.tag != wp_link_get16(packet + 2)) {
        return false;
    }
    const uint8_t *bytes = packet + WP_LINK_TAG_SIZE;
    len -= WP_LINK_TAG_SIZE;
    wp_err_t err =
        type == WP_LINK_TYPE_CANCEL ? WP_ERR_ABORTED : wp_link_admit(core, wp_link_find_message(service->id), false);
    if (err == WP_OK && (type == WP_LINK_TYPE_DATA ? len == 0 || len > in->granted - in->received : len < 4)) {
        err = WP_ERR_MALFORMED;
    } else if (err == WP_OK && type == WP_LINK_TYPE_FINISH &&
               (in->received != in->size || wp_link_get32(bytes) != in->crc)) {
        err = WP_ERR_DAMAGED;
    }
    if (err != WP_OK) {
        abort_incoming(core, in, err, err == WP_ERR_ABORTED);
        return true;
    }
    wp_link_begin_handler(&in->request);
    const bool is_taken =
        type == WP_LINK_TYPE_DATA ? in->receiver->data(in->request, bytes, len) : in->receiver->end(in->request);
    const bool is_answered = wp_link_end_handler(&in->request);
    if (type == WP_LINK_TYPE_FINISH) {
        end_incoming(in, is_taken ? WP_OK : WP_ERR_DECLINED, is_answered);
    } else if (!is_taken || is_answered) {
        abort_incoming(core, in, WP_ERR_DECLINED, is_answered);
    } else {
        in->received += (uint32_t)len;
        in->crc = wire_crc32_after(in->crc, bytes, len);
        in->moved_at = core->now;
    }
    advance_incoming(core, service);
    return true;
}

static void reset_incoming(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_incoming_bytes_t *in = (wp_link_incoming_bytes_t *)wp_link_service_state(core, service);
    if (core->mode == WP_LINK_MODE_CLOSED && in->receiver) {
        abort_incoming(core, in, WP_ERR_LINK_DOWN, true);
    }
    in->owes_answer = in->owes_answer && core->mode != WP_LINK_MODE_CLOSED;
}

const wp_link_service_ops_t wp_link_incoming_ops = {begin_incoming, take_incoming, advance_incoming, reset_incoming};

static bool is_pending(const wp_link_outgoing_bytes_t *out, const wp_link_service_entry_t *service)
{
    return out->pending->id == service->id && out->pending->tag == out->tag;
}

/* The receiver hears of every end. It ignores that, if it has ended the transfer itself. */
static void tidy_outgoing(wp_link_core_t *core, wp_link_outgoing_bytes_t *out, const wp_link_service_entry_t *service)
{
    uint8_t cancel[WP_LINK_TAG_SIZE];
    put_head(cancel, WP_LINK_TYPE_CANCEL, out->tag);
    if (out->stage != STAGE_IDLE && !is_pending(out, service) && wp_link_push(core, cancel, sizeof cancel)) {
        out->stage = STAGE_IDLE;
    }
}

wp_err_t wp_link_post_transfer(wp_link_core_t *core, const wp_link_service_entry_t *service, wp_link_encoder_t encode,
                               const void *msg, wp_link_bytes_reader_t read, void (*callback)(void), void *context)
{
    wp_link_outgoing_bytes_t *out = (wp_link_outgoing_bytes_t *)wp_link_service_state(core, service);
    uint32_t size;
    memcpy(&size, msg, sizeof size);
    wp_link_guard(core, true);
    tidy_outgoing(core, out, service);
    const wp_err_t err = size > ((const wp_link_transfer_config_t *)service->config)->max_bytes ? WP_ERR_TOO_LONG
                         : out->stage != STAGE_IDLE
                             ? WP_ERR_BUSY
                             : wp_link_push_request(core, service->id, encode, msg, callback, context, &out->pending);
    if (err == WP_OK) {
        out->pending->timeout_ms = STALL_MS;
        out->read = read;
        out->size = size;
        out->sent = out->crc = 0;
        out->tag = (uint16_t)out->pending->tag;
        out->stage = STAGE_OFFERED;
    }
    wp_link_guard(core, false);
    return err;
}

static bool take_credit(wp_link_core_t *core, const wp_link_service_entry_t *service, const uint8_t *packet, size_t len)
{
    wp_link_outgoing_bytes_t *out = (wp_link_outgoing_bytes_t *)wp_link_service_state(core, service);
    if (packet[1] != WP_LINK_TYPE_CREDIT || len < WP_LINK_TAG_SIZE + 8 || out->stage == STAGE_IDLE ||
        out->tag != wp_link_get16(packet + 2) || !is_pending(out, service)) {
        return false;
    }
    /* Credit cannot be taken back for bytes that have left. */
    const uint32_t total = least(wp_link_get32(packet + WP_LINK_TAG_SIZE), out->size);
    out->granted = total < out->sent ? out->sent : total;
    out->stage = out->stage == STAGE_OFFERED ? (uint8_t)STAGE_SENDING : out->stage;
    out->pending->sent_at = core->now;
    return true;
}

/* Queues the next packet, and returns false if it must wait. */
static bool send_piece(wp_link_core_t *core, wp_link_outgoing_bytes_t *out)
{
    uint8_t packet[WP_LINK_TAG_SIZE + WP_LINK_CHUNK_SIZE];
    uint8_t *bytes = packet + WP_LINK_TAG_SIZE;
    const size_t len = (size_t)least(out->granted - out->sent, WP_LINK_CHUNK_SIZE);
    put_head(packet, len > 0 ? WP_LINK_TYPE_DATA : WP_LINK_TYPE_FINISH, out->tag);
    if (len == 0) {
        wp_link_put32(bytes, out->crc);
        out->stage = wp_link_push(core, packet, WP_LINK_TAG_SIZE + 4) ? STAGE_FINISHED : STAGE_SENDING;
        return false;
    }
    void *context = out->pending->context;
    wp_link_guard(core, false);
    const bool is_read = out->read(context, out->sent, bytes, len);
    wp_link_guard(core, true);
    if (!is_read) {
        wp_link_finish_request(core, out->pending, WP_ERR_ABORTED);
    }
    if (!is_read || !wp_link_push(core, packet, WP_LINK_TAG_SIZE + len)) {
        return false;
    }
    out->sent += (uint32_t)len;
    out->crc = wire_crc32_after(out->crc, bytes, len);
    out->pending->sent_at = core->now;
    /* An adapter sends as the lock is given up. */
    wp_link_guard(core, false);
    wp_link_guard(core, true);
    return true;
}

static bool may_send(const wp_link_core_t *core, const wp_link_outgoing_bytes_t *out,
                     const wp_link_service_entry_t *service)
{
    return out->stage == STAGE_SENDING && !core->closing && is_pending(out, service) &&
           (out->sent < out->granted || out->sent == out->size);
}

static bool has_room(const wp_link_core_t *core)
{
    const size_t queued = core->queue_tail - core->queue_head;
    return queued <= BACKLOG && queued + WP_LINK_CHUNK_SIZE + SPARE_ROOM <= core->queue_size;
}

static void advance_outgoing(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    wp_link_outgoing_bytes_t *out = (wp_link_outgoing_bytes_t *)wp_link_service_state(core, service);
    unsigned count = 0;
    while (count++ < BURST && may_send(core, out, service) && has_room(core) && send_piece(core, out)) {
    }
    tidy_outgoing(core, out, service);
    core->has_more = core->has_more || may_send(core, out, service);
}

static void reset_outgoing(wp_link_core_t *core, const wp_link_service_entry_t *service)
{
    if (core->mode == WP_LINK_MODE_CLOSED) {
        ((wp_link_outgoing_bytes_t *)wp_link_service_state(core, service))->stage = STAGE_IDLE;
    }
}

const wp_link_service_ops_t wp_link_outgoing_ops = {NULL, take_credit, advance_outgoing, reset_outgoing};
