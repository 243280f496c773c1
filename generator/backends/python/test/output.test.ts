import { readdirSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { generate } from "../../../../testing/generated.ts";
import { blocksOf } from "../../../../testing/manual.ts";
import { scratch } from "../../../../testing/scratch.ts";
import { protocolOf } from "../../../../testing/declare.ts";
import { compile } from "../../../compile.ts";
import { loadDeclaration } from "../../../frontend/index.ts";
import { packagePath } from "../../../package-root.ts";
import { unionText } from "../code.ts";
import { renderPython } from "../index.ts";
import { rig } from "./rig.ts";
import { PYTEST, runTool } from "./tools.ts";

const HOSTILE = '"""\\" \'\'\' {x} \\N{x} \\u12 # type: ignore\n\r\t\u202e\u2028é😀\\';
const DOC = '/** Says """ and \\N{x}, then \u202e and "*/';
const AWKWARD = `
  ${DOC} export const None = enumeration(["None", "True", "name", "value", "mro", "I"]);
  export const WireError = struct({ n: u8.default(1), l: f32.default(NaN) });
  const Self = union({ None: null, class: u8, WireError, bytes: bytes(2) });
  export { Self as self, Words as list };
  const Words = struct({
    ${DOC} from: u8, from_: u8, class: u8.default(3), self: u8, None: None.default("None"), bytes: bytes(2).default(Uint8Array.of(1)),
    more: bytes(2), list: list(u8, 2).default([1]), items: list(u8, 2), int: u8.default(0), len: u8, range: array(bool, 3), data: u8,
    dataclasses: WireError, math: f64.default(Infinity), mro: u8, str: text(99).default(${JSON.stringify(HOSTILE)}), stream: text(1),
  });
  export const Lambda = message({ id: 1, fields: { words: Words, pick: Self } });
  export const Numbers = message({ id: 2, fields: { half: scaled(i8, { step: 0.5 }), small: f32, big: i64, text: text(4) } });
  export const Deep = message({ id: 3, fields: { deep: ${"list(".repeat(24)}u8${", 1)".repeat(24)} } });
  export const Saved = record({ words: Words, note: optional(text(4)) });
  export const Patch = partial(Saved);
  export const maxSize = 2.5;
  export const MaxSize = table(None, u8, { None: 1, True: 2, name: 3, value: 4, mro: 5, I: 6 });
  export const Wide = union({ ${Array.from({ length: 65 }, (_, n) => `A${n}: null`)} });
  export const Door = machine({ context: {}, events: {}, initial: "Shut", states: { Shut: { after: { 5: "Open" } }, Open: {} } });
  export const Shown = message({ id: 4, fields: { state: Door.state } });
  ${DOC} export default protocol({ name: "queue" });`;

const TEST = `
import pickle

import pytest

import queue_ as q

HOSTILE = ${JSON.stringify(HOSTILE).replace("\u202e", "\\u202e")}


def words() -> q.List:
    return q.List(from__=1, from_=2, self=3, more=b"", items=[], len=4, range=[True] * 3, data=5, mro_=6, stream="")


def test_names_and_text() -> None:
    for pick in (q.Self.None_(), q.Self.Class(1), q.Self.WireError(q.WireError(l=1)), q.Self.Bytes(b"a")):
        message = q.Lambda(words=words(), pick=pick)
        message.words.dataclasses_.l = 0
        assert q.message_from_bytes(bytearray(q.encode_lambda(message))) == message
    assert q.encode_lambda(q.Lambda(words=words(), pick=q.Self.None_()))[:3] == bytes([1, 1, 2])
    assert (words().class_, words().none, words().bytes, words().str) == (3, q.None_.NONE, b"\\x01", HOSTILE)
    assert words().list is not words().list
    assert q.None_.__doc__ == q.__doc__ == 'Says """ and \\\\N{x}, then \\u202e and "'
    assert (q.MAX_SIZE, q.MAX_SIZE_[q.None_.MRO], q.LAMBDA_ID) == (2.5, 5, 1)
    assert q.decode_shown(q.encode_shown(q.Shown(state=q.DoorState.OPEN))).state.name == "OPEN"


def test_a_partial() -> None:
    saved = q.Saved(words=words(), note="a")
    assert [q.apply_patch(saved, patch).note for patch in (q.Patch(), q.Patch(note=""), q.Patch(clear_note=True))] == ["a", "", None]


def test_more_loops_than_python_nests() -> None:
    deep = q.Deep(deep=${"[".repeat(24)}7${"]".repeat(24)})
    assert q.decode_deep(q.encode_deep(deep)) == deep


def test_a_union_as_wide_as_a_large_can_bus() -> None:
    assert eval(${JSON.stringify(unionText(Array(4000).fill("int")))}, vars(q)) is int


def test_numbers() -> None:
    def sent(**given: object) -> q.Numbers:
        value = q.Numbers(half=0, small=0, big=0, text="")
        for name, item in given.items():
            setattr(value, name, item)
        return q.decode_numbers(q.encode_numbers(value))

    assert [sent(half=x).half for x in (0.25, 1.25, -0.25, -1.25, 0.24999999999999997)] == [0.5, 1.5, -0.5, -1.5, 0]
    assert (sent(big=-(2**63)).big, sent(small=3.4028235e38).small) == (-(2**63), 3.4028234663852886e38)
    wrong: dict[str, list[object]] = {"half": [True, "1", 10**400, float("nan")], "small": [3.5e38, 10**400, False], "big": [2**63, True, 1.0]}
    wrong["text"] = ["\\ud800", "\\ud83d\\ude00", "\\0"]
    for name, values in wrong.items():
        for value in values:
            with pytest.raises(q.WireError_) as caught:
                sent(**{name: value})
            error = pickle.loads(pickle.dumps(caught.value))
            assert (error.code, error.path) == ("BAD_TEXT" if name == "text" else "OUT_OF_RANGE", name)
`;

const CAN = `
  export const Gear = enumeration({ Park: 0, Drive: 3 }, { bits: 4, open: true });
  export const Drive = message({ id: 0x123, fields: { gear: Gear, slope: scaled(u8, { step: -0.5 }) } });
  export const Far = message({ id: 0x123, extended: true, fields: { n: u8 } });
  export default protocol({ name: "car", format: { bus: "can" } });`;

const TEST_CAN = `
import pytest

import car


def test_a_frame_goes_by_its_id() -> None:
    for gear in (car.Gear.DRIVE, 9):
        frame = car.encode_can_frame(car.Drive(gear=gear, slope=-1))
        assert frame[:2] == (0x123, False)
        assert car.decode_can_frame(frame) == car.Drive(gear=gear, slope=-1)
    assert car.decode_can_frame(car.CanFrame(0x123, True, bytearray([5]))) == car.Far(n=5)
    assert car.decode_can_frame(car.CanFrame(0x124, False, b"")) is None
    with pytest.raises(car.WireError, match="expected a message"):
        car.encode_can_frame(frame)  # type: ignore[arg-type]
`;

const example = (wanted) => blocksOf("docs/guides/python.md").find(({ language }) => language === wanted).code;
const own = async (path) => (await loadDeclaration(packagePath(path), 3600)).protocol;
const protocols = [
  ...[await own("dsl/ocean/index.ts"), await own("dsl/maze/index.ts"), await own("dsl/devices/sps30.ts")],
  ...[await protocolOf(AWKWARD), await protocolOf(CAN), await protocolOf(example("ts"))],
];
const all = [
  ...protocols.map((protocol) => compile(protocol, []).compiled),
  (await generate(rig(2), [{ label: "1", protocol: await protocolOf(rig(1)) }])).compiled,
];
const files = Object.fromEntries(
  all.flatMap((compiled) => [...renderPython(compiled)].filter(([path]) => path.includes("/"))),
);
const root = scratch({
  ...files,
  "test_awkward.py": TEST,
  "test_can.py": TEST_CAN,
  "test_thermostat.py": example("python"),
});

test("the games' output, that of awkward names, the manual's example and the whole runtime pass mypy --strict", async () => {
  for (const name of readdirSync(packagePath("generator/runtime/python")).filter((each) => each.endsWith(".py")))
    assert.ok(
      Object.keys(files).some((path) => path.endsWith(`/${name}`)),
      `no package has ${name}`,
    );
  await runTool(root, ["mypy", "--strict", "--python-version", "3.10", "--cache-dir", "/dev/null", "."]);
});

test("they pass ruff", () =>
  runTool(root, [
    "ruff",
    "check",
    "--isolated",
    "--no-cache",
    "--output-format",
    "concise",
    "--target-version",
    "py310",
    ".",
  ]));

test("names, text and numbers that are awkward in Python work, and so does a CAN frame", async () => {
  assert.match(await runTool(root, [...PYTEST, "test_awkward.py", "test_can.py"]), /\b6 passed/);
});

test("a protocol gets no module and no extra that it does not use", async () => {
  const plain = await protocolOf('export const M = message({ id: 1 }); export default protocol({ name: "app" });');
  const output = renderPython(compile(plain, []).compiled);
  assert.equal([...output.keys()], ["pyproject.toml", "app/__init__.py", "app/py.typed", "app/_wire.py"]);
  assert.not.match(output.get("pyproject.toml"), "dependencies");
});

test.run();
