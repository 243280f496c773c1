import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Type } from "../../generator/model/types.ts";
import { LIBC } from "../../testing/chips/rv32.ts";
import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";
import type { Measured } from "../report.ts";
import { benchPath } from "../tools.ts";
import type { Value, Workload } from "../workloads/index.ts";
import { gcc } from "./build.ts";
import type { Subject } from "./subjects.ts";

/** A statement that puts one piece of a value in `sent`, and a test that it came out in `received`. */
type Piece = [set: string, check: string];

const number = (path: string, value: Value): Piece => [`sent${path} = ${value}`, `received${path} == ${value}`];

const memory = (path: string, pointer: string, size: number): Piece => [
  `memcpy(&sent${path}, ${pointer}, ${size})`,
  `memcmp(&received${path}, ${pointer}, ${size}) == 0`,
];

function piecesOf(members: Subject["members"], type: Type, value: Value | undefined, path: string): Piece[] {
  const items = value as Value[];
  const each = (item: Type, array: string): Piece[] =>
    items.flatMap((inner, i) => piecesOf(members, item, inner, `${array}[${i}]`));
  switch (type.kind) {
    case "struct":
      return type.fields.flatMap(({ name, type: field }) => {
        const inner = `${path}.${members.field(name)}`;
        const flag = field.kind === "struct" && members.flagsStructs ? [number(members.present(inner), true)] : [];
        return [...flag, ...piecesOf(members, field, (value as Record<string, Value>)[name], inner)];
      });
    case "array":
      return each(type.item, path);
    case "list":
      return [number(members.count(path, type), items.length), ...each(type.item, members.items(path, type))];
    case "bytes":
      return [
        number(members.count(path, type), items.length),
        memory(members.items(path, type), `(uint8_t[]){${items}}`, items.length),
      ];
    case "optional":
      return [
        number(members.present(path), value !== undefined),
        ...(value === undefined ? [] : piecesOf(members, type.value, value, members.value(path))),
      ];
    case "text":
      return [
        memory(path, JSON.stringify(value), items.length + 1),
        ...(members.textLength ? [number(members.textLength(path), items.length)] : []),
      ];
    default:
      return [type.kind === "float" ? memory(path, `&(float){${value}}`, 4) : number(path, value!)];
  }
}

function driverOf(subject: Subject, { protocol, values }: Workload): string {
  const functions = Object.entries(values("numbers")).map(([name, value]) => {
    const pieces = piecesOf(subject.members, protocol.messages.find((each) => each.name === name)!.type, value, "");
    return `static __attribute__((noinline)) bool measure_${name}(void) {
      static ${subject.type(name)} sent, received;
      ${pieces.map(([set]) => `${set};`).join("\n")}
      memset(buf, 0, sizeof buf);
      mark();
      if (!(${subject.encode(name)})) return false;
      mark();
      if (!(${subject.decode(name)})) return false;
      mark();
      print(&len, sizeof len);
      return ${pieces.map(([, check]) => check).join(" && ")};
    }`;
  });
  return `#include <stdbool.h>\n#include <stdint.h>\n#include <string.h>
    static _Alignas(4) uint8_t buf[8192];
    static size_t len;
    ${subject.preamble.join("\n")}
    void print(const void *bytes, size_t size);
    __attribute__((noipa)) void mark(void) {}
    ${functions.join("\n")}
    int main(void) { return !(${Object.keys(values("numbers"))
      .map((name) => `measure_${name}()`)
      .join(" && ")}); }`;
}

/** Runs each codec once under the emulator, which logs every instruction. The values must come back as they went in. */
export function countInstructions(
  subject: Subject,
  objects: string[],
  workload: Workload,
): Pick<Measured, "cells" | "wire"> {
  const cwd = scratch({ "driver.c": driverOf(subject, workload) });
  const flags = ["-O2", "-fno-tree-loop-distribute-patterns", "-nostdlib", "-Wl,--gc-sections", ...subject.flags];
  gcc([...flags, "driver.c", benchPath("c", "start.c"), join(LIBC, "string.c"), ...objects, "-o", "driver"], cwd);
  // QEMU 8.1 gave the option a new name.
  const env = { ...process.env, QEMU_SINGLESTEP: "1", QEMU_ONE_INSN_PER_TB: "1" };
  run("sh", ["-c", "qemu-riscv32 -d exec,nochain -D trace driver > sizes"], { cwd, env });
  const counts = readFileSync(join(cwd, "trace"), "latin1")
    .split(/ mark\n/)
    .slice(1)
    .map((lines) => lines.split("\n").length - 1);
  const sizes = readFileSync(join(cwd, "sizes"));
  return {
    cells: counts.filter((_, index) => index % 3 < 2),
    wire: Array.from({ length: sizes.length / 4 }, (_, index) => sizes.readUInt32LE(4 * index)),
  };
}
