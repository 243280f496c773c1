// What formatters, tables and encoders share.

export type DeepReadonly<T> = T extends Uint8Array
  ? Readonly<T>
  : T extends object
    ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> }
    : T;

export function joinItems(
  items: readonly (string | number | bigint)[],
  between: string,
  last = between,
  pair = last,
): string {
  if (items.length <= 2) return items.join(pair);
  return items.slice(0, -1).join(between) + last + items[items.length - 1];
}

/** A small number with the same plural form: above a million, every rule repeats each million. */
export function pluralOperand(value: bigint): number {
  const n = value < 0n ? -value : value;
  return Number(n < 1000000n ? n : 1000000n + (n % 1000000n));
}
