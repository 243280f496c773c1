import type { Passage } from "../../../web/inspector/panel/talk.ts";
import { WIRE_HEARTBEAT, WIRE_HELLO, WIRE_OFFER } from "../../runtime/typescript/control.ts";
import type { End } from "./ends.ts";

const MOST_KEPT = 500;

/** Every connection to the device passes through here, to be seen, slowed or cut. */
export class Relay {
  delayMs = 0;
  private readonly onPassage: (passage: Passage) => void;
  private readonly lines = new Map<number, { end(why: string): void; handshake: Passage[] }>();
  private readonly latest: Passage[] = [];
  private count = 0;

  constructor(onPassage: (passage: Passage) => void) {
    this.onPassage = onPassage;
  }

  /** For a panel that opens late. Without its handshake, a connection's layouts would be unknown. */
  history(): Passage[] {
    return [...new Set([...[...this.lines.values()].flatMap(({ handshake }) => handshake), ...this.latest])];
  }

  join(client: End, device: End): void {
    const line = ++this.count;
    const handshake: Passage[] = [];
    const end = (why: string): void => {
      if (!this.lines.delete(line)) return;
      client.close();
      device.close();
      this.note({ line, time: Date.now(), ended: why });
    };
    this.lines.set(line, { end, handshake });
    const carry = (from: End, to: End, toDevice: boolean): void => {
      const later = this.inOrder();
      const pass = (bytes: Uint8Array): void => {
        if (!this.lines.has(line)) return;
        to.send(bytes);
        const control = bytes[0] === 0 ? bytes[1] : undefined;
        if (control === WIRE_HEARTBEAT) return;
        const passage = { line, time: Date.now(), toDevice, base64: Buffer.from(bytes).toString("base64") };
        if ((control === WIRE_HELLO || control === WIRE_OFFER) && handshake.length < MOST_KEPT) handshake.push(passage);
        this.note(passage);
      };
      from.listen(
        (bytes) => later(() => pass(bytes)),
        () => later(() => end(`The ${toDevice ? "client" : "device"} closed the connection.`)),
      );
    };
    carry(client, device, true);
    carry(device, client, false);
  }

  endAll(why: string): void {
    for (const { end } of this.lines.values()) end(why);
  }

  /** Runs steps after the delay. One never overtakes another, also when the delay has just shrunk. */
  private inOrder(): (step: () => void) => void {
    let last = Promise.resolve();
    return (step) => {
      const due = this.delayMs > 0 && new Promise((resume) => setTimeout(resume, this.delayMs).unref());
      last = last.then(() => due).then(step);
    };
  }

  private note(passage: Passage): void {
    if (this.latest.push(passage) > MOST_KEPT) this.latest.shift();
    this.onPassage(passage);
  }
}
