import {
  array,
  bool,
  constant,
  enumeration,
  envelope,
  f32,
  message,
  protocol,
  reserved,
  text,
  u16,
  u32,
  u8,
  uint,
} from "wirepact";

// XON and XOFF are escaped too. The sync byte is the sensor's address, which is always 0.
const SHDLC = { stuffing: { escapes: [0x11, 0x13] }, sync: [0], id: u8 } as const;
const checksum = { algorithm: "inverted-sum", from: "sync" } as const;

const Command = envelope({ ...SHDLC, length: u8, checksum });

const Response = envelope({
  ...SHDLC,
  address: {
    /** A flag of the status register is set. */
    deviceError: bool,
    /** Why the command failed, or 0. A command that fails gets a response without data. */
    errorCode: uint(7),
  },
  length: u8,
  checksum,
});

export const StartMeasurement = message({
  id: 0x00,
  from: "host",
  fields: { subcommand: constant(u8, 1), output: enumeration({ Floats: 3, Integers: 5 }, { bits: 8 }) },
});
export const MeasurementStarted = message({ id: 0x00, from: "sensor" });

export const StopMeasurement = message({ id: 0x01, from: "host" });
export const MeasurementStopped = message({ id: 0x01, from: "sensor" });

export const ReadValues = message({ id: 0x03, from: "host" });
export const NoNewValues = message({ id: 0x03, from: "sensor" });

export const FloatValues = message({
  id: 0x03,
  from: "sensor",
  fields: {
    /** PM1.0, PM2.5, PM4.0 and PM10, in µg/m³. */
    mass: array(f32, 4),
    /** PM0.5, PM1.0, PM2.5, PM4.0 and PM10, in particles per cm³. */
    count: array(f32, 5),
    typicalSizeUm: f32,
  },
});

/** As FloatValues. */
export const IntegerValues = message({
  id: 0x03,
  from: "sensor",
  fields: { mass: array(u16, 4), count: array(u16, 5), typicalSizeNm: u16 },
});

export const Sleep = message({ id: 0x10, from: "host" });
export const Asleep = message({ id: 0x10, from: "sensor" });

/** Send it twice: the first only switches the UART on. */
export const WakeUp = message({ id: 0x11, from: "host" });
export const Awake = message({ id: 0x11, from: "sensor" });

export const CleanFan = message({ id: 0x56, from: "host" });
export const FanCleaning = message({ id: 0x56, from: "sensor" });

export const ReadInterval = message({ id: 0x80, from: "host", fields: { subcommand: constant(u8, 0) } });
export const WriteInterval = message({ id: 0x80, from: "host", fields: { subcommand: constant(u8, 0), seconds: u32 } });
/** The time between two cleanings of the fan. */
export const Interval = message({ id: 0x80, from: "sensor", fields: { seconds: u32 } });
export const IntervalWritten = message({ id: 0x80, from: "sensor" });

export const ReadInformation = message({
  id: 0xd0,
  from: "host",
  fields: { item: enumeration({ ProductType: 0, SerialNumber: 3 }, { bits: 8 }) },
});
export const Information = message({
  id: 0xd0,
  from: "sensor",
  fields: { text: text(31, { toEnd: true }), terminator: constant(u8, 0) },
});
export const NoInformation = message({ id: 0xd0, from: "sensor" });

export const ReadVersion = message({ id: 0xd1, from: "host" });
export const Version = message({
  id: 0xd1,
  from: "sensor",
  fields: { firmware: array(u8, 2), spare1: reserved(8), hardware: u8, spare2: reserved(8), shdlc: array(u8, 2) },
});
export const NoVersion = message({ id: 0xd1, from: "sensor" });

export const ReadStatus = message({ id: 0xd2, from: "host", fields: { spare: reserved(7), clear: bool } });
export const Status = message({ id: 0xd2, from: "sensor", fields: { flags: u32, spare: reserved(8) } });
export const NoStatus = message({ id: 0xd2, from: "sensor" });

export const Reset = message({ id: 0xd3, from: "host" });
export const Resetting = message({ id: 0xd3, from: "sensor" });

/** Sensirion's SPS30 particulate matter sensor, over its UART. */
export default protocol({
  name: "sps30",
  roles: ["host", "sensor"],
  format: { byteOrder: "big", envelope: { host: Command, sensor: Response } },
});
