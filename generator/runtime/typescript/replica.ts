// The reader's and the writer's side of synced state.
import { WireError } from "./support/codec.ts";
import { wireApplied, wireChangeOf, wireDraft, wireSettled, wireStillMeans } from "./changes.ts";
import type { WireChoice, WireShape } from "./changes.ts";
import { WIRE_SEEN, WIRE_WRITE_KEY } from "./control.ts";
import type { WireCore, WireService } from "./core.ts";
import type { WireDefinition } from "./roles.ts";
import { wireStore, type WireStore } from "./store.ts";

/** Writes that have been merged, and wait for the one in flight. */
interface WireWrites {
  base: unknown;
  draft: unknown;
  settlers: ((outcome: Promise<unknown>) => void)[];
}

class WireReplica implements WireService {
  readonly group = "synced";
  readonly definition: WireDefinition;
  readonly face: WireStore<unknown> & { update(edit: (draft: never) => void): Promise<void> };
  private readonly core: WireCore;
  private readonly shape: WireShape;
  private readonly set: (state: unknown) => void;
  /** Whether the state is this connection's. */
  private isCurrent = false;
  /** While a write is in flight: the state as it would leave it. */
  private intended: unknown;
  private queued: WireWrites | undefined;
  /** Writes that wait for the first state. */
  private readonly early: (() => void)[] = [];

  constructor(core: WireCore, id: number, shape: WireShape) {
    const [store, set] = wireStore<unknown>(undefined, core.tell);
    [this.core, this.shape, this.set] = [core, shape, set];
    this.definition = core.messages.get(id)!;
    this.face = { ...store, update: (edit) => this.update(edit) };
  }

  deliver(value: unknown): undefined {
    const { kind, value: content } = (value as { update: WireChoice }).update;
    let state: unknown;
    try {
      if (kind === "Whole") state = wireSettled(this.shape, content);
      else if (this.isCurrent) state = wireApplied(this.shape, this.face.get(), content, true);
    } catch {
      // A bridge may have given this side a fallback in place of a list. It asks for the whole state.
    }
    this.isCurrent = state !== undefined;
    // In front of any write that a listener makes, so that the owner knows what its author saw.
    this.core.push([0, WIRE_SEEN, this.definition.key, this.isCurrent ? 0 : 1]);
    if (!this.isCurrent) return;
    this.set(state);
    for (const resume of this.early.splice(0)) resume();
  }

  reset(): void {
    const { core } = this;
    if (core.connection?.layouts && this.definition.to!.includes(core.connection.role!)) return;
    this.isCurrent = false;
    // A link that is down leaves the last state to show. A role that may not read it does not.
    if (core.connection) this.set(undefined);
    for (const resume of this.early.splice(0)) resume();
  }

  private async update(edit: (draft: never) => void): Promise<void> {
    const { core, shape } = this;
    const write = core.messages.get(this.definition.key + WIRE_WRITE_KEY);
    for (;;) {
      const objection = write ? core.objection(write, true) : "WRONG_ROLE";
      if (objection) throw core.errorFor(objection, this.definition);
      if (this.isCurrent) break;
      if (this.face.get() !== undefined) throw core.errorFor("STALE", this.definition);
      await new Promise<void>((resume) => this.early.push(resume));
    }
    const base = this.queued?.base ?? this.intended ?? this.face.get();
    const draft = wireDraft(shape, this.queued?.draft ?? base);
    edit(draft as never);
    // A wrong value fails its own write, and none that it would be merged with.
    const change = wireChangeOf(shape, base, draft, true);
    if (change !== undefined) core.encode(write!, { byPosition: false, change }, 0, 0);
    await new Promise((settle) => {
      this.queued = { base, draft: wireDraft(shape, draft), settlers: [...(this.queued?.settlers ?? []), settle] };
      if (this.intended === undefined) this.sendQueued(write!);
    });
  }

  private sendQueued(write: WireDefinition): void {
    const writes = this.queued;
    this.queued = this.intended = undefined;
    if (!writes) return;
    const outcome = this.send(write, writes);
    const next = (): void => this.sendQueued(write);
    // The next write leaves before any author hears, so that theirs go behind it.
    if (this.intended !== undefined) outcome.then(next, next);
    for (const settle of writes.settlers) settle(outcome);
  }

  private async send(write: WireDefinition, { base, draft }: WireWrites): Promise<unknown> {
    const { core, shape } = this;
    const [change, state] = [wireChangeOf(shape, base, draft, true), this.face.get()];
    if (change === undefined) return undefined;
    const objection = core.objection(write, true);
    if (objection) throw core.errorFor(objection, this.definition);
    if (!this.isCurrent || !wireStillMeans(shape, change, base, state))
      throw new WireError("STALE", "", this.definition.name);
    const intended = wireSettled(shape, wireApplied(shape, state, change, false), true);
    const { answer } = core.request(write, { byPosition: false, change });
    this.intended = intended;
    return answer;
  }
}

function wireReplica(id: number, shape: WireShape): (core: WireCore) => WireService {
  return (core) => new WireReplica(core, id, shape);
}

export { wireReplica };
