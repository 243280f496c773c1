import { floatToBits, integerValue } from "../../codec/numbers.ts";
import type { Type } from "../../model/types.ts";
import type { CNames } from "../../naming/c.ts";

export function integerLiteral(value: bigint): string {
  if (value === -(2n ** 63n)) return "INT64_MIN";
  if (value === -(2n ** 31n)) return "INT32_MIN";
  return value >= 2n ** 63n ? `${value}u` : String(value);
}

/** A finite number, with all its digits. */
export function doubleLiteral(value: number): string {
  const text = Object.is(value, -0) ? "-0" : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** A string literal in ASCII, so that no compiler setting changes its bytes. */
export function stringLiteral(text: string | Uint8Array): string {
  const escaped = [...Buffer.from(text as string)].map((byte, index, bytes) => {
    const char = String.fromCharCode(byte);
    if (byte < 0x20 || byte > 0x7e) return char === "\n" ? "\\n" : `\\${byte.toString(8).padStart(3, "0")}`;
    const endsTrigraphStart = char === "?" && bytes[index - 1] === byte;
    return char === '"' || char === "\\" || endsTrigraphStart ? `\\${char}` : char;
  });
  return `"${escaped.join("")}"`;
}

/** A bool, number or enum member, given in the form that generated TypeScript uses. */
export function scalarLiteral(type: Type, value: unknown, names: CNames): string {
  switch (type.kind) {
    case "bool":
      return String(value);
    case "enum":
      return typeof value === "number" ? String(value) : names.macro(type.name, value as string);
    case "float":
      return floatLiteral(value as number, type.bits);
    default:
      return integerLiteral(integerValue(type, value));
  }
}

function floatLiteral(value: number, bits: 32 | 64): string {
  if (!Number.isFinite(value)) return `wire_f${bits}_of(0x${floatToBits(value, bits).toString(16).toUpperCase()}u)`;
  if (bits === 64) return doubleLiteral(value);
  // The fewest digits that give the same float: 0.1f, and not 0.10000000149011612f.
  const exact = Math.fround(value);
  const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].find((n) => Math.fround(Number(exact.toPrecision(n))) === exact)!;
  return `${doubleLiteral(exact === 0 ? exact : Number(exact.toPrecision(digits)))}f`;
}
