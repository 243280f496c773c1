import type { Envelope, Format } from "./format.ts";
import type { Machine } from "./machine.ts";
import type { Described, EnumType, Json, NamedType, StructType, Type } from "./types.ts";

export interface Message extends Described {
  name: string;
  id: number;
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
