import { test } from "uvu";
import * as assert from "uvu/assert";
import { versionsOf } from "../../../generator/cli/inspect/versions.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { explain } from "../explain.ts";
import { bytesOf, deviceOf, findingsIn, hex } from "./support.ts";

const car = versionsOf(
  await protocolOf(`
    export const Engine = message({ id: 0x1f0, fields: { rpm: uint(12).at(3, "motorola"), on: bool.at(7) } });
    export const Wide = message({ id: 0x1f0, extended: true, fields: { last: u8.at(88) } });
    export default protocol({ name: "car", format: { bus: "can" } });`),
);
const WIDE = `${"00 ".repeat(11)}09`;
const KINDS = [
  "message 1F0 Engine",
  "message 000001F0 Wide",
  "remote 1F0 Engine",
  "damaged Error frame",
  "unknown 123 Unknown id",
  "refused 1F0 Engine",
];
const LOGGED = [
  "1F0#8123",
  `000001F0##1${WIDE.replaceAll(" ", "")}`,
  "1F0#R2",
  "20000040#0000000000000000",
  "123#",
  "1F0#81",
];
const SHOWN = [
  "1F0   [2]  81 23                     '.#'",
  `000001F0  [12]  ${WIDE}`,
  "1F0   [2]  remote request",
  "20000040   [8]  00 00 00 00 00 00 00 00   ERRORFRAME\n\tbus-off",
  "123   [0] ",
  "1F0   {1}  81",
];
const read = (lines) => findingsIn(lines.join("\r\n"), car, { framing: "can" });

test("each form of candump gives the same frames", async () => {
  const forms = [
    [LOGGED.map((line) => `(1579857014.500000) can0 ${line} R`), 1579857014500],
    [LOGGED, undefined],
    [SHOWN.map((line) => `  can0  ${line}`), undefined],
    [SHOWN.map((line) => ` (000.250000)  vcan0  RX - -  ${line}`), 250],
    [
      SHOWN.map((line) => ` (2020-12-19 12:04:45.000000)  can0       ${line}`),
      new Date(2020, 11, 19, 12, 4, 45).getTime(),
    ],
  ];
  for (const [lines, time] of forms) {
    const found = await read(lines);
    assert.equal(
      found.map(({ kind, name }) => `${kind} ${name}`),
      KINDS,
    );
    assert.equal(
      found.slice(0, 2).map(({ readings }) => readings[0].value),
      [{ rpm: 0x123, on: true }, { last: 9 }],
    );
    assert.equal([found[0].time, found[3].remark.text], [time, "The controller reports: bus off."]);
    assert.match(found[1].bus, "29-bit id · CAN FD");
  }
});

test("a line that was cut is not taken for a frame, and a field's bits are those of its position", async () => {
  const [whole, ...cut] = await read(["can0 1F0#8123", "can0 1F0#812", "can0  1F0   [3]  81 23"]);
  assert.equal(
    cut.map(({ kind }) => kind),
    ["skipped", "skipped"],
  );
  assert.equal(
    explain(whole).spans.map(({ path, masks }) => [path, ...masks]),
    [
      ["rpm", [0, 0x0f], [1, 0xff]],
      ["on", [0, 0x80]],
    ],
  );
});

test("a stuffed frame is shown as it was on the line, with its delimiters and escapes", async () => {
  const line = bytesOf("7E 00 80 01 00 7D 5E 7E 7E 00 D3 00 7D 7E");
  const [good, bad] = await findingsIn(line, await deviceOf("sps30"), { framing: "stream", sender: "host" });
  assert.equal([good.name, hex(good.bytes), bad.kind], ["ReadInterval", "7e008001007d5e7e", "damaged"]);
  const { spans } = explain(good);
  assert.equal(
    spans.map(({ path, masks }) => `${path} ${[...masks.keys()]}`),
    [
      "(delimiter) 0",
      "(sync) 1",
      "(id) 2",
      "(length) 3",
      "subcommand 4",
      "(escape) 5",
      "(checksum) 6",
      "(delimiter) 7",
    ],
  );
  assert.is(spans[5].value, "7D 5E stands for 7E");
  assert.equal([explain(bad).words, explain(bad).blamed.path], ["DAMAGED: An escape stands for no byte.", "(escape)"]);
});

test.run();
