/* What JavaScript needs to drive a C link as WebAssembly. c-end.ts adds a part for each role. */
#include <string.h>

#define IMPORT(name) __attribute__((import_module("test"), import_name(#name))) name

void IMPORT(heard_message)(size_t len, unsigned request);
void IMPORT(heard_answer)(void *context, int err, size_t len);
void IMPORT(heard_phase)(int phase);
void IMPORT(heard_role)(int role);
void IMPORT(heard_outdated)(int id, const char *name);

uint8_t io[70000];
static uint8_t s_heard[70000];
static wp_link_request_t s_requests[256];
static unsigned s_request_count;
size_t io_len;
#ifdef WP_LINK_SERIAL_H
wp_link_serial_t serial;
#endif

uint8_t *heard(void)
{
    return s_heard;
}

static unsigned keep(wp_link_request_t request)
{
    s_requests[s_request_count % 256] = request;
    return s_request_count++ % 256;
}

int refuse(unsigned request)
{
    return wp_link_refuse(s_requests[request]);
}

wp_link_counters_t *counters(wp_link_core_t *core)
{
    return &core->counters;
}

void set_longest_silence(wp_link_core_t *core, uint32_t ms)
{
    core->longest_silence_ms = ms;
}

int memcmp(const void *a, const void *b, size_t len)
{
    const uint8_t *left = a, *right = b;
    for (; len > 0 && *left == *right; len--) {
        left++, right++;
    }
    return len ? *left - *right : 0;
}

size_t strlen(const char *text)
{
    size_t len = 0;
    while (text[len]) {
        len++;
    }
    return len;
}
