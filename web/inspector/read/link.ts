import { wireCobsDecode } from "../../../generator/runtime/typescript/framing.ts";
import { WIRE_ENTRY_SIZE } from "../../../generator/runtime/typescript/handshake.ts";
import { createSerialTap } from "../../../generator/runtime/typescript/serial-tap.ts";
import { explain } from "../explain.ts";
import type { Finding } from "../log.ts";
import { judges } from "./packets.ts";
import type { Reader, Listener } from "./reader.ts";

/** More than the longest packet. Longer runs are cut here, and refused. */
const LONGEST_UNIT = 70_000;
/** A longer unit goes on past each wrapped line, since trying it at each would take quadratic time. */
const LONGEST_TRIED = 1024;
const LONGEST_FRAME = 78;

/** Collects bytes until `flush`, and hands them on. */
function collector(take: (bytes: Uint8Array) => void): { feed: Reader["feed"]; flush(): void; peek(): Uint8Array } {
  const held = new Uint8Array(LONGEST_UNIT);
  let size = 0;
  const flush = (): void => {
    if (size > 0) take(held.slice(0, size));
    size = 0;
  };
  const feed = (bytes: Uint8Array): void => {
    for (const byte of bytes) {
      if (size === held.length) flush();
      held[size++] = byte;
    }
  };
  return { feed, flush, peek: () => held.subarray(0, size) };
}

/** Reads a framing in which the carrier says where each unit ends. */
export function unitReader(listener: Listener, framing: "bare" | "websocket" | "packet"): Reader {
  const judge = judges(listener)[framing];
  const { feed, flush, peek } = collector((bytes) => listener.found(judge(bytes)));
  const goesOn = (bytes: Uint8Array): boolean => {
    if (bytes.length > LONGEST_TRIED) return true;
    const finding = judge(bytes);
    if (finding.kind === "link" && finding.name === "Data") return true;
    if (finding.kind === "link" && finding.name === "Offer") return (bytes.length - 2) % WIRE_ENTRY_SIZE !== 0;
    return finding.kind === "refused" && explain(finding).words.startsWith("TRUNCATED");
  };
  return {
    feed,
    boundary: (ending) => (ending === "wrap" && goesOn(peek()) ? undefined : flush()),
    silence: flush,
    end: flush,
  };
}

const EMPTY_FRAMES = {
  call: ["Call", "A call to connect."],
  heartbeat: ["Heartbeat", "A sign of life, or an acknowledgement."],
  repeat: ["Repeat", "A piece that was sent again, or out of turn."],
} as const;

/** Listens to one direction of the link's serial transport. */
export function serialReader(listener: Listener): Reader {
  const judge = judges(listener).websocket;
  const tap = createSerialTap(() => ({}));
  const END = Uint8Array.of(0);
  // The tap gets one run at a time, so that what it says can be shown beside that run's bytes.
  const run = collector((bytes) => {
    for (const seen of [...tap(bytes), ...tap(END)]) {
      // A request's or a reply's bytes are a view of its packet, past the tag.
      if ("bytes" in seen) listener.found(judge(new Uint8Array(seen.bytes.buffer)));
      else if (seen.kind === "damaged") listener.found(damaged(bytes));
      else {
        const [name, text] = EMPTY_FRAMES[seen.kind];
        listener.found({ kind: "link", name, bytes, candidates: [], remark: { text } });
      }
    }
  });
  const feed = (bytes: Uint8Array): void => {
    let start = 0;
    for (let zero; (zero = bytes.indexOf(0, start)) >= 0; start = zero + 1) {
      run.feed(bytes.subarray(start, zero));
      run.flush();
    }
    run.feed(bytes.subarray(start));
  };
  return { feed, boundary: () => undefined, silence: () => undefined, end: run.flush };
}

function damaged(bytes: Uint8Array): Finding {
  const cause =
    bytes.length > LONGEST_FRAME
      ? `is longer than a frame's ${LONGEST_FRAME} bytes`
      : wireCobsDecode([...bytes])
        ? "has a wrong CRC, or is too short for a frame"
        : "is not COBS";
  const remark = { text: `DAMAGED: This run between two zeros ${cause}.` };
  return { kind: "damaged", name: "No frame", bytes, candidates: [], remark };
}
