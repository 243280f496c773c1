import { readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";
import { benchPath } from "../tools.ts";
import { MESSAGES, workloadValues, type Cells, type MessageName, type Value } from "../values.ts";
import type { Subject } from "./subject.ts";

const CALLS = 200;

/** The workload's lists and optionals. Its other arrays have a fixed length. */
const LISTS = ["CellsDirty.cells", "MazeView.cells"];
const OPTIONALS = ["MazeView.opponent"];

/** A statement that puts one part of a value in `sent`, and a test that it came out in `received`. */
interface Part {
  set: string;
  check: string;
}

const number = (path: string, value: number | boolean): Part => ({
  set: `sent${path} = ${value}`,
  check: `received${path} == ${value}`,
});

const bytes = (path: string, pointer: string, size: number): Part => ({
  set: `memcpy(&sent${path}, ${pointer}, ${size})`,
  check: `memcmp(&received${path}, ${pointer}, ${size}) == 0`,
});

function partsOf({ members }: Subject, message: MessageName, whole: Value): Part[] {
  const visit = (value: Value, path: string): Part[] => {
    if (Array.isArray(value)) return value.flatMap((item, index) => visit(item, `${path}[${index}]`));
    if (typeof value === "object") return Object.entries(value).flatMap(([key, inner]) => field(key, inner, path));
    if (typeof value === "string") {
      const length = members.textLength ? [number(members.textLength(path), value.length)] : [];
      return [bytes(path, JSON.stringify(value), value.length + 1), ...length];
    }
    return [typeof value === "number" && value % 1 ? bytes(path, `&(float){${value}}`, 4) : number(path, value)];
  };
  const field = (key: string, value: Value, path: string): Part[] => {
    const name = members.field(key);
    if (LISTS.includes(`${message}.${key}`))
      return [number(`.${members.count(name)}`, (value as Value[]).length), ...visit(value, `.${members.items(name)}`)];
    if (OPTIONALS.includes(`${message}.${key}`))
      return [number(`.${members.present(name)}`, true), ...visit(value, `.${members.value(name)}`)];
    return visit(value, `${path}.${name}`);
  };
  return visit(whole, "");
}

/** Checks that the values come back as they went in. Then counts the instructions of a call, and the bytes on the wire. */
export function countInstructions(subject: Subject): { cells: Cells; wire: number[] } {
  const values = workloadValues("numbers");
  const messages = MESSAGES.map((name) => ({
    name,
    type: subject.type(name),
    encode: subject.encode(name),
    decode: subject.decode(name),
    parts: partsOf(subject, name, values[name]),
  }));
  const driver = Handlebars.compile(readFileSync(benchPath("c", "driver.c.hbs"), "utf8"), { noEscape: true });
  const cwd = scratch({ "driver.c": driver({ preamble: subject.preamble, calls: CALLS, messages }) });
  run("gcc", ["-O2", ...subject.flags, "driver.c", ...subject.sources, "-o", "driver"], { cwd });
  const printed = run("valgrind", ["-q", "--tool=callgrind", "--callgrind-out-file=counts", "./driver"], { cwd });
  const cells = Array.from({ length: 2 * MESSAGES.length }, (_, index) => {
    const dump = readFileSync(join(cwd, `counts.${index + 1}`), "utf8");
    return Math.round(Number(/^totals: (\d+)/m.exec(dump)![1]) / CALLS);
  });
  return { cells, wire: printed.trim().split("\n").map(Number) };
}
