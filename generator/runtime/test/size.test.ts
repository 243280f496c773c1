import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildProgram, run, WARNINGS } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";

const TINY = `
  export const Pong = message({ id: 2, from: "device", to: "host", fields: { data: array(u8, 64) } });
  export const Ping = message({ id: 1, from: "host", to: "device", fields: { data: array(u8, 64) }, reply: Pong });
  export default protocol({ name: "tiny", roles: ["device", "host"], transports: ["serial"] });`;

const FIRMWARE = `
  #include <avr/io.h>
  #include <string.h>
  #include "tiny.h"

  static tiny_link_device_t s_link;
  static tiny_link_serial_t s_serial;

  static void on_ping(tiny_link_device_t *link, const tiny_ping_t *msg, tiny_link_request_t request) {
    tiny_pong_t pong;
    (void)link;
    memcpy(pong.data, msg->data, sizeof pong.data);
    tiny_link_device_reply_ping(request, &pong);
  }

  int main(void) {
    static const tiny_link_device_handlers_t handlers = {.on_ping = on_ping};
    tiny_link_device_init(&s_link, &handlers, NULL);
    tiny_link_serial_start(&s_serial, &s_link.core, ADC, TCNT1);
    for (;;) {
      uint8_t byte = UDR0;
      tiny_link_serial_receive(&s_serial, &byte, 1, TCNT1);
      if (tiny_link_serial_transmit(&s_serial, &byte, 1, TCNT1)) UDR0 = byte;
    }
  }`;

test("a serial link with two 65-byte messages takes at most 10 KB and 900 bytes of an ATmega328P", async () => {
  const flags = ["-mmcu=atmega328p", "-Os", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"];
  const program = buildProgram(
    await generate(TINY),
    FIRMWARE,
    [...flags, ...WARNINGS.filter((flag) => flag !== "-Wconversion")],
    "avr-gcc",
  );
  const [text, data, bss] = run("avr-size", [program]).split("\n")[1].trim().split(/\s+/).map(Number);
  assert.ok(text + data <= 10 * 1024, `${text + data} bytes of flash`);
  assert.ok(data + bss <= 900, `${data + bss} bytes of RAM`);
});

test.run();
