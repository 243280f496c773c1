import { buildSync } from "esbuild";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyDamage, anyFields, anyValue, BREADTH, EFFORT } from "../../../testing/arbitrary.ts";
import {
  assertCleanC,
  assertCleanTypeScript,
  buildProgram,
  NATIVE,
  programFor,
  run,
  runC,
} from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { blocksOf } from "../../../testing/manual.ts";
import { declarationOf } from "../../../testing/source.ts";
import { encode } from "../../codec/interpreter.ts";
import { trace } from "../../codec/trace.ts";

const packetOf = ({ fingerprint }, bytes) =>
  Uint8Array.of(...new Uint8Array(Uint32Array.of(fingerprint).buffer), ...bytes);

/** What the hook of each language hears of each packet, which must be the same. No message has a handler. */
async function refusalsOf(generated, role, packets) {
  const module = await importGenerated(generated);
  const link = module.createLink(module[`${role}Role`]);
  const side = new module.WirePackets(link, 1, 0);
  const heard = [];
  module.watchRefusals(link, (refusal) => heard.push(refusal));
  for (const packet of packets) side.receive(packet, 0);

  const main = `#include <stdio.h>\n#include <stdlib.h>\n#include "drawn.h"
    static void hook(drawn_link_${role}_t *link, const drawn_link_refusal_t *r) {
      printf("%s %u %s %zu %s\\n", r->message, r->id, drawn_err_name(r->err), r->offset, r->path);
    }
    int main(void) {
      static drawn_link_${role}_t link;
      static const drawn_link_${role}_handlers_t none;
      drawn_link_${role}_init(&link, &none, NULL);
      drawn_link_${role}_watch_refusals(&link, hook);
      drawn_link_packet_start(&link.core, 1, 0);
      for (size_t len; scanf("%zu", &len) == 1;) {
        uint8_t *bytes = malloc(len);
        for (size_t i = 0; i < len && scanf("%hhu", &bytes[i]) == 1;) i++;
        drawn_link_packet_receive(&link.core, bytes, len, 0);
        free(bytes);
      }
    }`;
  const inC = programFor(
    NATIVE,
    generated,
    main,
  )(packets.map((bytes) => `${bytes.length} ${bytes.join(" ")}\n`).join("")).split("\n");
  assert.is(heard.length, packets.length);
  heard.forEach(({ message, id, code, offset, path }, i) =>
    assert.is(inC[i], `${message} ${id} ${code} ${offset} ${path.slice(0, 63)}`),
  );
  return heard;
}

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`both languages put each fault of drawn protocol ${seed} where a trace does`, async () => {
    const generated = await generate(
      declarationOf(fc.sample(fc.noBias(anyFields(3)), { seed, numRuns: BREADTH }), 'transports: ["packet"]'),
    );
    assertCleanTypeScript(generated);
    const faults = generated.compiled.messages.flatMap((message) =>
      fc
        .sample(anyValue(message.definition.type), { seed, numRuns: 8 })
        .flatMap((value, i) => fc.sample(anyDamage(encode(message.encode, value)), { seed: seed + i, numRuns: 20 }))
        .map((bytes) => ({ message, bytes, ...trace(message.decode, bytes).fault }))
        .filter(({ bytes, code }) => code && bytes[0] === message.definition.id),
    );
    const heard = await refusalsOf(
      generated,
      "peer",
      faults.map(({ message, bytes }) => packetOf(message.current, bytes)),
    );
    faults.forEach(({ message, bytes, code, path, span }, i) => {
      const { name, id } = message.definition;
      // A trace stops at a faulty field, where a decoder may have seen extra bytes first.
      const offset =
        code === "TRUNCATED" ? bytes.length : code === "EXTRA_BYTES" ? heard[i].offset : Math.min(...span.masks.keys());
      assert.equal(heard[i], { message: name, id, code, offset, path });
      if (code === "EXTRA_BYTES")
        assert.ok(
          offset < bytes.length &&
            !["EXTRA_BYTES", "TRUNCATED"].includes(trace(message.decode, bytes.subarray(0, offset)).fault?.code),
        );
    });
    assert.ok(new Set(faults.map(({ code }) => code)).size >= 7);
  });
}

const LONG = "aFieldWhoseNameIsLongerThanAnyThatPeopleWouldChoose";
const declaration = (first) => `
  const Cell = struct({ a: u8, b: u8, c: u8, ${LONG}: struct({ innermostOfAll: int(0, 9) }) });
  export const Level = message({ id: 1, from: "page", to: "device", fields: { ${first} level: int(0, 100) } });
  export const Cells = message({ id: 2, from: "page", to: "device", fields: { one: Cell, cells: list(Cell, 20) } });
  export const Status = message({ id: 3, from: "device", to: "page", fields: {} });
  export default protocol({ name: "drawn", roles: ["device", "page"], transports: ["packet", "websocket"] });`;
const app = await generate(declaration("speed: u16.default(0),"), [
  { label: "1", protocol: await protocolOf(declaration("")) },
]);

test("the hook hears of each kind of refusal, and counts an old release's bytes as that sent them", async () => {
  assertCleanC(app);
  const [level, cells, status] = app.compiled.messages;
  const heard = await refusalsOf(app, "device", [
    packetOf(level.current, [1, 0, 0, 101]),
    packetOf(level.bridges[0], [1, 101]),
    packetOf(cells.current, [2, 0, 0, 0, 15, 0, 0]),
    packetOf(level.current, [1, 0, 0, 100]),
    packetOf(status.current, [3]),
    packetOf(status.current, [1]),
    packetOf(status.current, [77]),
    Uint8Array.of(1),
  ]);
  assert.equal(
    heard.map((each) => Object.values(each).join(" ").trim()),
    [
      "Level 1 OUT_OF_RANGE 3 level",
      "Level 1 OUT_OF_RANGE 1 level",
      `Cells 2 OUT_OF_RANGE 4 one.${LONG}.innermostOfAll`,
      "Level 1 NO_HANDLER 0",
      "Status 3 WRONG_ROLE 0",
      "Level 1 UNKNOWN_LAYOUT 0",
      "77 UNKNOWN_LAYOUT 0",
      "0 TRUNCATED 0",
    ],
  );
});

test("the manual's hooks log a message that is too long", async () => {
  const [inC, inTypeScript] = blocksOf("docs/guides/link.md").flatMap(({ code }) =>
    /watch_?refusals/i.test(code) ? code : [],
  );
  const [hook, call] = inC.replaceAll("lamp_", "drawn_").split("\n\n");
  const main = `#include <stdio.h>\n#include "drawn.h"\n${hook}
    int main(void) {
      static drawn_link_device_t link;
      static const drawn_link_device_handlers_t none;
      static const uint8_t bytes[9000];
      drawn_link_device_init(&link, &none, NULL);
      ${call}
      drawn_link_websocket_accept(&link.core, 0, 0);
      drawn_link_websocket_receive(&link.core, bytes, sizeof bytes, 0);
    }`;
  const module = await importGenerated(app);
  const [link, logged] = [module.createLink(module.deviceRole), []];
  new Function("watchRefusals", "link", "console", inTypeScript)(module.watchRefusals, link, {
    warn: (line) => logged.push(`${line}\n`),
  });
  new module.WireWebSocket(link, 0).receive(new Uint8Array(9000), 0);
  assert.equal([programFor(NATIVE, app, main)()], logged);
  assert.match(logged[0], "TOO_LONG");
});

test("a server's hook hears which client, and which part of a write to synced state", async () => {
  const generated = await generate(`
    export const Lamp = synced({ id: 1, state: struct({ level: int(0, 100) }), owner: "device", readers: "page", writers: "page" });
    export default protocol({ name: "drawn", roles: ["device", "page"], transports: ["websocket"] });`);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const module = await importGenerated(generated);
  const [server, heard] = [module.createServer(module.deviceRole, { synced: { Lamp: { initial: { level: 0 } } } }), []];
  const client = server.createLink();
  module.watchRefusals(client, ({ message, code, offset, path }) =>
    heard.push(`1 ${message} ${code} ${offset} ${path}\n`),
  );
  const hello = new module.WireWebSocket(module.createLink(module.pageRole), 0).next();
  const write = module.encodeLampWritePacket({ change: { level: 100 }, byPosition: false });
  const packets = [hello, Uint8Array.of(0, 5, 1, 0, write[0], ...write.slice(1).fill(0xff))];
  const side = new module.WireWebSocket(client, 0, {});
  for (const packet of packets) side.receive(packet, 0);

  const receive = (bytes) =>
    `drawn_link_websocket_receive(&clients[1].core, (uint8_t[]){${bytes.join()}}, ${bytes.length}, 0);`;
  const inC = runC(
    generated,
    `static drawn_server_t server;
    static const drawn_server_handlers_t none;
    drawn_server_init(&server, clients, 2, &none, NULL);
    drawn_server_watch_refusals(&server, hook);
    drawn_link_websocket_accept(&clients[1].core, 0, 0);
    ${packets.map(receive).join("")}`,
    `static drawn_client_t clients[2];
    static void hook(drawn_client_t *client, const drawn_link_refusal_t *r) {
      printf("%td %s %s %zu %s\\n", client - clients, r->message, drawn_err_name(r->err), r->offset, r->path);
    }`,
  );
  assert.equal([inC, ...heard], Array(2).fill("1 Lamp OUT_OF_RANGE 1 change.level\n"));
});

test("a page and a program that set no hook have no locator", () => {
  const stdin = {
    contents: 'export { createLink, deviceRole, connectPackets } from "./ts/index.ts";',
    resolveDir: app.folder,
  };
  assert.not.match(buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles[0].text, /locate/i);
  const main = `#include "drawn.h"
    int main(void) { static drawn_link_device_t link; drawn_link_device_init(&link, 0, 0); return drawn_link_packet_receive(&link.core, 0, 0, 0); }`;
  const symbols = run("nm", [buildProgram(app, main, ["-ffunction-sections", "-Wl,--gc-sections"])]);
  assert.match(symbols, "drawn_level_decode");
  assert.not.match(symbols, /locate|blame/);
});

test.run();
