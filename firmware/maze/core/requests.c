/* The link has checked each sender's role by the time that a handler runs. */
#include "server.h"

typedef maze_err_t (*reply_t)(maze_link_request_t request, const maze_answer_t *answer);

static bool may_ask(maze_link_server_t *link)
{
    return maze32_client_may_ask(client_of(link));
}

static maze_answer_t too_fast(void)
{
    return refused(MAZE_NOTICE_TOO_FAST);
}

/* The new state goes first, so that a client has it when its request resolves. */
static void conclude(maze_link_server_t *link, reply_t reply, maze_link_request_t request, maze_answer_t answer)
{
    maze32_publish(client_of(link)->server);
    reply(request, &answer);
}

static void on_join(maze_link_server_t *link, const maze_join_t *msg, maze_link_request_t request)
{
    conclude(link, maze_link_server_reply_join, request,
             may_ask(link) ? maze32_lobby_join(client_of(link), msg) : too_fast());
}

static void on_resume(maze_link_server_t *link, const maze_resume_t *msg, maze_link_request_t request)
{
    conclude(link, maze_link_server_reply_resume, request,
             may_ask(link) ? maze32_lobby_resume(client_of(link), msg) : too_fast());
}

static void on_observe(maze_link_server_t *link, const maze_observe_t *msg, maze_link_request_t request)
{
    (void)msg;
    conclude(link, maze_link_server_reply_observe, request,
             may_ask(link) ? maze32_lobby_observe(client_of(link)) : too_fast());
}

static void on_configure(maze_link_server_t *link, const maze_configure_t *msg, maze_link_request_t request)
{
    conclude(link, maze_link_server_reply_configure, request,
             may_ask(link) ? maze32_lobby_configure(client_of(link), msg) : too_fast());
}

static void on_start(maze_link_server_t *link, const maze_start_t *msg, maze_link_request_t request)
{
    (void)msg;
    conclude(link, maze_link_server_reply_start, request,
             may_ask(link) ? maze32_lobby_start(client_of(link)) : too_fast());
}

static void on_play_again(maze_link_server_t *link, const maze_play_again_t *msg, maze_link_request_t request)
{
    (void)msg;
    conclude(link, maze_link_server_reply_play_again, request,
             may_ask(link) ? maze32_lobby_play_again(client_of(link)) : too_fast());
}

/* Leaving is never refused. */
static void on_leave(maze_link_server_t *link, const maze_leave_t *msg, maze_link_request_t request)
{
    (void)msg;
    maze32_lobby_leave(client_of(link));
    conclude(link, maze_link_server_reply_leave, request, granted());
}

static void on_begin_setup(maze_link_server_t *link, const maze_begin_setup_t *msg, maze_link_request_t request)
{
    (void)msg;
    conclude(link, maze_link_server_reply_begin_setup, request,
             may_ask(link) ? maze32_setup_begin(client_of(link)) : too_fast());
}

static void on_scan_wifi(maze_link_server_t *link, const maze_scan_wifi_t *msg, maze_link_request_t request)
{
    (void)msg;
    conclude(link, maze_link_server_reply_scan_wifi, request,
             may_ask(link) ? maze32_setup_scan(client_of(link)) : too_fast());
}

static void on_save_wifi(maze_link_server_t *link, const maze_save_wifi_t *msg, maze_link_request_t request)
{
    conclude(link, maze_link_server_reply_save_wifi, request,
             may_ask(link) ? maze32_setup_save(client_of(link), msg) : too_fast());
}

const maze_link_server_handlers_t maze32_handlers = {
    .phase_changed = maze32_client_phase_changed,
    .on_join = on_join,
    .on_resume = on_resume,
    .on_observe = on_observe,
    .on_configure = on_configure,
    .on_start = on_start,
    .on_play_again = on_play_again,
    .on_leave = on_leave,
    .on_move = maze32_match_on_move,
    .on_drop_key = maze32_match_on_drop_key,
    .on_begin_setup = on_begin_setup,
    .on_scan_wifi = on_scan_wifi,
    .on_save_wifi = on_save_wifi,
};
