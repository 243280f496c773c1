const MOST_CHARACTERS = 400;

export function hexOf(number: number | bigint, digits = 2): string {
  return number.toString(16).toUpperCase().padStart(digits, "0");
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The local time of day, to the millisecond. */
export function clockText(time: number): string {
  const parts = { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 } as const;
  return new Date(time).toLocaleTimeString("en", { ...parts, hourCycle: "h23" });
}

/** Characters that are invisible, or that turn the text around them, show as escapes. */
function quoted(text: string): string {
  const escape = (character: string): string => `\\u{${hexOf(character.codePointAt(0)!)}}`;
  return JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escape);
}

/** A decoded value on one line, which ends early if it is long. */
export function valueText(value: unknown, room = MOST_CHARACTERS): string {
  if (value == null) return "absent";
  if (typeof value === "string") return quoted(value.slice(0, room)) + (value.length > room ? "…" : "");
  if (typeof value !== "object") return String(value);
  const joined = <T>(items: Iterable<T>, between: string, show: (item: T, left: number) => string): string => {
    let text = "";
    for (const item of items) {
      if (text.length >= room) return `${text}…`;
      text += (text && between) + show(item, room - text.length);
    }
    return text;
  };
  if (value instanceof Uint8Array) return joined(value, " ", (byte) => hexOf(byte)) || "no bytes";
  if (Array.isArray(value)) return `[${joined(value, ", ", valueText)}]`;
  return `{ ${joined(Object.entries(value), ", ", ([key, item], left) => `${key}: ${valueText(item, left)}`)} }`;
}
