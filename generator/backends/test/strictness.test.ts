import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { typeErrors } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate } from "../../../testing/generated.ts";
import { scratch } from "../../../testing/scratch.ts";

const linked = (more) => `
  export const Key = bytes(4);
  export const Mode = enumeration(["Off", "On"]);
  export const Light = struct({ level: u8.default(1), key: Key.default(Uint8Array.of(1)) });
  export const Patch = partial(Light);
  export const Saved = record({ light: Light, ${more} });
  export const Magic = table(Mode, bytes(2), { Off: Uint8Array.of(0), On: Uint8Array.of(1) });
  export const Notice = strings({ locales: ["en"], entries: { Hi: { args: { n: u8 }, en: "{n, plural, one {hi} other {# hi}}" } } });
  export const Done = message({ id: 2, from: "device", fields: { notice: Notice, image: bytes(8) } });
  export const Upload = message({
    id: 1, from: "page", reply: Done,
    fields: { data: bytes(8), keys: list(Key, 2), either: union({ A: bytes(1), B: null }), room: optional(text(8)), patch: Patch, ${more} },
  });
  export const Power = machine({ events: { Press: {} }, initial: "Off", states: { Off: { on: { Press: "On" } }, On: { after: { 10: "Off" } } } });
  export default protocol({ name: "app", roles: ["device", "page"], transports: ["websocket", "serial", "packet"] });`;

const CALLER = `
  import * as app from "./app.ts";
  import * as modbus from "./modbus.ts";

  declare const maybe: <T>(value: T) => T | undefined;
  declare const anyBytes: Uint8Array;
  declare const shared: Uint8Array<SharedArrayBuffer>;
  declare const socket: WebSocket;
  declare const port: {
    open(options: { baudRate: number; bufferSize?: number }): Promise<void>;
    close(): Promise<void>;
    readable: ReadableStream<Uint8Array> | null;
    writable: WritableStream<BufferSource> | null;
  };

  const patch = { level: maybe(1) };
  const sent = app.encodeUpload({ data: anyBytes, keys: [shared], either: { kind: "B" }, room: maybe("hall"), patch });
  const { data, keys, either } = app.decodeUpload(shared);
  new Blob([sent, data, data.subarray(1), ...keys, app.Magic.On, app.defaultLight().key, app.encodeSaved(app.decodeSaved(anyBytes))]);
  if (either.kind === "A") socket.send(either.value);
  void fetch("/", { body: data });
  void crypto.subtle.digest("SHA-256", data);
  export const own: Uint8Array<ArrayBuffer> = data;
  // @ts-expect-error
  app.encodeDone({ notice: { kind: "Hi", value: { n: 1 } }, image: [1] });
  // @ts-expect-error
  app.encodeDone({ notice: { kind: "Hi", value: { n: 1 } }, image: new Uint16Array(1) });

  const link = app.createLink(app.pageRole, {
    on: { Done: maybe(({ image }: app.Done) => new Blob([image])) },
    onError: maybe(console.error),
    onPhase: maybe(() => {}),
    replyTimeoutMs: maybe(100),
  });
  app.connectWebSocket(link, new URL("ws://device"), { WebSocket: maybe(WebSocket), longestRetryMs: maybe(1) });
  void app.connectSerialPort(link, port, { baudRate: 9600, bufferSize: maybe(64), keepSignals: maybe(true) });
  app.connectPackets(link, (packet) => socket.send(packet));
  app.createSender(app.pageRole, (bytes) => socket.send(bytes));
  app.createDispatcher(app.pageRole, { Done: maybe(() => {}) });
  app.startPower({ onTransition: maybe(() => {}) }, performance.now());
  export const blobOf = (span: modbus.ParserSpan<unknown>): Blob => new Blob([span.bytes]);
  export const tapped = (seen: app.WireTapped<object>): Blob => new Blob("bytes" in seen ? [seen.bytes] : []);`;

const textOf = ({ folder }) => readFileSync(join(folder, "ts", "index.ts"), "utf8");
const releases = [{ label: "1", protocol: await protocolOf(linked("")) }];
const folder = scratch({
  "app.ts": textOf(await generate(linked("added: optional(u8)"), releases)),
  "modbus.ts": textOf(
    await generate(
      await protocolOf({
        "protocol.ts": readFileSync(join(import.meta.dirname, "../../../dsl/devices/modbus-rtu.ts"), "utf8"),
      }),
    ),
  ),
  "caller.ts": CALLER,
});
const errorsUnder = (options) =>
  typeErrors([join(folder, "caller.ts")], { lib: ["lib.es2020.d.ts", "lib.dom.d.ts"], ...options });

test("generated types suit the DOM's and a caller's code, under every strictness flag", () => {
  const errors = errorsUnder({
    noPropertyAccessFromIndexSignature: true,
    allowUnreachableCode: false,
    allowUnusedLabels: false,
    isolatedModules: true,
    declaration: true,
    isolatedDeclarations: true,
  });
  assert.equal(errors, []);
});

test("they do under none, too", () => {
  assert.equal(errorsUnder({ strict: false, exactOptionalPropertyTypes: false, noUncheckedIndexedAccess: false }), []);
});

test.run();
