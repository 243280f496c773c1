import type { WireCore, WireHandle } from "./core.ts";
import { wireDrive, wireNow, wireSeed } from "./drive.ts";
import type { WireBytes } from "./support/codec.ts";
import { WireSerial } from "./serial.ts";

/** What the link needs of a Node stream, such as a socket or a port of the `serialport` package. */
export interface WireStream {
  readonly destroyed?: boolean;
  on(event: string, listener: (chunk: Uint8Array) => void): unknown;
  off(event: string, listener: (chunk: Uint8Array) => void): unknown;
  write(bytes: Uint8Array): boolean;
}

/** What the link needs of Web Serial's SerialPort. */
export interface WireSerialPort {
  open(options: { baudRate: number; bufferSize?: number }): Promise<void>;
  close(): Promise<void>;
  setSignals?(signals: { dataTerminalReady?: boolean; requestToSend?: boolean }): Promise<void>;
  readonly readable: {
    getReader(): {
      read(): Promise<{ done: boolean; value?: Uint8Array | undefined }>;
      cancel(): Promise<void>;
      releaseLock(): void;
    };
  } | null;
  readonly writable: {
    getWriter(): { write(bytes: WireBytes): Promise<void>; abort(): Promise<void>; releaseLock(): void };
  } | null;
}

/**
 * After a reset, the bootloader of an Arduino Mega waits 0.9 s for a byte. If one comes, it stays until there has been
 * none for 5.9 s. So a call that nothing answers is followed by silence. A device that runs calls by itself.
 */
const WIRE_QUIET_AFTER_OPENING_MS = 1500;
const WIRE_QUIET_AFTER_CALL_MS = 8000;

/**
 * Runs a serial link until it is closed or `stop` is called. While `isBlocked`, frames wait in the link. The first
 * call waits for `quietMs`, or for a byte from the other end.
 */
function wireDriveSerial(
  core: WireCore,
  port: { isBlocked(): boolean; write(bytes: Uint8Array): void; onClosed(): void; quietMs?: number },
): { receive(bytes: Uint8Array): void; stop(): void } {
  let quietUntil = wireNow() + (port.quietMs ?? 0);
  const stop = wireDrive(core, () => {
    const now = wireNow();
    const bytes = serial.transmit(now, port.isBlocked() || (!core.connection && now < quietUntil) ? 0 : Infinity);
    if (bytes.length > 0) {
      quietUntil = now + WIRE_QUIET_AFTER_CALL_MS;
      port.write(bytes);
    }
    if (core.closed && !core.connection) port.onClosed();
  });
  const serial = new WireSerial({ core }, wireSeed(), wireNow());
  const receive = (bytes: Uint8Array): void => {
    quietUntil = 0;
    serial.receive(bytes, wireNow());
    core.wake?.();
  };
  return { receive, stop };
}

/**
 * Runs a serial link on a Node stream of bytes. It resolves when the link is closed or the stream ends, and rejects
 * with the stream's error. It leaves the stream open.
 */
export function connectStream(link: WireHandle, stream: WireStream): Promise<void> {
  const core = link.core.itself();
  return new Promise((resolve, reject) => {
    let blocked = false;
    const finish = (error?: unknown): void => {
      for (const [event, listener] of listeners) stream.off(event, listener);
      driver.stop();
      if (error) reject(error);
      else resolve();
    };
    const driver = wireDriveSerial(core, {
      isBlocked: () => blocked,
      write: (bytes) => (blocked = !stream.write(bytes)),
      onClosed: finish,
    });
    const drain = (): void => {
      blocked = false;
      core.wake?.();
    };
    const end = (): void => finish();
    const data = (chunk: Uint8Array): void => {
      try {
        driver.receive(chunk);
      } catch (error) {
        finish(error);
      }
    };
    const listeners = Object.entries({ data, drain, end, close: end, error: finish });
    for (const [event, listener] of listeners) stream.on(event, listener);
    if (stream.destroyed) finish();
  });
}

/**
 * Opening a port asserts DTR and RTS, which an ESP32 board wires to its reset and boot pins. RTS without DTR resets it,
 * and one call for both would release DTR first. Not every port has these lines.
 */
async function wireReleaseSignals(port: Pick<WireSerialPort, "setSignals">): Promise<void> {
  for (const signals of [{ requestToSend: false }, { dataTerminalReady: false }]) {
    await port.setSignals?.(signals).catch(() => undefined);
  }
}

/**
 * Opens a Web Serial port and runs a serial link on it. It resolves when the link has been closed, and rejects if the
 * port cannot be opened or is unplugged. Either way the port is closed by then.
 */
export async function connectSerialPort(
  link: WireHandle,
  port: WireSerialPort,
  options: {
    baudRate: number;
    bufferSize?: number | undefined;
    /** Leaves DTR and RTS asserted, for a USB device that is silent without them. */
    keepSignals?: boolean | undefined;
  },
): Promise<void> {
  const core = link.core.itself();
  const { keepSignals, bufferSize = 4096, ...settings } = options;
  await port.open({ ...settings, bufferSize });
  if (!keepSignals) await wireReleaseSignals(port);
  const ignore = (): void => undefined;
  let writing: { abort(): Promise<void> } | undefined;
  let written: Promise<void> | undefined;
  let reading: { cancel(): Promise<void> } | undefined;
  let driver: ReturnType<typeof wireDriveSerial> | undefined;
  let closed = false;
  try {
    driver = wireDriveSerial(core, {
      quietMs: WIRE_QUIET_AFTER_OPENING_MS,
      isBlocked: () => writing !== undefined,
      // A write that fails is a lost frame, which the link sends again. The port then has a new stream, or none.
      write(bytes) {
        const writer = (writing = port.writable?.getWriter());
        written = writer
          ?.write(bytes)
          .catch(ignore)
          .then(() => {
            writer.releaseLock();
            writing = undefined;
            core.wake?.();
          });
      },
      onClosed() {
        closed = true;
        reading?.cancel().catch(ignore);
      },
    });
    // Noise ends the stream with a framing or parity error, and the port makes a new one. Unplugging leaves none.
    for (let failure: unknown; !closed;) {
      if (!port.readable) throw failure ?? core.errorFor("LINK_DOWN");
      const reader = (reading = port.readable.getReader());
      try {
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) driver.receive(chunk.value!);
        closed = true;
      } catch (error) {
        failure = error;
        core.counters.damaged++;
      }
      reader.releaseLock();
    }
  } finally {
    driver?.stop();
    await writing?.abort().catch(ignore);
    await written;
    await port.close().catch(ignore);
  }
}

export { wireReleaseSignals };
