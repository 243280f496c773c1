import { WireError } from "./support/codec.ts";
import type { WirePhase } from "./connection.ts";
import { WireCore } from "./core.ts";
import type { WireCounters, WireOptions, WireSenders } from "./options.ts";
import { wireSendersOf, type WireRole, type WireSent } from "./roles.ts";

/** One end of a link. An adapter or a transport connects it. */
export interface WireLink<R extends WireRole> {
  readonly send: WireSenders<R>;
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
  return {
    core,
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
      return core.connection ? core.connection.role : core.roles[0]!.name;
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
      core.wake?.();
    },
    hangUp,
    close() {
      core.closed = true;
      hangUp();
      for (const resume of core.waiting.splice(0)) resume();
    },
  };
}

function wireKnownRole(core: WireCore, role: string): string {
  if (core.spec.roles.some(({ name }) => name === role)) return role;
  throw new WireError("WRONG_ROLE", "", `there is no role ${role}`);
}

export { wireKnownRole };
