import * as maze from "../../../../generated/maze/ts/index.ts";
import type { Simulation, Wire } from "../../sim/simulation.ts";

export const ROLES = [maze.guestRole, maze.playerRole, maze.observerRole, maze.installerRole] as const;

/** What a browser would keep, on the real link. */
export class Client {
  readonly link;
  readonly wire: Wire;
  /** Every packet from the server, with the time at which it was sent. */
  readonly packets: { at: number; bytes: Uint8Array }[] = [];
  readonly heard: { message: string; value: never }[] = [];
  readonly #simulation: Simulation;
  /** An observer's picture of the maze. */
  rows: maze.Cell[][] = [];

  constructor(simulation: Simulation, isOnAccessPoint = false) {
    this.#simulation = simulation;
    this.link = maze.createLink(ROLES, {
      onTraffic: (direction, message, value) => direction === "in" && this.heard.push({ message, value }),
      on: {
        MapStart: () => (this.rows = []),
        MapRow: ({ y, cells }) => (this.rows[y] = cells),
        MapUpdate: ({ changed }) => changed.forEach(({ at, cell }) => this.rows[at.y]?.splice(at.x, 1, cell)),
      },
    });
    this.wire = simulation.connect(this.link, (wire) => {
      wire.isOnAccessPoint = isOnAccessPoint;
      wire.onPacket = (bytes) => this.packets.push({ at: simulation.now, bytes });
    });
  }

  all(message: string) {
    return this.heard.filter((each) => each.message === message).map(({ value }) => value);
  }

  last(message: string) {
    return this.heard.findLast((each) => each.message === message)?.value;
  }

  get status(): maze.Status {
    return this.last("Status");
  }

  get view(): maze.View {
    return this.last("View");
  }

  get token(): number[] {
    return this.last("Welcome").token;
  }

  get notice() {
    return this.last("Say")?.notice.kind;
  }

  /** Makes a request, and gives "Granted" or the kind of the refusal. */
  ask(message: string, value = {}): string {
    const answers = this.all("Answer").length;
    this.link.send[message](value).catch(() => {});
    this.#simulation.settle();
    const answer = this.all("Answer")[answers];
    return answer ? (answer.refusal?.kind ?? "Granted") : "Unanswered";
  }

  send(message: string, value = {}): void {
    this.link.send[message](value);
    this.#simulation.settle();
  }

  /** Gives "Moved", or the cause of the block. No time passes. */
  move(direction: maze.Direction): string {
    const before = this.heard.length;
    this.send("Move", { direction });
    return this.heard.slice(before).find(({ message }) => message === "Blocked")?.value.cause ?? "Moved";
  }

  /** Sends bytes past this end's link, which would refuse them. */
  inject(bytes: Uint8Array): void {
    this.#simulation.core.receive(this.wire, bytes);
    this.#simulation.settle();
  }

  disconnect(): void {
    this.#simulation.disconnect(this.wire);
  }
}

/** A request as the link frames it: docs/reference/link-protocol.md. */
export const request = (bytes) => Uint8Array.of(0, 5, 1, 0, ...bytes);
