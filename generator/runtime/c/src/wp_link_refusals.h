/** What the locators share. Each reads a refused message again, to say where its fault is. */
#ifndef WP_LINK_REFUSALS_H
#define WP_LINK_REFUSALS_H

#include <stdarg.h>

#include "wp_link_private.h"
#include "wp_wire.h"

static inline void wire_watch(wp_link_core_t *core, wp_link_teller_t tell, void (*hook)(void))
{
    wp_link_guard(core, true);
    core->tell_refusal = hook ? tell : NULL;
    core->refusal_hook = hook;
    wp_link_guard(core, false);
}

static inline wp_link_refusal_t wire_refusal_of(wp_err_t err, unsigned key)
{
    const wp_link_definition_t *definition = wp_link_find_message((uint8_t)key);
    const wp_link_refusal_t refusal = {definition ? definition->name : "", (uint8_t)key, err, 0, ""};
    return refusal;
}

/* The end of a path that grows too long is lost. */
static inline void wire_insert(wp_link_refusal_t *refusal, size_t at, char c)
{
    if (at < sizeof refusal->path - 1) {
        memmove(refusal->path + at + 1, refusal->path + at, sizeof refusal->path - 2 - at);
        refusal->path[at] = c;
    }
}

/* Puts `outer` in front of the path, with one more argument, a size_t, in each "[]". A short message has no path. */
static inline wp_err_t wire_blame(wp_link_refusal_t *refusal, wp_err_t err, const char *outer, ...)
{
    va_list indexes;
    va_start(indexes, outer);
    if (refusal->path[0] != '\0' && refusal->path[0] != '[') {
        wire_insert(refusal, 0, '.');
    }
    for (size_t at = 0; *outer != '\0' && err != WP_ERR_TRUNCATED; outer++) {
        wire_insert(refusal, at++, *outer);
        if (outer[0] == '[' && outer[1] == ']') {
            const size_t first = at;
            for (size_t rest = va_arg(indexes, size_t); rest > 0 || at == first; rest /= 10, at++) {
                wire_insert(refusal, first, (char)('0' + rest % 10));
            }
        }
    }
    va_end(indexes);
    return err;
}

#endif
