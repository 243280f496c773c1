// Two links of two libraries, joined by Streams in RAM, and a parser of a third. It prints what it finds.
#include <far.h>
#include <far_link_stream.h>
#include <meter.h>
#include <meter_parser_stream.h>
#include <near.h>
#include <near_link_stream.h>

/** Holds what is written until it is read. With `us_per_byte` it is as SoftwareSerial: slow, and silent about its room.
 */
struct Cable : Stream {
    Cable *other;
    uint8_t bytes[48], count, room, longest_write = 255;
    unsigned us_per_byte, writes, overfilled;

    int available() override
    {
        return count;
    }
    int peek() override
    {
        return count ? bytes[0] : -1;
    }
    int read() override
    {
        const int first = peek();
        memmove(bytes, bytes + 1, count ? --count : 0);
        return first;
    }
    int availableForWrite() override
    {
        return us_per_byte || other->count > room ? 0 : room - other->count;
    }
    size_t write(uint8_t value) override
    {
        delayMicroseconds(us_per_byte);
        overfilled += !us_per_byte && other->count >= room;
        if (other->count < sizeof bytes)
            other->bytes[other->count++] = value;
        return 1;
    }
    size_t write(const uint8_t *all, size_t len) override
    {
        writes++;
        return Print::write(all, min(len, longest_write));
    }
};

static Cable s_near_cable, s_far_cable;
static near_link_peer_t s_near;
static far_link_peer_t s_far;
static near_link_stream_t s_near_port;
static far_link_stream_t s_far_port;
static uint8_t s_heard;
static unsigned long s_longest_poll;

static void report(const __FlashStringHelper *what, unsigned long value)
{
    Serial.print(what);
    Serial.print('=');
    Serial.println(value);
}

static void poll_both()
{
    const unsigned long start = micros();
    s_near_port.poll();
    s_longest_poll = max(s_longest_poll, micros() - start);
    s_far_port.poll();
}

static void deliver(bool prints)
{
    const near_note_t note = {"a note of twenty bytes"};
    near_link_peer_send_note(&s_near, &note);
    for (const uint8_t before = s_heard; s_heard == before;) {
        poll_both();
        if (prints)
            s_near_port.print('.');
    }
}

static void try_links()
{
    static near_link_peer_handlers_t near_handlers;
    static far_link_peer_handlers_t far_handlers;
    far_handlers.on_note = [](far_link_peer_t *, const far_note_t *) { s_heard++; };
    near_link_peer_init(&s_near, &near_handlers, NULL);
    far_link_peer_init(&s_far, &far_handlers, NULL);
    s_near_cable.us_per_byte = 1042;
    s_near_cable.room = s_far_cable.room = 7;
    s_near_port.begin(s_near_cable, &s_near.core);
    s_far_port.begin(s_far_cable, &s_far.core);
    while (near_link_get_phase(&s_near.core) != NEAR_LINK_PHASE_UP)
        poll_both();
    deliver(false);
    report(F("longestPollUs"), s_longest_poll);

    s_near_cable.us_per_byte = 1;
    deliver(false);
    s_near_cable.writes = 0;
    deliver(false);
    report(F("fastWrites"), s_near_cable.writes);

    s_near_cable.longest_write = 5;
    deliver(false);
    report(F("damagedByShortWrites"), s_far.core.counters.damaged);

    s_near_cable.us_per_byte = 0;
    deliver(true);
    report(F("resent"), s_near.core.counters.resent);
    report(F("overfilled"), s_far_cable.overfilled);

    delay(500);
    const near_note_t note = {""};
    report(F("refusedAfterDelay"), near_link_peer_send_note(&s_near, &note) == NEAR_ERR_LINK_DOWN);
    s_near_cable.longest_write = 255;
}

static void try_parser()
{
    static meter_parser_t parser;
    static meter_parser_handlers_t handlers;
    static meter_parser_stream_t port;
    handlers.on_level = [](void *, const meter_level_t *msg) { s_heard = msg->value; };
    meter_parser_init(&parser, METER_PARSER_ANY_SENDER, &handlers, NULL);
    port.begin(s_far_cable, &parser, 5);
    /* A false start that claims 9 bytes holds up the frame inside it. */
    const uint8_t bytes[] = {0xAA, 9, 0xAA, 2, 1, 42};
    s_heard = s_far_cable.count = 0;
    s_near_cable.write(bytes, sizeof bytes);
    const unsigned long start = millis();
    while (s_heard == 0)
        port.poll();
    report(F("silenceMs"), millis() - start);
    report(F("level"), s_heard);
}

void setup()
{
    Serial.begin(115200);
    s_near_cable.other = &s_far_cable;
    s_far_cable.other = &s_near_cable;
    try_links();
    try_parser();
    Serial.println(F("end"));
}

void loop()
{
}
