/* The brain's core on an emulated rv32imac, with a console on port 0 and nothing on port 1. */
#include "brain.h"
#include "chip.h"

int main(void)
{
    static brain_t s_brain;
    static uint8_t s_bytes[128];
    static uint8_t s_pixels[BRAIN_SCREEN_SIZE];
    static const brain_seeds_t seeds = {.link = {1, 2}, .fleet = {3, 4}, .aim = 5};
    brain_start(&s_brain, NULL, &seeds, 0);
    for (uint32_t last = 0, now;; last = now) {
        now = chip_step();
        for (size_t len; (len = chip_read(s_bytes, sizeof s_bytes)) > 0;)
            brain_receive(&s_brain, 0, s_bytes, len, now);
        brain_tick(&s_brain, false, now);
        const size_t room = (now - last) * OCEAN_BAUD_RATE / 10000;
        chip_write(s_bytes, brain_transmit(&s_brain, 0, s_bytes, room, now));
        brain_transmit(&s_brain, 1, s_bytes, room, now);
        brain_voice_t voice;
        brain_take_sound(&s_brain, &voice);
        brain_take_screen(&s_brain, s_pixels);
    }
}
