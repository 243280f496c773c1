import { crc32 } from "node:zlib";
import { diagnostic, type Diagnostic } from "./diagnostics/index.ts";
import type { Message, Protocol } from "./protocol.ts";

/** The sizes and limits that the link's frames fix. docs/reference/link-protocol.md has the frames. */
export const LINK = {
  /** In front of each message of the packet transport. */
  fingerprintBytes: 4,
  /** In front of each packet in a C link's queue, at most. */
  lengthBytes: 4,
  /** In front of a request or a reply. */
  tagBytes: 4,
  /** The same on the packet transport, whose tag has 32 bits. */
  packetTagBytes: 6,
  /** The longest packet of the link's own. */
  controlBytes: 64,
  /** The most bytes of a transfer in one packet. */
  chunkBytes: 384,
  roles: 32,
  leastHeartbeat: { everyMs: 10, missed: 2 },
} as const;

/** A protocol without roles has one, which both ends take. */
export function rolesOf(protocol: Protocol): string[] {
  return protocol.roles.length > 0 ? protocol.roles : ["peer"];
}

/** What stands for the name of a protocol, a role or a table in the handshake. */
export function nameKey(name: string): number {
  return crc32(name);
}

/** Whether a layout of `size` bytes fits the packet transport. `releases` hold it, if it is not the current one. */
export function checkPacket(
  { link, messages }: Protocol,
  message: Message,
  size: number,
  releases: string[],
): Diagnostic[] {
  const isTagged =
    message.kind !== undefined || message.reply !== undefined || messages.some(({ reply }) => reply === message.name);
  const overhead = LINK.fingerprintBytes + (isTagged ? LINK.packetTagBytes : 0);
  const maxSize = link?.maxSize ?? Infinity;
  if (size + overhead <= maxSize) return [];
  return [diagnostic("packet-too-large", message.at, { message: message.name, size, overhead, maxSize, releases })];
}
