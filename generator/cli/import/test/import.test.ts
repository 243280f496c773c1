import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { wirepact } from "../../../../testing/cli.ts";
import { declare } from "../../../../testing/declare.ts";
import { Dice } from "../../../../testing/dice.ts";
import { scratch } from "../../../../testing/scratch.ts";
import { declarationOf } from "../declaration.ts";
import { parseDbc } from "../parse.ts";
import { drawnDbc } from "./drawn.ts";

const CAR = `VERSION "3"

NS_ :
\tCM_
\tVAL_

BS_:
BU_: Motor Dash

BO_ 496 Engine_Data: 4 Motor
 SG_ CoolantTemp : 0|8@1+ (1,-40) [-40|150] "°C" Dash
 SG_ Gear : 8|3@1+ (1,0) [0|0] "" Dash
 SG_ Price : 23|16@0- (0.01,0) [0|0] "€" Dash

BO_ 2147484144 Pages: 2 Vector__XXX
 SG_ Level m1 : 8|8@1+ (1,0) [0|0] "" Vector__XXX
 SG_ Page M : 0|8@1+ (1,0) [0|0] "" Vector__XXX

CM_ BO_ 496 "What the engine does.";
CM_ SG_ 496 Gear "The lever,
not the "box"";
BA_ "GenMsgCycleTime" BO_ 496 20;
VAL_ 496 Gear 2 "Drive (D)" 0 "PARK" ;
`;

const WRITTEN = `import { enumeration, i16, int, message, protocol, scaled, u8, when } from "wirepact";

export const Gear = enumeration(
  {
    Park: 0,
    /** Drive (D) */
    DriveD: 2,
  },
  { bits: 3, open: true },
);

/** What the engine does. Sent by Motor to Dash every 20 ms. */
export const EngineData = message({
  id: 0x1f0,
  size: 4,
  fields: {
    /** In °C, from -40 to 150. */
    coolantTemp: int(-40, 215).at(0),
    /**
     * The lever,
     * not the "box"
     */
    gear: Gear.at(8),
    /** In €. */
    price: scaled(i16, { step: 0.01 }).at(23, "motorola"),
  },
});

export const Pages = message({
  id: 0x000001f0,
  extended: true,
  size: 2,
  fields: {
    page: u8.at(0),
    level: when("page", 1, u8.at(8)),
  },
});

/** Imported from car.dbc, version 3. */
export default protocol({ name: "car", format: { bus: "can" } });
`;

const imported = (text) => declarationOf(parseDbc(text), "car.dbc");

test("a file gives the same declaration however it was saved, and is never written over", () => {
  const forms = [
    [CAR],
    [`\ufeff${CAR.replaceAll("\n", "\r\n")}`],
    [Buffer.from(CAR.replace("€", "\x80"), "latin1")],
    [Buffer.from(`\ufeff${CAR}`, "utf16le"), "--encoding", "utf-16le"],
  ];
  for (const [content, ...options] of forms) {
    const folder = scratch({ "car.dbc": content });
    const { stdout, stderr } = wirepact(folder, "import", "car.dbc", ...options);
    assert.equal([stderr, stdout.includes("read as windows-1252")], ["", content === forms[2][0]]);
    assert.is(readFileSync(join(folder, "car.ts"), "utf8"), WRITTEN);
  }
  const folder = scratch({ "car.dbc": CAR, "car.ts": "mine", "wide.dbc": forms[3][0], "notes.dbc": "Hello" });
  assert.match(wirepact(folder, "import", "car.dbc").stderr, "car.ts is there already");
  assert.is(readFileSync(join(folder, "car.ts"), "utf8"), "mine");
  assert.match(wirepact(folder, "import", "wide.dbc").stderr, "--encoding utf-16le");
  assert.match(wirepact(folder, "import", "notes.dbc").stderr, "is no DBC file");
  const many = Array.from({ length: 4097 }, (_, id) => `BO_ ${id} M${id}: 0 A\n`).join("");
  assert.match(wirepact(scratch({ "many.dbc": many }), "import", "many.dbc").stderr, "more than 4096 messages");
  for (const untidy of [
    CAR.replaceAll(" SG_", "\t SG_").replaceAll("|", " | "),
    CAR.replaceAll(";\n", "\n"),
    CAR.replace("Page M", "Page m"),
    CAR.replaceAll("\n\n", "\n// A remark\n"),
  ])
    assert.is(imported(untidy).text, WRITTEN);
});

test("decode takes the id, and values that are outside their range or their table", () => {
  const folder = scratch({ "car.ts": WRITTEN });
  const decode = (...args) => wirepact(folder, "decode", "car.ts", ...args);
  assert.equal(JSON.parse(decode("--id", "496", "FF 05 FF 9C").stdout), {
    message: "EngineData",
    value: { coolantTemp: 215, gear: 5, price: -1 },
  });
  assert.equal(JSON.parse(decode("--id", "0x000001F0", "09 01").stdout), { message: "Pages", value: { page: 9 } });
  assert.match(decode("--id", "0x1F1", "00").stderr, "WRONG_ID: no message has the id 0x1F1");
  assert.match(
    decode("--id", "0x1F0", "00 00 00").stderr,
    "TRUNCATED: The bytes end too early. price is not all there.",
  );
  assert.match(decode("00").stderr, "give the CAN frame's id");
});

test("what cannot be expressed is named with its line, and the rest is still written", async () => {
  const lines = [
    ["BO_ 1 A: 8 X"],
    ['SG_ Good : 0|8@1+ (1,0) [0|0] "" X'],
    ['SG_ Over : 4|8@1+ (1,0) [0|0] "" X', "overlaps Good, on line 2"],
    ['SG_ Far : 60|8@1+ (1,0) [0|0] "" X', "does not fit"],
    ['SG_ Lost m1 : 8|8@1+ (1,0) [0|0] "" X', "which signal is its multiplexer"],
    ['SG_ Flat : 16|8@1+ (0,5) [0|0] "" X', "keeps its raw value"],
    ['SG_ Typo : 24|8@1+ (0,1,0) [0|0] "" X', "cannot be read"],
    ['SG_ good : 32|8@1+ (2,0) [0|0] "" X'],
    ['SG_ Group : 40|16@1+ (1,0) [0|0] "" X', "overlaps Part, on line 10"],
    ['SG_ Part : 48|1@1+ (1,0) [0|0] "" X'],
    ["BO_ 1 Twin: 8 X", "has the same id"],
    ["BO_ 2 Long: 1785 X", "a CAN frame holds 64"],
    ["BO_ 4096 Unmarked: 8 X", "taken to have 29 bits"],
    ["BO_ 0x7 Hex: 8 X", "cannot be read"],
    ['SG_ Orphan : 0|8@1+ (1,0) [0|0] "" X', "under no message"],
    ['CM_ SG_ 1 Good "Never closed;', "cannot be read"],
    ['CM_ SG_ 1 Gone "Text";', "no signal Gone"],
    ['VAL_ 1 good 255 "SNA";', "kept as a comment: it is scaled"],
    ['EV_ Knob: 0 [0|1] "" 0 1 DUMMY_NODE_VECTOR0 X;', "Environment variables"],
  ];
  const { text, notes } = imported(lines.map(([line]) => line).join("\n"));
  const expected = lines.flatMap(([, words], index) => (words ? [[index + 1, words]] : []));
  assert.equal(
    notes.map(({ line }) => line),
    expected.map(([line]) => line),
  );
  notes.forEach((note, index) => assert.match(note.text, expected[index][1]));
  assert.match(text, "// Line 3: The signal Over is left out");
  const { protocol } = await declare({ "protocol.ts": text });
  assert.equal(
    protocol.messages.map(({ name, type }) => [name, ...type.fields.map((field) => field.name)]),
    [["A", "good", "flat", "good_2", "part"], ["Unmarked"]],
  );
});

const SCRAPS = [
  '"',
  ";",
  "\n",
  "*/",
  "/*",
  "\\",
  "\u2028",
  "`${x}`",
  "@ts-expect-error",
  "\u202e",
  "\0",
  "速度",
  "-",
  "9".repeat(30),
  "1e999",
  "0",
  " M ",
  " m1M ",
  "BO_ ",
  "\nCM_ ",
  ":",
];

test("whatever is done to a file, what it gives loads without a diagnostic, and its text stays text", async () => {
  for (let seed = 1; seed <= (process.env.THOROUGH ? 60 : 2); seed++) {
    const dice = new Dice(seed);
    let dbc = drawnDbc(seed + 100, 30, seed === 1 ? 280 : 0);
    for (let edits = 0; edits < 150; edits++) {
      const at = dice.below(dbc.length);
      dbc = dbc.slice(0, at) + dice.pick([...SCRAPS, String(dice.below(10)), ""]) + dbc.slice(at + dice.below(3));
    }
    const { text, messages } = declarationOf(parseDbc(dbc), dice.pick(["1 */.dbc", "time.dbc", "车.dbc"]));
    const { protocol, diagnostics } = await declare({ "protocol.ts": text });
    assert.equal(diagnostics, [], `seed ${seed}`);
    assert.equal([protocol.messages.length, protocol.constants], [messages, []]);
    assert.ok(messages > (seed === 1 ? 255 : 5));
  }
});

test.run();
