import { generate } from "../../../../testing/generated.ts";
import { join } from "./ends.ts";
import { servicesOf } from "./services.ts";

/** An LED controller. `more` has the fields that its second release adds to a segment. */
export const controllerSource = (more = "") => `
export const Color = struct({ red: u8, green: u8, blue: u8, white: u8 });
export const Effect = enumeration(["Solid", "Blink", "Breathe", "Rainbow", "Fire"]);
export const Segment = struct({
  start: u16, stop: u16, colors: array(Color, 3), effect: Effect, speed: u8, intensity: u8, palette: int(0, 70),
  reversed: bool, name: text(32), ${more}
});
export const Nightlight = struct({ on: bool, minutes: int(1, 255), brightness: u8 });
export const State = struct({
  on: bool, brightness: u8, fadeMs: u16, preset: int(-1, 250), nightlight: Nightlight, segments: list(Segment, 16),
});
export const Address = struct({ ip: u32, mask: u32, gateway: u32 });
export const Network = struct({ ssid: text(32), password: text(64).writeOnly(), address: optional(Address) });
export const Wifi = struct({ hostname: text(32), networks: list(Network, 5) });
export const Denial = enumeration(["TooBright", "WrongPassword", "WrongBoard"]);

export const Done = message({ id: 1, from: "device" });
export const SignIn = message({ id: 4, from: "guest", to: "device", fields: { password: text(64) }, reply: Done, error: text(20) });
export const Effects = message({ id: 13, from: "device", to: ["guest", "admin"], fields: { names: list(text(32), 128) } });
export const FileChunk = message({ id: 14, from: "admin", to: "device", fields: { offset: u32, data: bytes(4096) } });
export const Log = message({ id: 15, from: "device", to: "admin", fields: { line: text(128) } });
export const Lights = synced({ id: 20, state: State, owner: "device", writers: "admin", error: Denial });
export const Networks = synced({ id: 21, state: Wifi, owner: "device", readers: "admin", writers: "admin" });
export const Firmware = transfer({
  id: 22, from: "admin", to: "device", header: { version: text(16) }, maxBytes: 4_194_304, error: Denial, evenOnMismatch: true,
});
export const Backup = transfer({ id: 23, from: "device", to: "admin", maxBytes: 4_194_304 });

export default protocol({
  name: "led", roles: ["device", "guest", "admin"], transports: ["websocket", "serial"], heartbeat: { everyMs: 1000, missed: 5 },
});`;

export const older = await servicesOf(await generate(controllerSource()), false);
export const newer = await servicesOf(
  await generate(controllerSource("grouping: u8.default(1).ignorable()"), [{ label: "1.0", protocol: older.protocol }]),
);

const color = (red) => ({ red, green: 0, blue: 0, white: 0 });

export const segment = (start, more = { grouping: 1 }) => ({
  ...{ start, stop: 300, colors: [1, 2, 3].map(color), effect: "Solid", speed: 128, intensity: 128, palette: 0 },
  ...{ reversed: false, name: `segment ${start}`, ...more },
});

export const STATES = {
  Lights: {
    ...{ on: true, brightness: 100, fadeMs: 700, preset: -1, nightlight: { on: false, minutes: 60, brightness: 0 } },
    segments: [0, 1, 2].map((start) => segment(start, { grouping: 10 + start })),
  },
  Networks: { hostname: "led", networks: ["home", "work"].map((ssid) => ({ ssid, password: `secret of ${ssid}` })) },
};

/** A device with one page. */
export async function controller(owner, reader, { transport = "websocket", role = "admin", release = newer } = {}) {
  const [device, page] = [newer.boot(owner, "device", STATES), release.boot(reader, role)];
  return {
    device,
    page,
    wire: await (await join(transport, device.client(0), page.client(0), { clientRole: role })).run(200),
  };
}
