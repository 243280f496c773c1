/* A generated protocol with its types erased, so that one target can drive several. glue.ts writes these tables. */
#pragma once

#include "fuzz.h"

/** One layout of a message. */
typedef struct fuzz_codec {
    const char *name;
    size_t struct_size;
    size_t max_size;
    /** Whether no other bytes give the same value. Reserved bits, and a bridge that drops a field, rule that out. */
    bool is_exact;
    /** The index of today's layout of the same message, which is this one's unless it is a bridge. */
    size_t today;
    int (*encode)(const void *msg, uint8_t *buf, size_t cap, size_t *len);
    int (*decode)(void *msg, const uint8_t *buf, size_t len);
    /** Makes the length and the checksum right, or is NULL if there are none. */
    void (*seal)(uint8_t *frame, size_t len);
} fuzz_codec_t;

/** A stream parser. It reports to fuzz_heard() and fuzz_passed_over(). */
typedef struct {
    size_t size;
    unsigned senders;
    void (*init)(void *parser, unsigned sender);
    void (*feed)(void *parser, const uint8_t *bytes, size_t len);
    void (*silence)(void *parser);
    /** Frames, skipped, damaged, unknown and refused. */
    const uint32_t *(*counters)(const void *parser);
    bool is_stuffed;
} fuzz_parser_t;

typedef struct {
    const fuzz_codec_t *codecs;
    size_t codec_count;
    int no_room;
    int unsupported;
    const fuzz_parser_t *parser;
} fuzz_protocol_t;

extern const fuzz_protocol_t *const fuzz_protocols[];
extern const size_t fuzz_protocol_count;

void fuzz_heard(const fuzz_codec_t *codec, const void *msg) __attribute__((weak));
void fuzz_passed_over(const uint8_t *frame, size_t len) __attribute__((weak));
