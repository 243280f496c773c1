import type { Routine } from "../../codec/ir.ts";
import { fixedBits, phaseAfter, shift, type Phase } from "../../codec/measure.ts";
import type { Place } from "../../codec/place.ts";
import { NATIVE, type ListShape, type Order, type PlacedField, type Shape } from "../../codec/shape.ts";
import { offsetOf, selectionText } from "../../model/can.ts";
import { width } from "../../model/integers.ts";
import { cell, code, table } from "./markdown.ts";
import { typeSummary } from "./types.ts";

/** One stretch of a message. `start` is in bits, for as long as no value has moved it. */
interface Row {
  start: number | undefined;
  bits: number | string;
  label: string;
  holds: string;
  when: string[];
  /** Its bits do not run on from `start`, so no diagram can show it. */
  isLoose?: boolean;
}

const pathOf = (place: Place): string => place.path(() => "");

const hex = (raw: bigint): string => `0x${raw.toString(16).toUpperCase()}`;

/** A shape as rows, in the order of the wire. A list shows its item once. */
class Rows {
  readonly rows: Row[] = [];
  private start: number | undefined = 0;
  private phase: Phase = 0;
  private when: string[] = [];
  private order: Order;
  private readonly usual: Order;

  constructor(shape: Shape, { id, root }: Routine, order: Order) {
    this.order = this.usual = order;
    if (id !== undefined) this.add(8, "id", String(id));
    this.shape(shape, root);
    this.pad();
  }

  private add(bits: number | string, label: string, holds: string): void {
    this.rows.push({ start: this.start, bits, label, holds, when: this.when });
    this.start = this.start === undefined || typeof bits === "string" ? undefined : this.start + bits;
    this.phase = typeof bits === "string" ? 0 : shift(this.phase, bits);
  }

  private number(bits: number, label: string, holds: string): void {
    const { byteOrder, bitOrder } = this.order;
    const orders = [
      bits > 8 && bits % 8 === 0 && byteOrder !== this.usual.byteOrder && `${byteOrder}-endian`,
      bitOrder !== this.usual.bitOrder && `${bitOrder === "lsb" ? "lowest" : "highest"} bit first`,
    ];
    this.add(bits, label, [holds, ...orders].filter(Boolean).join(", "));
  }

  private pad(): void {
    if (this.phase !== 0) this.add(this.phase === undefined ? "0 to 7" : 8 - this.phase, "padding", "zeros");
  }

  /** Rows that hold only under a condition. The position is as before, after them. */
  private under(condition: string, shape: Shape, place: Place): void {
    const { start, phase, when } = this;
    this.when = [...when, condition];
    this.shape(shape, place);
    [this.start, this.phase, this.when] = [start, phase, when];
  }

  private shape(shape: Shape, place: Place): void {
    const { start, phase, order } = this;
    this.parts(shape, place);
    const bits = fixedBits(shape);
    const isKnown = ["sequence", "struct", "within", "ordered", "pad"].includes(shape.kind);
    if (!isKnown) this.start = start === undefined || bits === undefined ? undefined : start + bits;
    [this.phase, this.order] = [phaseAfter(shape, phase), order];
  }

  private parts(shape: Shape, place: Place): void {
    const path = pathOf(place);
    switch (shape.kind) {
      case "scalar": {
        const bias = shape.codec.kind === "integer" ? shape.codec.bias : 0n;
        const sent = bias === 0n ? "" : `, sent ${bias < 0n ? `plus ${-bias}` : `minus ${bias}`}`;
        return this.number(shape.bits, path, typeSummary(place.type) + sent);
      }
      case "constant":
        if (shape.error === "PADDING") return this.add(shape.bits, "padding", "zeros");
        if (shape.error || ["(sync)", "(id)", "(footer)"].includes(path))
          return this.number(shape.bits, path, hex(shape.raw));
        return shape.bits > 0
          ? this.number(shape.bits, path, path.startsWith("(") ? "see the envelope" : "reserved")
          : undefined;
      case "pad":
        return this.pad();
      case "sequence":
      case "struct":
        return shape.parts.forEach((part) => this.shape(part, place));
      case "placed":
        return shape.fields.forEach((field) => this.placed(field, place.field(field.name)));
      case "within":
        return this.shape(shape.shape, place.step(shape.step));
      case "skip":
        return this.shape(shape.shape, place.skip(shape.type, shape.name));
      case "ordered":
        this.order = { ...this.order, ...shape.orders };
        return this.shape(shape.shape, place);
      case "array":
        return this.items(`${shape.length} times`, shape.item, place);
      case "length":
        if (shape.unit === "count") return this.number(shape.bits, `${path} count`, `0 to ${shape.list.max}`);
        return this.number(shape.bits, `${path} length`, `the bytes of 0 to ${shape.list.max} items`);
      case "list":
        return this.list(shape, place);
      case "optional":
        this.number(1, `${path} present`, "0 or 1");
        return this.under(`${code(path)} is present`, shape.value, place.value());
      case "sentinel":
        return this.under(`absent if ${hex(shape.absent)}`, shape.value, place.value());
      case "tag":
        return this.number(shape.bits, pathOf(place.kind()), `which arm of ${typeSummary(place.kind().type)}`);
      case "union":
        if (shape.tag) this.shape(shape.tag, place);
        for (const arm of shape.arms)
          if (arm.shape) this.under(`${code(pathOf(place.kind()))} is ${cell(arm.name)}`, arm.shape, place);
        return;
      case "implied":
      case "versions":
      case "call":
        throw new Error("A type's own shape has none of these.");
    }
  }

  /** Its row has its start bit, which for Motorola is its highest. */
  private placed({ offset, order, shape, when }: PlacedField, place: Place): void {
    const isIntel = order.bitOrder === "lsb";
    this.start = offsetOf({ bit: offset, order: isIntel ? "intel" : "motorola" });
    this.when = when.map(({ name, ranges }) => selectionText({ field: code(name), ranges }));
    this.shape(shape, when.length > 0 ? place.value() : place);
    this.when = [];
    Object.assign(this.rows.at(-1)!, {
      holds: `${this.rows.at(-1)!.holds}, ${isIntel ? "Intel" : "Motorola"}`,
      isLoose: !isIntel,
    });
  }

  private list({ max, items, until }: ListShape, place: Place): void {
    const path = pathOf(place);
    if (!until && max > 0) this.number(width(max), `${path} count`, `0 to ${max}`);
    this.pad();
    if (typeof items === "string")
      return this.add(until === "fixed" ? max * 8 : "8 × count", path, items === "text" ? "UTF-8" : "bytes");
    this.items("for each item", items, place);
    [this.start, this.phase] = [undefined, phaseAfter(items, 0) === 0 ? 0 : undefined];
    this.pad();
  }

  private items(times: string, item: Shape, place: Place): void {
    if (phaseAfter(item, this.phase) !== this.phase) this.phase = undefined;
    this.under(times, item, place.item(0));
  }
}

/** The table of a message's or record's bits, and a diagram of those whose place is fixed. */
export function layoutBlocks(shape: Shape, decoder: Routine, order = NATIVE): string[] {
  const { rows } = new Rows(shape, decoder, order);
  const cells = rows.map(({ start, bits, label, holds, when }) => [
    start === undefined ? "next" : `${start >> 3}.${start & 7}`,
    String(bits),
    code(label),
    holds,
    when.join(", "),
  ]);
  return [table(["Byte.bit", "Bits", "Part", "Holds", "When"], cells), diagram(rows)];
}

const DIAGRAM_BITS = 256;

function diagram(rows: Row[]): string {
  const lines: string[] = [];
  let next = 0;
  for (const { start, bits, label, when, isLoose } of rows) {
    if (isLoose || start !== next || typeof bits === "string" || when.length > 0 || next + bits > DIAGRAM_BITS) break;
    if (bits > 0) lines.push(`${bits === 1 ? next : `${next}-${next + bits - 1}`}: "${label}"`);
    next += bits;
  }
  return lines.length < 2 ? "" : ["```mermaid", "packet-beta", ...lines, "```"].join("\n");
}
