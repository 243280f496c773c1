import { upperFirst } from "./names.ts";
import type { Length, Orders, Placement, Selection, WireField, WireNumber } from "./wire-forms.ts";
import type { Wording } from "./wording.ts";

/** A place in a declaration. Lines and columns count from 1. Snapshots leave positions out. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

/** A value as the model stores it. `values.ts` converts it to and from the form that generated TypeScript uses. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface Described {
  doc?: string;
  at?: Position;
}

/** What one use of a type adds to it. Two uses of a named type can differ in these alone. */
export interface Modifiers extends Orders {
  default?: Json;
  fallback?: Json;
  ignorable?: true;
  placement?: Placement;
  /** On text or bytes: a secret. */
  writeOnly?: true;
  /** Earlier names of the field or arm that has this type. */
  formerly?: string[];
  /** Earlier names of an enum's members or a union's arms, under the current names. */
  formerMembers?: Record<string, string[]>;
  /** Members or arms of earlier releases that are gone, and were not renamed. */
  removedMembers?: string[];
}

interface Base extends Described, Modifiers {
  /** Unique in the protocol. Enums, structs, unions and scaled numbers always have one, since C needs it. */
  name?: string;
}

export interface BoolType extends Base {
  kind: "bool";
}

/** Sent as `value - min`. */
export interface RangeType extends Base {
  kind: "int";
  min: number;
  max: number;
}

export interface BitsType extends Base {
  kind: "uint" | "sint";
  bits: number;
}

export type IntegerType = RangeType | BitsType;

export interface FloatType extends Base {
  kind: "float";
  bits: 32 | 64;
}

export interface ScaledType extends Base {
  kind: "scaled";
  name: string;
  raw: IntegerType;
  step: number;
  offset: number;
}

export interface Member extends Described {
  name: string;
  value: number;
  /** For a machine's state, its keys joined by dots. Its name can change when another state comes or goes. */
  path?: string;
}

export interface EnumType extends Base {
  kind: "enum";
  name: string;
  bits: number;
  members: Member[];
  /** Any other number that its bits hold is a value too. */
  open?: true;
  /** Its numbers are in two's complement. Only an open enum's can be. */
  signed?: true;
}

/** The numbers that an enum's bits hold. */
export function boundsOf({ bits, signed }: EnumType): { min: number; max: number } {
  const min = signed ? -(2 ** (bits - 1)) : 0;
  return { min, max: min + 2 ** bits - 1 };
}

export const isOpen = (type: Type): type is EnumType & { open: true } => type.kind === "enum" && type.open === true;

/** The number of a member or, in an open enum, a number itself. Undefined for what is no value. */
export function memberNumber(type: EnumType, value: unknown): number | undefined {
  if (typeof value !== "number") return type.members.find(({ name }) => name === value)?.value;
  const { min, max } = boundsOf(type);
  return type.open && Number.isInteger(value) && value >= min && value <= max ? value : undefined;
}

/** The value that a number stands for, if any. */
export function memberValue({ members, open }: EnumType, number: number): string | number | undefined {
  return members.find(({ value }) => value === number)?.name ?? (open && number);
}

export interface Field extends Described {
  name: string;
  type: Type;
}

export interface StructType extends Base {
  kind: "struct";
  name: string;
  fields: Field[];
  /** Fields that earlier releases had, with the value to write in their place. */
  removed?: Record<string, Json>;
  /** Set by `partial()`: the struct that this one is applied to. Each field here is an optional of that one's, or clears one. */
  partialOf?: StructType;
  wireFields?: WireField[];
  /** The bytes that a CAN message states. */
  size?: number;
}

/** The field by which a partial makes an optional field absent. To leave that field out would only keep its value. */
export function clearingName(field: string): string {
  return `clear${upperFirst(field)}`;
}

export interface ArrayType extends Base {
  kind: "array";
  item: Type;
  length: number;
}

export interface ListType extends Base {
  kind: "list";
  item: Type;
  max: number;
  length?: Length;
}

export interface BytesType extends Base {
  kind: "bytes";
  max: number;
  length?: Length;
}

export interface TextType extends Base {
  kind: "text";
  max: number;
  length?: Length;
}

export interface OptionalType extends Base {
  kind: "optional";
  value: Type;
  /** The value's bits, as an unsigned decimal, that mean "not available". They replace the presence bit. */
  absent?: string;
  /** Another field says whether it is there, in place of the presence bit. */
  when?: Selection;
}

export interface Arm extends Described {
  name: string;
  type: Type | null;
  /** Its number on the wire, if that is not its position. */
  tag?: number;
}

export interface UnionType extends Base {
  kind: "union";
  name: string;
  arms: Arm[];
  /** The tag in front, if a format states one. */
  tag?: WireNumber;
  /** Makes it a string table, whose arms are the entries and their arguments. */
  wording?: Wording;
}

/**
 * Types nest directly and never form a cycle. A type that is used twice is shared, or is a shallow copy with other
 * modifiers, so a walk that may meet one many times should remember names that it has seen.
 */
export type Type =
  | BoolType
  | IntegerType
  | FloatType
  | ScaledType
  | EnumType
  | StructType
  | ArrayType
  | ListType
  | BytesType
  | TextType
  | OptionalType
  | UnionType;

export type NamedType = Type & { name: string };

/** The types directly inside a type. */
export function childrenOf(type: Type): Type[] {
  switch (type.kind) {
    case "struct":
      return type.fields.map((field) => field.type);
    case "union":
      return type.arms.flatMap((arm) => arm.type ?? []);
    case "array":
    case "list":
      return [type.item];
    case "optional":
      return [type.value];
    case "scaled":
      return [type.raw];
    case "bool":
    case "int":
    case "uint":
    case "sint":
    case "float":
    case "enum":
    case "bytes":
    case "text":
      return [];
  }
}

/** Computes something once for each type, however often the type is used. It must not depend on the type's modifiers. */
export function perType<T>(compute: (type: Type) => T): (type: Type) => T {
  const known = new WeakMap<object, T>();
  return (type) => {
    // Copies with other modifiers share their list of fields or arms.
    const key = type.kind === "struct" ? type.fields : type.kind === "union" ? type.arms : type;
    if (!known.has(key)) known.set(key, compute(type));
    return known.get(key) as T;
  };
}

/** How many containers nest in a type. */
export const heightOf: (type: Type) => number = perType((type) =>
  childrenOf(type).reduce((most, inner) => Math.max(most, heightOf(inner) + 1), 0),
);
