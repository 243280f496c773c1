import type { Workload } from "./workloads/index.ts";

export interface Target {
  what: string;
  /** The figure that decides it. */
  found: string;
  met: boolean;
}

export interface Measured {
  name: string;
  /** For each message that is timed, the figure of its encoder and then of its decoder. */
  cells: number[];
  /** Bytes of flash or of bundle. */
  size: number;
  wire: number[];
}

export interface Findings {
  targets: Target[];
  /** The first row is wirepact's. */
  chart?: { title: string; rows: Measured[] };
}

export const whole = (number: number): string => Math.round(number).toLocaleString("en-US");

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : ratio < 100 ? 1 : 0)}×`;

/** The geometric mean of the ratios of their cells. */
export function meanRatio({ cells }: Measured, base: Measured): number {
  return Math.exp(cells.reduce((sum, cell, index) => sum + Math.log(cell / base.cells[index]!), 0) / cells.length);
}

export function atMost(what: string, found: number, limit: number, shown = whole): Target {
  return { what: `${what}, at most ${shown(limit)}`, found: shown(found), met: found <= limit };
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

/** Prints each codec's figures, their mean ratio to the first one's, and its sizes. */
export function printComparison(
  { name, values }: Workload,
  unit: string,
  sizeName: string | undefined,
  codecs: Measured[],
): void {
  const figure = (cell: number): string => cell.toFixed(cell < 1 ? 2 : cell < 10 ? 1 : 0);
  const row = (label: string, cell: (codec: Measured) => string): string[] => [label, ...codecs.map(cell)];
  printTable(
    row(`${name}: ${unit}, encode / decode`, (codec) => codec.name),
    [
      ...Object.keys(values("names")).map((message, at) =>
        row(message, ({ cells }) =>
          cells
            .slice(2 * at, 2 * at + 2)
            .map(figure)
            .join(" / "),
        ),
      ),
      row("Geometric mean", (codec) => times(meanRatio(codec, codecs[0]!))),
      ...(sizeName ? [row(`${sizeName}, bytes`, ({ size }) => whole(size))] : []),
      row("Bytes on the wire", ({ wire }) => whole(wire.reduce((sum, size) => sum + size))),
    ],
  );
}
