export { array, bytes, list, optional, partial, struct, text, union, when } from "./containers.ts";
export type {
  Arms,
  ArrayType,
  BytesType,
  Fields,
  ListType,
  OptionalType,
  StructType,
  TextType,
  UnionType,
} from "./containers.ts";
export { machine } from "./machine.ts";
export type { Machine } from "./machine.ts";
export { byteLengthOf, constant, countOf, envelope, reserved, tagOf } from "./format.ts";
export type { Envelope, EnvelopeOptions, FormatOptions, WireField } from "./format.ts";
export { message, record, table } from "./definitions.ts";
export type { AnyEnum, AnyMessage, Message, MessageOptions, StoredRecord, Table } from "./definitions.ts";
export { protocol } from "./protocol.ts";
export type { Protocol, ProtocolOptions, Transport } from "./protocol.ts";
export { bool, enumeration, f32, f64, int, scaled, sint, uint } from "./scalars.ts";
export { i8, i16, i24, i32, i64, u8, u16, u24, u32, u64 } from "./scalars.ts";
export type { BitsType, BoolType, EnumType, FloatType, RangeType, ScaledType } from "./scalars.ts";
export { synced, transfer } from "./services.ts";
export type { Synced, SyncedOptions, Transfer, TransferOptions } from "./services.ts";
export * from "./strings.ts";
export type { AnyType, Infer, WireType } from "./type.ts";
