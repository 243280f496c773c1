import { printTable, type Findings } from "./report.ts";

type Line = { isUpload: boolean; size: number; bytesPerMs: number; roundTripMs: number };

const [SIZE, ROUND_TRIP_MS, MEGABITS] = [4_000_000, 50, [0.25, 1, 10]];

/** The share of a line's rate that a transfer reaches. The clock is simulated, so load changes nothing. */
export async function benchTransfers(): Promise<Findings> {
  const { timeTransfer }: { timeTransfer(line: Line): Promise<number> } = await import(
    new URL("../generator/runtime/test/support/line.ts", import.meta.url).href
  );
  const shares: number[] = [];
  const rows: string[][] = [];
  for (const isUpload of [true, false]) {
    for (const bytesPerMs of MEGABITS.map((rate) => rate * 125))
      shares.push(
        SIZE / bytesPerMs / (await timeTransfer({ isUpload, size: SIZE, bytesPerMs, roundTripMs: ROUND_TRIP_MS })),
      );
    const cells = shares.slice(-MEGABITS.length).map((share) => `${(share * 100).toFixed(1)}%`);
    rows.push([isUpload ? "From TypeScript to C" : "From C to TypeScript", ...cells]);
  }
  printTable([`4 MB, with ${ROUND_TRIP_MS} ms of round trip`, ...MEGABITS.map((rate) => `${rate} Mbit/s`)], rows);
  const least = Math.min(...shares);
  return {
    targets: [
      { what: "A transfer takes 90% of a line's rate", found: `${(least * 100).toFixed(1)}%`, met: least >= 0.9 },
    ],
  };
}
