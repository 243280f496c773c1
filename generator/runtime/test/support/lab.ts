import { generate } from "../../../../testing/generated.ts";
import { endsOf } from "./ends.ts";

export const LAB = `
const both = { from: ["device", "page"], to: ["device", "page"] } as const;
export const Note = message({ id: 1, ...both, fields: { number: u32, data: bytes(300) } });
export const Blob = message({ id: 2, ...both, fields: { data: bytes(8192) } });
export const Nudge = message({ id: 3, ...both, fields: {} });
export const Answer = message({ id: 5, ...both, fields: { n: u16 } });
export const Ask = message({ id: 4, ...both, fields: { n: u8 }, reply: Answer });
export const Command = message({ id: 6, from: "page", to: "device", fields: { level: int(0, 9) } });
export const Welcome = message({ id: 8, from: "device", to: "guest", fields: {} });
export const Join = message({ id: 7, from: "guest", to: "device", fields: {}, reply: Welcome });
export const Secret = message({ id: 9, from: "device", to: "page", fields: {} });
export default protocol({
  name: "lab",
  roles: ["device", "page", "guest"],
  transports: ["serial", "websocket", "packet"],
  heartbeat: { everyMs: 250, missed: 4 },
});`;

export const lab = await endsOf(await generate(LAB));

export const note = (number, ...data) => ({ number, data: Uint8Array.from(data) });
