/*
 * An input is a protocol's number, a sender, a size of piece, and steps. A step is `s` for silence, `f` with a codec's
 * number and a frame to seal, or any other letter with bytes as they are.
 */
#include "protocol.h"

enum {
    FRAMES,
    SKIPPED,
    DAMAGED,
    UNKNOWN,
    REFUSED,
    COUNTERS
};

typedef struct {
    uint32_t counters[COUNTERS];
    uint32_t hash;
    uint32_t heard;
    uint32_t passed_over;
    uint32_t framed_bytes;
    bool is_exact;
} outcome_t;

static outcome_t s_outcome;

static void note(const uint8_t *frame, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        s_outcome.hash = s_outcome.hash * 31 + frame[i];
    }
    s_outcome.framed_bytes += (uint32_t)len;
}

void fuzz_heard(const fuzz_codec_t *codec, const void *msg)
{
    uint8_t *frame = malloc(codec->max_size);
    size_t len;
    CHECK(codec->encode(msg, frame, codec->max_size, &len) == 0);
    note(frame, len);
    REACHED("a frame", true);
    s_outcome.heard++;
    s_outcome.is_exact = s_outcome.is_exact && codec->is_exact;
    free(frame);
}

void fuzz_passed_over(const uint8_t *frame, size_t len)
{
    note(frame, len);
    s_outcome.passed_over++;
}

static outcome_t parse(const fuzz_protocol_t *protocol, unsigned sender, fuzz_bytes_t input, size_t piece)
{
    const fuzz_parser_t *kind = protocol->parser;
    void *parser = malloc(kind->size);
    size_t fed = 0;
    s_outcome = (outcome_t){.is_exact = !kind->is_stuffed};
    kind->init(parser, sender % kind->senders);
    while (input.len > 0) {
        fuzz_bytes_t step = fuzz_step(&input);
        const uint8_t action = fuzz_byte(&step);
        if (action == 's') {
            kind->silence(parser);
            continue;
        }
        const fuzz_codec_t *codec = action == 'f' ? &protocol->codecs[fuzz_byte(&step) % protocol->codec_count] : NULL;
        uint8_t *bytes = fuzz_copy(step);
        if (codec && codec->seal) {
            codec->seal(bytes, step.len);
        }
        for (size_t at = 0; at < step.len; at += piece) {
            kind->feed(parser, bytes + at, step.len - at < piece ? step.len - at : piece);
        }
        fed += step.len;
        free(bytes);
    }
    kind->silence(parser);
    memcpy(s_outcome.counters, kind->counters(parser), sizeof s_outcome.counters);
    free(parser);

    CHECK(s_outcome.counters[FRAMES] == s_outcome.heard);
    CHECK(s_outcome.counters[UNKNOWN] + s_outcome.counters[REFUSED] == s_outcome.passed_over);
    /* Each byte is in one frame, or is counted as skipped. */
    CHECK(!s_outcome.is_exact || s_outcome.framed_bytes + s_outcome.counters[SKIPPED] == fed);
    return s_outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_bytes_t input = {data, size};
    const fuzz_protocol_t *protocol = fuzz_protocols[fuzz_byte(&input) % fuzz_protocol_count];
    const unsigned sender = fuzz_byte(&input);
    const size_t piece = fuzz_byte(&input) + 1u;
    const outcome_t whole = parse(protocol, sender, input, size + 1);
    const outcome_t cut = parse(protocol, sender, input, piece);
    CHECK(whole.hash == cut.hash && whole.heard == cut.heard);
    CHECK(whole.counters[SKIPPED] == cut.counters[SKIPPED] && whole.passed_over == cut.passed_over);
    return 0;
}
