import { wireReleaseSignals } from "../../../generator/runtime/typescript/serial-adapters.ts";
import type { Source } from "./source.ts";

/** What is used of Web Serial, which TypeScript's own library lacks. */
interface Port {
  readable: ReadableStream<Uint8Array> | null;
  open(options: { baudRate: number; bufferSize: number }): Promise<void>;
  close(): Promise<void>;
  setSignals(signals: object): Promise<void>;
}

/** Asks for a port, and listens to it. It sends no byte. */
export function serialSource(baudRate: number, keepSignals: boolean): Source {
  return async (sink) => {
    const { serial } = navigator as { serial?: { requestPort(): Promise<Port> } };
    if (!serial) throw new Error("This browser has no Web Serial. Chrome and Edge on a desktop do.");
    const port = await serial.requestPort();
    await port.open({ baudRate, bufferSize: 65536 });
    if (!keepSignals) await wireReleaseSignals(port);
    sink.say(`Listening at ${baudRate} baud.`);
    try {
      // After a framing or parity error the port has a new stream. Once it is unplugged, it has none.
      while (port.readable && !sink.signal.aborted) {
        const reader = port.readable.getReader();
        const cancel = (): void => void reader.cancel();
        sink.signal.addEventListener("abort", cancel);
        try {
          for (let read; !(read = await reader.read()).done;) sink.add({ is: "bytes", bytes: read.value });
          return "The port was closed.";
        } catch (error) {
          if (!(error instanceof DOMException)) throw error;
          sink.say(`Listening at ${baudRate} baud. The port reported a ${error.name}: check the baud rate.`);
        } finally {
          sink.signal.removeEventListener("abort", cancel);
          reader.releaseLock();
        }
      }
      throw new Error("The port is gone.");
    } finally {
      await port.close();
    }
  };
}
