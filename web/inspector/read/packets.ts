import {
  wireRead,
  WIRE_HELLO,
  WIRE_OFFER,
  WIRE_REPLY,
  WIRE_REQUEST,
} from "../../../generator/runtime/typescript/control.ts";
import { wireTakeOffer, type WireOffers } from "../../../generator/runtime/typescript/handshake.ts";
import type { Finding, LinkField } from "../log.ts";
import { hexOf } from "../text.ts";
import type { Reading } from "./reader.ts";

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
};

/** Judges the units of wirepact's own protocols. Each function takes one whole unit, and keeps its bytes. */
export function judges({
  subject,
  from,
}: Reading): Record<"bare" | "websocket" | "packet", (bytes: Uint8Array) => Finding> {
  const byId = new Map(subject.messages.map((known) => [known.message.id, [known]]));
  const spec = subject.spec!;
  /** Set by the Hello of another version, whose bytes could decode to wrong values. */
  let offers: WireOffers | undefined;

  function message(bytes: Uint8Array, prefix: LinkField[], isReply = false): Finding {
    const body = bytes.subarray(prefix.reduce((sum, { size }) => sum + size, 0));
    const candidates = byId.get(body[0]!);
    if (!candidates) {
      const [kind, name] =
        body.length > 0 ? (["unknown", "Unknown id"] as const) : (["refused", "No message"] as const);
      return { kind, name, bytes, prefix, candidates: subject.messages.slice(0, 1) };
    }
    const { name, from: senders } = candidates[0]!.message;
    const base = { name, bytes, prefix, candidates };
    // A reply is not checked against roles, since its request was.
    if (from !== undefined && !isReply && !senders.includes(from)) {
      const text = `WRONG_ROLE: It comes from ${senders.join(" or ")}, not ${from}.`;
      return { ...base, kind: "refused", remark: { text, part: "(id)" } };
    }
    if (offers && !offers.get(spec.definitions.find(({ table, key }) => !table && key === body[0])!)?.knowsMine) {
      const text =
        "UNKNOWN_LAYOUT: The sender is another version, and has not offered this layout. Inspect its declaration.";
      return { ...base, kind: "refused", remark: { text, part: "(id)" } };
    }
    try {
      candidates[0]!.decode(body);
      return { ...base, kind: "message" };
    } catch (error) {
      if (!(error instanceof Error && "code" in error)) throw error;
      return { ...base, kind: "refused" };
    }
  }

  function packet(bytes: Uint8Array, before: LinkField[] = []): Finding {
    const at = before[0]?.size ?? 0;
    const type = bytes[at + 1];
    if (bytes[at] !== 0) return message(bytes, before);
    if (type === WIRE_REQUEST || type === WIRE_REPLY)
      return message(
        bytes,
        [...before, ...fields({ ...HEAD, tag: before === FINGERPRINT ? 4 : 2 })],
        type === WIRE_REPLY,
      );
    if (at === 0 && type === WIRE_HELLO) offers = wireRead(bytes, 6, 4) === spec.digest ? undefined : new Map();
    if (offers && type === WIRE_OFFER) wireTakeOffer(spec, offers, bytes);
    const control = CONTROLS[type!];
    const [name, text, sizes] = control ?? ["Unknown packet", "The link has no packet of this type."];
    const prefix = [...before, ...fields({ ...HEAD, ...sizes })];
    const remark = { text: text + roleGiven(bytes.subarray(at)), ...(!control && { part: "(type)" }) };
    return { kind: control ? "link" : "unknown", name, bytes, prefix, candidates: [], remark };
  }

  function roleGiven(bytes: Uint8Array): string {
    const at = { 1: 17, 4: 2 }[bytes[1]!];
    const role = at && spec.roles.find(({ key }) => key === wireRead(bytes, at, 4));
    return role ? ` The client is ${role.name}.` : "";
  }

  function fingerprinted(bytes: Uint8Array): Finding {
    const finding = packet(bytes, FINGERPRINT);
    const wanted = spec.definitions.find(({ table, name }) => !table && name === finding.name)?.fingerprints[0];
    if (wanted === undefined || finding.candidates.length === 0 || wanted === wireRead(bytes, 0, 4)) return finding;
    const text = `UNKNOWN_LAYOUT: In this declaration ${finding.name} has the fingerprint 0x${hexOf(wanted, 8)}.`;
    return { ...finding, kind: "refused", remark: { text, part: "(fingerprint)" } };
  }

  return { bare: (bytes) => message(bytes, []), websocket: (bytes) => packet(bytes), packet: fingerprinted };
}
