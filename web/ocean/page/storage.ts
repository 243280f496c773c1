import type { Flash } from "../../../firmware/ocean/table/types.ts";

const written = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    return written.get(key) ?? localStorage.getItem(`ocean-battle.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  written.set(key, value);
  try {
    localStorage.setItem(`ocean-battle.${key}`, value);
  } catch {
    // Storage is blocked or full, so the value lasts as long as the page.
  }
}

/** Keeps each unit's record as base64. The units check a record themselves. */
export const flash: Flash = {
  get(unit) {
    try {
      return Uint8Array.from(atob(recall(unit) ?? ""), (byte) => byte.charCodeAt(0));
    } catch {
      return undefined;
    }
  },
  set: (unit, record) => remember(unit, btoa(String.fromCharCode(...record))),
};
