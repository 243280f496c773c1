#include <avr/wdt.h>
#include <thermostat.h>
#include <thermostat_link_stream.h>

#include "app.h"

static thermostat_link_stream_t s_port;

static void restart()
{
    wdt_enable(WDTO_15MS);
    for (;;) {
    }
}

void setup()
{
    MCUSR = 0;
    wdt_disable();
    Serial.begin(115200);
    s_port.begin(Serial, app_start(restart));
    s_port.println(F("Thermostat started"));
}

void loop()
{
    s_port.poll();
}
