import { crc32 } from "node:zlib";
import type { Codecs, Compiled, Layout } from "../../compile.ts";
import { LINK, nameKey, rolesOf } from "../../model/link.ts";
import { COMPANIONS, identityOf, type Message } from "../../model/protocol.ts";

export interface LinkMessage extends Pick<Codecs<Message>, "definition" | "encode" | "decode"> {
  /** The current one first, and then the bridges. */
  layouts: Layout[];
  from: string[];
  to: string[];
  reply?: LinkMessage | undefined;
  failure?: LinkMessage | undefined;
  write?: LinkMessage | undefined;
}

/** A message, or a table under one of its names. */
export interface LinkDefinition {
  name: string;
  key: number;
  fingerprints: number[];
  /** Whether the first fingerprint is the current one. It is not under a table's former name. */
  current: boolean;
  message?: LinkMessage;
}

export interface LinkRole {
  name: string;
  key: number;
  /** Ordinary messages. */
  sends: LinkMessage[];
  receives: LinkMessage[];
  /** Synced state. It reads all that it writes. */
  owns: LinkMessage[];
  reads: LinkMessage[];
  writes: LinkMessage[];
  /** Transfers. */
  gives: LinkMessage[];
  takes: LinkMessage[];
  /** All of those, with their writes, replies and failures. */
  encodes: LinkMessage[];
  decodes: LinkMessage[];
  /** The role of a WebSocket client by default: the only one that talks to this role, if there is just one. */
  partner: string | undefined;
  /** How many roles it talks to. */
  partnerCount: number;
}

/** What both languages need to know to print a link, so that they cannot disagree. */
export interface LinkPlan {
  key: number;
  digest: number;
  messages: LinkMessage[];
  /** Messages and then tables, each by rising key. */
  definitions: LinkDefinition[];
  roles: LinkRole[];
  /** For the packet transport: the layout of each message in each release, or -1 if the release lacks it. */
  releases: { label: string; layouts: number[] }[];
}

export function linkPlanOf(compiled: Compiled): LinkPlan {
  const { protocol } = compiled;
  const roles = rolesOf(protocol);
  const messages = compiled.messages
    .map((codecs) => messageOf(codecs, roles))
    .sort((a, b) => a.definition.id - b.definition.id);
  for (const message of protocol.link ? messages : []) {
    message.reply = messages.find(({ definition }) => definition.name === message.definition.reply);
    for (const kind of ["failure", "write"] as const)
      message[kind] = messages.find(
        ({ definition }) =>
          definition.kind === kind && definition.id === message.definition.id + COMPANIONS[kind].offset,
      );
  }
  const definitions: LinkDefinition[] = messages.map((message) => ({
    name: message.definition.name,
    key: message.definition.id,
    fingerprints: message.layouts.map(({ fingerprint }) => fingerprint),
    current: true,
    message,
  }));
  if (protocol.link?.transports.some((transport) => transport !== "packet"))
    definitions.push(...tableDefinitions(compiled));
  return {
    key: nameKey(identityOf(protocol)),
    digest: digestOf(definitions),
    messages,
    definitions,
    roles: roles.map((role) => roleOf(role, messages)),
    releases: protocol.link?.transports.includes("packet") ? releasesOf(messages) : [],
  };
}

/** The most bytes that any of these messages takes, in any layout. */
export function largestOf(messages: LinkMessage[]): number {
  return Math.max(0, ...messages.flatMap(({ layouts }) => layouts.map(({ size }) => size.max)));
}

export function largestInOf({ decodes, takes }: LinkRole): number {
  return Math.max(largestOf(decodes), takes.length > 0 ? LINK.chunkBytes : 0);
}

/** The bytes of a role's buffer for a packet that arrives. */
export function inboxSizeOf(role: LinkRole): number {
  return Math.max(LINK.controlBytes, largestInOf(role) + LINK.tagBytes);
}

/** The bytes of the longest packet that a role sends, on any transport. */
export function largestOutOf({ encodes }: LinkRole): number {
  return LINK.fingerprintBytes + LINK.packetTagBytes + largestOf(encodes);
}

export function hex32(value: number): string {
  return `0x${value.toString(16).padStart(8, "0")}`;
}

function messageOf({ definition, current, bridges, encode, decode }: Codecs<Message>, roles: string[]): LinkMessage {
  const orAll = (listed: string[]): string[] => (listed.length > 0 ? listed : roles);
  return {
    definition,
    encode,
    decode,
    layouts: [current, ...bridges],
    from: orAll(definition.from),
    to: orAll(definition.to),
  };
}

function roleOf(name: string, messages: LinkMessage[]): LinkRole {
  const [from, to] = [
    messages.filter(({ from }) => from.includes(name)),
    messages.filter(({ to }) => to.includes(name)),
  ];
  const only = (kind: Message["kind"], list: LinkMessage[]): LinkMessage[] =>
    list.filter(({ definition }) => definition.kind === kind);
  const withReplies = (own: LinkMessage[], requests: LinkMessage[]): LinkMessage[] =>
    messages.filter((message) => own.includes(message) || requests.some(({ reply }) => reply === message));
  const partners = new Set([...from.flatMap(({ to }) => to), ...to.flatMap(({ from }) => from)]);
  // A message that goes both ways lists each role on both sides.
  if (partners.size > 1) partners.delete(name);
  return {
    name,
    key: nameKey(name),
    sends: only(undefined, from),
    receives: only(undefined, to),
    owns: only("synced", from),
    reads: only("synced", to),
    writes: only("synced", to).filter(({ write }) => write?.from.includes(name)),
    gives: only("transfer", from),
    takes: only("transfer", to),
    encodes: withReplies(from, to),
    decodes: withReplies(to, from),
    partner: partners.size === 1 ? [...partners][0] : undefined,
    partnerCount: partners.size,
  };
}

/** The handshake goes by a table's name, so a renamed table is a definition under each of its names. */
function tableDefinitions({ tables }: Compiled): LinkDefinition[] {
  const definitions = new Map<string, LinkDefinition>();
  for (const { definition, fingerprint } of tables) {
    definitions.set(definition.name, {
      name: definition.name,
      key: nameKey(definition.name),
      fingerprints: [fingerprint],
      current: true,
    });
  }
  for (const { definition, older } of tables) {
    for (const { name, fingerprint } of older) {
      if (!definitions.has(name))
        definitions.set(name, { name: definition.name, key: nameKey(name), fingerprints: [], current: false });
      definitions.get(name)!.fingerprints.push(fingerprint);
    }
  }
  return [...definitions.values()].sort((a, b) => a.key - b.key);
}

function digestOf(definitions: LinkDefinition[]): number {
  const [TABLE, CURRENT] = [1, 2];
  const entries = definitions
    .filter(({ current }) => current)
    .map(({ message, key, fingerprints }) => {
      const entry = Buffer.alloc(9, message ? CURRENT : CURRENT | TABLE);
      entry.writeUInt32LE(key, 1);
      entry.writeUInt32LE(fingerprints[0]!, 5);
      return entry;
    });
  return crc32(Buffer.concat(entries));
}

function releasesOf(messages: LinkMessage[]): LinkPlan["releases"] {
  const labels = new Set(messages.flatMap(({ layouts }) => layouts.flatMap(({ releases }) => releases)));
  return [...labels].sort().map((label) => ({
    label,
    layouts: messages.map(({ layouts }) => layouts.findIndex(({ releases }) => releases.includes(label))),
  }));
}
