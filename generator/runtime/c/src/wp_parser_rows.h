/* The messages that a parser looks for. Private to this component. */
#pragma once

#include "wp_envelope.h"
#include "wp.h"

typedef struct {
    const wire_envelope_t *envelope;
    uint32_t senders; /* One bit for each role. */
    uint16_t id;
    uint16_t min_size;
    uint16_t max_size;
    bool open_ended; /* A part of it runs to the end, so only the envelope or silence can end it. */
    /* Reads the fields into the parser, and leaves the envelope unchecked. */
    wp_err_t (*decode)(wp_parser_t *parser, const uint8_t *frame, size_t len);
    void (*deliver)(wp_parser_t *parser);
} wire_row_t;

/* Rows with the same envelope are together. A row with no envelope ends the table. */
extern const wire_row_t wp_parser_rows[];
