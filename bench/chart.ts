import { meanRatio, times, type Findings } from "./report.ts";

type Panel = NonNullable<Findings["chart"]>;

const WIDTH = 720;
const ROW = 24;
/** Where the scale starts and ends, in pixels and as ratios. */
const [LEFT, RIGHT] = [130, 660];
const [LEAST, MOST] = [0.5, 100];
const TICKS = [0.5, 1, 2, 5, 10, 20, 50, 100];

const xOf = (ratio: number): number =>
  Math.round(LEFT + ((RIGHT - LEFT) * Math.log(ratio / LEAST)) / Math.log(MOST / LEAST));

const text = (x: number, y: number, words: string, attributes = ""): string =>
  `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${words}</text>`;

/** Each codec's cost as a bar from wirepact's, on a logarithmic scale. */
export function chartOf(panels: Panel[]): string {
  const marks: string[] = [];
  let y = 58;
  for (const { title, rows } of panels) {
    const bars = rows.map((row) => ({ name: row.name, ratio: meanRatio(row, rows[0]!) }));
    marks.push(text(16, (y += ROW + 8), title, 'font-weight="bold"'));
    for (const [index, { name, ratio }] of bars.toSorted((a, b) => a.ratio - b.ratio).entries()) {
      y += index === 0 ? ROW - 2 : ROW;
      const [from, to] = [xOf(Math.min(ratio, 1)), xOf(Math.max(ratio, 1))];
      const isOwn = name === "wirepact";
      const style = isOwn ? 'font-weight="bold" fill="#0b62c4"' : "";
      marks.push(
        text(LEFT - 14, y, name, `text-anchor="end" ${style}`.trim()),
        isOwn
          ? `<circle cx="${from}" cy="${y - 5}" r="6" fill="#0b62c4"/>`
          : `<rect x="${from}" y="${y - 13}" width="${Math.max(to - from, 1)}" height="16" fill="#8d99a6"/>`,
        text(to + 10, y, times(ratio), style),
      );
    }
  }
  const grid = TICKS.flatMap((tick) => [
    `<path d="M${xOf(tick)} 68V${y + 12}" stroke="${tick === 1 ? "#0b62c4" : "#e3e7eb"}"/>`,
    text(xOf(tick), y + 28, `${tick}×`, 'text-anchor="middle" fill="#57606a"'),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 44}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(16, 28, "The cost of encoding and decoding, as a multiple of wirepact's", 'font-size="16" font-weight="bold"'),
    text(
      16,
      48,
      "Geometric mean over ten messages of lights.ts, in both directions. Less is better; the scale is logarithmic.",
      'fill="#57606a"',
    ),
    ...grid,
    ...marks,
    "</svg>\n",
  ].join("\n");
}
