import { upperFirst } from "../names.ts";
import type { Catalogue } from "./index.ts";

const grouped = (n: number): string => (n > Number.MAX_SAFE_INTEGER ? "more than 2^53" : n.toLocaleString("en-US"));

/** A long list would bury the rest of the report. */
function some(names: string[]): string {
  const SHOWN = 12;
  return names.slice(0, SHOWN).join(", ") + (names.length > SHOWN ? ` and ${names.length - SHOWN} more` : "");
}

/** Mistakes in the types, messages and options that a declaration builds. */
export const TYPES = {
  "bad-protocol-name": {
    about: "The protocol's name cannot name a folder, a header and C symbols.",
    say: (d: { name: string; takenBy?: string }) => ({
      cause: `The protocol cannot be called ${JSON.stringify(d.name)}: ${
        d.takenBy ? `that is ${d.takenBy}` : "its name starts every C symbol, and names a folder"
      }.`,
      fix: d.takenBy
        ? `Choose another, such as "my_${d.name}". If it has releases or stored records, add formerly: "${d.name}" to keep them.`
        : 'Use up to 64 lower-case letters, digits and single underscores, with a letter first, as in "room_sensor".',
    }),
  },
  "bad-name": {
    about: "A name is not an identifier that every generated language can use.",
    say: (d: { what: string; name: string }) => ({
      cause: `The ${d.what} ${JSON.stringify(d.name)} cannot be a name in generated code.`,
      fix: "Start it with a letter, and use only ASCII letters, digits and underscores.",
    }),
  },
  "integer-key": {
    about: "A field, arm or member is named like an integer.",
    say: (d: { what: string; name: string }) => ({
      cause: `The ${d.what} "${d.name}" looks like an integer. JavaScript moves such keys to the front, and C cannot name them.`,
      fix: `Start it with a letter, as in "n${d.name}".`,
    }),
  },
  "bad-id": {
    about: "A message's id is not from 1 to 255.",
    say: (d: { name: string; id: number }) => ({
      cause: `${d.name} has the id ${d.id}. An id is one byte, and 0 belongs to the link.`,
      fix: "Give it a whole number from 1 to 255.",
    }),
  },
  "duplicate-id": {
    about: "Two messages have the same id.",
    say: (d: { first: string; second: string; id: number; free: number | undefined }) => ({
      cause: `${d.second} has the id ${d.id}, which ${d.first} already has.`,
      fix: d.free
        ? `Give it an unused id, such as ${d.free}.`
        : "All 255 ids are taken. Merge some messages with a union.",
    }),
  },
  "unknown-role": {
    about: "A message names a role that the protocol does not have.",
    say: (d: { message: string; role: string; roles: string[] }) => ({
      cause: `${d.message} names the role ${JSON.stringify(d.role)}, which the protocol does not have.`,
      fix:
        d.roles.length > 0
          ? `Use one of ${some(d.roles)}, or add it to the roles in protocol().`
          : "List the roles in protocol({ roles: [...] }), or leave out from and to.",
    }),
  },
  "duplicate-role": {
    about: "A list of roles has the same one twice.",
    say: (d: { role: string; where: string }) => ({
      cause: `The role ${JSON.stringify(d.role)} is listed twice in ${d.where}.`,
      fix: "Remove one.",
    }),
  },
  "no-role": {
    about: "No role may send a message, or none may receive it.",
    say: (d: { message: string; key: string }) => ({
      cause: `The "${d.key}" of ${d.message} is empty, so the message could never be used.`,
      fix: `Name a role, or leave out "${d.key}".`,
    }),
  },
  "reply-roles": {
    about: "A request's receiver may not send the reply, or its sender may not receive it.",
    say: (d: { request: string; reply: string; role: string; key: "from" | "to" }) => ({
      cause:
        d.key === "from"
          ? `${d.role} receives ${d.request}, but may not send its reply, ${d.reply}.`
          : `${d.role} sends ${d.request}, but may not receive its reply, ${d.reply}.`,
      fix: `Add "${d.role}" to the "${d.key}" of ${d.reply}, or narrow the roles of ${d.request}.`,
    }),
  },
  "bad-link": {
    about: "The transports, heartbeat or maxSize make no sense.",
    say: (d: { cause: string; fix: string }) => ({ cause: d.cause, fix: d.fix }),
  },
  "bad-constant": {
    about: "An exported number is NaN or infinite.",
    say: (d: { name: string; value: number }) => ({
      cause: `${d.name} is ${d.value}, which cannot be a constant in C.`,
      fix: "Give it a finite value, or do not export it.",
    }),
  },
  "empty-range": {
    about: "An int's minimum is above its maximum.",
    say: (d: { min: number; max: number }) => ({
      cause: `The range of int(${d.min}, ${d.max}) is empty: its minimum is above its maximum.`,
      fix: "Put the minimum first. Both ends belong to the range.",
    }),
  },
  "bad-bound": {
    about: "An int's minimum or maximum is not an exact integer.",
    say: (d: { bound: number }) => ({
      cause: `${d.bound} cannot bound an int, which takes whole numbers within 2^53 - 1 of zero.`,
      fix: Number.isInteger(d.bound) ? "Use u64 or i64." : "Use a whole number. For fractions, use scaled() or f32.",
    }),
  },
  "range-too-wide": {
    about: "An int's range needs more than 53 bits.",
    say: (d: { min: number; max: number }) => ({
      cause: `int(${d.min}, ${d.max}) needs more than 53 bits, which a JavaScript number cannot hold exactly.`,
      fix: "Narrow the range, or use i64.",
    }),
  },
  "bad-width": {
    about: "A number of bits is out of range.",
    say: (d: { what: string; bits: number; least: number; most: number }) => ({
      cause: `${d.what} cannot have ${d.bits} bits.`,
      fix: `Use a whole number from ${d.least} to ${d.most}.`,
    }),
  },
  "bad-length": {
    about: "The length of an array, or the limit of a list, text or bytes, is not a positive integer.",
    say: (d: { kind: string; length: number }) => ({
      cause: `The size of ${d.kind}() cannot be ${d.length}.`,
      fix: "Use a whole number, 1 or more.",
    }),
  },
  "bad-scale": {
    about: "A scaled number's step, offset or integer cannot be used.",
    say: (d: { cause: string; fix: string }) => ({ cause: d.cause, fix: d.fix }),
  },
  "empty-choice": {
    about: "An enum has no members, or a union has no arms.",
    say: (d: { name: string; choice: string }) => ({
      cause: `${d.name} has no ${d.choice}s, so it has no value to send.`,
      fix: `Give it at least one ${d.choice}.`,
    }),
  },
  "duplicate-member": {
    about: "An enum lists the same name twice.",
    say: (d: { name: string; member: string }) => ({
      cause: `${d.name} has two members called ${d.member}.`,
      fix: "Rename or remove one.",
    }),
  },
  "duplicate-value": {
    about: "Two members of an enum have the same number.",
    say: (d: { first: string; second: string; value: number }) => ({
      cause: `${d.first} and ${d.second} are both ${d.value}, so a decoder could not tell them apart.`,
      fix: "Give each member a number of its own.",
    }),
  },
  "bad-member-value": {
    about: "A member's number is negative, fractional or too large for a C enum.",
    say: (d: { member: string; value: number; most: number }) => ({
      cause: `The member ${d.member} cannot be ${d.value}.`,
      fix: `Use a whole number from 0 to ${grouped(d.most)}.`,
    }),
  },
  "member-too-wide": {
    about: "A member's number does not fit the enum's bits.",
    say: (d: { member: string; value: number; bits: number; needed: number }) => ({
      cause: `The member ${d.member} is ${d.value}, which does not fit in { bits: ${d.bits} }.`,
      fix: `Raise bits to ${d.needed}, or leave it out.`,
    }),
  },
  "unknown-member": {
    about: "A table's row, or a rename, is for a member or arm that does not exist.",
    say: (d: { name: string; member: string; members: string[] }) => ({
      cause: `${d.name} has no ${JSON.stringify(d.member)}.`,
      fix: `Use one of ${some(d.members)}.`,
    }),
  },
  "nested-optional": {
    about: "An optional holds an optional.",
    say: () => ({
      cause: "This is an optional of an optional. TypeScript could not tell its two kinds of absence apart.",
      fix: "Remove one optional(), or use a union with an arm for each case.",
    }),
  },
  "too-deep": {
    about: "Types nest too deeply.",
    say: (d: { limit: number }) => ({
      cause: `Types nest more than ${d.limit} deep here.`,
      fix: "Flatten some of the levels.",
    }),
  },
  "too-large": {
    about: "A type can take too many bytes, on the wire or decoded.",
    say: (d: { what: string; size: number; limit: number; where: string }) => ({
      cause: `${d.what} can take ${grouped(d.size)} bytes ${d.where}, and the limit is ${grouped(d.limit)}.`,
      fix: "Lower a length or a limit in it. Send large data as several messages.",
    }),
  },
  "bad-value": {
    about: "A default, a fallback or a table's row does not fit its type.",
    say: (d: { what: string; path: string; reason: string }) => ({
      cause: `${d.what} does not fit its type${d.path && ` at ${d.path}`}: ${d.reason}.`,
      fix: "Change the value, or widen the type.",
    }),
  },
  "incomplete-table": {
    about: "A table lacks a row for a member of its enum.",
    say: (d: { name: string; missing: string[] }) => ({
      cause: `The table ${d.name} has no row for ${some(d.missing)}.`,
      fix: "Add a row for each member.",
    }),
  },
  "ignored-modifier": {
    about: "A modifier sits where it can never take effect.",
    say: (d: { modifier: string; where: string; belongs: string }) => ({
      cause: `.${d.modifier}() has no effect on ${d.where}.`,
      fix: `Remove it, or put it on ${d.belongs}.`,
    }),
  },
  "name-clash": {
    about: "Two names become the same name in C or in TypeScript, or one is taken by ESP-IDF or Arduino.",
    say: (d: { first: string; second: string; symbol: string; language: string }) => ({
      cause: `${upperFirst(d.first)} and ${d.second} both become ${d.symbol} in ${d.language}.`,
      fix: "Rename one of them.",
    }),
  },
  "key-collision": {
    about: "Two names in a stored type have the same key.",
    say: (d: { first: string; second: string }) => ({
      cause: `${d.first} and ${d.second} happen to have the same checksum, so a record could not tell them apart.`,
      fix: "Give one of them another name.",
    }),
  },
  "record-name-reused": {
    about: "A record has the former name of another record.",
    say: (d: { name: string; renamed: string }) => ({
      cause: `${d.name} is a record, and also a former name of ${d.renamed}, so both would be stored under one key.`,
      fix: `Give the new ${d.name} another name.`,
    }),
  },
} satisfies Catalogue;
