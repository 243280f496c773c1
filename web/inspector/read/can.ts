import { canIdText, canKey, isExtended } from "../../../generator/model/can.ts";
import { dumpedFrame, type DumpedFrame } from "../capture/candump.ts";
import type { Finding } from "../log.ts";
import { messagesOf, nameOf, readingsOf } from "../subject.ts";
import type { Listener, Reader } from "./reader.ts";

/** Far more than a line with 64 bytes takes. */
const LONGEST_LINE = 1024;

/** What each bit of an error frame's id stands for, from the lowest on, as in Linux's can/error.h. */
const BUS_ERRORS = [
  "transmit timeout",
  "lost arbitration",
  "controller problem",
  "protocol violation",
  "transceiver status",
  "no acknowledgement",
  "bus off",
  "bus error",
  "controller restarted",
  "error counters",
];

/** Reads CAN frames from lines of text, in candump's forms. */
export function canReader({ versions, chosen, from, found }: Listener): Reader {
  const byKey = new Map(
    messagesOf(chosen ?? versions[0]!).map((known) => [canKey(known.message.id, isExtended(known.message)), known]),
  );
  const decoder = new TextDecoder();
  let line: number[] = [];
  let followsError = false;

  const findingOf = ({ is, id, extended, isFd, channel, data: bytes }: DumpedFrame): Finding => {
    const known = byKey.get(canKey(id, extended));
    const bus = [channel, is !== "error" && `${extended ? 29 : 11}-bit id`, isFd && "CAN FD"]
      .filter(Boolean)
      .join(" · ");
    const base = {
      name: `${canIdText(id, extended)} ${known ? nameOf(known) : "Unknown id"}`,
      id,
      bytes,
      bus,
      candidates: [],
    };
    const remarked = (kind: Finding["kind"], text: string): Finding => ({ ...base, kind, remark: { text } });
    if (is === "error") {
      const causes = BUS_ERRORS.filter((_, bit) => (id >> bit) & 1).join(", ");
      return {
        ...remarked("damaged", `The controller reports: ${causes || "an error"}.`),
        name: "Error frame",
        id: undefined,
      };
    }
    if (is === "remote") return remarked("remote", "A remote frame, which asks for this id.");
    if (!known) return remarked("unknown", `No message has the id 0x${canIdText(id, extended)}.`);
    if (from !== undefined && !known.message.from.includes(from))
      return remarked("refused", `WRONG_ROLE: it comes from ${known.message.from.join(" or ")}, not ${from}.`);
    const readings = readingsOf([known], bytes);
    return {
      ...base,
      candidates: [known],
      ...(readings.length > 0 ? { kind: "message", readings } : { kind: "refused" }),
    };
  };
  const endLine = (): void => {
    const bytes = Uint8Array.from(line);
    const text = decoder.decode(bytes);
    line = [];
    // With -e, candump explains an error frame on lines of its own.
    if (/^\s*(#|$)/.test(text) || (followsError && text.startsWith("\t"))) return;
    const frame = dumpedFrame(text);
    followsError = frame?.is === "error";
    const remark = { text: `No frame as candump writes one, such as 1F0#804A: ${JSON.stringify(text.slice(0, 80))}` };
    found(frame ? findingOf(frame) : { kind: "skipped", name: "Skipped", bytes, candidates: [], remark });
  };
  return {
    feed(bytes) {
      for (const byte of bytes) if (byte === 0x0a || byte === 0x0d || line.push(byte) === LONGEST_LINE) endLine();
    },
    boundary: (ending) => (ending === "message" ? endLine() : undefined),
    silence: () => undefined,
    end: endLine,
  };
}
