import type { ErrorCode } from "../../model/errors.ts";

// Values here are in the form that generated TypeScript uses.

export type Side = "old" | "current";

/** The first part of a value that arrives as something else. The path is in the reader's names. */
export interface Difference {
  path: string;
  sent: unknown;
  read: unknown;
}

/** What a side makes of some bytes. `name` is its own name for the message, record or row that it takes them for. */
export type Reading =
  | { outcome: "refused"; code: ErrorCode; path: string }
  | { outcome: "misread"; name: string; value: unknown; difference?: Difference }
  /** The value that was meant, under other names or under the same. */
  | { outcome: "renamed" | "same"; name: string; value: unknown }
  /** A record, as the current side loads it: whole, or with something in place of the values at these paths. */
  | { outcome: "loaded"; name: string; value: unknown }
  | { outcome: "unread"; name: string; value: unknown; unread: string[] }
  /** It has no such record, table or row. */
  | { outcome: "unknown" }
  /** It does not give the reply that the writer waits for. Each is such as "Ack (id 2)". */
  | { outcome: "unanswered"; awaited: string; given: string | undefined };

/** What the current side does by way of its bridge: the value that then arrives, with the bytes if it wrote them. */
export type Carried =
  { outcome: "carried"; value: unknown; bytes?: Uint8Array } | { outcome: "refused"; code: ErrorCode; path: string };

/** A value that shows a change. */
export interface Witness {
  writer: Side;
  /** The writer's name for the message, the record or the table's row. */
  name: string;
  value: unknown;
  /** For a table, those of the member that picks the row. */
  bytes: Uint8Array;
  /** Set where it is the role that the other side objects to. */
  role?: { direction: "from" | "to"; name: string };
  /** With neither a bridge nor a handshake. */
  reading: Reading;
  bridge?: Carried;
}
