import { array, enumeration, envelope, i16, i8, message, protocol, scaled, u24, u8, uint } from "wirepact";

const numbered = (name: string, first: number, count: number): Record<string, number> =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${name}${at + 1}`, first + at]));

/** The first byte of a frame, which may be any device's address. */
export const Address = enumeration(
  {
    Broadcast: 0x00,
    Cloud: 0x0e,
    Usb: 0x10,
    Bluetooth: 0x12,
    WifiReceiver: 0x13,
    VideoReceiver: 0x14,
    ...numbered("Dynamic", 0x20, 96),
    Osd: 0x80,
    ...numbered("Esc", 0x90, 8),
    CurrentSensor: 0xc0,
    Gps: 0xc2,
    Blackbox: 0xc4,
    FlightController: 0xc8,
    RaceTag: 0xcc,
    VideoTransmitter: 0xce,
    Handset: 0xea,
    RepeaterReceiver: 0xeb,
    Receiver: 0xec,
    RepeaterTransmitter: 0xed,
    Transmitter: 0xee,
    Reserved8A: 0x8a,
    ReservedB0: 0xb0,
    ReservedB2: 0xb2,
    ReservedCA: 0xca,
    ReservedF0: 0xf0,
    ReservedF2: 0xf2,
  },
  { bits: 8 },
);

const Frame = envelope({
  address: { address: Address.default("FlightController") },
  length: { type: u8, from: "id", to: "checksum" },
  id: u8,
  checksum: { algorithm: "CRC-8/DVB-S2", from: "id" },
  maxSize: 64,
  // Newer senders add fields, as EdgeTX does after the channels.
  ignoresExtraBytes: true,
});

/** Sources disagree on the units of the first two fields. These are the ones that flight firmware sends. */
export const Battery = message({
  id: 0x08,
  fields: {
    /** In volts. */
    voltage: scaled(i16, { step: 0.1 }),
    /** In amperes. */
    current: scaled(i16, { step: 0.1 }),
    usedMah: u24,
    /** In percent. */
    remaining: u8,
  },
});

/** A signal strength is that many dBm below zero, a quality is in percent, and a signal-to-noise ratio is in dB. */
export const LinkStatistics = message({
  id: 0x14,
  fields: {
    upRssi1: u8,
    upRssi2: u8,
    upQuality: u8,
    upSnr: i8,
    antenna: u8,
    rfMode: u8,
    /** An index into the radio's own list of powers. */
    txPower: u8,
    downRssi: u8,
    downQuality: u8,
    downSnr: i8,
  },
});

export const RcChannels = message({
  id: 0x16,
  fields: {
    /** In ticks. A pulse lasts (ticks - 992) × 5 / 8 + 1500 microseconds. */
    channels: array(uint(11), 16).bitOrder("lsb"),
  },
});

/** Crossfire and ExpressLRS radio links. */
export default protocol({ name: "crsf", format: { byteOrder: "big", envelope: Frame } });
