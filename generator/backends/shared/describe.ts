import { canIdText, isExtended, selectionText } from "../../model/can.ts";
import type { Compiled, Layout, PackedRecord } from "../../compile.ts";
import { fromRaw, rangeOf } from "../../model/integers.ts";
import type { Message } from "../../model/protocol.ts";
import type { Extent } from "../../model/sizes.ts";
import type { Type } from "../../model/types.ts";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function sizeText({ min, max }: Extent): string {
  return min === max ? counted(max, "byte") : `${min} to ${max} bytes`;
}

/** A CAN id is known by its hex digits. */
export function idLiteral(message: Message): string {
  return message.envelope?.canIdBits ? `0x${canIdText(message.id, isExtended(message))}` : String(message.id);
}

/** Such as "Message 1, from console to brain, 2 bytes." */
export function messageSummary(message: Message, size: Extent): string {
  const { from, to, reply } = message;
  const id = idLiteral(message) + (isExtended(message) ? " (extended)" : "");
  const roles = from.length > 0 ? `, from ${from.join(" or ")} to ${to.join(" or ")}` : "";
  return `Message ${id}${roles}, ${sizeText(size)}.${reply ? ` Answered by ${reply}.` : ""}`;
}

/** Says what a codec's `layout` means, if it has bridges. */
export function bridgeSummary({ bridges }: { bridges: Layout[] }): string | undefined {
  const lines = bridges.map(({ releases }, index) => `${index + 1}: ${releases.join(", ")}`);
  return bridges.length === 0
    ? undefined
    : ["`layout` is 0 for the current one, or for a release:", ...lines].join("\n");
}

export function versionsSummary({ versions }: Compiled): string | undefined {
  const lines = [...versions].sort(([a], [b]) => a - b).map(([version, label]) => `${version}: ${label}`);
  return versions.size === 0
    ? undefined
    : ["Where releases differ, `version` is 0 for the current layout, or:", ...lines].join("\n");
}

/** The limits of a type that its form in C or TypeScript does not show. */
export function limitsText(type: Type): string | undefined {
  switch (type.kind) {
    case "int":
    case "uint":
    case "sint":
      return `${rangeOf(type).min} to ${rangeOf(type).max}`;
    case "scaled": {
      const ends = Object.values(rangeOf(type.raw)).map((raw) => fromRaw(type, Number(raw)));
      return `${ends.sort((a, b) => a - b).join(" to ")} in steps of ${type.step}`;
    }
    case "text":
      return `at most ${counted(type.max, "byte")} of UTF-8`;
    case "bytes":
      return `at most ${counted(type.max, "byte")}`;
    case "array":
    case "list": {
      const each = type.item.name ? undefined : limitsText(type.item);
      const items = type.kind === "list" ? `at most ${counted(type.max, "item")}` : counted(type.length, "item");
      return each ? `${items}, each ${each}` : items;
    }
    case "optional": {
      const limits = [
        type.value.name ? undefined : limitsText(type.value),
        type.when && `only when ${selectionText(type.when)}`,
      ];
      return limits.filter(Boolean).join(", ") || undefined;
    }
    case "bool":
    case "float":
    case "enum":
    case "struct":
    case "union":
      return undefined;
  }
}

/** A doc comment with a type's limits after it, as one paragraph. */
export function withLimits(doc: string | undefined, type: Type): string | undefined {
  const limits = limitsText(type);
  if (!limits) return doc;
  const sentence = `${limits.charAt(0).toUpperCase()}${limits.slice(1)}.`;
  return doc ? `${doc}${/[.!?]$/.test(doc) && !doc.includes("\n") ? " " : "\n"}${sentence}` : sentence;
}

export function hexWord(word: number): string {
  return `0x${word.toString(16).padStart(8, "0")}`;
}

export function recordSummary(size: Extent): string {
  return `A record of ${sizeText(size)}.`;
}

export function packedSummary({ layouts: [, ...bridges] }: PackedRecord): string {
  return ["Reads the payload of a record in version 1.", bridgeSummary({ bridges })].filter(Boolean).join("\n");
}
