import { WireError } from "./support/codec.ts";
import type { WirePhase } from "./connection.ts";
import { WireCore } from "./core.ts";
import { wireStore, type WireStore } from "./store.ts";
import type { DeepReadonly } from "./support/strings.ts";
import type {
  WireCounters,
  WireHandlers,
  WireOptions,
  WireSenders,
  WireSource,
  WireTransferOptions,
} from "./options.ts";
import { wireSendersOf, type WireRole, type WireSent, type WireServiceOf } from "./roles.ts";

export interface WireStatus {
  readonly phase: WirePhase;
  readonly role: string | undefined;
  /** Whether this end has missed a message on this connection, since only a newer release can hold its value. */
  readonly outdated: boolean;
}

export interface WireWritable<State> {
  /**
   * Edits a copy of the state, and sends what differs. It resolves once the owner has accepted that, and the store has the
   * result. Calls that are made while a write is in flight are merged.
   */
  readonly update: (edit: (draft: State) => void) => Promise<void>;
}

/** One end of a link. An adapter or a transport connects it. */
export interface WireLink<R extends WireRole> {
  readonly send: WireSenders<R>;
  /** Each is undefined until the first state has arrived. */
  readonly synced: { readonly [S in WireServiceOf<R, "reads"> as S["name"]]: WireStore<S["value"] | undefined> } & {
    readonly [S in WireServiceOf<R, "writes"> as S["name"]]: WireWritable<S["value"]>;
  };
  readonly transfer: {
    readonly [S in WireServiceOf<R, "gives"> as S["name"]]: (
      header: DeepReadonly<S["value"]>,
      source: WireSource,
      options?: WireTransferOptions,
    ) => Promise<void>;
  };
  readonly status: WireStore<WireStatus>;
  /** Adds a listener, and returns its remover. Of a request's or a transfer's, only the latest is called. */
  on<Name extends keyof WireHandlers<R>>(name: Name, listener: NonNullable<WireHandlers<R>[Name]>): () => void;
  readonly phase: WirePhase;
  /** The messages and tables on which the two sides differ. */
  readonly differing: string[];
  /** The messages that the peer could not send on this connection, because this end's release is outdated. */
  readonly missed: string[];
  /** This end's role, which a WebSocket server may have changed. */
  readonly role: string | undefined;
  readonly peerRole: string | undefined;
  readonly counters: Readonly<WireCounters>;
  /** Whether a message can be sent now: the link is up, the peer knows it and both roles allow it. */
  supports(message: WireSent<R>["message"]): boolean;
  /** Resolves when the link is up. Rejects on a mismatch, or when the link is closed. */
  whenUp(): Promise<void>;
  /** Gives a WebSocket server's client another role, at once, for the rest of this connection. */
  assignRole(role: string): void;
  /** Ends this connection once the queue has been sent. An adapter that reconnects does so. */
  hangUp(): void;
  /** Hangs up, and stops the adapter. */
  close(): void;
  /** For transports. */
  readonly core: WireCore;
}

type WireRoleIn<Roles> = Extract<Roles extends readonly unknown[] ? Roles[number] : Roles, WireRole>;

/** Makes a link for a role. A client whose role the server may change gives all that it may have. */
export function createLink<Roles extends WireRole | readonly [WireRole, ...WireRole[]]>(
  roles: Roles,
  options: WireOptions<WireRoleIn<Roles>> = {},
): WireLink<WireRoleIn<Roles>> {
  const core = new WireCore([roles].flat() as WireRole[], options as WireOptions);
  const hangUp = (): void => {
    if (core.connection) core.connection.closing = true;
    core.wake?.();
  };
  const roleOf = (): string | undefined => (core.connection ? core.connection.role : core.roles[0]!.name);
  const statusOf = (): WireStatus => ({
    phase: core.phase,
    role: roleOf(),
    outdated: Boolean(core.connection?.missed.size),
  });
  const [status, setStatus] = wireStore(statusOf(), core.tell);
  core.onStatus = () => {
    if (JSON.stringify(statusOf()) !== JSON.stringify(status.get())) setStatus(statusOf());
  };
  const faces = (group: string): never =>
    Object.fromEntries(
      core.services.filter((each) => each.group === group).map(({ definition, face }) => [definition.name, face]),
    ) as never;
  return (core.link = {
    core,
    status,
    synced: faces("synced"),
    transfer: faces("transfer"),
    on(name, listener) {
      const entry = { name: name as string, listener: listener as never };
      core.listeners.add(entry);
      return () => void core.listeners.delete(entry);
    },
    counters: core.counters,
    send: wireSendersOf(core.roles, (definition, value) => core.send(definition.key, value)) as never,
    get phase() {
      return core.phase;
    },
    get differing() {
      return core.connection?.differing() ?? [];
    },
    get missed() {
      return [...(core.connection?.missed ?? [])];
    },
    get role() {
      return roleOf();
    },
    get peerRole() {
      return core.connection?.peerRole;
    },
    supports: (message) =>
      core.spec.definitions.some((definition) => definition.name === message && !core.objection(definition, true)),
    async whenUp() {
      while (core.phase === "down" && !core.closed) await new Promise<void>((resume) => core.waiting.push(resume));
      if (core.closed || core.phase === "mismatch") throw core.errorFor(core.closed ? "LINK_DOWN" : "MISMATCH");
    },
    assignRole(role) {
      if (!core.connection) throw core.errorFor("LINK_DOWN");
      if (core.connection.mode !== "server") throw new WireError("WRONG_ROLE", "", "only a server assigns roles");
      core.connection.assign(wireKnownRole(core, role));
      for (const service of core.services) service.reset?.();
      core.wake?.();
    },
    hangUp,
    close() {
      core.closed = true;
      hangUp();
      for (const resume of core.waiting.splice(0)) resume();
    },
  } satisfies WireLink<WireRoleIn<Roles>>);
}

/** What a handler throws to fail a request, a write or a transfer with its declared error. */
export function fail(detail: unknown): WireError {
  return Object.assign(new WireError("FAILED"), { detail });
}

function wireKnownRole(core: WireCore, role: string): string {
  if (core.spec.roles.some(({ name }) => name === role)) return role;
  throw new WireError("WRONG_ROLE", "", `there is no role ${role}`);
}

export { wireKnownRole };
