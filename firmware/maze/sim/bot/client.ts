import { WebSocket } from "ws";
import * as maze from "../../../../generated/maze/ts/index.ts";
import { Brain, type Decision, type Temperament } from "./brain.ts";

const POLL_MS = 10;
/** How long it takes over anything in the lobby. */
const LOBBY_MS = 700;

export interface BotOptions {
  name?: string;
  /** It takes the first slot too, and starts a match when it can. Otherwise it only ever keeps a player company. */
  leads?: boolean;
  temperament?: Temperament;
  random?: () => number;
}

/** A player like any other: all that it knows comes over its link. */
export class Bot {
  readonly link;
  readonly #options: BotOptions;
  #status: maze.Status | undefined;
  #session: maze.Welcome | undefined;
  #view: maze.View | undefined;
  #brain: Brain | undefined;
  #plan: Decision | undefined;
  #playedMs = 0;
  #nextAt = 0;
  #refusals = 0;

  constructor(options: BotOptions = {}) {
    this.#options = options;
    this.link = maze.createLink([maze.guestRole, maze.playerRole], {
      on: {
        Welcome: (welcome) => (this.#session = welcome),
        View: (view) => (this.#view = view),
        Status: (status) => {
          this.#status = status;
          if (status.phase === "Waiting") this.#view = this.#brain = this.#plan = undefined;
        },
      },
    });
  }

  /** Does whatever is due. Returns when to call again. */
  step(now: number): number {
    if (now >= this.#nextAt) this.#nextAt = now + this.#act();
    return this.#nextAt;
  }

  #act(): number {
    const status = this.#status;
    if (this.link.phase !== "up" || !status) return LOBBY_MS;
    if (this.link.role === "player" && status.phase === "Running") return this.#play(status);
    this.#ask(status)?.then(
      ({ refusal }) => {
        if (refusal?.kind === "UnknownToken" || refusal?.kind === "DrawnWhileAway") this.#session = undefined;
        if (refusal?.kind === "NameTaken") this.#refusals++;
      },
      // The link went down. It is asked again once it is up.
      () => undefined,
    );
    return LOBBY_MS;
  }

  #ask({ phase, seats }: maze.Status): Promise<maze.Answer> | undefined {
    const { send, role } = this.link;
    const { leads, name = "Минотавр-бот" } = this.#options;
    const taken = seats.filter(Boolean).length;
    if (role !== "player") {
      if (this.#session) return send.Resume({ token: this.#session.token });
      const isWanted = phase === "Waiting" && (taken === 1 || (leads && taken === 0));
      return isWanted ? send.Join({ name: this.#refusals ? `Бот ${this.#refusals}` : name }) : undefined;
    }
    const isOwner = phase === "Waiting" && seats[this.#session!.slot === "One" ? 0 : 1]?.isOwner;
    if (isOwner && leads) return taken === 2 ? send.Start({}) : undefined;
    // It gives the lobby back to people, and does not sit on a result that nobody is reading.
    if (!isOwner && taken === 2) return undefined;
    this.#session = undefined;
    return send.Leave({});
  }

  /** A decision is made when the view has settled, and carried out after the time that a person would need. */
  #play({ rules }: maze.Status): number {
    const settleMs = 2 * POLL_MS;
    if (this.#plan) {
      const { action } = this.#plan;
      this.#plan = undefined;
      if (action === "DropKey") this.link.send.DropKey({});
      else this.link.send.Move({ direction: action });
      return settleMs;
    }
    this.#brain ??= new Brain(this.#session!.slot, rules, this.#options.temperament, this.#options.random);
    this.#plan = this.#view && this.#brain.decide(this.#view, this.#playedMs);
    const afterMs = this.#plan?.afterMs ?? LOBBY_MS;
    this.#playedMs += afterMs;
    return afterMs - settleMs;
  }
}

/** Runs a bot in real time against a host or a board, at an address such as "ws://127.0.0.1:8032/ws". */
export function startBot(socketUrl: string, options: BotOptions = {}): { stop(): void } {
  const bot = new Bot(options);
  maze.connectWebSocket(bot.link, socketUrl, { WebSocket });
  const timer = setInterval(() => bot.step(performance.now()), POLL_MS);
  return {
    stop() {
      clearInterval(timer);
      bot.link.close();
    },
  };
}
