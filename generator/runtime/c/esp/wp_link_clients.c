#include "wp_link_clients.h"

#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#include "wp_link_private.h"
#include "wp_link_task.h"

/* How long a client may accept no byte. It is far longer than a heartbeat, since Wi-Fi has its pauses. */
#define LEAST_STALL_MS 5000u

static ssize_t put(const wp_link_httpd_client_t *client, const uint8_t *bytes, size_t len)
{
    return client->session ? client->httpd->tls->encrypt(client->session, bytes, len)
                           : send(client->fd, bytes, len, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static ssize_t get(const wp_link_httpd_client_t *client, uint8_t *bytes, size_t len)
{
    return client->session ? client->httpd->tls->decrypt(client->session, bytes, len)
                           : recv(client->fd, bytes, len, MSG_DONTWAIT);
}

static void flush(wp_link_httpd_client_t *client)
{
    uint8_t *out = client->httpd->out;
    size_t len;
    while (client->stage == WP_LINK_STAGE_OPEN &&
           (len = wp_link_rfc6455_peek(&client->frames, client->core, out, sizeof client->httpd->out)) > 0) {
        const ssize_t sent = put(client, out, len);
        if (sent > 0) {
            client->blocked = false;
            wp_link_rfc6455_wrote(&client->frames, client->core, (size_t)sent);
        } else if (sent < 0 && !wp_link_clients_would_block()) {
            client->stage = WP_LINK_STAGE_BROKEN;
        } else {
            client->blocked_at = client->blocked ? client->blocked_at : wp_link_task_now();
            client->blocked = true;
            return;
        }
    }
}

/* A message leaves on its sender's task, before the lock is given up, so frames never interleave. */
void wp_link_clients_guard(void *owner, bool enter)
{
    wp_link_httpd_client_t *client = (wp_link_httpd_client_t *)owner;
    if (enter) {
        wp_link_clients_lock(client->httpd);
        wp_link_check_pause(client->core, wp_link_task_now());
        return;
    }
    if (!client->blocked) {
        flush(client);
    }
    wp_link_clients_unlock(client->httpd);
}

void wp_link_clients_close(wp_link_httpd_t *httpd, httpd_handle_t server, int fd)
{
    if (httpd->close_fn) {
        httpd->close_fn(server, fd);
    } else {
        close(fd);
    }
}

static void drop(wp_link_httpd_client_t *client)
{
    static const uint8_t close_frame[] = {0x88, 0};
    if (client->frames.sent == 0) {
        (void)put(client, close_frame, sizeof close_frame);
    }
    client->stage = WP_LINK_STAGE_BROKEN;
    wp_link_websocket_closed(client->core);
    wp_link_clients_unlock(client->httpd);
    if (client->session) {
        client->httpd->tls->release(client->session);
    }
    wp_link_clients_close(client->httpd, client->httpd->server, client->fd);
    wp_link_clients_lock(client->httpd);
    client->stage = WP_LINK_STAGE_FREE;
}

/* Reads one buffer at most, so that each client gets its turn. */
static bool read_once(wp_link_httpd_client_t *client, uint32_t now)
{
    uint8_t *in = client->httpd->in;
    const size_t room = wp_link_inbox_room(client->core, 1);
    /* The rest of a large message waits in the socket until a buffer is free. */
    client->is_starved = room == 0;
    if (client->is_starved) {
        return true;
    }
    const ssize_t len = get(client, in, room < sizeof client->httpd->in ? room : sizeof client->httpd->in);
    return len > 0 ? wp_link_rfc6455_read(&client->frames, client->core, in, (size_t)len, now)
                   : len < 0 && wp_link_clients_would_block();
}

static void serve(wp_link_httpd_client_t *client)
{
    const uint32_t now = wp_link_task_now();
    if (client->stage == WP_LINK_STAGE_TAKEN) {
        memset(&client->frames, 0, sizeof client->frames);
        client->blocked = false;
        client->stage = WP_LINK_STAGE_OPEN;
        wp_link_websocket_accept(client->core, client->first_role, now);
    }
    if (client->stage < WP_LINK_STAGE_OPEN) {
        /* A server's state is attended to, with or without clients. */
        (void)wp_link_advance(client->core, now);
        return;
    }
    /* Reading comes first: after a slow handler, the heartbeats are waiting in the socket. */
    const bool alive = !client->httpd->stopping && read_once(client, now) && wp_link_websocket_tick(client->core, now);
    if (alive) {
        flush(client);
    }
    const uint32_t stall = client->blocked ? wp_link_task_now() - client->blocked_at : 0;
    if (!alive || client->stage == WP_LINK_STAGE_BROKEN || (stall > LEAST_STALL_MS && stall > WP_LINK_OWN_TIMEOUT_MS)) {
        drop(client);
    }
}

static bool await_sockets(wp_link_httpd_t *httpd)
{
    /* select() waits a tick longer than it is told to. So where a tick is the whole period, on_tick needs a delay. */
    const long tick_ms = httpd->options.on_tick ? (long)portTICK_PERIOD_MS : 0;
    const bool delays = tick_ms >= WP_LINK_POLL_MS;
    struct timeval poll = {0, delays ? 0 : (WP_LINK_POLL_MS - tick_ms) * 1000};
    fd_set readable, writable;
    int highest = -1;
    bool unread = false;
    FD_ZERO(&readable);
    FD_ZERO(&writable);
    wp_link_clients_lock(httpd);
    for (size_t i = 0; i < httpd->client_count; i++) {
        const wp_link_httpd_client_t *client = &httpd->clients[i];
        if (client->stage == WP_LINK_STAGE_OPEN) {
            if (!client->is_starved) {
                FD_SET(client->fd, &readable);
                unread = unread || (client->session && httpd->tls->has_unread(client->session));
            }
            if (client->blocked || client->core->has_more) {
                FD_SET(client->fd, &writable);
            }
            highest = client->fd > highest ? client->fd : highest;
        }
    }
    wp_link_clients_unlock(httpd);
    const bool ready = unread || (highest >= 0 && select(highest + 1, &readable, &writable, NULL, &poll) != 0);
    if (!ready && (highest < 0 || delays)) {
        vTaskDelay(WP_LINK_POLL_TICKS);
    }
    return ready;
}

void wp_link_clients_run(void *adapter)
{
    wp_link_httpd_t *httpd = (wp_link_httpd_t *)adapter;
    unsigned busy_rounds = 0;
    for (bool stopping = false; !stopping;) {
        wp_link_task_rest(&busy_rounds, await_sockets(httpd));
        if (httpd->options.on_tick) {
            httpd->options.on_tick(httpd->options.context, wp_link_task_now());
        }
        wp_link_clients_lock(httpd);
        stopping = httpd->stopping;
        for (size_t i = 0; i < httpd->client_count; i++) {
            serve(&httpd->clients[i]);
        }
        httpd->running = !stopping;
        wp_link_clients_unlock(httpd);
    }
    vTaskDelete(NULL);
}
