// All that the firmware and the page agree on. Each build turns it into generated/lamp/.
import { bool, int, protocol, record, strings, synced } from "wirepact";

const Level = int(1, 100);

/** It is a record, so the lamp keeps it in NVS. */
export const Settings = record({
  on: bool.default(false),
  level: Level.default(60),
});

/** The lamp sends an entry's number and arguments, and the page makes the text. */
export const Refusal = strings({
  locales: ["en"],
  entries: {
    TooBright: { args: { most: Level }, en: "Above {most}%, the lamp would overheat." },
  },
});

/** Every page sees the settings, and may change them. */
export const Light = synced({ id: 1, state: Settings, owner: "device", writers: "page", error: Refusal });

export default protocol({
  name: "lamp",
  roles: ["device", "page"],
  transports: ["websocket"],
  // A phone on Wi-Fi can be silent for seconds.
  heartbeat: { everyMs: 1000, missed: 5 },
});
