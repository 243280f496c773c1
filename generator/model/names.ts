/** `fooBar`, `FooBar` and `FOO_BAR` give `foo_bar`. `HTTPServer` gives `http_server`, and `I2CBus` gives `i2c_bus`. */
export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])/g, "_").toLowerCase();
}

export function upperFirst(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** `CellState` gives `cellState`, and `HTTPServer` gives `httpServer`. */
export function camelCase(name: string): string {
  return snakeCase(name).replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Such as "a, b and c". */
export function listed(names: string[], joiner = "and"): string {
  const shown = names.length > 8 ? [...names.slice(0, 7), `${names.length - 7} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}` : shown.join("");
}

/** The number of letters to add, drop or change to turn one word into the other. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + Number(a[i] !== b[j])));
    }
    row = next;
  }
  return row[b.length]!;
}

/** The name that was probably meant, if one is near enough. */
export function nearest(typed: string, names: string[]): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
  const reach = Math.max(2, Math.floor(typed.length / 3));
  return names
    .map((name) => ({ name, away: distance(plain(typed), plain(name)) }))
    .filter(({ away }) => away <= reach)
    .sort((a, b) => a.away - b.away)[0]?.name;
}
