// Prints the figures of docs/games/maze32.md: node --import tsx firmware/maze/sim/measure.ts [matches] [side] [expert]
import { EXPERT, HUMAN } from "./bot/brain.ts";
import { duel, quantile } from "./bot/duel.ts";
import { buildCore } from "./core.ts";

const [matches = 101, side = 32] = process.argv.slice(2, 4).map(Number);
const temperament = process.argv[4] === "expert" ? EXPERT : HUMAN;
const module = buildCore();
const duels = Array.from({ length: matches }, (_, i) =>
  duel(module, i + 1, { width: side, height: side }, temperament),
);

const spread = (values: number[]): Record<string, number> =>
  Object.fromEntries([0, 0.1, 0.5, 0.9, 1].map((share) => [`${share * 100}%`, quantile(values, share)]));
const won = (slot: string): number =>
  duels.filter(({ result }) => result?.kind === "Won" && result.value.slot === slot).length;

console.log(`${matches} matches at ${side}x${side}. Player One won ${won("One")}, and player Two ${won("Two")}.`);
console.table({
  "match, s": spread(duels.map(({ elapsedMs }) => Math.round(elapsedMs / 1000))),
  "View, bytes": spread(duels.flatMap(({ viewBytes }) => viewBytes)),
  "MapUpdate, bytes": spread(duels.flatMap(({ updateBytes }) => updateBytes)),
});
