// A transfer over a simulated line, between the link's real C and TypeScript.
import { newer, STATES } from "./controller.ts";
import { settled } from "./ends.ts";

/** What a socket takes before it is full. */
const SEND_BUFFER = 5760;

/** Gives the simulated milliseconds from the start of a transfer until its sender hears that it is accepted. */
export async function timeTransfer({ isUpload, size, bytesPerMs, roundTripMs }) {
  const ends = [newer.boot("C", "device", STATES), newer.boot("TypeScript", "admin")];
  const sides = ends.map((end, at) => end.client(0).socket(0, at === 0 ? { clientRole: "admin" } : undefined));
  const lines = sides.map(() => ({ freeAt: 0, packets: [] }));
  const [sender, receiver] = isUpload ? ends.toReversed() : ends;
  receiver.take = () => ({ data() {}, end() {}, abort() {} });
  const START = 1000;
  let outcome = {};
  for (let now = 0; ; now++) {
    if (now === START) outcome = sender.give(isUpload ? "Firmware" : "Backup", { version: "" }, new Uint8Array(size));
    for (const [from, line] of lines.entries()) {
      sides[from].tick(now);
      for (let packet; (line.freeAt - now) * bytesPerMs < SEND_BUFFER && (packet = sides[from].next());) {
        // A WebSocket frame's header, with a client's mask.
        const header = (packet.length < 126 ? 2 : 4) + 4 * from;
        line.freeAt = Math.max(line.freeAt, now) + (header + packet.length) / bytesPerMs;
        line.packets.push({ packet, at: line.freeAt + roundTripMs / 2 });
      }
      while (line.packets[0]?.at <= now) sides[1 - from].receive(line.packets.shift().packet, now);
    }
    await settled();
    if (outcome.code === "OK") return now - START;
    if (outcome.code) throw new Error(`The transfer ended in ${outcome.code}.`);
  }
}
