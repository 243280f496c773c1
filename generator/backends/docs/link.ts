import type { Compiled } from "../../compile.ts";
import { hex32, inboxSizeOf, largestOutOf, linkPlanOf, type LinkMessage } from "../shared/link-plan.ts";
import { cell, code, linkTo, section, table } from "./markdown.ts";

/** Each role with its messages and buffers, and the fingerprints that the handshake compares. */
export function linkSection(compiled: Compiled): string {
  const { link } = compiled.protocol;
  if (!link || compiled.messages.length === 0) return "";
  const { roles, definitions } = linkPlanOf(compiled);
  const { everyMs, missed } = link.heartbeat;
  const connects = link.transports.some((transport) => transport !== "packet");
  const links = (messages: LinkMessage[]): string =>
    messages.map(({ definition }) => linkTo(definition.name)).join(", ");
  const facts = [
    `Transports: ${link.transports.map(code).join(", ")}.`,
    connects && `A heartbeat goes every ${everyMs} ms, and the link is down after ${everyMs * missed} ms of silence.`,
    link.maxSize !== undefined && `A packet is at most ${link.maxSize} bytes.`,
  ];
  const roleRows = roles.map((role) => [
    cell(role.name),
    links([...role.sends, ...role.owns, ...role.gives]),
    links([...role.receives, ...role.reads, ...role.takes]),
    `${largestOutOf(role)} bytes`,
    connects ? `${inboxSizeOf(role)} bytes` : "",
  ]);
  const definitionRows = definitions.map(({ name, fingerprints, current, message }) => [
    cell(current ? name : `${name}, under a former name`),
    current ? code(hex32(fingerprints[0]!)) : "",
    fingerprints
      .slice(current ? 1 : 0)
      .map(hex32)
      .map(code)
      .join(", "),
    message?.definition.evenOnMismatch ? "yes" : "",
  ]);
  return section(2, "The link", [
    facts.filter(Boolean).join(" "),
    table(["Role", "Sends", "Receives", "Longest packet out", "Longest packet in"], roleRows),
    table(["Message or table", "Fingerprint", "Bridges to", "Even on a mismatch"], definitionRows),
  ]);
}
