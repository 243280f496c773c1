import type { Fields, Removed, ValueOfFields } from "./containers.ts";
import { build, modifiers } from "./declared.ts";
import type { Envelope } from "./format.ts";
import { type AnyType, buildType, type Describes, type Given, type Infer, type WireType } from "./type.ts";

const RENAMEABLE = modifiers("formerly");
const TABLE_MODIFIERS = modifiers("formerly", "cosmetic");

export interface Renameable {
  /** Names that it had in earlier releases. */
  formerly(name: string, ...more: string[]): this;
}

export interface AnyMessage extends Describes<unknown> {
  readonly kind: "message";
  readonly id: number;
}

export interface Message<F extends Fields = Fields> extends Describes<ValueOfFields<F>>, Renameable {
  readonly kind: "message";
  readonly id: number;
  readonly fields: Readonly<F>;
}

export interface MessageOptions<F extends Fields = Fields> {
  /** The first byte on the wire: 1 to 255, and unique in the protocol. An external format has its own ids. */
  id: number;
  /** The role or roles that may send it. Left out, all may. */
  from?: string | readonly string[];
  /** The role or roles that may receive it. Left out, all may, except a sole sender. */
  to?: string | readonly string[];
  /** Sent in written order. */
  fields?: F;
  /** The message that answers this one, which makes this one a request. */
  reply?: AnyMessage;
  /** What the receiver of a request can fail it with. */
  error?: AnyType;
  /** Lets it pass a link whose two sides disagree on other messages, as a firmware upload must. */
  evenOnMismatch?: boolean;
  /** Fields that earlier releases had, each with the value to write to them in its place. */
  removed?: Removed;
  /** In an external format: its envelope, if not the format's. */
  envelope?: Envelope;
  /** In a CAN format: says that the id has 29 bits, and not 11. */
  extended?: boolean;
  /** In a CAN format: the bytes of its data, up to 64. Left out, as many as its fields need. */
  size?: number;
}

/**
 * A message. It takes the name under which it is exported.
 * @example export const Fire = message({ id: 1, from: "console", to: "brain", fields: { cell: int(0, 143) } });
 */
export function message<F extends Fields = Record<never, never>>(options: MessageOptions<F>): Message<F> {
  return build("message", RENAMEABLE, [options], ([copy]) => ({ id: copy?.id, fields: copy?.fields ?? {} }));
}

export interface StoredRecord<F extends Fields = Fields> extends WireType<ValueOfFields<F>> {
  readonly kind: "record";
  readonly fields: Readonly<F>;
}

/**
 * Data that is stored, such as settings in NVS, and that any other build can read. As a field's type, it is a struct.
 * @example export const Settings = record({ volume: u8.default(5) });
 */
export function record<F extends Fields>(fields: F, options?: { removed?: Removed }): StoredRecord<F> {
  return buildType("record", [fields, options], ([copy]) => ({ fields: copy }));
}

export interface AnyEnum extends AnyType {
  readonly kind: "enum";
  readonly members: readonly string[];
}

export type Rows<Key extends AnyEnum, Value extends AnyType> = {
  readonly [Member in Key["members"][number]]: Given<Infer<Value>>;
};

export interface Table<Key extends AnyEnum = AnyEnum, Value extends AnyType = AnyType> extends Renameable {
  readonly kind: "table";
  readonly key: Key;
  readonly value: Value;
  readonly rows: Rows<Key, Value>;
  /** Says that the two sides may disagree on the rows, as on a palette. */
  cosmetic(): this;
}

/**
 * Constant data, with one row for each member of an enum.
 * @example export const Length = table(Ship, int(1, 5), { Cruiser: 4, Frigate: 3 });
 */
export function table<Key extends AnyEnum, Value extends AnyType>(
  key: Key,
  value: Value,
  rows: Rows<Key, Value>,
): Table<Key, Value> {
  return build("table", TABLE_MODIFIERS, [key, value, rows], ([, , copy]) => ({ key, value, rows: copy }));
}
