import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocket } from "ws";
import { MIPS, runC } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { packagePath } from "../../package-root.ts";
import { controllerSource, newer, older, STATES } from "./support/controller.ts";
import { drain, join } from "./support/ends.ts";
import { bootOnFake, buildOnFake } from "./support/fake-idf/build.ts";
import { servicesOf } from "./support/services.ts";

const names = (letter) => ({ names: Array(128).fill(letter.repeat(32)) });
const plain = (page) => drain(page).filter(([name]) => name === "Log" || name === "Effects");

test("on a 32-bit processor, four clients of the lights take at most 20 KB, and each at most 1.5 KB", async () => {
  const workload = await protocolOf({ "protocol.ts": readFileSync(packagePath("bench", "workloads", "lights.ts")) });
  for (const output of [await generate(workload), newer]) {
    const { name } = output.protocol;
    const printed = runC(output, `printf("%zu %zu", sizeof(${name}_server_t), sizeof(${name}_client_t));`, "", MIPS);
    const [server, client] = printed.split(" ").map(Number);
    // The controller also holds two states.
    assert.ok(client <= 1500 && (output === newer || server + 4 * client <= 20000), printed);
  }
});

test("closing a TypeScript server also closes a socket that has yet to shake hands", async () => {
  const { server } = newer.boot("TypeScript", "device", STATES);
  const socket = Object.assign(new EventTarget(), { readyState: 1, bufferedAmount: 0, send() {} });
  socket.close = () => (socket.readyState = 3);
  server.accept(socket, "admin");
  server.close();
  await new Promise((resume) => setTimeout(resume, 100));
  assert.is(socket.readyState, 3);
});

async function pagesOf(device, roles) {
  const pages = roles.map((role, at) => (at % 2 ? older : newer).boot("TypeScript", role));
  for (const [at, page] of pages.entries())
    page.wire = await join("websocket", device.client(at), page.client(0), { clientRole: roles[at] });
  return pages;
}

for (const language of ["C", "TypeScript"]) {
  test(`${language}: a broadcast reaches each client whose role may receive it`, async () => {
    const device = newer.boot(language, "device", STATES);
    const pages = await pagesOf(device, ["admin", "admin", "guest"]);
    assert.equal([device.send("Log", { line: "hello" }), device.send("Effects", names("a"))], ["OK", "OK"]);
    for (const { wire } of pages) await wire.run();
    const both = [
      ["Log", { line: "hello" }],
      ["Effects", names("a")],
    ];
    assert.equal(pages.map(plain), [both, both, both.slice(1)]);
  });
}

test("a client that stalls holds up no small message, and loses its link once it has kept a wanted buffer for 2 s", async () => {
  const device = newer.boot("C", "device", STATES);
  const [stalled, page] = await pagesOf(device, ["admin", "admin"]);
  const sendAndRun = async (name, value) => [device.send(name, value), plain((await page.wire.run(), page)).length];
  assert.equal(await sendAndRun("Effects", names("a")), ["OK", 1]);
  assert.equal(await sendAndRun("Effects", names("b")), ["OK", 1]);
  assert.equal(await sendAndRun("Effects", names("c")), ["QUEUE_FULL", 0]);
  for (let line = 0; line < 20; line++) assert.is((await sendAndRun("Log", { line: "x".repeat(128) }))[1], 1);

  const { sides, now } = stalled.wire;
  assert.equal([sides[0].tick(now + 1999), sides[0].tick(now + 2000)], [true, false]);
  sides[0].closed();
  assert.equal(await sendAndRun("Effects", names("d")), ["OK", 1]);
});

// The adapters on a FAKE of ESP-IDF. These tests cover their logic, and are not an ESP-IDF build.
const program = buildOnFake(
  newer,
  `#include "led.h"
  #include "led_link_httpd.h"
  #include "led_link_ota.h"
  static led_server_t s_server;
  static led_client_t s_clients[4];
  static led_link_httpd_t s_httpd;
  static void on_chunk(led_client_t *client, const led_file_chunk_t *msg) {
    led_log_t log = {0};
    snprintf(log.line, sizeof log.line, "%u %u %u", (unsigned)msg->offset, msg->data.count, msg->data.items[msg->data.count - 1]);
    led_client_send_log(client, &log);
  }
  static const led_link_bytes_receiver_t *on_firmware(led_client_t *client, const led_firmware_t *msg, led_link_request_t request) {
    return led_link_ota_begin(request, msg->size, NULL);
  }
  int main(void) {
    static const led_server_handlers_t handlers = {.on_file_chunk = on_chunk, .on_firmware = on_firmware};
    led_server_init(&s_server, s_clients, 4, &handlers, NULL);
    ESP_ERROR_CHECK(led_link_httpd_add_server(&s_httpd, &s_server.core));
    ESP_ERROR_CHECK(led_link_httpd_start(&s_httpd, &(led_link_httpd_options_t){.client_role = LED_LINK_ROLE_ADMIN}));
    while (getchar() != EOF) {}
    _Exit(0);
  }`,
);

/** Its clock stands still, so that a busy machine times nothing out. `tamper` sees each packet that it sends. */
async function visit({ host }, { module }, role = "admin", tamper = () => {}) {
  const [link, socket] = [module.createLink(module[`${role}Role`]), new WebSocket(`ws://${host}/ws`)];
  const side = new module.WireWebSocket(link, 0);
  const pump = () => {
    if (socket.readyState !== WebSocket.OPEN) return;
    side.tick(0);
    for (let packet = side.next(); packet; packet = side.next())
      if (tamper(packet, socket) !== false) socket.send(packet);
  };
  link.core.wake = () => setImmediate(pump);
  socket
    .on("message", (bytes) => (side.receive(bytes, 0), pump()))
    .on("close", side.closed)
    .on("error", () => {});
  await once(socket, "open");
  pump();
  await link.whenUp().catch(() => {});
  return link;
}

const onFake = (name, body, built = () => program) =>
  test(name, async () => {
    const device = await bootOnFake(await built());
    try {
      await body(device);
    } finally {
      assert.is(await device.stop(), 0);
    }
  });

const image = (size) => new Uint8Array(size).map((_, at) => 0xe9 + at * 7);
const upload = (link, bytes) =>
  link.transfer.Firmware({ version: "2" }, bytes).then(
    () => "OK",
    ({ code }) => code,
  );

onFake("four clients that send large messages at once take turns with two buffers", async (device) => {
  const links = [];
  for (let count = 0; count < 4; count++) links.push(await visit(device, newer));
  const expected = Array.from({ length: 20 }, (_, offset) => `${offset} 4096 ${offset}`);
  const echoes = links.map((link) => {
    const lines = [];
    for (let offset = 0; offset < 20; offset++)
      link.send.FileChunk({ offset, data: new Uint8Array(4096).fill(offset) });
    return new Promise((resolve) => link.on("Log", ({ line }) => lines.push(line) === 20 && resolve(lines)));
  });
  assert.equal(await Promise.all(echoes), Array(4).fill(expected));
});

onFake("only a whole and valid image becomes the boot partition, even from a page that mismatches", async (device) => {
  const isData = ([zero, type]) => zero === 0 && type === 13;
  const damaged = await visit(device, newer, "admin", (packet) => void (isData(packet) && packet[9]++));
  assert.is(await upload(damaged, image(5000)), "DAMAGED");
  let pieces = 0;
  const cut = await visit(
    device,
    newer,
    "admin",
    (packet, socket) => void (isData(packet) && ++pieces === 5 && socket.terminate()),
  );
  assert.is(await upload(cut, image(50000)), "LINK_DOWN");
  while (device.lines.filter((line) => line === "abort").length < 2) await new Promise(setImmediate);

  const stranger = await servicesOf(await generate(controllerSource("unheardOf: u8")), false);
  const link = await visit(device, stranger);
  assert.is(link.phase, "mismatch");
  assert.equal(
    [await upload(link, new Uint8Array(100)), await upload(link, image(2 ** 20 + 1))],
    ["DECLINED", "DECLINED"],
  );
  assert.equal([await upload(link, image(300_000)), await upload(link, image(10))], ["OK", "DECLINED"]);
  await device.printed(/restart/);
  assert.equal(device.lines.slice(1).join(" "), "begin abort begin abort begin end begin end boot restart");
  assert.ok(readFileSync(joinPath(device.folder, "image")).equals(image(300_000)));
});

const open = await servicesOf(
  await generate(`export const Firmware = transfer({ id: 1, from: "page", to: "device", header: { version: text(9) }, maxBytes: 99 });
    export default protocol({ name: "lamp", roles: ["device", "page"], transports: ["websocket"] });`),
  false,
);

onFake(
  "a client that has its role by default cannot upload firmware",
  async (device) => {
    assert.is(await upload(await visit(device, open, "page"), image(10)), "DECLINED");
    assert.equal(device.lines.slice(1), []);
  },
  () =>
    buildOnFake(
      open,
      `#include "lamp.h"
      #include "lamp_link_httpd.h"
      #include "lamp_link_ota.h"
      static const lamp_link_bytes_receiver_t *begin(lamp_link_device_t *link, const lamp_firmware_t *msg, lamp_link_request_t request) {
        return lamp_link_ota_begin(request, msg->size, NULL);
      }
      int main(void) {
        static const lamp_link_device_handlers_t handlers = {.on_firmware = begin};
        static lamp_link_device_t link;
        static lamp_link_httpd_t httpd;
        lamp_link_device_init(&link, &handlers, NULL);
        ESP_ERROR_CHECK(lamp_link_httpd_add(&httpd, &link.core) || lamp_link_httpd_start(&httpd, NULL));
        while (getchar() != EOF) {}
        _Exit(0);
      }`,
    ),
);

test.run();
