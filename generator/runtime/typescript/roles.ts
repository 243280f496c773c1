import { checkBytes, WireError, type OwnBytes } from "./support/codec.ts";

/** A message, or a table under one of its names. */
interface WireDefinition {
  readonly name: string;
  /** A message's id, or the CRC of a table's name. */
  readonly key: number;
  /** The current one first, unless the definition is `former`. */
  readonly fingerprints: readonly number[];
  readonly table?: true;
  readonly former?: true;
  readonly from?: readonly string[];
  readonly to?: readonly string[];
  readonly reply?: number;
  readonly evenOnMismatch?: true;
  /** Set unless it is an ordinary message. */
  readonly kind?: "synced" | "write" | "transfer" | "failure";
  readonly maxBytes?: number;
}

interface WireSpec {
  readonly key: number;
  readonly digest: number;
  readonly everyMs: number;
  readonly missed: number;
  readonly roles: readonly { readonly name: string; readonly key: number }[];
  readonly definitions: readonly WireDefinition[];
  /** For each frozen release, the layout of each message that it has, by id. */
  readonly releases: readonly { readonly label: string; readonly layouts: Readonly<Record<number, number>> }[];
}

type WireEncoder = (value: never, buffer: Uint8Array, layout: number) => number;
type WireDecoder = (bytes: Uint8Array, layout: number) => unknown;

/** A message's name and value and, for a request, the value of its reply. */
interface WireExchange {
  message: string;
  value: unknown;
  reply?: unknown;
}

/** What a role does with synced state or a transfer. `value` is the state, or the header. */
interface WireServiceUse {
  use: "owns" | "reads" | "writes" | "gives" | "takes";
  name: string;
  value: unknown;
}

/** One role of the protocol: what it sends and what it receives. */
export interface WireRole<
  Name extends string = string,
  Sends extends WireExchange = WireExchange,
  Receives extends WireExchange = WireExchange,
  Services extends WireServiceUse = WireServiceUse,
> {
  readonly name: Name;
  /** The only role that talks to this one, if there is just one. */
  readonly partner?: string;
  readonly spec: WireSpec;
  /** The most bytes that a message takes, in any layout. */
  readonly largestOut: number;
  readonly largestIn: number;
  /** By id. */
  readonly encoders: Readonly<Record<number, WireEncoder>>;
  readonly decoders: Readonly<Record<number, WireDecoder>>;
  /** Each makes its side of synced state or of a transfer. */
  readonly services?: readonly ((core: never) => unknown)[];
  readonly owns?: readonly (readonly [id: number, shape: unknown])[];
  /** For the compiler only. */
  readonly types?: { sends: Sends; receives: Receives; services: Services };
}

type WireSent<R extends WireRole> = NonNullable<R["types"]>["sends"];
type WireReceived<R extends WireRole> = NonNullable<R["types"]>["receives"];
type WireServiceOf<R extends WireRole, Use> = Extract<NonNullable<R["types"]>["services"], { use: Use }>;
type WireIncoming<R extends WireRole, Name> = Extract<WireReceived<R>, { message: Name }>;
type WireCallbacks = Readonly<Record<string, ((...args: unknown[]) => unknown) | undefined>>;

function wireHandlerOf(handlers: WireCallbacks, name: string): ((...args: unknown[]) => unknown) | undefined {
  // A message may be called `toString`, which every object inherits.
  const inherited: WireCallbacks = {};
  return handlers[name] === inherited[name] ? undefined : handlers[name]?.bind(handlers);
}

function wireSendersOf(
  roles: readonly WireRole[],
  send: (definition: WireDefinition, value: unknown) => unknown,
): unknown {
  const definitions = roles.flatMap(({ name, spec }) =>
    spec.definitions.filter((definition) => definition.from?.includes(name) && !definition.kind),
  );
  return Object.fromEntries(
    definitions.map((definition) => [definition.name, (value: unknown) => send(definition, value)]),
  );
}

/**
 * Calls the handler of each message that a role receives, without a link. The result says whether there was a handler.
 * It throws a WireError if the bytes are wrong, or are not for this role.
 */
export function createDispatcher<R extends WireRole>(
  role: R,
  handlers: { [Name in WireReceived<R>["message"]]?: ((value: WireIncoming<R, Name>["value"]) => void) | undefined },
): (bytes: Uint8Array) => boolean {
  return (bytes) => {
    checkBytes(bytes);
    const definition = role.spec.definitions.find(({ table, key }) => !table && key === bytes[0]);
    if (!definition || definition.kind) throw new WireError(bytes.length === 0 ? "TRUNCATED" : "WRONG_ID", "");
    if (!definition.to?.includes(role.name))
      throw new WireError("WRONG_ROLE", "", `${definition.name} is not for ${role.name}`);
    const value = role.decoders[definition.key]!(bytes, 0);
    const handler = wireHandlerOf(handlers as WireCallbacks, definition.name);
    handler?.(value);
    return handler !== undefined;
  };
}

/** A function for each message that a role sends, without a link. Each encodes its value and passes it to `write`. */
export function createSender<R extends WireRole, Result>(
  role: R,
  write: (bytes: OwnBytes) => Result,
): { [E in WireSent<R> as E["message"]]: (value: E["value"]) => Result } {
  const buffer = new Uint8Array(role.largestOut);
  const send = (definition: WireDefinition, value: unknown): Result =>
    write(buffer.slice(0, role.encoders[definition.key]!(value as never, buffer, 0)));
  return wireSendersOf([role], send) as never;
}

export { wireHandlerOf, wireSendersOf };
export type { WireCallbacks, WireIncoming, WireDefinition, WireReceived, WireSent, WireServiceOf, WireSpec };
