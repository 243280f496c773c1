import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript, run, runC, sourcesOf, typeErrors } from "../../../testing/compilers.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { LAB, lab } from "./support/lab.ts";

const withTransports = (list) => generate(LAB.replace(/transports: .*\n.*\n/, list ? `transports: ${list},\n` : ""));
const plain = await withTransports();

test("the link is clean C, C++ and TypeScript, with each transport alone, with all and with none", async () => {
  const alone = await Promise.all(["serial", "websocket", "packet"].map((name) => withTransports(`["${name}"]`)));
  assertCleanC(lab);
  assertCleanC(plain);
  for (const generated of alone) runC(generated, "");
  assertCleanTypeScript(lab, plain, ...alone);
  const files = readdirSync(alone[2].folder, { recursive: true }).join();
  assert.not.match(
    files + readFileSync(join(alone[2].folder, "ts", "index.ts"), "utf8"),
    /link_serial|link_websocket|esp[\\/]|class WireSerial/,
  );
});

test("names that the link also uses just work", async () => {
  const names =
    "Link LinkState LinkStatus LinkConfig LinkStats LinkError LinkCore LinkDevice Phase Role Message Promise WireLink WireCore AnyMessage toString";
  const generated = await generate(`
    export const LinkPhase = enumeration(["Up", "Down"]);
    export const LinkRole = enumeration(["Device", "Core"]);
    export const deviceRole = 1;
    ${names
      .split(" ")
      .map(
        (name, at) =>
          `export const ${name} = message({ id: ${at + 1}, from: "core", to: "device", fields: { a: LinkPhase, b: LinkRole } });`,
      )
      .join("\n")}
    export default protocol({ name: "odd", roles: ["core", "device", "serial", "websocket"], transports: ["serial", "websocket"] });`);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const odd = await importGenerated(generated);
  assert.is(odd.createDispatcher(odd.deviceRole_, {})(odd.encodeToString({ a: "Up", b: "Core" })), false);
});

test("sending what a role may not send does not compile in C", () => {
  const compiles = (call) => {
    const folder = scratch({ "a.c": `#include "lab.h"\nint f(lab_link_page_t *page) { return ${call}; }` });
    try {
      return run("gcc", ["-Werror", "-fsyntax-only", `-I${join(lab.folder, "include")}`, join(folder, "a.c")]) === "";
    } catch {
      return false;
    }
  };
  const calls = [
    "lab_link_page_send_command(page, 0)",
    "lab_link_page_send_secret(page, 0)",
    "lab_link_device_send_secret(page, 0)",
  ];
  assert.equal(calls.map(compiles), [true, false, false]);
});

test("sending or handling what a role may not does not compile in TypeScript", () => {
  writeFiles(lab.folder, {
    "use.ts": `
      import { createDispatcher, createLink, createSender, deviceRole, guestRole, pageRole } from "./ts/index.ts";
      const page = createLink(pageRole, { on: { Note: ({ number }) => number.toFixed(), Ask: async ({ n }) => ({ n }) } });
      export const n: Promise<number> = page.send.Ask({ n: 1 }).then((answer) => answer.n);
      createLink([guestRole, pageRole], { on: { Welcome() {}, Secret() {} } }).send.Join({});
      createDispatcher(deviceRole, { Command: ({ level }) => level.toFixed() });
      // @ts-expect-error
      page.send.Secret({});
      // @ts-expect-error
      page.send.Command({ level: "high" });
      // @ts-expect-error
      page.supports("Join");
      // @ts-expect-error
      createLink(pageRole, { on: { Command() {} } });
      // @ts-expect-error
      createLink(deviceRole, { on: { Ask() {} } });
      // @ts-expect-error
      createSender(guestRole, () => {}).Command({ level: 1 });
      // @ts-expect-error
      createDispatcher(guestRole, { Secret() {} });`,
  });
  assert.equal(typeErrors([join(lab.folder, "use.ts")]), []);
});

test("without a transport, C has typed senders and a dispatcher that refuses another role's message", () => {
  const output = runC(
    plain,
    `static const lab_link_page_handlers_t page_handlers = {.write_bytes = carry};
    static const lab_link_device_handlers_t device_handlers = {.on_command = on_command};
    static lab_link_page_t page;
    static lab_link_device_t device;
    lab_link_page_init(&page, &page_handlers, &device);
    lab_link_device_init(&device, &device_handlers, NULL);
    puts(lab_err_name(lab_link_page_send_command(&page, &(lab_command_t){.level = 7})));
    puts(lab_err_name(lab_link_page_send_command(&page, &(lab_command_t){.level = 10})));
    puts(lab_err_name(lab_link_device_dispatch(&device, (uint8_t[]){LAB_SECRET_ID}, 1)));
    puts(lab_err_name(lab_link_device_dispatch(&device, (uint8_t[]){200}, 1)));
    puts(lab_err_name(lab_link_device_dispatch(&device, NULL, 0)));`,
    `static void on_command(lab_link_device_t *link, const lab_command_t *msg) { printf("level %d\\n", msg->level); }
    static lab_err_t carry(lab_link_page_t *link, const uint8_t *buf, size_t len) { return lab_link_device_dispatch(link->context, buf, len); }`,
  );
  assert.is(output, "level 7\nOK\nOUT_OF_RANGE\nWRONG_ROLE\nWRONG_ID\nTRUNCATED\n");
});

test("without a transport, so has TypeScript", async () => {
  const module = await importGenerated(plain);
  const levels = [];
  const dispatch = module.createDispatcher(module.deviceRole, { Command: ({ level }) => levels.push(level) });
  const send = module.createSender(module.pageRole, dispatch);
  assert.equal([send.Command({ level: 7 }), send.Nudge({}), levels, "Secret" in send], [true, false, [7], false]);
  for (const [bytes, code] of [
    [[9], "WRONG_ROLE"],
    [[200], "WRONG_ID"],
    [[], "TRUNCATED"],
  ]) {
    assert.throws(
      () => dispatch(Uint8Array.from(bytes)),
      (error) => error.code === code,
    );
  }
  assert.equal(module.messageFromBytes(Uint8Array.of(6, 3)), { message: "Command", value: { level: 3 } });
});

test("a protocol without roles has one, and its largest message crosses a cable under the sanitizers", async () => {
  const generated = await generate(`
    export const Done = message({ id: 2, fields: {} });
    export const Huge = message({ id: 1, fields: { data: bytes(65532) }, reply: Done });
    export default protocol({ name: "twin", transports: ["serial"] });`);
  const output = runC(
    generated,
    `static const twin_link_peer_handlers_t handlers = {.on_huge = on_huge};
    static twin_link_peer_t links[2];
    static twin_link_serial_t serials[2];
    static twin_huge_t huge = {.data.count = 65532};
    for (int i = 0; i < 2; i++) {
        twin_link_peer_init(&links[i], &handlers, NULL);
        links[i].core.reply_timeout_ms = 60000;
        twin_link_serial_start(&serials[i], &links[i].core, i, 0);
    }
    for (uint32_t now = 0; now < 20000; now++) {
        uint8_t bytes[50];
        size_t len = twin_link_serial_transmit(&serials[now % 2], bytes, sizeof bytes, now);
        if (now % 37 == 0) bytes[now % 50] ^= (uint8_t)now;
        twin_link_serial_receive(&serials[1 - now % 2], bytes, len, now);
        if (now == 600) assert(twin_link_peer_send_huge(&links[0], &huge, done, NULL) == TWIN_OK);
    }`,
    `static void on_huge(twin_link_peer_t *link, const twin_huge_t *msg, twin_link_request_t request) {
      printf("%d\\n", msg->data.count);
      twin_link_peer_reply_huge(request, &(twin_done_t){0});
    }
    static void done(twin_link_peer_t *link, twin_err_t err, const twin_done_t *reply, void *context) { puts(twin_err_name(err)); }`,
  );
  assert.is(output, "65532\nOK\n");
});

test("beside an 8 KB message, no function's frame passes 512 bytes", () => {
  const esp = ["lab_link_rfc6455.c", "lab_link_upgrade.c"].map((file) => join(lab.folder, "esp", file));
  const includes = ["include", "src", "esp/include"].map((path) => `-I${join(lab.folder, path)}`);
  for (const level of ["-O0", "-O2"]) {
    const cwd = scratch();
    run("gcc", [level, "-S", "-fstack-usage", ...includes, ...sourcesOf(lab), ...esp], { cwd });
    const reports = readdirSync(cwd).filter((file) => file.endsWith(".su"));
    const frames = reports.flatMap((file) => readFileSync(join(cwd, file), "utf8").trim().split("\n")).filter(Boolean);
    assert.ok(frames.length > 80);
    assert.equal(
      frames.filter((line) => Number(line.split("\t")[1]) > 512 || line.endsWith("dynamic")),
      [],
    );
  }
});

test("a bundle pays only for the codecs, the role and the transport that it uses", () => {
  const bundle = (names) => {
    const stdin = { contents: `export { ${names} } from "./ts/index.ts";`, resolveDir: lab.folder };
    return buildSync({ stdin, bundle: true, format: "esm", write: false, tsconfigRaw: {} }).outputFiles[0].text;
  };
  assert.not.match(bundle("encodeNudge"), /WIRE_|wireSpec|WireCore/);
  const guest = bundle("createLink, connectWebSocket, guestRole");
  assert.match(guest, /WireCore/);
  assert.not.match(guest, /decodeBlob|WireSerial|crc32|WirePackets|acceptWebSocket/);
});

test.run();
