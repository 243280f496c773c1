import { readFileSync } from "node:fs";
import { isDeepStrictEqual, inspect } from "node:util";
import { cNames } from "../generator/backends/c/index.ts";
import type { Codecs, Layout } from "../generator/compile.ts";
import { decode, encode } from "../generator/codec/interpreter.ts";
import type { Direction } from "../generator/codec/ir.ts";
import type { CNames } from "../generator/naming/c.ts";
import { upperFirst } from "../generator/model/names.ts";
import type { Message } from "../generator/model/protocol.ts";
import { packagePath } from "../generator/package-root.ts";
import { EFFORT } from "./arbitrary.ts";
import { flatten, visitor } from "./c-values.ts";
import { buildProgram, NATIVE, run, type Processor } from "./compilers.ts";
import { importGenerated, type Generated, type GeneratedModule } from "./generated.ts";
import { plain, Python } from "./python.ts";

/** A message to encode or decode, in the current layout or, given a fingerprint, through the bridge to that one. */
export type Job = { message: string; fingerprint?: number } & ({ value: unknown } | { bytes: Uint8Array });

export interface Outcome {
  /** "OK", or an error's code. */
  code: string;
  path?: string;
  bytes?: Uint8Array;
  value?: unknown;
}

interface Codec {
  index: number;
  message: Codecs<Message>;
  definition: Message;
  layout: Layout;
  /** The index of the layout, which is 0 for the current one. */
  bridge: number;
}

/** Runs jobs through the C, the TypeScript and the Python, and throws unless all three agree with the interpreter. */
export class ThreeCodecs {
  readonly module: GeneratedModule;
  private readonly codecs: Codec[];
  private readonly command: string[];
  /** Another processor changes only the C. */
  private readonly python: Python | undefined;
  /** In a drawn protocol, how often each codec has had each outcome. */
  private readonly seen: Map<string, number> | undefined;

  private constructor(generated: Generated, module: GeneratedModule, { compiler, flags, emulator }: Processor) {
    this.module = module;
    this.python = emulator ? undefined : new Python(generated.compiled);
    this.seen = generated.protocol.name === "drawn" && EFFORT === 1 ? new Map() : undefined;
    this.codecs = generated.compiled.messages
      .flatMap((message) =>
        [message.current, ...message.bridges].map((layout, bridge) => ({
          message,
          definition: message.definition,
          layout,
          bridge,
        })),
      )
      .map((codec, index) => ({ ...codec, index }));
    const program = buildProgram(generated, driver(generated, this.codecs), flags, compiler);
    this.command = emulator ? [emulator, program] : [program];
  }

  static async of(generated: Generated, processor = NATIVE): Promise<ThreeCodecs> {
    return new ThreeCodecs(generated, await importGenerated(generated), processor);
  }

  run(jobs: Job[]): Outcome[] {
    const codecs = jobs.map((job) => this.codecOf(job));
    const input = jobs.map((job, i) => {
      const { index, definition } = codecs[i]!;
      return (
        "bytes" in job
          ? ["d", index, job.bytes.length, ...job.bytes]
          : ["e", index, ...flatten(definition.type, job.value)]
      ).join(" ");
    });
    const inC = run(this.command[0]!, this.command.slice(1), { input: input.join("\n") }).split("\n");
    return jobs.map((job, i) => {
      const outcome = this.inJavaScript(job);
      const numbers =
        outcome.code !== "OK" ? [] : (outcome.bytes ?? flatten(codecs[i]!.definition.type, outcome.value));
      agree("C", job, inC[i], [outcome.code, ...numbers].join(" "));
      return outcome;
    });
  }

  /** All but the C, for values that no C struct can hold. */
  inJavaScript(job: Job): Outcome {
    const { message, definition, layout, bridge } = this.codecOf(job);
    const name = (verb: string, after = ""): string => verb + upperFirst(definition.name) + after;
    const interpreted = attempt(() =>
      "bytes" in job
        ? { value: decode(message.decode, job.bytes, bridge) }
        : { bytes: encode(message.encode, job.value, bridge) },
    );
    const generated = attempt(() => {
      if ("bytes" in job) return { value: this.module[name("decode", bridge ? "As" : "")](job.bytes, bridge) };
      const buffer = new Uint8Array(layout.size.max + 4).fill(0xa5);
      const size: number = bridge
        ? this.module[name("encode", "As")](job.value, buffer.subarray(3, -1), bridge)
        : this.module[name("encode", "Into")](job.value, buffer.subarray(0, -1), 3);
      const bytes = buffer.slice(3, 3 + size);
      agree(
        "The bytes around the message",
        job,
        [...buffer.subarray(0, 3), ...buffer.subarray(3 + size)].every((n) => n === 0xa5),
        true,
      );
      if (bridge === 0) agree("encode and encodeInto", job, this.module[name("encode")](job.value), bytes);
      return { bytes };
    });
    agree(
      "TypeScript",
      job,
      { ...generated, value: withoutUndefined(generated.value) },
      { value: undefined, ...interpreted },
    );
    if (this.python && this.isForPython(job, interpreted))
      checkPython(this.python, definition, bridge, job, interpreted);
    return interpreted;
  }

  /** Python is slow. Unless the run is thorough, it gets 16 values of each drawn codec, and each refusal at each path 3 times. */
  private isForPython(job: Job, { code, path }: Outcome): boolean {
    const key = [job.message, job.fingerprint, "bytes" in job, code, path].join();
    const count = this.seen?.get(key) ?? 0;
    this.seen?.set(key, count + 1);
    return count < (code === "OK" ? 16 : 3);
  }

  private codecOf({ message, fingerprint }: Job): Codec {
    const wanted = ({ definition, layout, bridge }: Codec): boolean =>
      definition.name === message && (fingerprint === undefined ? bridge === 0 : layout.fingerprint === fingerprint);
    const codec = this.codecs.find(wanted);
    if (!codec) throw new Error(`There is no codec of ${message} for the fingerprint ${fingerprint}.`);
    return codec;
  }
}

function checkPython(python: Python, { name, type }: Message, layout: number, job: Job, outcome: Outcome): void {
  const { code, path, bytes, value } = outcome;
  python.expect(
    python.names.function("bytes" in job ? "decode" : "encode", name),
    () => ["bytes" in job ? plain(job.bytes) : python.value(type, job.value), ...(layout ? [layout] : [])],
    code !== "OK" ? { code, path } : { value: bytes ? plain(bytes) : python.value(type, value) },
  );
}

function attempt(action: () => Partial<Outcome>): Outcome {
  try {
    return { code: "OK", ...action() };
  } catch (error) {
    const { code, path } = error as Outcome;
    if (path === undefined) throw error;
    return { code, path };
  }
}

/** Generated code hides an inherited property, such as `toString`, behind an undefined one. */
function withoutUndefined(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutUndefined);
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  const kept = Object.entries(value).filter(([key, item]) => item !== undefined || !(key in Object.prototype));
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutUndefined(item)]));
}

function agree(who: string, job: Job, actual: unknown, expected: unknown): void {
  if (isDeepStrictEqual(actual, expected)) return;
  throw new Error(`${who} disagrees: ${inspect({ job, actual, expected }, { depth: 10, breakLength: 200 })}`);
}

/** A call in C of a message's codec in a layout, on the variables `m`, `b`, `cap` and `len`. */
export function codecCall(names: CNames, message: string, direction: Direction, layout: number): string {
  const args = direction === "encode" ? "m, b, cap, len" : "m, b, len";
  return layout
    ? `${names.extraSymbol(message, direction, "as")}(${args}, ${layout})`
    : `${names.codec(message, direction)}(${args})`;
}

function driver({ compiled, protocol }: Generated, codecs: Codec[]): string {
  const names = cNames(compiled);
  const visitors = protocol.messages.map(
    ({ name, type }) =>
      `static void visit_${name}(void *any) { ${names.type(name)} *msg = any; ${visitor(type, "(*msg)", names)} }`,
  );
  const wrappers = codecs.map(
    ({ index, definition, bridge }) => `
static int encode_${index}(const void *m, uint8_t *b, size_t cap, size_t *len) { return ${codecCall(names, definition.name, "encode", bridge)}; }
static int decode_${index}(void *m, const uint8_t *b, size_t len) { return ${codecCall(names, definition.name, "decode", bridge)}; }`,
  );
  const rows = codecs.map(({ index, definition, layout, bridge }) => {
    const max = bridge === 0 ? names.macro(definition.name, "MaxSize") : layout.size.max;
    return `{sizeof(${names.type(definition.name)}), ${max}, visit_${definition.name}, encode_${index}, decode_${index}},`;
  });
  return [
    readFileSync(packagePath("testing", "c-driver.c"), "utf8"),
    `#include "${protocol.name}.h"`,
    ...visitors,
    ...wrappers,
    `static const codec_t s_codecs[] = {\n${rows.join("\n")}\n};`,
    "static const codec_t *codec_at(size_t index) { return &s_codecs[index]; }",
    `static const char *error_name(int error) { return ${protocol.name}_err_name(error); }`,
  ].join("\n");
}
