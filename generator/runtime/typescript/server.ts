// A server, and the owner's side of synced state.
import { WireError } from "./support/codec.ts";
import type { DeepReadonly } from "./support/strings.ts";
import { wireApplied, wireChangeOf, wireDraft, wireSettled, wireStillMeans, type WireShape } from "./changes.ts";
import { WIRE_SEEN } from "./control.ts";
import type { WireCore, WireService } from "./core.ts";
import { createLink, type WireLink } from "./link.ts";
import type { WireOptions } from "./options.ts";
import type { WireDefinition, WireRole, WireSent, WireServiceOf } from "./roles.ts";
import { wireStore, type WireStore } from "./store.ts";
import { acceptWebSocket, WIRE_SOCKET_OPEN, type WireSocket } from "./websocket-adapters.ts";

export interface WireOwnedOptions<State, R extends WireRole = WireRole> {
  initial: DeepReadonly<State>;
  /** Sees the state as a write would leave it. It may adjust that, or throw `fail(value)`. */
  onWrite?: ((next: State, link: WireLink<R>) => void) | undefined;
}

export interface WireOwned<State> extends WireStore<State> {
  /** Readers get what has changed. Throws a WireError if the state is no value of its type. */
  set(state: DeepReadonly<State>): void;
  update(edit: (draft: State) => void): void;
}

export type WireServerOptions<R extends WireRole> = WireOptions<R> & {
  /** Called with each new client's link, before it comes up. */
  onClient?: ((link: WireLink<R>) => void) | undefined;
} & ([WireServiceOf<R, "owns">] extends [never]
    ? unknown
    : { synced: { [S in WireServiceOf<R, "owns"> as S["name"]]: WireOwnedOptions<S["value"], R> } });

/** Owns a role's clients, and the state that it keeps in sync for them. */
export interface WireServer<R extends WireRole> {
  /** The links that are up, or at a mismatch. */
  readonly clients: ReadonlySet<WireLink<R>>;
  /** Each sends to every client whose role may receive it, in that client's layout. It returns how many got it. */
  readonly broadcast: {
    readonly [E in WireSent<R> as E extends { reply: unknown } ? never : E["message"]]: (
      value: DeepReadonly<E["value"]>,
    ) => number;
  };
  readonly synced: { readonly [S in WireServiceOf<R, "owns"> as S["name"]]: WireOwned<S["value"]> };
  /** Serves a socket that a client has opened. Ask `isOriginAllowed` before the upgrade. */
  accept(socket: WireSocket, clientRole?: string): WireLink<R>;
  /** A client's link that is not yet connected, for any other adapter or transport. */
  createLink(): WireLink<R>;
  /** Closes every client's link. */
  close(): void;
}

/** One state, as its owner has it and as readers see it. */
class WireOwner {
  readonly definition: WireDefinition;
  readonly shape: WireShape;
  readonly options: WireOwnedOptions<unknown>;
  readonly face: WireOwned<unknown>;
  visible: unknown;
  private readonly publish: (state: unknown) => void;
  private readonly core: WireCore;

  /** `core` is connected to nobody. It checks values, and reports listeners' errors. */
  constructor(core: WireCore, id: number, shape: WireShape, options: WireOwnedOptions<unknown>) {
    [this.core, this.definition, this.shape, this.options] = [core, core.messages.get(id)!, shape, options];
    const [store, publish] = wireStore(wireSettled(shape, this.checked(options.initial)), core.tell);
    this.publish = publish;
    this.visible = wireSettled(shape, store.get(), true);
    const update = (edit: (draft: unknown) => void): void => {
      const draft = wireDraft(shape, store.get());
      edit(draft);
      this.face.set(draft);
    };
    this.face = { ...store, update, set: (state) => this.commit(this.edited(state)) };
  }

  private edited(draft: unknown): unknown {
    const base = this.face.get();
    return wireApplied(this.shape, base, wireChangeOf(this.shape, base, this.checked(draft), true), false);
  }

  commit(state: unknown): void {
    if (state !== this.face.get()) this.visible = wireSettled(this.shape, state, true);
    this.publish(state);
  }

  checked(state: unknown): unknown {
    this.core.encode(this.definition, { update: { kind: "Whole", value: state } }, 0, 0);
    return state;
  }
}

/** Keeps one client up to date. Only one update is under way at a time, so a slow reader gets no backlog. */
class WireFeed implements WireService {
  readonly definition: WireDefinition;
  private readonly core: WireCore;
  private readonly owner: WireOwner;
  /** The last state that was sent, and the last that the reader has confirmed. Undefined if it needs the whole. */
  private sent: unknown;
  private seen: unknown;
  private isWaiting = false;
  /** A state that the reader's release cannot hold. */
  private withheld: unknown;
  /** A write that is accepted once the update with its result has left. */
  private owed: number | undefined;

  constructor(core: WireCore, owner: WireOwner) {
    [this.core, this.owner, this.definition] = [core, owner, core.messages.get(owner.definition.key)!];
  }

  deliver(value: unknown, tag: number): WireError["code"] | undefined {
    const { core, owner } = this;
    const { change, byPosition } = value as { change: unknown; byPosition: boolean };
    const { shape, face, options } = owner;
    if (this.owed !== undefined) return "BUSY";
    if (this.seen === undefined || !wireStillMeans(shape, change, this.seen, owner.visible)) return "STALE";
    // Such a writer cannot tell a move from edits, which would misplace what it does not see.
    const isBlind = (): boolean =>
      core.connection!.layouts!.get(this.definition) !== 0 || JSON.stringify(shape).includes(':"secret"');
    if (byPosition && isBlind() && wireMayMove(shape, change)) return "UNSUPPORTED";
    let next: unknown;
    try {
      next = wireApplied(shape, face.get(), change, false);
    } catch {
      return "STALE";
    }
    try {
      const draft = wireDraft(shape, next);
      options.onWrite?.(draft, core.link as WireLink<WireRole>);
      // The write is applied anew, so that it undoes nothing that the handler has itself set.
      const adjustment = wireChangeOf(shape, next, owner.checked(draft), true);
      owner.commit(wireApplied(shape, wireApplied(shape, face.get(), change, false), adjustment, false));
      this.owed = tag;
    } catch (error) {
      core.answerWith(error, this.definition, tag);
    }
    return undefined;
  }

  take(packet: Uint8Array): boolean {
    if (packet[1] !== WIRE_SEEN || packet[2] !== this.definition.key || !this.isWaiting) return false;
    this.isWaiting = false;
    this.seen = this.sent = packet[3] ? undefined : this.sent;
    return true;
  }

  advance(): void {
    const { core, definition } = this;
    const { visible, shape } = this.owner;
    if (this.isWaiting) return;
    if (core.objection(definition, true)) this.sent = this.seen = undefined;
    else if (visible !== this.sent && visible !== this.withheld) {
      const change = this.sent !== undefined && wireChangeOf(shape, this.sent, visible, false);
      let code = change === undefined ? undefined : change ? this.send("Change", change) : "UNSUPPORTED";
      if (code === "UNSUPPORTED") code = this.send("Whole", visible);
      if (code === "UNSUPPORTED") [this.withheld, this.sent, this.seen] = [visible, undefined, undefined];
      else if (code) return;
      else [this.sent, this.isWaiting] = [visible, change !== undefined];
      if (!this.isWaiting) this.seen = this.sent;
    }
    if (this.owed !== undefined) core.accept(this.owed);
    this.owed = undefined;
  }

  reset(): void {
    if (this.core.objection(this.definition, true)) this.sent = this.seen = undefined;
    if (this.core.connection) return;
    this.withheld = this.owed = undefined;
    this.isWaiting = false;
  }

  private send(kind: string, value: unknown): WireError["code"] | undefined {
    try {
      this.core.post(this.definition, { update: { kind, value } }, [], kind === "Whole");
      return undefined;
    } catch (error) {
      if (error instanceof WireError) return error.code;
      throw error;
    }
  }
}

/** Whether a change by positions may stand for a move: it resizes a list of containers, or edits several of its items. */
function wireMayMove(shape: WireShape, change: unknown): boolean {
  if (typeof shape === "string" || change == null) return false;
  const { kind, value, count, entries } = change as {
    kind: string;
    value: unknown;
    count?: number;
    entries: { change?: { kind: string; value: unknown } }[];
  };
  const inAny = (shapes: object, changes: unknown): boolean =>
    Object.entries(changes as object).some(([name, inner]) => wireMayMove(shapes[name as never], inner));
  if ("fields" in shape) return inAny(shape.fields, change);
  if (!("item" in shape))
    return kind === "Edit" && ("arms" in shape ? inAny(shape.arms, value) : wireMayMove(shape.value, value));
  const edits = entries.flatMap(({ change: action }) => (action?.kind === "Edit" ? [action.value] : []));
  return edits.length > (count === undefined ? 1 : 0) || edits.some((edit) => wireMayMove(shape.item, edit));
}

export function createServer<R extends WireRole>(role: R, options: WireServerOptions<R>): WireServer<R> {
  const clients = new Set<WireLink<R>>();
  /** Also those that have yet to shake hands. */
  const accepted = new Set<WireLink<R>>();
  const { core: idle } = createLink(role as WireRole, { onError: options.onError });
  const given = (options as { synced?: Record<string, WireOwnedOptions<unknown>> }).synced;
  const owners = (role.owns ?? []).map(([id, shape]) => {
    const { name } = idle.messages.get(id)!;
    if (!given?.[name]) throw new WireError("WRONG_TYPE", `synced.${name}`, "expected its initial state");
    return new WireOwner(idle, id, shape as WireShape, given[name]);
  });
  for (const { face } of owners) face.subscribe(() => clients.forEach(({ core }) => core.wake?.()));

  const add = (): WireLink<R> => {
    const link = createLink(role as WireRole, options as WireOptions) as unknown as WireLink<R>;
    link.core.services.unshift(...owners.map((owner) => new WireFeed(link.core, owner)));
    link.status.subscribe(({ phase }) => (phase === "down" ? clients.delete(link) : clients.add(link)));
    options.onClient?.(link);
    return link;
  };
  const broadcast = (definition: WireDefinition, value: unknown): number => {
    // Only a wrong value is the caller's fault. A client that cannot take a right one holds up no other.
    idle.encode(definition, value, 0, 0);
    return [...clients].filter(({ core }) => {
      try {
        core.send(definition.key, value);
        return true;
      } catch (error) {
        if (error instanceof WireError) return false;
        throw error;
      }
    }).length;
  };
  const plain = [...idle.messages.values()].filter(
    ({ from, reply, kind }) => from!.includes(role.name) && !reply && !kind,
  );
  return {
    clients,
    broadcast: Object.fromEntries(
      plain.map((each) => [each.name, (value: unknown) => broadcast(each, value)]),
    ) as never,
    synced: Object.fromEntries(owners.map(({ definition, face }) => [definition.name, face])) as never,
    createLink: add,
    accept(socket, clientRole) {
      const link = add();
      if (socket.readyState <= WIRE_SOCKET_OPEN) accepted.add(link);
      socket.addEventListener("close", () => accepted.delete(link));
      acceptWebSocket(link, socket, clientRole);
      return link;
    },
    close: () => new Set([...clients, ...accepted]).forEach((link) => link.close()),
  };
}
