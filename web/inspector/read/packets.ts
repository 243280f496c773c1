import { wireRead, WIRE_HELLO, WIRE_OFFER, WIRE_REASONS } from "../../../generator/runtime/typescript/control.ts";
import {
  WIRE_FAILURE,
  WIRE_FAILURE_KEY,
  WIRE_REPLY,
  WIRE_REQUEST,
  WIRE_WRITE_KEY,
} from "../../../generator/runtime/typescript/control.ts";
import { startOf, type Finding, type LinkField } from "../log.ts";
import { nameOf, readingsOf, type Known } from "../subject.ts";
import { hexOf } from "../text.ts";
import { Layouts } from "./layouts.ts";
import type { Listener } from "./reader.ts";

const fields = (sizes: Record<string, number>): LinkField[] =>
  Object.entries(sizes).map(([name, size]) => ({ name, size }));

const HEAD = { link: 1, type: 1 };
const FINGERPRINT = fields({ fingerprint: 4 });

/** The link's own packets, by their type. */
const CONTROLS: Record<number, [name: string, text: string, sizes?: Record<string, number>]> = {
  0: ["Heartbeat", "A sign of life."],
  1: [
    "Hello",
    "The start of a handshake.",
    { protocol: 4, digest: 4, everyMs: 2, missed: 1, "own role": 4, "given role": 4 },
  ],
  2: ["Offer", "Layouts that the sender can speak, since the two digests differ."],
  3: ["Offers end", "The sender has offered all its layouts."],
  4: ["Role", "The server gives its client another role.", { "given role": 4 }],
  7: ["Refusal", "A request gets no reply.", { tag: 2, reason: 1 }],
  8: ["Missed", "A message was not sent, since the receiver's release cannot hold its value.", { id: 1 }],
  10: ["Accepted", "A write or a transfer has succeeded.", { tag: 2 }],
  11: ["Seen", "A reader of synced state is ready for the next change.", { id: 1, "wants all": 1 }],
  12: ["Credit", "The receiver of a transfer has room for more.", { tag: 2, granted: 4, taken: 4 }],
  13: ["Data", "A piece of a transfer.", { tag: 2 }],
  14: ["Finish", "All of a transfer has been sent.", { tag: 2, checksum: 4 }],
  15: ["Cancel", "The sender gives up a transfer.", { tag: 2 }],
};

/** Judges the units of wirepact's own protocols. Each function takes one whole unit, and keeps its bytes. */
export function judges(listener: Listener): Record<"bare" | "websocket" | "packet", (bytes: Uint8Array) => Finding> {
  const { versions, from } = listener;
  const layouts = new Layouts(listener);

  function message(bytes: Uint8Array, prefix: LinkField[], type?: number): Finding {
    const body = bytes.subarray(startOf({ prefix }));
    const first = body[0] ?? NaN;
    // A failure and a write start with the id of the message that they go with.
    const isWrite = type === WIRE_REQUEST && layouts.all(first)[0]?.message.kind === "synced";
    const id = first + (type === WIRE_FAILURE ? WIRE_FAILURE_KEY : isWrite ? WIRE_WRITE_KEY : 0);
    const isStamped = prefix[0] === FINGERPRINT[0];
    const candidates = isStamped
      ? layouts.all(id).filter(({ fingerprint }) => fingerprint === wireRead(bytes, 0, 4))
      : layouts.possible(id);
    const known = candidates[0] ?? (isStamped || layouts.hasHello ? layouts.all(id)[0] : undefined);
    if (!known) {
      const [kind, name] =
        body.length > 0 ? (["unknown", "Unknown id"] as const) : (["refused", "No message"] as const);
      const text =
        body.length > 0
          ? `WRONG_ID: no ${id === first ? "message" : "write or failure"} has the id ${first}`
          : "TRUNCATED: The bytes end too early.";
      return {
        kind,
        name,
        id: body[0],
        bytes,
        prefix: [...prefix, ...fields({ id: 1 })],
        candidates: [],
        remark: { text, part: "(id)" },
      };
    }
    const refused = (text: string, part: string): Finding => {
      return {
        kind: "refused",
        name: nameOf(known),
        id: body[0],
        bytes,
        prefix,
        candidates: [known],
        remark: { text, part },
      };
    };
    if (candidates.length === 0 && isStamped)
      return refused(
        `UNKNOWN_LAYOUT: ${nameOf(known)} has the fingerprint 0x${hexOf(known.fingerprint!, 8)}.`,
        "(fingerprint)",
      );
    if (candidates.length === 0)
      return refused("UNKNOWN_LAYOUT: The sender is another version, and has not offered this layout.", "(id)");
    // An answer is not checked against roles, since its request was.
    const maySend = ({ message }: Known): boolean =>
      from === undefined || type === WIRE_REPLY || type === WIRE_FAILURE || message.from.includes(from);
    if (!candidates.some(maySend))
      return refused(`WRONG_ROLE: It comes from ${known.message.from.join(" or ")}, not ${from}.`, "(id)");

    const allowed = candidates.filter(maySend);
    // With no handshake to say otherwise, bytes that the declaration reads are in its layout.
    const current = layouts.hasHello || allowed[0]!.release !== undefined ? [] : readingsOf(allowed.slice(0, 1), body);
    const readings = current.length > 0 ? current : readingsOf(allowed, body);
    const knowns = readings.length > 0 ? readings.map((reading) => reading.known) : allowed.slice(0, 1);
    const found = { name: knowns.map(nameOf).join(" or "), id: body[0], bytes, prefix, candidates: knowns };
    return readings.length > 0 ? { ...found, kind: "message", readings } : { ...found, kind: "refused" };
  }

  function packet(bytes: Uint8Array, before: LinkField[] = []): Finding {
    const at = startOf({ prefix: before });
    const type = bytes[at + 1];
    const tag = at > 0 ? 4 : 2;
    if (bytes[at] !== 0) return message(bytes, before);
    if (type === WIRE_REQUEST || type === WIRE_REPLY || type === WIRE_FAILURE)
      return message(bytes, [...before, ...fields({ ...HEAD, tag })], type);
    const control = CONTROLS[type!];
    const [name, text, sizes] = control ?? ["Unknown packet", "The link has no packet of this type."];
    const prefix = [...before, ...fields({ ...HEAD, ...sizes, ...(sizes?.tag && { tag }) })];
    const base = { name, bytes, prefix, candidates: [] };
    const size = startOf({ prefix });
    if (bytes.length < size)
      return {
        ...base,
        kind: "refused",
        remark: { text: `TRUNCATED: It has ${bytes.length} bytes, and at least ${size} are due.` },
      };
    if (!control) return { ...base, kind: "unknown", remark: { text, part: "(type)" } };
    const valueOf = (field: string): number | undefined => {
      const index = prefix.findIndex((each) => each.name === field);
      return index < 0 ? undefined : wireRead(bytes, startOf({ prefix: prefix.slice(0, index) }), prefix[index]!.size);
    };
    if (type === WIRE_OFFER) layouts.offer(bytes);
    const version = at === 0 && type === WIRE_HELLO ? layouts.hello(valueOf("digest")!) : "";
    return { ...base, kind: "link", remark: { text: `${version}${particulars(valueOf)} ${text}`.trim() } };
  }

  /** Names what a packet's numbers stand for. */
  function particulars(valueOf: (field: string) => number | undefined): string {
    const [reason, id] = [valueOf("reason"), valueOf("id")];
    const role = versions.flatMap(({ spec }) => spec!.roles).find(({ key }) => key === valueOf("given role"));
    if (valueOf("granted") !== undefined) return ` It has taken ${valueOf("taken")} of ${valueOf("granted")} bytes.`;
    if (role) return ` The client is ${role.name}.`;
    if (reason !== undefined) return ` The reason is ${WIRE_REASONS[reason] ?? reason}.`;
    return id === undefined ? "" : ` It is about ${layouts.all(id)[0]?.message.name ?? `the id ${id}`}.`;
  }

  return {
    bare: (bytes) => message(bytes, []),
    websocket: (bytes) => packet(bytes),
    packet: (bytes) => packet(bytes, FINGERPRINT),
  };
}
