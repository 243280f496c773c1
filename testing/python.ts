// Calls generated Python from a test, and holds its results against those of the other languages.
import { spawn } from "node:child_process";
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, isDeepStrictEqual } from "node:util";
import { renderPython } from "../generator/backends/python/index.ts";
import { armClass, memberText } from "../generator/backends/python/types.ts";
import type { Compiled } from "../generator/compile.ts";
import { isBigint } from "../generator/model/integers.ts";
import type { Field, Type } from "../generator/model/types.ts";
import { isObject, own } from "../generator/model/values.ts";
import { PyNames } from "../generator/naming/python.ts";
import { packagePath } from "../generator/package-root.ts";
import { run } from "./compilers.ts";
import { scratch } from "./scratch.ts";

/** Writes a protocol's package to a scratch folder, and gives that. */
export function writePython(compiled: Compiled): string {
  return scratch(Object.fromEntries(renderPython(compiled)));
}

/** Unlike a child's own pipes, these can be read and written without a turn of the event loop. */
function blockingPipe(): [read: number, write: number] {
  const path = join(scratch(), "pipe");
  run("mkfifo", [path]);
  const both = openSync(path, "r+");
  const ends: [number, number] = [openSync(path, "r"), openSync(path, "w")];
  closeSync(both);
  return ends;
}

/** One process serves all the tests of this one, and ends with it. */
function startDriver(): (job: object) => string {
  const [[input, jobs], [answers, output]] = [blockingPipe(), blockingPipe()];
  spawn("python3", ["-B", "-W", "error", packagePath("testing", "python_driver.py")], {
    stdio: [input, output, "inherit"],
  }).unref();
  for (const fd of [input, output]) closeSync(fd);
  const buffer = Buffer.alloc(1 << 16);
  return (job) => {
    writeFileSync(jobs, `${JSON.stringify(job)}\n`);
    let line = "";
    while (!line.endsWith("\n")) {
      const count = readSync(answers, buffer);
      if (count === 0) throw ((ask = undefined), new Error(`Python has ended, on ${inspect(job, { depth: 8 })}`));
      line += buffer.toString("latin1", 0, count);
    }
    return line;
  };
}

/** JSON has no NaN, no infinities and no -0. */
const float = (value: number): object => ({
  float: Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value),
});

let ask: ((job: object) => string) | undefined;

/** Thrown for a wrong value that Python cannot tell from a right one, or has no form of. */
const NO_COUNTERPART = Symbol();

/** Anything without a declared type, for python_driver.py. A whole number becomes an int. */
export function plain(value: unknown): unknown {
  if (typeof value === "bigint" || Number.isInteger(value)) return { int: String(BigInt(value as number)) };
  if (typeof value === "number") return float(value);
  if (value instanceof Uint8Array) return { bytes: Buffer.from(value).toString("hex") };
  return Array.isArray(value) ? value.map(plain) : isObject(value) ? {} : (value ?? null);
}

export class Python {
  readonly names: PyNames;
  /** That of its `__init__.py`. */
  readonly path: string;

  constructor(compiled: Compiled) {
    this.names = new PyNames(compiled.protocol);
    this.path = join(writePython(compiled), this.names.package, "__init__.py");
  }

  /** A value in TypeScript's form, for python_driver.py. It need not be valid. */
  value(type: Type, value: unknown): unknown {
    const { names } = this;
    switch (type.kind) {
      case "int":
      case "uint":
      case "sint":
        if (typeof value === (isBigint(type) ? "number" : "bigint")) throw NO_COUNTERPART;
        return plain(value);
      case "float":
      case "scaled":
        if (typeof value === "bigint") throw NO_COUNTERPART;
        return typeof value === "number" ? float(value) : plain(value);
      case "enum":
        if (typeof value === "bigint") throw NO_COUNTERPART;
        return type.members.some(({ name }) => name === value)
          ? { name: memberText(type, value as string, names) }
          : plain(value);
      case "array":
      case "list":
        return Array.isArray(value) ? Array.from(value, (item) => this.value(type.item, item)) : plain(value);
      case "optional":
        return value == null ? null : this.value(type.value, value);
      case "struct": {
        if (value == null) return null;
        const isInherited = ({ name, type: { kind } }: Field): boolean =>
          kind !== "optional" && name in Object.prototype && !Object.hasOwn(value, name);
        if (!isObject(value) || type.fields.some(isInherited)) throw NO_COUNTERPART;
        const fields = type.fields.map(({ name, type: field }) => [
          names.field(type, name),
          this.value(field, own(value, name)),
        ]);
        return { name: names.of(type.name), fields: Object.fromEntries(fields) };
      }
      case "union": {
        const { kind, value: inner } = (value ?? {}) as { kind?: string; value?: unknown };
        const arm = type.arms.find(({ name }) => name === kind);
        if (!value && value != null) throw NO_COUNTERPART;
        if (!arm) return value ? {} : null;
        return {
          name: armClass(type, arm.name, names),
          fields: arm.type ? { value: this.value(arm.type, inner) } : {},
        };
      }
      default:
        return plain(value);
    }
  }

  /** Calls a function, and throws unless it gives the expected `value`, or an error with the expected `code` and `path`. */
  expect(name: string, args: () => unknown[], expected: object, mode: "call" | "load" | "parse" = "call"): void {
    let job: object;
    try {
      job = { path: this.path, name, args: args(), mode };
    } catch (error) {
      if (error === NO_COUNTERPART) return;
      throw error;
    }
    const actual: unknown = JSON.parse((ask ??= startDriver())(job));
    if (!isDeepStrictEqual(actual, expected))
      throw new Error(`Python disagrees: ${inspect({ job, actual, expected }, { depth: 20, breakLength: 200 })}`);
  }
}
