import type { Envelope, Format } from "./format.ts";
import type { Machine } from "./machine.ts";
import type { Described, EnumType, Json, NamedType, StructType, Type, UnionType } from "./types.ts";

export interface Message extends Described {
  name: string;
  /** Its low byte starts the message. Only a companion's, or an external format's, has more. */
  id: number;
  /** Set unless `message()` declared it. A "synced" message brings the state to its readers. */
  kind?: "synced" | "transfer" | keyof typeof COMPANIONS;
  /** A transfer's limit. */
  maxBytes?: number;
  /** The roles that may send it, and those that may receive it. Both are empty in a protocol without roles. */
  from: string[];
  to: string[];
  /** Its fields, as a struct of the same name. */
  type: StructType;
  /** The name of the message that answers this one. */
  reply?: string;
  evenOnMismatch?: true;
  /** Each message of an external format has one, in place of the id byte. */
  envelope?: Envelope;
  formerly?: string[];
}

/** The messages that go with another. Each has that one's id plus an offset, and its name with a suffix. */
export const COMPANIONS = {
  failure: { offset: 256, suffix: "FailurePacket" },
  write: { offset: 512, suffix: "WritePacket" },
} as const;

export function isCompanion({ kind }: Message): boolean {
  return kind === "failure" || kind === "write";
}

/** The type of a "synced" message's state, and that of a change to it. */
export function stateOf({ type }: Message): { state: StructType; change: StructType; update: UnionType } {
  const update = type.fields[0]!.type as UnionType;
  return { state: update.arms[0]!.type as StructType, change: update.arms[1]!.type as StructType, update };
}

export function shareSender(a: Message, b: Message): boolean {
  return a.from.length === 0 || b.from.length === 0 || a.from.some((role) => b.from.includes(role));
}

/** Stored data, such as settings in NVS. */
export interface StoredRecord extends Described {
  name: string;
  /** Its fields, as a struct of the same name. */
  type: StructType;
  formerly?: string[];
  /** The version of its bytes. Snapshots of format 1 leave it out: their records were packed as a message is. */
  version?: 2;
}

/** Constant data for each member of an enum. */
export interface Table extends Described {
  name: string;
  key: EnumType;
  value: Type;
  rows: Record<string, Json>;
  cosmetic?: true;
  formerly?: string[];
}

export interface Constant extends Described {
  name: string;
  value: number;
}

export type Transport = "serial" | "websocket" | "packet";

export interface LinkOptions {
  transports: Transport[];
  heartbeat: { everyMs: number; missed: number };
  /** The MTU of the packet transport, in bytes. */
  maxSize?: number;
}

/** All that a declaration says. Lists are in written order. */
export interface Protocol extends Described {
  name: string;
  /** The name that it was first released under. */
  formerly?: string;
  roles: string[];
  constants: Constant[];
  /** Each named type once, after the types that it contains. The structs of messages and records are among them. */
  types: NamedType[];
  messages: Message[];
  records: StoredRecord[];
  tables: Table[];
  /** Absent if there are none. */
  machines?: Machine[];
  /** Absent if the protocol names no transport. */
  link?: LinkOptions;
  format?: Format;
}

/** The name in the handshake, of the NVS namespace and of the folder of releases. It outlasts a rename. */
export function identityOf({ name, formerly }: Protocol): string {
  return formerly ?? name;
}
