// One request and its reply. The benchmark leaves out the state, the transfer or both, to see what each adds.
import { bool, int, message, protocol, struct, synced, text, transfer } from "wirepact";

const Level = int(0, 100);
export const Status = message({ id: 2, from: "device", to: "page", fields: { on: bool, level: Level } });
export const SetLevel = message({ id: 1, from: "page", to: "device", fields: { level: Level }, reply: Status });

export const Light = synced({ id: 3, state: struct({ on: bool, level: Level }), owner: "device", writers: "page" });
export const Firmware = transfer({ id: 4, from: "page", to: "device", header: { version: text(16) }, maxBytes: 4e6 });

export default protocol({ name: "lamp", roles: ["device", "page"], transports: ["websocket"] });
