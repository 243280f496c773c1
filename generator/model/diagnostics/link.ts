import type { Catalogue } from "./index.ts";

/** What the link cannot carry. */
export const LINK = {
  "packet-too-large": {
    about: "A message, with the link's own bytes, can be longer than maxSize.",
    say: (d: { message: string; size: number; overhead: number; maxSize: number; releases: string[] }) => ({
      cause:
        `${d.message}${d.releases.length > 0 ? `, as release ${d.releases.join(" and ")} has it,` : ""} takes up to ` +
        `${d.size} bytes and the link adds ${d.overhead}, but maxSize is ${d.maxSize}.`,
      fix:
        d.releases.length > 0
          ? `Raise maxSize to ${d.size + d.overhead}, or run: wirepact retire ${d.releases[0]} --only ${d.message}`
          : `Keep the message to ${Math.max(0, d.maxSize - d.overhead)} bytes, or raise maxSize to ${d.size + d.overhead}.`,
    }),
  },
  "hasty-heartbeat": {
    about: "The heartbeat would take down a link that works.",
    say: (d: { option: string; value: number; least: number }) => ({
      cause: `The heartbeat's ${d.option} is ${d.value}, so the slightest delay would take the link down.`,
      fix: `Use at least ${d.least}.`,
    }),
  },
  "bad-service": {
    about: "A request's error, synced state or a transfer cannot work as it is declared.",
    say: (d: { cause: string; fix: string }) => ({ cause: d.cause, fix: d.fix }),
  },
  "too-many-roles": {
    about: "A protocol with a link has more than 32 roles.",
    say: (d: { count: number; most: number }) => ({
      cause: `The protocol has ${d.count} roles, but a link tells at most ${d.most} apart.`,
      fix: "Merge roles that send and receive the same messages.",
    }),
  },
  "same-key": {
    about: "The names of two roles or two tables have the same CRC, which the handshake goes by.",
    say: (d: { what: string; first: string; second: string }) => ({
      cause: `The handshake cannot tell the ${d.what} ${d.first} and ${d.second} apart: their names have the same CRC.`,
      fix: "Rename one of them.",
    }),
  },
} satisfies Catalogue;
