/** Runs a serial link on any Arduino Stream, from loop(). Use the link only there, and never in an interrupt. */
#ifndef WP_LINK_STREAM_H
#define WP_LINK_STREAM_H

#include <Arduino.h>

#include "wp_link_serial.h"

/**
 * Make it static. To log on the same Stream, print to this in its place: text then never lands inside a frame.
 * Printing waits for the Stream, as it always does.
 */
class wp_link_stream_t : public Print
{
  public:
    /**
     * Starts calling the other end, on a Stream that has begun. `seed` must differ from the other end's.
     * On an ESP32 it loads the states that are records, and returns false if NVS fails.
     */
    bool begin(Stream &stream, wp_link_core_t *core, uint32_t seed = new_seed());

    /** Takes what has arrived, runs its handlers, and writes what the Stream has room for. It never waits. */
    void poll();

    size_t write(uint8_t value) override;
    using Print::write;

  private:
    static uint32_t new_seed();
    bool write_frame();
    size_t write_rest(size_t most);

    Stream *stream_ = nullptr;
    wp_link_serial_t serial_ = {};
    /** How much to write at once while the Stream has never told its room. 0 once it has. */
    uint8_t guess_ = 1;
};

#endif
