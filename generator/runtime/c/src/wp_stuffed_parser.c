/* What lies between two delimiters is one frame, or is damaged. */
#include "wp_frames.h"
#include "wp_parser_rows.h"

static void judge(wp_parser_t *parser, size_t run)
{
    wp_parser_counters_t *counters = &parser->counters;
    const uint8_t *frame = parser->buffer;
    const size_t size = wire_unstuff_run(&s_stuffing, frame, run, parser->buffer, run);
    const wire_envelope_t *checked = NULL;
    uint32_t *counter = &counters->damaged;
    bool is_intact = false;
    for (const wire_row_t *row = wp_parser_rows; row->envelope && size != WIRE_BAD_STUFFING; row++) {
        if ((row->senders & parser->senders) == 0) {
            continue;
        }
        if (row->envelope != checked) {
            checked = row->envelope;
            is_intact = wire_frame_fault(checked, frame, size) == WP_OK;
        }
        if (!is_intact) {
            continue;
        }
        if (wire_get_slot(frame + checked->id.at, &checked->id) != row->id) {
            counter = counter == &counters->refused ? counter : &counters->unknown;
        } else if (size < row->min_size || size > row->max_size || row->decode(parser, frame, size) != WP_OK) {
            counter = &counters->refused;
        } else {
            counters->frames++;
            row->deliver(parser);
            return;
        }
    }
    ++*counter;
    if (counter == &counters->damaged) {
        counters->skipped += (uint32_t)run;
    } else if (parser->handlers->passed_over) {
        parser->handlers->passed_over(parser->context, frame, size);
    }
}

void wp_parser_silence(wp_parser_t *parser)
{
    parser->counters.skipped += (uint32_t)parser->end;
    parser->end = 0;
    parser->is_lost = false;
}

void wp_parser_feed(wp_parser_t *parser, const uint8_t *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        if (bytes[i] != s_stuffing.delimiter) {
            if (parser->end == sizeof parser->buffer) {
                wp_parser_silence(parser);
                parser->is_lost = true;
            }
            parser->buffer[parser->end++] = bytes[i];
        } else if (parser->is_lost) {
            wp_parser_silence(parser);
        } else if (parser->end > 0) {
            judge(parser, parser->end);
            parser->end = 0;
        }
    }
}
