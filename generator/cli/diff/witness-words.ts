import type { Section } from "../../evolution/diff/report.ts";
import type { Carried, Difference, Reading, Side, Witness } from "../../evolution/witness/witness.ts";
import { ERRORS } from "../../model/errors.ts";
import type { Json } from "../../model/types.ts";
import { toJson } from "../../model/values.ts";
import { toHex } from "../values.ts";

const MOST_ITEMS = 6;
const MOST_BYTES = 32;
const MOST_CHARACTERS = 300;

const SIDES: Record<Side, string> = { old: "older side", current: "newer side" };

/** A witness in a few lines of a label and a text. Long values are cut short; the JSON format has them whole. */
function witnessLines({ kind }: Section, witness: Witness): [label: string, text: string][] {
  const { writer, name, value, bytes, role, reading, bridge } = witness;
  const reader = SIDES[writer === "old" ? "current" : "old"];
  const verb = kind === "record" ? "stores" : kind === "table" ? "has" : "sends";
  const sent = `${kind === "table" ? "row " : ""}${name} ${valueText(value)}`;
  return [
    [`${SIDES[writer]} ${verb}`, role ? `${sent} ${role.direction} ${role.name}` : sent],
    [kind === "table" ? `${name} as bytes` : "as bytes", hexText(bytes) || "none"],
    ...readingLines(bridge ? "with no bridge" : reader, reading, witness, kind),
    ...(bridge ? [["with the bridge", bridgeText(bridge)] as [string, string]] : []),
  ];
}

function readingLines(label: string, reading: Reading, sent: Witness, kind: Section["kind"]): [string, string][] {
  const subject = sent.bridge ? `the ${SIDES[sent.writer === "old" ? "current" : "old"]} ` : "";
  const difference = reading.outcome === "misread" && reading.difference?.path ? reading.difference : undefined;
  const first: [string, string] = [label, subject + readingText(reading, kind)];
  return difference ? [first, ["", differenceText(difference)]] : [first];
}

function readingText(reading: Reading, kind: Section["kind"]): string {
  const read = "value" in reading ? `${kind === "table" ? "row " : ""}${reading.name} ${valueText(reading.value)}` : "";
  switch (reading.outcome) {
    case "refused":
      return `refuses it: ${refusalText(reading, kind)}`;
    case "misread":
      return kind === "table" ? `silently uses ${read}` : `silently misreads it as ${read}`;
    case "renamed":
      return `has the same value under other names: ${read}`;
    case "same":
      return "has the same value; only the declarations differ";
    case "loaded":
      return `loads it as ${read}`;
    case "unread":
      return `finds no value that it can use for ${reading.unread.slice(0, MOST_ITEMS).join(", ")}, and loads ${read}`;
    case "unknown":
      return kind === "table" ? "has no such row" : "has no such record, and never reads it";
    case "unanswered":
      return `${reading.given ? `answers with ${reading.given}` : "never answers"}, while the sender waits for ${reading.awaited}`;
  }
}

function refusalText({ code, path }: { code: keyof typeof ERRORS; path: string }, kind?: Section["kind"]): string {
  const reason = code === "WRONG_ID" && kind ? "It has no message with this id." : ERRORS[code];
  return `${code}${path ? ` at ${path}` : ""}. ${reason}`;
}

function differenceText({ path, sent, read }: Difference): string {
  if (read === undefined) return `(${path}, which was ${valueText(sent)}, is lost)`;
  if (sent === undefined) return `(${path} is ${valueText(read)}, which was never sent)`;
  return `(${path} is ${valueText(read)}, not ${valueText(sent)})`;
}

function bridgeText(carried: Carried): string {
  if (carried.outcome === "refused") return `it is not sent: ${refusalText(carried)}`;
  const arrival = `arrives as ${valueText(carried.value)}`;
  return carried.bytes ? `it is sent as ${hexText(carried.bytes)}, and ${arrival}` : `it ${arrival}`;
}

function hexText(bytes: Uint8Array): string {
  return bytes.length > MOST_BYTES
    ? `${toHex(bytes.subarray(0, MOST_BYTES))} ... (${bytes.length} bytes)`
    : toHex(bytes);
}

function valueText(value: unknown): string {
  const text = value === undefined ? "absent" : jsonText(toJson(value));
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS).toWellFormed()}...` : text;
}

function jsonText(json: Json): string {
  if (typeof json === "string" && json.length > 60)
    return `${JSON.stringify(json.slice(0, 24))}... (${json.length} characters)`;
  if (typeof json !== "object" || json === null) return JSON.stringify(json);
  if (Array.isArray(json)) {
    const more = json.length > MOST_ITEMS ? [`... (${json.length} items)`] : [];
    return `[${[...json.slice(0, MOST_ITEMS).map(jsonText), ...more].join(", ")}]`;
  }
  const fields = Object.entries(json).map(([key, item]) => `${key}: ${jsonText(item)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

export function witnessText(section: Section, witness: Witness): string[] {
  const lines = witnessLines(section, witness);
  const width = Math.max(...lines.map(([label]) => label.length));
  return lines.map(([label, text]) => `${label.padEnd(width)}  ${text}`);
}
