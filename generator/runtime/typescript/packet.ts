import { checkBytes, WireError, type OwnBytes } from "./support/codec.ts";
import type { WireConnection } from "./connection.ts";
import type { WireCore, WireHandle } from "./core.ts";
import { wireDrive, wireNow, wireSeed } from "./drive.ts";
import { wireRead } from "./control.ts";

/** A link over MQTT, BLE, ESP-NOW or the like. It does no I/O and reads no clock: times are milliseconds. */
export class WirePackets {
  private readonly core: WireCore;
  private readonly connection: WireConnection;

  /** Brings the link up. `seed` must be 32 new random bits, so that no reply to another client or run is taken. */
  constructor(link: WireHandle, seed: number, now: number) {
    const core = (this.core = link.core.itself());
    core.nextTag = seed >>> 0;
    this.connection = core.begin("packet", now);
  }

  /** Sends in the layouts of a frozen release from now on, or in the current ones without a label. */
  readonly useRelease = (label?: string): void => {
    if (label === undefined) return this.connection.agreeOnAll();
    const { definitions, releases } = this.core.spec;
    const layouts = releases.find((release) => release.label === label)?.layouts;
    if (!layouts) throw new WireError("UNSUPPORTED", "", `there is no release ${label}`);
    const known = definitions.filter(({ table, key }) => !table && key in layouts);
    this.connection.layouts = new Map(known.map((definition) => [definition, layouts[definition.key]!]));
  };

  /** Takes one packet, and gives the code of the error if it was refused. Handlers run inside this call. */
  readonly receive = (bytes: Uint8Array, now: number): WireError["code"] | undefined => {
    checkBytes(bytes);
    this.core.now = now;
    return this.core.take(bytes.subarray(4), wireRead(bytes, 0, 4));
  };

  /** Lets time pass, so that requests can time out. Returns false once the link has been closed. */
  readonly tick = (now: number): boolean => {
    const alive = this.core.advance(now);
    if (!alive) this.core.end();
    return alive;
  };

  /** Takes the next packet to send out of the queue. */
  readonly next = (): OwnBytes | undefined => this.connection.pop();
}

/** Runs a packet link on the real clock until it is closed. `send` publishes one packet. */
export function connectPackets(
  link: WireHandle,
  send: (packet: OwnBytes) => void,
): { receive(bytes: Uint8Array): WireError["code"] | undefined; useRelease(label?: string): void } {
  const stop = wireDrive(link.core.itself(), () => {
    for (let packet = packets.next(); packet; packet = packets.next()) send(packet);
    if (!packets.tick(wireNow())) stop();
  });
  const packets = new WirePackets(link, wireSeed(), wireNow());
  return { receive: (bytes) => packets.receive(bytes, wireNow()), useRelease: packets.useRelease };
}
