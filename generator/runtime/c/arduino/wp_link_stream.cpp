/* PlatformIO also builds the library without Arduino, as for tests on the `native` platform. */
#ifdef ARDUINO

#include "wp_link_stream.h"

#ifdef ESP_PLATFORM
#include "esp_random.h"
#endif

#include "wp_link_private.h"

/* A whole window of frames. It bounds a poll, however fast the Stream is. */
#define FRAMES_PER_POLL 8
#define LONGEST_WRITE_US 1000u

/* A send after a long delay() must fail, since the peer has given up. */
static void guard(void *core, bool enter)
{
    if (enter) {
        wp_link_check_pause((wp_link_core_t *)core, millis());
    }
}

uint32_t wp_link_stream_t::new_seed()
{
#if defined(ESP_PLATFORM)
    return esp_random();
#elif defined(__AVR__)
    /* RAM comes up with noise in it, and a reset leaves it as it was. */
    static uint32_t s_seed __attribute__((section(".noinit")));
    return s_seed += micros() | 1;
#else
    return micros();
#endif
}

bool wp_link_stream_t::begin(Stream &stream, wp_link_core_t *core, uint32_t seed)
{
    const bool is_loaded = wp_link_load(core->server) == 0;
    stream_ = &stream;
    guess_ = 1;
    wp_link_set_guard(core, guard, core);
    wp_link_serial_start(&serial_, core, seed, millis());
    return is_loaded;
}

void wp_link_stream_t::poll()
{
    if (!stream_) {
        return;
    }
    uint8_t bytes[16];
    size_t len = sizeof bytes;
    for (uint8_t i = 0; i < FRAMES_PER_POLL * WP_LINK_SERIAL_FRAME_SIZE / sizeof bytes && len == sizeof bytes; i++) {
        /* readBytes() would wait for more. */
        int value;
        for (len = 0; len < sizeof bytes && stream_->available() > 0 && (value = stream_->read()) >= 0;) {
            bytes[len++] = (uint8_t)value;
        }
        wp_link_serial_receive(&serial_, bytes, len, millis());
    }
    for (uint8_t i = 0; i < FRAMES_PER_POLL && wp_link_serial_next(&serial_, millis()) && write_frame(); i++) {
    }
}

/*
 * Returns whether the Stream may take more. A Stream that cannot tell its room always says 0, as a full one does.
 * SoftwareSerial is one, and its write returns only when the bytes are out. So such a Stream gets one write in each
 * poll, of as many bytes as it has been seen to take in a millisecond.
 */
bool wp_link_stream_t::write_frame()
{
    const int told = stream_->availableForWrite();
    if (told > 0) {
        guess_ = 0;
    }
    const uint32_t start = micros();
    const size_t len = write_rest(told > 0 ? (size_t)told : guess_);
    const uint32_t took = micros() - start;
    if (took > LONGEST_WRITE_US) {
        guess_ -= guess_ / 2;
    } else if (took < LONGEST_WRITE_US / 2 && len == guess_) {
        guess_ *= 2;
    }
    return guess_ == 0 && len > 0;
}

/* Offers the Stream some of the frame under way, and returns how much it took. What it left is offered again. */
size_t wp_link_stream_t::write_rest(size_t most)
{
    size_t len;
    const uint8_t *rest = wp_link_serial_rest(&serial_, &len);
    len = len < most ? len : most;
    const size_t taken = len > 0 ? stream_->write(rest, len) : 0;
    /* Some Streams return -1 for a failure. */
    len = taken <= len ? taken : 0;
    wp_link_serial_sent(&serial_, len);
    return len;
}

size_t wp_link_stream_t::write(uint8_t value)
{
    if (!stream_) {
        return 0;
    }
    while (write_rest(WP_LINK_SERIAL_FRAME_SIZE) > 0) {
    }
    return stream_->write(value);
}

#endif
