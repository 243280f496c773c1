/** What stands between two steps of an input. c/fuzz.h looks for it. */
export const MARK = [0xf5, 0xc0, 0xde];

/** A letter that says what happens, and its bytes. */
export type Step = [action: string, ...bytes: number[]];

export function inputOf(header: number[], steps: Step[]): Uint8Array {
  return Uint8Array.from([
    ...header,
    ...steps.flatMap(([action, ...bytes]) => [action.charCodeAt(0), ...bytes, ...MARK]),
  ]);
}

export function littleEndian(value: number): number[] {
  return [0, 8, 16, 24].map((shift) => (value >>> shift) & 0xff);
}

/** A message as the packet of a request. */
export function asRequest(message: Uint8Array, tag = [0, 0]): number[] {
  return [0, 5, ...tag, ...message];
}
