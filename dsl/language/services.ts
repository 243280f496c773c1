import type { Fields, Removed, ValueOfFields } from "./containers.ts";
import { build, modifiers } from "./declared.ts";
import type { Renameable } from "./definitions.ts";
import type { AnyType, Describes, Infer } from "./type.ts";

const RENAMEABLE = modifiers("formerly");

type Roles = string | readonly string[];

/** A struct or a record. */
type State = Describes<unknown> & { readonly kind: "struct" | "record" };

export interface SyncedOptions<S extends State = State> {
  /** Unique among the ids of messages: 1 to 255. */
  id: number;
  /** If it is a record, the ESP-IDF adapter loads and saves it. */
  state: S;
  /** The role that holds the state. */
  owner: string;
  /** The roles that get it. Left out, all the others do. */
  readers?: Roles;
  /** The readers that may change it. Left out, none may. */
  writers?: Roles;
  /** What the owner can refuse a write with. */
  error?: AnyType;
}

export interface Synced<S extends State = State> extends Describes<Infer<S>>, Renameable {
  readonly kind: "synced";
  readonly id: number;
  readonly state: S;
}

/**
 * State that one role owns, and that the link keeps up to date for the others.
 * @example export const Lights = synced({ id: 20, state: State, owner: "device", writers: "admin" });
 */
export function synced<S extends State>(options: SyncedOptions<S>): Synced<S> {
  return build("synced", RENAMEABLE, [options], ([copy]) => ({ id: copy?.id, state: copy?.state }));
}

export interface TransferOptions<F extends Fields = Fields> {
  /** Unique among the ids of messages: 1 to 255. */
  id: number;
  from: Roles;
  to: Roles;
  /** What the receiver learns before the first byte. */
  header?: F;
  /** Both sides refuse a longer one. At most 2^32 - 1. */
  maxBytes: number;
  /** What the receiver can refuse it with. */
  error?: AnyType;
  /** Lets it pass a link whose two sides disagree on other messages, as a firmware upload must. */
  evenOnMismatch?: boolean;
  /** Fields that the header had in earlier releases, each with the value to write to them in its place. */
  removed?: Removed;
}

export interface Transfer<F extends Fields = Fields> extends Describes<ValueOfFields<F>>, Renameable {
  readonly kind: "transfer";
  readonly id: number;
  readonly header: Readonly<F>;
}

/**
 * Bytes of any length, such as a firmware image. They cross in constant memory, while other messages pass.
 * @example export const Firmware = transfer({ id: 21, from: "admin", to: "device", maxBytes: 4_000_000 });
 */
export function transfer<F extends Fields = Record<never, never>>(options: TransferOptions<F>): Transfer<F> {
  return build("transfer", RENAMEABLE, [options], ([copy]) => ({ id: copy?.id, header: copy?.header ?? {} }));
}
