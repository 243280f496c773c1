// Writes the declaration for a DBC file.
import { docComment, documented, indentLines } from "../../backends/shared/code.ts";
import { isSound } from "../../checks/shapes.ts";
import { canIdText } from "../../model/can.ts";
import { NUMBER_BITS, rangeOf, width } from "../../model/integers.ts";
import { listed, snakeCase } from "../../model/names.ts";
import { LIMITS } from "../../model/sizes.ts";
import type { Selection } from "../../model/wire-forms.ts";
import { keptMessages, type KeptMessage, type KeptSignal } from "./layout.ts";
import { camelName, pascalName, protocolName, Scope, spells } from "./names.ts";
import type { Dbc, Labels, Note, Signal } from "./parse.ts";

export interface Declaration {
  text: string;
  /** By line. */
  notes: Note[];
  messages: number;
  signals: number;
}

const WIDTH = 120;
const READY_MADE = [8, 16, 24, 32, 64];

export function declarationOf(dbc: Dbc, fileName: string): Declaration {
  const notes = [...dbc.notes];
  const messages = keptMessages(dbc, notes);
  const writer = new Writer(dbc, notes);
  // Messages get their names first, so that an enum gives way.
  const names = messages.map((message) => writer.nameOf(message));
  const blocks = messages.flatMap((message, index) => writer.message(message, names[index]!));
  const about = [
    `Imported from ${fileName}${dbc.version?.trim() ? `, version ${dbc.version}` : ""}.`,
    ...dbc.comments,
    [...dbc.nodes].flatMap(([node, comment]) => (comment.trim() ? `${node}: ${comment}` : [])).join("\n"),
  ];
  const name = protocolName(fileName.replace(/\.[^.]*$/, ""));
  const root = `export default protocol({ name: "${name}", format: { bus: "can" } });`;
  notes.sort((a, b) => a.line - b.line);
  for (const note of notes) note.text = note.text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "\ufffd");
  const remarks = notes.map(({ line, text }) => `// Line ${line}: ${text}`);
  const text = [
    braced("import ", [...writer.builders].sort(), ' from "wirepact";'),
    ...(notes.length > 0 ? [["// Where this differs from the DBC file:", ...remarks].join("\n")] : []),
    ...blocks,
    documented(root, ...about.map(wrapped)),
  ].join("\n\n");
  const signals = messages.reduce((sum, message) => sum + message.signals.length, 0);
  return { text: `${text}\n`, notes, messages: messages.length, signals };
}

/** Items in braces: on one line if they fit, and else each on its own. */
function braced(head: string, items: string[], tail: string, indent = 0): string {
  const short = `${head}{ ${items.join(", ")} }${tail}`;
  if (short.length + indent <= WIDTH && !short.includes("\n")) return short;
  return `${head}{\n${indentLines(items.map((item) => `${item},`).join("\n"), "  ")}\n}${tail}`;
}

function wrapped(text: string | undefined): string | undefined {
  return text?.trim().replace(/(?=.{109})(.{1,108}) /g, "$1\n");
}

/** A comment from the file, and then what the importer has to add. */
function commentOf(comment: string | undefined, facts: (string | false | undefined)[]): string {
  const [own, added] = [comment?.trim(), facts.filter(Boolean).join(" ")];
  const isShort = own && /^[^\n]*[.!?]$/.test(own) && own.length + added.length < 100;
  return docComment(wrapped([own, added].filter(Boolean).join(isShort ? " " : "\n")));
}

const keyOf = (labels: Labels): string => JSON.stringify([...labels].map(([raw, text]) => `${raw} ${text}`).sort());

function rangesText({ ranges }: Selection): string {
  const each = ranges.flatMap(([from, to]) =>
    to - from < 2 ? [...new Set([from, to])].map(String) : `{ from: ${from}, to: ${to} }`,
  );
  return each.length === 1 ? String(each[0]) : `[${each.join(", ")}]`;
}

class Writer {
  readonly builders = new Set(["protocol"]);
  private readonly notes: Note[];
  private readonly exports = new Scope();
  /** The names of the file's value tables, by their content. */
  private readonly tables: Map<string, string>;
  private readonly enums = new Map<string, string>();
  /** The enums that the message being written is the first to use. */
  private pending: string[] = [];

  constructor({ tables }: Dbc, notes: Note[]) {
    this.notes = notes;
    // Generated code would give way to a message of such a name, and its manual would then be wrong.
    for (const name of ["AnyMessage", "CanFrame", "CanHandlers", "WireError"])
      this.exports.take([name], () => [`type ${snakeCase(name)}`]);
    this.tables = new Map([...tables].map(([name, labels]) => [keyOf(labels), name]));
  }

  private use(builder: string): string {
    this.builders.add(builder);
    return builder;
  }

  nameOf({ message, id, extended }: KeptMessage): string {
    const wish = pascalName(message.longName ?? message.name, "Message");
    return this.exports.take([wish, `${wish}_${canIdText(id, extended)}`], (name) => [
      `type ${snakeCase(name)}`,
      `${snakeCase(name)}_max_size`,
      `codec ${name}`,
      `codec ${name}Into`,
    ]);
  }

  message({ message, id, extended, signals }: KeptMessage, name: string): string[] {
    const scope = new Scope();
    const names = new Map<KeptSignal, string>();
    const selectors = new Set(signals.map(({ selector }) => selector));
    const fields = signals.map((kept) => {
      const { signal, selector, when } = kept;
      const original = signal.longName ?? signal.name;
      const { type, isScaled, remarks } = this.typeOf(signal, selectors.has(kept), name);
      const field = scope.take([camelName(original, "Signal")], (each) => [
        snakeCase(each),
        snakeCase(each) + (isScaled ? "_raw" : ""),
      ]);
      names.set(kept, field);
      const { bit, order } = signal.placement;
      const placed = `${type}.at(${bit}${order === "intel" ? "" : `, "${order}"`})`;
      const whole = selector
        ? `${this.use("when")}("${names.get(selector)}", ${rangesText(when[0]!)}, ${placed})`
        : placed;
      const renamed = !spells(field, original) && `The DBC file calls it ${original}.`;
      return [commentOf(signal.comment, [limitsOf(signal), ...remarks, renamed]), `${field}: ${whole}`]
        .filter(Boolean)
        .join("\n");
    });
    const options = [
      `id: 0x${canIdText(id, extended).toLowerCase()}`,
      ...(extended ? ["extended: true"] : []),
      `size: ${message.size}`,
      ...(fields.length > 0 ? [braced("fields: ", fields, "", fields.length > 1 ? WIDTH : 3)] : []),
    ];
    const [senders, receivers] = [message.senders, signals.flatMap(({ signal }) => signal.receivers)].map((nodes) =>
      listed([...new Set(nodes)]),
    );
    const sent = [
      senders && `by ${senders}`,
      receivers && `to ${receivers}`,
      message.cycleMs && `every ${message.cycleMs} ms`,
    ].filter(Boolean);
    const original = message.longName ?? message.name;
    const comment = commentOf(message.comment, [
      sent.length > 0 && `Sent ${sent.join(" ")}.`,
      !spells(name, original) && `The DBC file calls it ${original}.`,
    ]);
    const declared = braced(`export const ${name} = ${this.use("message")}(`, options, ");");
    return [...this.pending.splice(0), [comment, declared].filter(Boolean).join("\n")];
  }

  /** `remarks` say in words what the type cannot. */
  private typeOf(
    signal: Signal,
    selects: boolean,
    message: string,
  ): { type: string; isScaled?: boolean; remarks: string[] } {
    const { name, line, bits, signed, factor, offset, labels } = signal;
    const remarks: string[] = [];
    const isFloat = signal.isFloat && (bits === 32 || bits === 64);
    if (signal.isFloat && !isFloat)
      this.notes.push({ line, text: `The signal ${name} stays an integer: a float has 32 or 64 bits.` });
    const isPlain = factor === 1 && offset === 0;
    const canBeEnum = isPlain && !isFloat && bits <= width(LIMITS.memberValue);
    const kind = signed ? "sint" : "uint";
    const { min, max } = rangeOf({ kind, bits });
    const members = new Map([...(labels?.texts ?? [])].filter(([raw]) => canBeEnum && raw >= min && raw <= max));
    const others = [...(labels?.texts ?? [])].filter(([raw]) => !members.has(raw)).sort(([a], [b]) => Number(a - b));
    if (others.length > 0) {
      const why = canBeEnum
        ? "some do not fit in its bits"
        : `it is ${isFloat ? "a float" : isPlain ? "too wide for an enum" : "scaled"}`;
      this.notes.push({ line: labels!.line, text: `Names for the values of ${name} are kept as a comment: ${why}.` });
      remarks.push(`Raw values: ${others.map(([raw, text]) => `${raw} is "${text}"`).join(", ")}.`);
    }
    if (members.size > 0) return { type: this.enumOf(signal, members, message), remarks };

    const raw = (): string =>
      isFloat
        ? this.use(`f${bits}`)
        : READY_MADE.includes(bits)
          ? this.use(`${signed ? "i" : "u"}${bits}`)
          : `${this.use(kind)}(${bits})`;
    if (isPlain) return { type: bits === 1 && !signed && !selects ? this.use("bool") : raw(), remarks };
    if (isFloat || !isSound({ kind: "scaled", name, raw: { kind, bits }, step: factor, offset })) {
      const why = isFloat
        ? "a float has no scale"
        : bits > NUMBER_BITS
          ? `a scaled number has at most ${NUMBER_BITS} bits`
          : "its factor and offset make no scale";
      this.notes.push({ line, text: `The signal ${name} keeps its raw value: ${why}.` });
      return {
        type: raw(),
        remarks: [
          `This is the raw value: multiply it by ${factor}${offset === 0 ? "" : `, and add ${offset}`}.`,
          ...remarks,
        ],
      };
    }
    const top = offset + 2 ** bits - 1;
    if (factor === 1 && !signed && bits <= 32 && Number.isSafeInteger(offset) && Number.isSafeInteger(top))
      return { type: `${this.use("int")}(${offset}, ${top})`, remarks };
    const scale = `{ step: ${factor}${offset === 0 ? "" : `, offset: ${offset}`} }`;
    return { type: `${this.use("scaled")}(${raw()}, ${scale.replaceAll("e+", "e")})`, isScaled: true, remarks };
  }

  /** Signals share an enum if they have the same values, and the same name or one of the file's value tables. */
  private enumOf({ name: short, longName, bits, signed }: Signal, labels: Labels, message: string): string {
    const wish = pascalName(this.tables.get(keyOf(labels)) ?? longName ?? short, "Signal");
    const key = `${wish} ${bits} ${signed} ${keyOf(labels)}`;
    if (this.enums.has(key)) return this.enums.get(key)!;
    const scope = new Scope();
    const members = [...labels]
      .sort(([a], [b]) => Number(a - b))
      .map(([raw, text]) => {
        const number = String(raw).replace("-", "Minus");
        const own = /[a-z\d]/i.test(text) ? pascalName(text.replace(/^-(?=\d)/, "minus "), "N") : `Value${number}`;
        return { raw, text, member: scope.take([own, `${own}_${number}`], (each) => [snakeCase(each)]) };
      });
    const name = this.exports.take([wish, message + wish], (each) => [
      `type ${snakeCase(each)}`,
      ...members.map(({ member }) => `${snakeCase(each)}_${snakeCase(member)}`),
    ]);
    const entries = members.map(({ raw, text, member }) =>
      documented(`${member}: ${raw}`, spells(member.replace(`_${raw}`, ""), text) ? undefined : wrapped(text)),
    );
    const options = `{ bits: ${bits}${signed ? ", open: true, signed: true" : members.length < 2 ** bits ? ", open: true" : ""} }`;
    const head = `export const ${name} = ${this.use("enumeration")}(`;
    const line = braced(head, entries, `, ${options});`);
    this.pending.push(
      line.includes("\n") ? `${head}\n${indentLines(`${braced("", entries, ",", 2)}\n${options},`, "  ")}\n);` : line,
    );
    this.enums.set(key, name);
    return name;
  }
}

/** The unit, and the range that the file states. No decoder holds a value to that: real frames leave it. */
function limitsOf({ min, max, unit, bits, signed, factor, offset }: Signal): string | undefined {
  const ends = (signed ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1]).map(
    (raw) => raw * factor + offset,
  );
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) < Math.abs(factor) / 2;
  const isWhole = isNear(min, Math.min(...ends)) && isNear(max, Math.max(...ends));
  if (min < max && !isWhole) return `${unit ? `In ${unit}, from` : "From"} ${min} to ${max}.`;
  return unit ? `In ${unit}.` : undefined;
}
