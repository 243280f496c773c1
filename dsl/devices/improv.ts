import { constant, enumeration, envelope, list, message, protocol, text, u8 } from "wirepact";

const VERSION = "\x01";

const Frame = envelope({
  sync: `IMPROV${VERSION}`,
  id: u8,
  length: u8,
  checksum: { algorithm: "sum", from: "sync" },
  // Improv's C++ SDK leaves a byte after a result's strings.
  ignoresExtraBytes: true,
});

const toClient = { from: "device", to: "client" } as const;
const request = { id: 3, from: "client", to: "device" } as const;

export const State = enumeration(
  { Stopped: 0, AwaitingAuthorization: 1, Ready: 2, Provisioning: 3, Provisioned: 4 },
  { bits: 8 },
);

export const Failure = enumeration(
  { None: 0, BadPacket: 1, UnknownCommand: 2, CannotConnect: 3, NotAuthorized: 4, BadHostName: 5, Other: 255 },
  { bits: 8 },
);

const COMMANDS = {
  /** Takes a network's name and password. Its result holds a URL. */
  SendWifiSettings: 1,
  RequestState: 2,
  RequestDeviceInfo: 3,
  /** Each result holds a network's name, its signal level, and YES or NO. An empty one ends the scan. */
  RequestScan: 4,
  /** Its result holds the network's flags and then the device's URLs. */
  RequestNetworkState: 7,
};
/** These two take a bare name in place of strings, and answer with the name that then holds. */
const NAMING = { HostName: 5, DeviceName: 6 };

export const Command = enumeration(COMMANDS, { bits: 8 });
export const Answered = enumeration({ ...COMMANDS, ...NAMING }, { bits: 8 });

/** Together they may take 253 bytes. */
export const Strings = list(text(252, { count: u8 }), 8, { byteLength: u8 });
const Name = text(253, { count: u8 });

export const CurrentState = message({ id: 1, ...toClient, fields: { state: State } });
export const ErrorState = message({ id: 2, ...toClient, fields: { error: Failure } });
export const Request = message({ ...request, fields: { command: Command, strings: Strings } });
/** An empty name only asks. */
export const HostName = message({ ...request, fields: { command: constant(u8, NAMING.HostName), name: Name } });
/** An empty name only asks. */
export const DeviceName = message({ ...request, fields: { command: constant(u8, NAMING.DeviceName), name: Name } });
export const Result = message({ id: 4, ...toClient, fields: { command: Answered, strings: Strings } });

/** Improv Wi-Fi over a serial port, which it shares with log text. */
export default protocol({ name: "improv", roles: ["client", "device"], format: { envelope: Frame } });
