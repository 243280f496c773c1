#include "wp_parser_rows.h"

/* What starts at the first byte held. Where envelopes disagree, the last of these wins. */
typedef enum {
    FOUND_NOTHING,
    FOUND_DAMAGED,
    FOUND_MORE,
    FOUND_UNKNOWN,
    FOUND_REFUSED,
    FOUND_FRAME,
    FOUND_UNDECIDED, /* A frame that the next bytes may turn into a longer one. */
} found_t;

typedef struct {
    found_t found;
    size_t size;
    const wire_row_t *row;
} finding_t;

/* One envelope's try at the bytes held. */
typedef struct {
    wp_parser_t *parser;
    const wire_row_t *rows;
    const uint8_t *held;
    size_t have;
    uint32_t id;
} probe_t;

static finding_t finding(found_t found, size_t size, const wire_row_t *row)
{
    const finding_t result = {found, size, row};
    return result;
}

/* The envelope's next message with the frame's id, from `row` on. */
static const wire_row_t *candidate(const probe_t *probe, const wire_row_t *row)
{
    for (; row->envelope == probe->rows->envelope; row++) {
        if (row->id == probe->id && (row->senders & probe->parser->senders) != 0) {
            return row;
        }
    }
    return NULL;
}

static bool fits(const wire_row_t *row, size_t size)
{
    return size >= row->min_size && size <= row->max_size;
}

static bool ends_by_itself(const wire_row_t *row)
{
    const wire_envelope_t *envelope = row->envelope;
    const bool vouched = envelope->checksum.slot.size > 0 || envelope->footer.size > 0;
    return (envelope->footer.size > 0 || !row->open_ended) && (vouched || !envelope->ends_at_silence);
}

static const wire_row_t *first_decoded(const probe_t *probe, size_t size, bool self_ending)
{
    for (const wire_row_t *row = candidate(probe, probe->rows); row; row = candidate(probe, row + 1)) {
        const bool possible = fits(row, size) && (!self_ending || ends_by_itself(row));
        if (possible && row->decode(probe->parser, probe->held, size) == WP_OK) {
            return row;
        }
    }
    return NULL;
}

/* Judges the first `size` bytes, which are one frame or none. */
static finding_t judge(const probe_t *probe, size_t size)
{
    const wire_envelope_t *envelope = probe->rows->envelope;
    const wp_err_t fault = wire_frame_fault(envelope, probe->held, size);
    if (fault != WP_OK) {
        return finding(fault == WP_ERR_DAMAGED ? FOUND_DAMAGED : FOUND_NOTHING, 0, NULL);
    }
    const wire_row_t *row = first_decoded(probe, size, false);
    if (row) {
        return finding(FOUND_FRAME, size, row);
    }
    /* With nothing to vouch for it, such a frame is more likely noise, which may have real frames inside it. */
    if (envelope->checksum.slot.size == 0 && envelope->footer.size == 0 && envelope->sync.size < 2) {
        return finding(FOUND_NOTHING, 0, NULL);
    }
    return finding(candidate(probe, probe->rows) ? FOUND_REFUSED : FOUND_UNKNOWN, size, NULL);
}

static finding_t more(bool quiet)
{
    return finding(quiet ? FOUND_NOTHING : FOUND_MORE, 0, NULL);
}

#define MAY_COME SIZE_MAX

/* The size of a frame of any message but `except` at `at` in the bytes held, 0 for none, or MAY_COME. */
static size_t frame_end(probe_t probe, size_t at, bool is_final, const wire_row_t *except)
{
    const wire_envelope_t *envelope = probe.rows->envelope;
    const size_t have = (probe.have > envelope->max_size ? (size_t)envelope->max_size + 1 : probe.have) - at;
    const uint8_t *held = probe.held + at;
    size_t end = 0;
    if (have < envelope->header_size) {
        return is_final ? 0 : MAY_COME;
    }
    probe.id = wire_get_slot(held + envelope->id.at, &envelope->id);
    for (const wire_row_t *row = candidate(&probe, probe.rows); row; row = candidate(&probe, row + 1)) {
        if (row == except || !ends_by_itself(row)) {
            continue;
        }
        size_t size = row->min_size;
        wp_err_t result = WP_ERR_TRUNCATED;
        while (size <= have && fits(row, size) &&
               (result = row->decode(probe.parser, held, size)) == WP_ERR_TRUNCATED) {
            size++;
        }
        if (result == WP_ERR_TRUNCATED && fits(row, size) && !is_final) {
            return MAY_COME;
        }
        if (result == WP_OK && size > end && wire_frame_fault(envelope, held, size) == WP_OK) {
            end = size;
        }
    }
    return end;
}

/*
 * A frame can be the start of a longer one: many a CRC is still right when a zero follows it.
 * The longer one wins, unless another frame starts where the shorter one ends.
 */
static size_t settled_size(const probe_t *probe, size_t size, const wire_row_t *row, bool is_final)
{
    const size_t longer = frame_end(*probe, 0, is_final, row);
    if (longer == MAY_COME || longer <= size) {
        return longer == MAY_COME ? MAY_COME : size;
    }
    const size_t next = frame_end(*probe, size, is_final, NULL);
    return next == MAY_COME ? MAY_COME : next > 0 ? size : longer;
}

static uint32_t hash_of(const uint8_t *bytes, size_t size)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++) {
        hash = hash * 257u + bytes[i];
    }
    return hash;
}

/* Whether a message answers the last one. The same frame again is a retry, unless an answer could be its echo. */
static bool is_due(const probe_t *probe, const wire_row_t *row, size_t size)
{
    const wp_parser_t *parser = probe->parser;
    const wire_row_t *last = (const wire_row_t *)parser->last_row;
    if (!last || parser->last_header != hash_of(probe->held, row->envelope->header_size)) {
        return false;
    }
    const bool is_retry = parser->last_frame == hash_of(probe->held, size) &&
                          (row->min_size != row->max_size || last->min_size != last->max_size);
    return ((row->senders & last->senders) != 0) == is_retry;
}

/* Picks among the messages that the bytes held can be, given that `first` is the shortest. */
static finding_t choose(const probe_t *probe, size_t size, const wire_row_t *first, bool quiet)
{
    const wire_envelope_t *envelope = first->envelope;
    if (first == candidate(probe, probe->rows) && !candidate(probe, first + 1)) {
        return finding(FOUND_FRAME, size, first);
    }
    if (envelope->ends_at_silence) {
        size = settled_size(probe, size, first, quiet || probe->have > envelope->max_size);
    }
    if (size == MAY_COME) {
        return finding(FOUND_UNDECIDED, 0, NULL);
    }
    for (const wire_row_t *row = candidate(probe, probe->rows); row; row = candidate(probe, row + 1)) {
        const bool possible = fits(row, size) && ends_by_itself(row) && is_due(probe, row, size);
        if (possible && row->decode(probe->parser, probe->held, size) == WP_OK) {
            return finding(FOUND_FRAME, size, row);
        }
    }
    return finding(FOUND_FRAME, size, first_decoded(probe, size, true));
}

/* A message ends by itself when its fields, and then its envelope, are right at some size. */
static finding_t probe_without_length(const probe_t *probe, bool quiet)
{
    const wire_envelope_t *envelope = probe->rows->envelope;
    bool waits_for_silence = envelope->ends_at_silence;
    size_t longest = 0;
    for (const wire_row_t *row = candidate(probe, probe->rows); row; row = candidate(probe, row + 1)) {
        if (!ends_by_itself(row)) {
            waits_for_silence = true;
        } else if (row->max_size > longest) {
            longest = row->max_size;
        }
    }
    for (size_t size = probe->parser->tried + 1; size <= probe->have && size <= longest; size++) {
        const wire_row_t *row = first_decoded(probe, size, true);
        if (row && wire_frame_fault(envelope, probe->held, size) == WP_OK) {
            return choose(probe, size, row, quiet);
        }
    }
    if (waits_for_silence ? probe->have > envelope->max_size : probe->have >= longest) {
        return finding(FOUND_NOTHING, 0, NULL);
    }
    if (!waits_for_silence || !quiet) {
        return more(quiet);
    }
    /* Only the first try at these bytes can be a frame that was damaged. The later ones start inside it. */
    const finding_t whole = judge(probe, probe->have);
    return whole.found == FOUND_DAMAGED && probe->parser->tried == 0 ? finding(FOUND_NOTHING, 0, NULL) : whole;
}

static bool could_start(const wire_envelope_t *envelope, const uint8_t *held, size_t have)
{
    const wire_bytes_t *addresses = &envelope->addresses;
    bool known = addresses->size == 0 || addresses->at >= have;
    for (size_t i = 0; !known && i < addresses->size; i++) {
        known = (uint8_t)addresses->bytes[i] == held[addresses->at];
    }
    return known && memcmp(held, envelope->sync.bytes, have < envelope->sync.size ? have : envelope->sync.size) == 0;
}

/* `rows` is the first message in an envelope that the parser's sender uses. */
static finding_t probe_envelope(wp_parser_t *parser, const wire_row_t *rows, bool quiet)
{
    const wire_envelope_t *envelope = rows->envelope;
    probe_t probe = {parser, rows, parser->buffer + parser->start, parser->end - parser->start, 0};
    if (!could_start(envelope, probe.held, probe.have)) {
        return finding(FOUND_NOTHING, 0, NULL);
    }
    if (probe.have < envelope->header_size) {
        return more(quiet);
    }
    probe.id = wire_get_slot(probe.held + envelope->id.at, &envelope->id);
    if (envelope->length.size == 0) {
        return probe_without_length(&probe, quiet);
    }
    const int64_t size = wire_claimed_size(envelope, probe.held);
    if (size < envelope->header_size + envelope->trailer_size || size > envelope->max_size) {
        return finding(FOUND_NOTHING, 0, NULL);
    }
    return probe.have < (size_t)size ? more(quiet) : judge(&probe, (size_t)size);
}

static finding_t probe_all(wp_parser_t *parser, bool quiet)
{
    finding_t best = finding(FOUND_NOTHING, 0, NULL);
    const wire_envelope_t *probed = NULL;
    for (const wire_row_t *row = wp_parser_rows; row->envelope && best.found < FOUND_FRAME; row++) {
        if (row->envelope != probed && (row->senders & parser->senders) != 0) {
            const finding_t next = probe_envelope(parser, row, quiet);
            best = next.found > best.found ? next : best;
            probed = row->envelope;
        }
    }
    return best;
}

static void scan(wp_parser_t *parser, bool quiet)
{
    wp_parser_counters_t *counters = &parser->counters;
    while (parser->start < parser->end) {
        const finding_t next = probe_all(parser, quiet);
        if (next.found == FOUND_UNDECIDED) {
            return;
        }
        if (next.found == FOUND_MORE) {
            parser->tried = parser->end - parser->start;
            return;
        }
        const uint8_t *frame = parser->buffer + parser->start;
        parser->start += next.size > 0 ? next.size : 1;
        parser->tried = 0;
        if (next.found == FOUND_FRAME) {
            if (next.row->envelope->length.size == 0) {
                parser->last_row = next.row;
                parser->last_header = hash_of(frame, next.row->envelope->header_size);
                parser->last_frame = hash_of(frame, next.size);
            }
            counters->frames++;
            next.row->deliver(parser);
        } else if (next.size > 0) {
            ++*(next.found == FOUND_REFUSED ? &counters->refused : &counters->unknown);
            if (parser->handlers->passed_over) {
                parser->handlers->passed_over(parser->context, frame, next.size);
            }
        } else {
            counters->damaged += next.found == FOUND_DAMAGED ? 1u : 0u;
            counters->skipped++;
        }
    }
}

void wp_parser_feed(wp_parser_t *parser, const uint8_t *bytes, size_t len)
{
    while (len > 0) {
        if (parser->end == sizeof parser->buffer) {
            parser->end -= parser->start;
            memmove(parser->buffer, parser->buffer + parser->start, parser->end);
            parser->start = 0;
        }
        const size_t room = sizeof parser->buffer - parser->end;
        const size_t taken = len < room ? len : room;
        memcpy(parser->buffer + parser->end, bytes, taken);
        parser->end += taken;
        bytes += taken;
        len -= taken;
        scan(parser, false);
    }
}

void wp_parser_silence(wp_parser_t *parser)
{
    scan(parser, true);
}
