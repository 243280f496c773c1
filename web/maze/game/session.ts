import { connectWebSocket, createLink, guestRole, observerRole, playerRole } from "../../../generated/maze/ts/index.ts";
import { TOKEN_SIZE } from "../../../generated/maze/ts/index.ts";
import type { Answer, Direction, DismissalReason, Notice, Rules, Slot } from "../../../generated/maze/ts/index.ts";
import type { Status, WireLink, WirePhase } from "../../../generated/maze/ts/index.ts";
import { refusalOf, SOCKET_URL } from "../common/requests.ts";
import { recallIdentity, rememberIdentity, type Identity } from "./memory.ts";

const ROLES = [guestRole, playerRole, observerRole] as const;
const OBSERVER_WINDOW = matchMedia("(min-width: 1024px) and (min-height: 768px)");

type ClientRole = (typeof ROLES)[number];

export interface SessionListener {
  changed(): void;
  /** A request of the user's was granted, or refused for this reason. */
  answered(refusal: Notice | undefined): void;
  /** The server no longer has a place for this tab. */
  displaced(notice: Notice): void;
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
  private lostAt: number | undefined;
  private settling = false;
  private identity = recallIdentity();
  readonly link: WireLink<ClientRole>;
  private readonly listener: SessionListener;

  constructor(listener: SessionListener) {
    this.listener = listener;
    this.link = createLink<typeof ROLES>(ROLES, {
      onPhase: (phase) => this.onPhase(phase),
      onOutdated: () => this.halt("OutOfDate"),
      on: {
        Welcome: ({ slot, token }) =>
          this.become({ role: "player", token, ...(this.leaving && { leaving: true }) }, slot),
        Dismissed: ({ reason }) => this.halt(reason),
        Status: (status) => {
          this.status = status;
          [this.statusAt, this.lostAt] = [performance.now(), undefined];
          listener.changed();
        },
      },
    });
    connectWebSocket(this.link, SOCKET_URL);
    OBSERVER_WINDOW.onchange = () => {
      listener.changed();
      if (this.role === "observer") void this.settle();
    };
  }

  get role(): Identity["role"] {
    return this.identity.role;
  }

  get leaving(): boolean {
    return "leaving" in this.identity;
  }

  get fitsObserver(): boolean {
    return OBSERVER_WINDOW.matches;
  }

  get racing(): boolean {
    return this.status?.phase === "Running" && this.connection === "online" && !this.halted;
  }

  /** It stands still without a connection. */
  get elapsedMs(): number {
    const since = this.status?.phase === "Running" ? (this.lostAt ?? performance.now()) - this.statusAt : 0;
    return (this.status?.elapsedMs ?? 0) + since;
  }

  join(name: string): Promise<boolean> {
    const known = this.identity.role === "guest" ? this.identity.ticket : undefined;
    const ticket = known ?? [...crypto.getRandomValues(new Uint8Array(TOKEN_SIZE))];
    if (this.role === "guest") this.become({ role: "guest", ticket });
    return this.ask(this.link.send.Join({ name, ticket }), { name: { kind: "BadName" } });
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

  playAgain(): Promise<boolean> {
    return this.ask(this.link.send.PlayAgain({}));
  }

  /** Without a connection, it takes effect on the next one. */
  leave(): Promise<void> {
    const { identity } = this;
    this.become(identity.role === "player" ? { ...identity, leaving: true } : { role: "guest" }, this.slot);
    return this.settle();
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
    this.listener.answered(refusal);
    return !refusal;
  }

  private async onPhase(phase: WirePhase): Promise<void> {
    if (phase === "mismatch") return this.halt("OutOfDate");
    if (phase === "up") return this.reclaim();
    this.connection = "lost";
    this.lostAt ??= performance.now();
    this.listener.changed();
  }

  private async reclaim(): Promise<void> {
    const { identity, link } = this;
    if (identity.role === "player") {
      const resumed = link.send.Resume({ token: identity.token });
      if (!this.heed(await refusalOf(resumed, { token: { kind: "UnknownToken" } }))) return;
    }
    if (identity.role === "guest" && identity.ticket) {
      const refusal = await refusalOf(link.send.Resume({ token: identity.ticket }), {
        token: { kind: "UnknownToken" },
      });
      if (refusal?.kind === "NoAnswer") return link.hangUp();
      if (refusal) this.become({ role: "guest" });
      else this.listener.answered(undefined);
    }
    this.connection = "online";
    this.listener.changed();
    return this.settle();
  }

  /** Gives up a place that this tab no longer wants. An observer has a seat only while the window can show the maze. */
  private async settle(): Promise<void> {
    const { link } = this;
    while (this.connection === "online" && !this.settling && !this.halted) {
      if (this.leaving && link.role === "guest") this.become({ role: "guest" });
      const wanted = this.leaving || (this.role === "observer" && !this.fitsObserver) ? "guest" : this.role;
      if (link.role === wanted) return;
      this.settling = true;
      const refusal = await refusalOf(wanted === "guest" ? link.send.Leave({}) : link.send.Observe({}));
      this.settling = false;
      if (!this.heed(refusal)) return;
    }
  }

  /** Takes the answer to a claim. False if none came: the place may still be ours, so the next connection asks again. */
  private heed(refusal: Notice | undefined): boolean {
    if (refusal?.kind === "NoAnswer") {
      this.link.hangUp();
      return false;
    }
    if (refusal && !this.leaving) this.listener.displaced(refusal);
    if (refusal) this.become({ role: "guest" });
    return true;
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
