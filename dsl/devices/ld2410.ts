import { array, constant, enumeration, envelope, message, protocol, struct, u16, u32, u8 } from "wirepact";

const Command = envelope({
  sync: [0xfd, 0xfc, 0xfb, 0xfa],
  length: { type: u16, from: "id" },
  id: u16,
  footer: [4, 3, 2, 1],
  maxSize: 64,
});
const Report = envelope({
  sync: [0xf4, 0xf3, 0xf2, 0xf1],
  length: { type: u16, from: "id" },
  id: u8,
  footer: [0xf8, 0xf7, 0xf6, 0xf5],
  maxSize: 64,
});

const command = { from: "host", to: "radar", envelope: Command } as const;
const ack = { from: "radar", to: "host", envelope: Command } as const;
const report = { from: "radar", to: "host", envelope: Report } as const;

/** An acknowledgement has its command's word with this bit set. */
const ACK = 0x0100;

/** 0 if the command was carried out. */
const Status = u16;
const Gates = array(u8, 9);

/** The radar takes commands, and sends no reports, until LeaveConfiguration. */
export const EnterConfiguration = message({ id: 0x00ff, ...command, fields: { value: constant(u16, 1) } });
export const EnterConfigurationAck = message({
  id: ACK | 0x00ff,
  ...ack,
  fields: { status: Status, protocolVersion: u16, bufferSize: u16 },
});

export const LeaveConfiguration = message({ id: 0x00fe, ...command });
export const LeaveConfigurationAck = message({ id: ACK | 0x00fe, ...ack, fields: { status: Status } });

/** EngineeringReport takes the place of BasicReport, until StopEngineering. */
export const StartEngineering = message({ id: 0x0062, ...command });
export const StartEngineeringAck = message({ id: ACK | 0x0062, ...ack, fields: { status: Status } });
export const StopEngineering = message({ id: 0x0063, ...command });
export const StopEngineeringAck = message({ id: ACK | 0x0063, ...ack, fields: { status: Status } });

export const Parameter = struct({
  /** 0 is the farthest moving gate, 1 the farthest static gate, and 2 the hold time in seconds. */
  id: u16,
  value: u32,
});
export const SetGates = message({ id: 0x0060, ...command, fields: { params: array(Parameter, 3) } });
export const SetGatesAck = message({ id: ACK | 0x0060, ...ack, fields: { status: Status } });

export const ReadParameters = message({ id: 0x0061, ...command });
export const ReadParametersAck = message({
  id: ACK | 0x0061,
  ...ack,
  fields: {
    status: Status,
    head: constant(u8, 0xaa),
    maxGate: u8,
    maxMovingGate: u8,
    maxStaticGate: u8,
    movingSensitivity: Gates,
    staticSensitivity: Gates,
    holdS: u16,
  },
});

/** Bit 0 is a moving target, and bit 1 a static one. */
export const Target = enumeration(["None", "Moving", "Static", "Both"], { bits: 8 });

const basic = {
  head: constant(u8, 0xaa),
  target: Target,
  movingCm: u16,
  movingEnergy: u8,
  staticCm: u16,
  staticEnergy: u8,
  detectionCm: u16,
};
const tail = constant(u8, [0x55, 0x00]);

export const BasicReport = message({ id: 2, ...report, fields: { ...basic, tail } });
export const EngineeringReport = message({
  id: 1,
  ...report,
  fields: {
    ...basic,
    maxMovingGate: u8,
    maxStaticGate: u8,
    movingGates: Gates,
    staticGates: Gates,
    light: u8,
    outPin: u8,
    tail,
  },
});

/** The Hi-Link LD2410 presence radar. Two envelopes share its UART. */
export default protocol({ name: "ld2410", roles: ["host", "radar"], format: { byteOrder: "little" } });
