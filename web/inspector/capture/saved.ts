// The file that Save writes. Users keep these, so a later release only adds to it.
import { hexOf } from "../text.ts";
import { SETTINGS, Unreadable, type Event, type Settings } from "./events.ts";
import { bytesOfDigits } from "./hex.ts";

const TITLE = /^\s*wirepact capture (\d+)\s*$/;
const VERSION = 1;

export function savedLines(settings: Settings, events: Iterable<Event>): string[] {
  const lineOf = (event: Event): string => {
    switch (event.is) {
      case "bytes":
        return `${event.ends ?? "bytes"} ${Array.from(event.bytes, (byte) => hexOf(byte)).join(" ")}`;
      case "silence":
        return "silence";
      case "gap":
        return `gap ${event.why.replace(/[\s\p{Cc}]+/gu, " ")}`;
      case "client":
        return `client ${hexOf(event.digest, 8)}`;
    }
  };
  return [
    `wirepact capture ${VERSION}`,
    ...SETTINGS.flatMap((name) => (settings[name] ? `${name} ${settings[name]}` : [])),
    ...Array.from(events, (event) => `${new Date(event.time!).toISOString()} ${lineOf(event)}`),
  ].map((line) => `${line}\n`);
}

const titleAt = (lines: string[]): number => lines.slice(0, 16).findIndex((line) => TITLE.test(line));

export const isSaved = (lines: string[]): boolean => titleAt(lines) >= 0;

export function readSaved(lines: string[]): { settings: Settings; events: Iterable<Event> } {
  const title = titleAt(lines);
  if (Number(TITLE.exec(lines[title]!)![1]) > VERSION)
    throw new Unreadable("A later wirepact saved this capture. Upgrade to open it.");
  const head = lines.slice(title, title + 16).map((line) => line.trim().split(/\s+/));
  const settings = Object.fromEntries(SETTINGS.map((name) => [name, head.find(([word]) => word === name)?.[1] ?? ""]));
  return { settings, events: savedEvents(lines, title) };
}

function* savedEvents(lines: string[], title: number): Iterable<Event> {
  for (let index = title; index < lines.length; index++) {
    const [, first = "", is, rest = ""] = /^(\S*)\s*(\S*)\s*(.*)/.exec(lines[index]!.trim())!;
    if (["", "wirepact", ...SETTINGS].includes(first) || first.startsWith("#")) continue;
    const [time, digits] = [Date.parse(first), rest.replace(/\s/g, "")];
    const isHex = !/[^\da-f]/i.test(digits) && digits.length % 2 === 0;
    const cut = (): Error => new Unreadable("this is no line of a saved capture. The file was cut or changed.", index);
    if (Number.isNaN(time)) throw cut();
    if (is === "gap") yield { is, time, why: rest };
    else if (is === "silence") yield { is, time };
    else if (is === "client" && isHex) yield { is, time, digest: parseInt(digits, 16) };
    else if ((is === "bytes" || is === "message") && isHex)
      yield { is: "bytes", time, bytes: bytesOfDigits(digits), ends: is === "message" ? is : undefined };
    else throw cut();
  }
}
