/* The brain's core as a WebAssembly module. Whatever is more than a number passes through one buffer. */
#include <string.h>

#include "brain_private.h"

#define EXPORT(name) __attribute__((export_name(#name)))

static brain_t s_brain;
static brain_voice_t s_voice;
static union {
    uint8_t bytes[4096];
    int16_t samples[2048];
    char text[4096];
} s_buffer;

EXPORT(buffer) void *sim_buffer(void)
{
    return &s_buffer;
}

/* The buffer holds `stored_len` bytes of the stored record. */
EXPORT(start)
void sim_start(size_t stored_len, uint32_t link0, uint32_t link1, uint32_t fleet0, uint32_t fleet1, uint32_t aim,
               uint32_t now)
{
    const brain_seeds_t seeds = {.link = {link0, link1}, .fleet = {fleet0, fleet1}, .aim = aim};
    ocean_brain_settings_t settings;
    const bool loaded = ocean_brain_settings_decode(&settings, s_buffer.bytes, stored_len) == OCEAN_OK;
    brain_start(&s_brain, loaded ? &settings : NULL, &seeds, now);
}

EXPORT(receive) void sim_receive(size_t port, size_t len, uint32_t now)
{
    brain_receive(&s_brain, port, s_buffer.bytes, len, now);
}

EXPORT(transmit) size_t sim_transmit(size_t port, size_t room, uint32_t now)
{
    return brain_transmit(&s_brain, port, s_buffer.bytes, room, now);
}

EXPORT(turnDial) void sim_turn_dial(int detents, uint32_t now)
{
    brain_turn_dial(&s_brain, detents, now);
}

EXPORT(tick) void sim_tick(bool sound_playing, uint32_t now)
{
    brain_tick(&s_brain, sound_playing, now);
}

/* The buffer holds the stored record. Returns the length of one to store, which follows it there, or 0. */
EXPORT(takeSettings) size_t sim_take_settings(size_t stored_len)
{
    ocean_brain_settings_t settings;
    size_t len = 0;
    if (brain_take_settings(&s_brain, &settings)) {
        ocean_brain_settings_update(&settings, s_buffer.bytes, stored_len, s_buffer.bytes + stored_len,
                                    sizeof s_buffer - stored_len, &len);
    }
    return len;
}

/* The length in samples of a sound that starts now, or 0. */
EXPORT(takeSound) uint32_t sim_take_sound(void)
{
    return brain_take_sound(&s_brain, &s_voice) ? s_voice.length : 0;
}

EXPORT(sound) ocean_sound_t sim_sound(void)
{
    return s_voice.sound;
}

EXPORT(soundName) const char *sim_sound_name(void)
{
    return ocean_sound_name(s_voice.sound);
}

EXPORT(volume) uint8_t sim_volume(void)
{
    return s_voice.volume;
}

EXPORT(sampleRate) int sim_sample_rate(void)
{
    return BRAIN_SAMPLE_RATE;
}

EXPORT(startVoice) void sim_start_voice(ocean_sound_t sound, uint8_t volume)
{
    brain_voice_start(&s_voice, sound, volume);
}

EXPORT(renderVoice) size_t sim_render_voice(void)
{
    return brain_voice_render(&s_voice, s_buffer.samples, sizeof s_buffer.samples / sizeof s_buffer.samples[0]);
}

EXPORT(modeOf) const char *sim_mode_of(uint8_t port)
{
    brain_view_t view;
    brain_view_of(&s_brain, port, &view);
    return ocean_mode_name(view.mode.mode);
}

EXPORT(takeScreen) bool sim_take_screen(void)
{
    return brain_take_screen(&s_brain, s_buffer.bytes);
}

EXPORT(text) const char *sim_text(void)
{
    brain_screen_line_t lines[BRAIN_SCREEN_LINES];
    brain_screen_words(&s_brain, lines);
    char *end = s_buffer.text;
    for (int i = 0; i < BRAIN_SCREEN_LINES; i++) {
        const size_t len = strlen(lines[i]);
        memcpy(end, lines[i], len);
        end += len;
        *end++ = '\n';
    }
    *end = '\0';
    return s_buffer.text;
}
