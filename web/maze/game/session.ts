import { connectWebSocket, createLink, guestRole, observerRole, playerRole } from "../../../generated/maze/ts/index.ts";
import type { Answer, Direction, DismissalReason, Notice, Rules, Slot } from "../../../generated/maze/ts/index.ts";
import type { Status, WireHandlers, WireLink, WirePhase } from "../../../generated/maze/ts/index.ts";
import { refusalOf, SOCKET_URL } from "../common/requests.ts";
import { recallIdentity, rememberIdentity, type Identity } from "./memory.ts";

const ROLES = [guestRole, playerRole, observerRole] as const;

type ClientRole = (typeof ROLES)[number];

export interface SessionListener {
  /** The messages that the session does not keep itself. */
  on: WireHandlers<ClientRole>;
  changed(): void;
  refused(notice: Notice): void;
}

/** Who this tab is to the server. It claims the same place again on each new connection. */
export class Session {
  connection: "opening" | "online" | "lost" = "opening";
  /** Why the page has stopped for good. Only a reload starts it again. */
  halted: DismissalReason | "OutOfDate" | undefined;
  /** A request awaits its answer. */
  busy = false;
  slot: Slot | undefined;
  status: Status | undefined;
  private statusAt = 0;
  private identity = recallIdentity();
  private readonly link: WireLink<ClientRole>;
  private readonly listener: SessionListener;

  constructor(listener: SessionListener) {
    this.listener = listener;
    this.link = createLink<typeof ROLES>(ROLES, {
      onPhase: (phase) => this.onPhase(phase),
      onOutdated: () => this.halt("OutOfDate"),
      on: {
        ...listener.on,
        Welcome: ({ slot, token }) => this.become({ role: "player", token }, slot),
        Dismissed: ({ reason }) => this.halt(reason),
        Status: (status) => {
          this.status = status;
          this.statusAt = performance.now();
          listener.changed();
        },
      },
    });
    connectWebSocket(this.link, SOCKET_URL);
  }

  get role(): Identity["role"] {
    return this.identity.role;
  }

  get racing(): boolean {
    return this.status?.phase === "Running" && this.connection === "online" && !this.halted;
  }

  get elapsedMs(): number {
    return (this.status?.elapsedMs ?? 0) + (this.racing ? performance.now() - this.statusAt : 0);
  }

  join(name: string): Promise<boolean> {
    return this.ask(this.link.send.Join({ name }), { name: { kind: "BadName" } });
  }

  async observe(): Promise<void> {
    if (await this.ask(this.link.send.Observe({}))) this.become({ role: "observer" });
  }

  configure(rules: Rules): Promise<boolean> {
    return this.ask(this.link.send.Configure({ rules }));
  }

  start(): Promise<boolean> {
    return this.ask(this.link.send.Start({}));
  }

  async leave(): Promise<boolean> {
    const left = await this.ask(this.link.send.Leave({}));
    if (left) this.become({ role: "guest" });
    return left;
  }

  move(direction: Direction): void {
    if (this.link.supports("Move")) this.link.send.Move({ direction });
  }

  dropKey(): void {
    if (this.link.supports("DropKey")) this.link.send.DropKey({});
  }

  private async ask(request: Promise<Answer>, unfit?: Record<string, Notice>): Promise<boolean> {
    this.busy = true;
    this.listener.changed();
    const refusal = await refusalOf(request, unfit);
    this.busy = false;
    this.listener.changed();
    if (refusal) this.listener.refused(refusal);
    return !refusal;
  }

  private async onPhase(phase: WirePhase): Promise<void> {
    if (phase === "mismatch") return this.halt("OutOfDate");
    if (phase === "up") return this.reclaim();
    this.connection = "lost";
    this.listener.changed();
  }

  private async reclaim(): Promise<void> {
    const { identity, link } = this;
    let refusal: Notice | undefined;
    if (identity.role === "observer") refusal = await refusalOf(link.send.Observe({}));
    if (identity.role === "player") {
      refusal = await refusalOf(link.send.Resume({ token: identity.token }), { token: { kind: "UnknownToken" } });
    }
    // The place may still be ours, so keep the token for the next connection.
    if (refusal?.kind === "NoAnswer") return link.hangUp();
    this.connection = "online";
    if (!refusal) return this.listener.changed();
    this.become({ role: "guest" });
    this.listener.refused(refusal);
  }

  private become(identity: Identity, slot?: Slot): void {
    rememberIdentity(identity, this.identity);
    this.identity = identity;
    this.slot = slot;
    this.listener.changed();
  }

  private halt(reason: NonNullable<Session["halted"]>): void {
    this.halted = reason;
    this.link.close();
    this.listener.changed();
  }
}
