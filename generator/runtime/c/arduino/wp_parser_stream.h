/** Runs the stream parser on any Arduino Stream, from loop(). */
#ifndef WP_PARSER_STREAM_H
#define WP_PARSER_STREAM_H

#include <Arduino.h>

#include "wp.h"

class wp_parser_stream_t
{
  public:
    /** The parser hears of silence once the Stream has had no byte for more than `silence_ms`. */
    void begin(Stream &stream, wp_parser_t *parser, uint16_t silence_ms = 20)
    {
        stream_ = &stream;
        parser_ = parser;
        silence_ms_ = silence_ms;
        is_silent_ = true;
    }

    /** Takes what has arrived, and runs its handlers. It never waits. */
    void poll()
    {
        /* The clock is read first, so that a byte which comes meanwhile is not taken for silence. */
        const uint32_t now = millis();
        int count = stream_ ? stream_->available() : 0;
        if (count > 0) {
            heard_at_ = millis();
            is_silent_ = false;
        } else if (!is_silent_ && now - heard_at_ > silence_ms_) {
            is_silent_ = true;
            wp_parser_silence(parser_);
        }
        for (int read; count > 0 && (read = stream_->read()) >= 0; count--) {
            const uint8_t value = (uint8_t)read;
            wp_parser_feed(parser_, &value, 1);
        }
    }

  private:
    Stream *stream_ = nullptr;
    wp_parser_t *parser_ = nullptr;
    uint32_t heard_at_ = 0;
    uint16_t silence_ms_ = 0;
    bool is_silent_ = true;
};

#endif
