#include "app.h"
#include "chip.h"

int main(void)
{
    static thermostat_link_serial_t s_serial;
    static uint8_t s_bytes[64];
    thermostat_link_serial_start(&s_serial, app_start(chip_restart), chip_seed(), chip_wait());
    for (;;) {
        const uint32_t now = chip_wait();
        thermostat_link_serial_receive(&s_serial, s_bytes, chip_read(s_bytes, sizeof s_bytes), now);
        for (size_t len; (len = thermostat_link_serial_transmit(&s_serial, s_bytes, sizeof s_bytes, now)) > 0;)
            chip_write(s_bytes, len);
    }
}
