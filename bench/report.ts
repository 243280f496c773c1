import { MESSAGES, type Cells } from "./values.ts";

export interface Target {
  what: string;
  /** The figure that decides it. */
  found: string;
  /** Undefined if it could not be measured. */
  met: boolean | undefined;
}

/** A codec's cost as a multiple of wirepact's. */
export interface Bar {
  name: string;
  ratio: number;
}

export interface Findings {
  targets: Target[];
  chart?: { title: string; bars: Bar[] };
}

export const NO_BASELINE = "skipped: needs ../shared/baseline";

export const whole = (number: number): string => Math.round(number).toLocaleString("en-US");

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : ratio < 100 ? 1 : 0)}×`;

export const ratios = (cells: Cells, base: Cells): Cells => cells.map((cell, index) => cell / base[index]!);

export function geometricMean(numbers: number[]): number {
  return Math.exp(numbers.reduce((sum, number) => sum + Math.log(number), 0) / numbers.length);
}

/** "encode / decode" for each message. */
export function pairs(cells: Cells, format: (cell: number) => string): string[] {
  return MESSAGES.map((_, index) => `${format(cells[2 * index]!)} / ${format(cells[2 * index + 1]!)}`);
}

/** The least of some ratios, and which cell it is. */
export function least(cells: Cells): string {
  const index = cells.indexOf(Math.min(...cells));
  return `least ${times(cells[index]!)}, ${MESSAGES[index >> 1]} ${index % 2 ? "decode" : "encode"}`;
}

/** Prints Markdown that also reads well in a terminal. */
export function printTable(head: string[], rows: string[][], align: "left" | "right" = "right"): void {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]!.length)));
  const isRight = (column: number): boolean => column > 0 && align === "right";
  const line = (row: string[]): string =>
    `| ${row.map((cell, column) => cell[isRight(column) ? "padStart" : "padEnd"](widths[column]!)).join(" | ")} |`;
  const rule = widths.map((width, column) => "-".repeat(width - 1) + (isRight(column) ? ":" : "-"));
  console.log(`${[head, rule, ...rows].map(line).join("\n")}\n`);
}

export interface Measured {
  name: string;
  cells: Cells;
  /** Bytes of flash or of bundle. */
  size: number;
  wire: number[];
}

/** Prints the figures, their ratios to the first row's, and the sizes on the wire. Gives the mean ratios. */
export function printComparison(what: string, sizeName: string, rows: Measured[]): Bar[] {
  const [own, ...others] = rows as [Measured, ...Measured[]];
  const mean = (cells: Cells): number => geometricMean(ratios(cells, own.cells));
  printTable(
    [what, ...MESSAGES, sizeName],
    rows.map(({ name, cells, size }) => [
      name,
      ...pairs(cells, (cell) => cell.toFixed(cell < 10 ? 1 : 0)),
      whole(size),
    ]),
  );
  printTable(
    [`Times ${own.name}'s`, ...MESSAGES, "Geometric mean", sizeName],
    others.map(({ name, cells, size }) => [
      name,
      ...pairs(ratios(cells, own.cells), (ratio) => ratio.toFixed(ratio < 10 ? 2 : 1)),
      times(mean(cells)),
      times(size / own.size),
    ]),
  );
  printTable(
    ["Bytes on the wire", ...MESSAGES],
    rows.map(({ name, wire }) => [name, ...wire.map(whole)]),
  );
  return rows.map(({ name, cells }) => ({ name, ratio: mean(cells) }));
}

/** The target that holds wirepact's geometric mean against the hand-written code's. */
export function nearHandWritten(what: string, limit: number, own: Measured, hand: Measured | undefined): Target {
  const ratio = hand && geometricMean(ratios(own.cells, hand.cells));
  return {
    what: `${what}: at most ${limit}× the hand-written code's, by geometric mean`,
    found: ratio === undefined ? NO_BASELINE : times(ratio),
    met: ratio === undefined ? undefined : ratio <= limit,
  };
}
