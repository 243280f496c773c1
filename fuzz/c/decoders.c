/* An input is a protocol's number, a codec's, whether to seal the frame, and then the bytes for that decoder. */
#include "protocol.h"

static const fuzz_protocol_t *s_protocol;

/* The struct starts full of nonsense, so that an encoder trips over whatever the decoder has left unset. */
static void *decode(const fuzz_codec_t *codec, const uint8_t *bytes, size_t len)
{
    uint8_t *copy = fuzz_copy((fuzz_bytes_t){bytes, len});
    void *msg = memset(malloc(codec->struct_size), 0xA5, codec->struct_size);
    const int err = codec->decode(msg, copy, len);
    CHECK(memcmp(copy, bytes, len) == 0);
    free(copy);
    if (err != 0) {
        free(msg);
        return NULL;
    }
    return msg;
}

/* The value must encode, in exactly the room that it needs, and its bytes must decode and encode to themselves. */
static void check_value(const fuzz_codec_t *codec, const void *msg, bool is_bridge, const fuzz_bytes_t *expected)
{
    uint8_t *bytes = malloc(codec->max_size);
    size_t len, len_again;
    const int err = codec->encode(msg, bytes, codec->max_size, &len);
    CHECK(err == 0 || (is_bridge && err == s_protocol->unsupported));
    if (err == 0) {
        CHECK(!expected || (len == expected->len && memcmp(bytes, expected->at, len) == 0));
        void *again = decode(codec, bytes, len);
        uint8_t *exact = malloc(len);
        CHECK(again);
        CHECK(len == 0 || codec->encode(msg, exact + 1, len - 1, &len_again) == s_protocol->no_room);
        CHECK(codec->encode(is_bridge ? msg : again, exact, len, &len_again) == 0);
        CHECK(len_again == len && memcmp(exact, bytes, len) == 0);
        free(exact);
        free(again);
    }
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_bytes_t input = {data, size};
    s_protocol = fuzz_protocols[fuzz_byte(&input) % fuzz_protocol_count];
    const fuzz_codec_t *codec = &s_protocol->codecs[fuzz_byte(&input) % s_protocol->codec_count];
    const fuzz_codec_t *today = &s_protocol->codecs[codec->today];
    const bool seals = fuzz_byte(&input) != 0;
    uint8_t *bytes = fuzz_copy(input);
    if (seals && codec->seal) {
        codec->seal(bytes, input.len);
    }
    void *msg = decode(codec, bytes, input.len);
    if (msg) {
        REACHED("a value", true);
        CHECK(input.len <= codec->max_size);
        check_value(codec, msg, codec != today, codec->is_exact ? &(fuzz_bytes_t){bytes, input.len} : NULL);
        if (codec != today) {
            check_value(today, msg, false, NULL);
        }
    }
    free(msg);
    free(bytes);
    return 0;
}
