import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildProgram, run, SANITIZERS, WARNINGS } from "../../../testing/compilers.ts";
import { lab, note } from "./support/lab.ts";
import { seeded } from "./support/random.ts";

const esp = (...path) => join(lab.folder, "esp", ...path);
const flags = [
  `-I${esp("include")}`,
  `-I${join(lab.folder, "src")}`,
  esp("lab_link_rfc6455.c"),
  esp("lab_link_upgrade.c"),
];
const main = readFileSync(join(import.meta.dirname, "support", "rfc6455.c"), "utf8");
const program = buildProgram(lab, main, [...SANITIZERS, ...WARNINGS, ...flags]);

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const talk = (commands) =>
  run(program, [], { input: commands.join("\n") })
    .split("\n")
    .slice(0, -1);
const [FINAL, TEXT, BINARY, CLOSE, PING, PONG] = [0x80, 1, 2, 8, 9, 10];

function frame(first, payload = []) {
  const [mask, { length }] = [[0x11, 0x82, 0, 0xf4], payload];
  const size =
    length < 126
      ? [0x80 | length]
      : length < 65536
        ? [0xfe, length >> 8, length & 255]
        : [0xff, 0, 0, 0, 0, 0, length >> 16, (length >> 8) & 255, length & 255];
  return [first, ...size, ...mask, ...Array.from(payload, (byte, at) => byte ^ mask[at % 4])];
}

const hello = frame(FINAL | BINARY, lab.boot("TypeScript", "page").socket(0).next());
const OPEN = ["open -", `in ${hex(hello)}`, "out 999"];
const session = (...commands) => talk([...OPEN, ...commands]).slice(1);
const noteBytes = (number, size) => lab.module.encodeNote(note(number, ...new Uint8Array(size).fill(number)));
const whole = (number) => frame(FINAL | BINARY, noteBytes(number, 0));

test("fragments of 1, 0 and 39 bytes with a ping between are one message, however the socket cuts them", () => {
  const message = noteBytes(5, 33);
  const bytes = [
    frame(BINARY, message.subarray(0, 1)),
    frame(0),
    frame(FINAL | PING, [1, 2]),
    frame(FINAL, message.subarray(1)),
  ].flat();
  const cuts = bytes
    .slice(1)
    .map((_, at) => [`in ${hex(bytes.slice(0, at + 1))}`, `in ${hex(bytes.slice(at + 1))}`, "out 999"]);
  assert.equal(
    session(...cuts.flat()),
    cuts.flatMap(() => ["note 5 33", `out 8a0201028228${hex(message)}`]),
  );
});

test("an oversized message is refused whole, and its tail is never read as a message", () => {
  const fragments = [frame(BINARY, new Uint8Array(8199).fill(1)), frame(0, [1]), frame(FINAL, noteBytes(1, 0))].flat();
  const single = frame(FINAL | BINARY, [...new Uint8Array(70_000).fill(1), ...whole(2)]);
  assert.equal(session(...[fragments, single, whole(3)].map((bytes) => `in ${hex(bytes)}`), "counters -"), [
    "note 3 0",
    "oversized 2 malformed 0",
  ]);
});

test("text is counted, a pong is ignored, and the socket goes on", () => {
  const bytes = [frame(FINAL | TEXT, noteBytes(1, 0)), frame(FINAL | PONG, [7]), whole(2)].flat();
  assert.equal(session(`in ${hex(bytes)}`, "counters -"), ["note 2 0", "oversized 0 malformed 1"]);
});

test("a frame that breaks the rules, or asks to, closes the socket", () => {
  const cases = {
    close: frame(FINAL | CLOSE),
    unmasked: [FINAL | BINARY, 1, 3],
    "a reserved bit": frame(0x40 | FINAL | BINARY, [3]),
    "a reserved opcode": frame(FINAL | 3),
    "a continuation of nothing": frame(FINAL, [3]),
    "a message inside another": [...frame(BINARY, [1]), ...whole(1)],
    "a fragmented ping": frame(PING),
    "a long ping": frame(FINAL | PING, new Uint8Array(126)),
    "4 GB": [FINAL | BINARY, 0xff, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0],
  };
  for (const [name, bytes] of Object.entries(cases))
    assert.equal(session(`in ${hex([...bytes, ...whole(1)])}`), ["closed"], name);
});

test("a pong never lands inside a frame that the socket took only part of", () => {
  const message = noteBytes(9, 200);
  const ping = (byte) => `in ${hex(frame(FINAL | PING, [byte]))}`;
  const lines = session(
    `in ${hex(frame(FINAL | BINARY, message))}`,
    "out 3",
    ping(1),
    ping(2),
    "out 210",
    ping(3),
    "out 999",
    ping(4),
    "out 999",
  );
  assert.is(
    lines
      .slice(1)
      .map((line) => line.slice(4))
      .join(""),
    `827e00cf${hex(message)}8a01028a0104`,
  );
});

test("damaged frames touch no memory that is not theirs", () => {
  const random = seeded(7);
  const rounds = Array.from({ length: process.env.THOROUGH ? 30_000 : 1500 }, () => {
    const packet = () =>
      [noteBytes(1, random(301)), [0, random(9), ...noteBytes(4, random(30))], [0, 5, 0, 0, 4, 1], [2, 255, 255]][
        random(4)
      ];
    const frames = Array.from({ length: 8 }, () =>
      random(5) ? frame(FINAL | BINARY, packet()) : frame(FINAL | PING, new Uint8Array(random(126))),
    );
    const bytes = [hello, ...frames].flat().map((byte) => (random(150) ? byte : random(256)));
    return `open - in ${hex(bytes)} out ${random(400)}`;
  });
  const lines = talk(rounds);
  assert.ok(lines.filter((line) => line.startsWith("note")).length > 500 && lines.includes("closed"));
});

test("the accept key is SHA-1 in base64", () => {
  const random = seeded(1);
  const keys = Array.from({ length: 200 }, () =>
    Buffer.from(Array.from({ length: 16 }, () => random(256))).toString("base64"),
  );
  const expected = keys.map((key) =>
    createHash("sha1").update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest("base64"),
  );
  assert.equal(talk(keys.map((key) => `key ${key}`)), expected);
});

test("only the device's own Origin, and those that are listed, are allowed", () => {
  const allowed = [
    "http://lamp.local lamp.local",
    "https://LAMP.local:8443 lamp.local:8443",
    "http://localhost:5173 lamp.local",
  ];
  const refused = [
    "null",
    "http://lamp.local.example",
    "http://lamp.local:81",
    "http://xlamp.local",
    "http://lamp.loca",
    "lamp.local",
    "http://",
  ];
  assert.equal(
    talk(allowed.map((pair) => `origin ${pair}`)),
    allowed.map(() => "allowed"),
  );
  assert.equal(
    talk(refused.map((origin) => `origin ${origin} lamp.local`)),
    refused.map(() => "refused"),
  );
});

test("a page is the server's own only under an address or a local name, in both languages", () => {
  const local = `192.168.4.1 10.0.0.7:8080 [fe80::1] [::ffff:10.0.0.7]:81 lamp localhost:81 Lamp.LOCAL lamp.local.:80
    a.b.lan lamp.home.arpa lamp.internal lamp.home lamp.localdomain lamp.localhost`.split(/\s+/);
  const foreign = `lamp.example.com lamp.example.com:80 lamp.local.example.com 10.0.0.7.example.com lamp.xlocal
    lamp.locals lamp.arpa fritz.box ai. .local`.split(/\s+/);
  const hosts = [...local, ...foreign];
  const verdicts = hosts.map((host) => (local.includes(host) ? "allowed" : "refused"));
  assert.equal(talk(hosts.map((host) => `origin http://${host} ${host}`)), verdicts);
  const judge = (host, origin, ...listed) =>
    lab.module.isOriginAllowed({ headers: { host, origin } }, listed) ? "allowed" : "refused";
  assert.equal(
    hosts.map((host) => judge(host, `http://${host}`)),
    verdicts,
  );
  assert.equal(
    [judge("lamp"), judge("lamp", "http://other"), judge("a.example", "http://a.example", "http://A.example")],
    ["allowed", "refused", "allowed"],
  );
});

test.run();
