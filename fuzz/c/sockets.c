/* The far ends of a WebSocket server, with its RFC 6455 frames, of a WebSocket client, and of a packet link. */
#include "lab_link_private.h"
#include "lab_link_rfc6455.h"
#include "transports.h"

static lab_link_rfc6455_t *frames_of(const lab_link_core_t *core)
{
    static lab_link_rfc6455_t s_frames[2];
    return &s_frames[core->server && core != lab_link_client_at(core->server, 0)];
}

static void server_close(lab_link_core_t *core)
{
    memset(frames_of(core), 0, sizeof(lab_link_rfc6455_t));
    lab_link_websocket_closed(core);
}

static void server_connect(lab_link_core_t *core, uint32_t now)
{
    server_close(core);
    lab_link_websocket_accept(core, LAB_LINK_ROLE_PAGE, now);
}

/* Reads as the adapter does. What finds no buffer is lost, as if the far end had left it out. */
static void server_pour(lab_link_core_t *core, fuzz_bytes_t bytes, uint32_t now)
{
    lab_link_rfc6455_t *frames = frames_of(core);
    for (size_t len; bytes.len > 0 && (len = lab_link_inbox_room(core, 1)) > 0; bytes.at += len, bytes.len -= len) {
        len = len < bytes.len ? len : bytes.len;
        uint8_t *copy = fuzz_copy((fuzz_bytes_t){bytes.at, len});
        if (!lab_link_rfc6455_read(frames, core, copy, len, now)) {
            server_close(core);
        }
        free(copy);
        CHECK(frames->header_len <= sizeof frames->header && frames->pong_len <= sizeof frames->pong);
    }
}

/* A mask of zeros leaves the payload as it is. */
static void server_frame(lab_link_core_t *core, uint8_t first, fuzz_bytes_t payload, uint32_t now)
{
    const uint8_t brief[6] = {first, (uint8_t)(0x80 | payload.len)};
    const uint8_t longer[8] = {first, 0x80 | 126, (uint8_t)(payload.len >> 8), (uint8_t)payload.len};
    server_pour(core, payload.len < 126 ? (fuzz_bytes_t){brief, 6} : (fuzz_bytes_t){longer, 8}, now);
    server_pour(core, payload, now);
}

static void server_deliver(lab_link_core_t *core, fuzz_bytes_t packet, uint32_t now)
{
    server_frame(core, 0x82, packet, now);
}

static void server_forge(lab_link_core_t *core, fuzz_bytes_t frame, uint32_t now)
{
    const uint8_t first = fuzz_byte(&frame);
    server_frame(core, first, frame, now);
}

static void server_drain(lab_link_core_t *core, size_t room, uint32_t now)
{
    lab_link_rfc6455_t *frames = frames_of(core);
    uint8_t bytes[100];
    if (!lab_link_websocket_tick(core, now)) {
        server_close(core);
    }
    for (size_t len; room > 0 && (len = lab_link_rfc6455_peek(frames, core, bytes, sizeof bytes)) > 0; room -= len) {
        len = len < room ? len : room;
        lab_link_rfc6455_wrote(frames, core, len);
    }
}

const transport_t server_transport = {server_connect, server_deliver, server_forge, server_pour, server_drain};

static void client_deliver(lab_link_core_t *core, fuzz_bytes_t packet, uint32_t now)
{
    lab_link_websocket_receive(core, packet.at, packet.len, now);
}

static void client_drain(lab_link_core_t *core, size_t room, uint32_t now)
{
    (void)lab_link_websocket_tick(core, now);
    for (size_t len; lab_link_websocket_next(core, &len) && len <= room; room -= len) {
        lab_link_websocket_sent(core);
    }
}

const transport_t client_transport = {lab_link_websocket_connect, client_deliver, client_deliver, client_deliver,
                                      client_drain};

#if __has_include("lab_link_packet.h")
static void packet_connect(lab_link_core_t *core, uint32_t now)
{
    lab_link_packet_start(core, 0, now);
}

static void packet_deliver(lab_link_core_t *core, fuzz_bytes_t packet, uint32_t now)
{
    (void)lab_link_packet_receive(core, packet.at, packet.len, now);
}

static void packet_drain(lab_link_core_t *core, size_t room, uint32_t now)
{
    lab_link_packet_tick(core, now);
    for (size_t len; lab_link_packet_next(core, &len) && len <= room; room -= len) {
        lab_link_packet_sent(core);
    }
}

const transport_t packet_transport = {packet_connect, packet_deliver, packet_deliver, packet_deliver, packet_drain};
#endif
