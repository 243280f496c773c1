// What the panel and `wirepact dev` say to each other, as JSON over a WebSocket.
import type { Json, Type } from "../../../generator/model/types.ts";

/** Something that the panel has a form for. */
export interface Subject {
  name: string;
  type: Type;
  /** Synced state, a record that is not synced, or a message. */
  kind: "state" | "record" | "message";
  /** For a message, the role that it is sent as, and whether that is the device's. */
  from?: string;
  isFromDevice?: boolean;
}

/** What the device, as it now is, lets the panel do. */
export interface Abilities {
  subjects: Subject[];
  /** The roles that the stand-in can give a page, with the usual one first. */
  clientRoles: string[];
}

export interface Conditions {
  isCut: boolean;
  /** Added in each direction. */
  delayMs: number;
  /** The release that the stand-in is, and the role that it gives pages. Empty for the usual one. */
  release: string;
  clientRole: string;
}

export const LONGEST_DELAY_MS = 10_000;

/** `value` has a message's fields, or those of a state or record that change. Null makes one absent. */
export interface Order {
  subject: Omit<Subject, "type">;
  value: Record<string, Json>;
}

export type Command = { conditions: Partial<Conditions> } | { ticket: number; order: Order };

/** A packet, or the end of a connection. Connections are numbered from 1. */
export type Passage = { line: number; time: number } & ({ toDevice: boolean; base64: string } | { ended: string });

export interface Outcome {
  text: string;
  isError: boolean;
}

/** Each report has only what is new. */
export interface Report {
  /** Changes whenever the protocol does. */
  edition?: string;
  problem?: string;
  /** The address of a real device, or empty. */
  device?: string;
  releases?: string[];
  conditions?: Conditions;
  abilities?: Abilities;
  values?: Record<string, Json>;
  passages?: Passage[];
  answer?: Outcome & { ticket: number };
}
