import { join } from "node:path";
import * as game from "../../../generated/ocean/ts/index.ts";
import { gameMessages } from "../../../fuzz/samples.ts";
import { inputOf, type Step } from "../../../fuzz/steps.ts";
import { cFilesIn, foldersOf, type Harness } from "../../../fuzz/target.ts";

const OCEAN = join(import.meta.dirname, "..");
const GENERATED = join(OCEAN, "../../generated/ocean");
const CORES = ["common", "brain/core", "console/core"].map((folder) => join(OCEAN, folder));

const toBrain = (seat: number, bytes: Uint8Array): Step => ["b", seat, ...bytes];
const bothSeats = (step: (seat: number) => Step[]): Step[] => [0, 1].flatMap(step);
const repeated = (times: number, steps: Step[]): Step[] => Array.from({ length: times }, () => steps).flat();

/** The way to each stage of a game. */
function stagesOf(rules: Partial<game.Rules>): Step[][] {
  const hosting = [
    toBrain(0, game.encodeClaimHost({})),
    toBrain(0, game.encodeSetRules({ rules: { ...game.defaultRules(), ...rules } })),
  ];
  const placing = [...hosting, toBrain(0, game.encodeChooseBoard({ size: "Six" }))];
  const firing = [
    ...placing,
    ...bothSeats((seat) => [toBrain(seat, game.encodeAskAutoFleet({})), ["f", seat]]),
    ["w", 0, 15] as Step,
  ];
  const over = [
    ...firing,
    ...repeated(
      3,
      bothSeats((seat) => [
        ["h", seat, 0],
        ["w", seat, 25],
      ]),
    ),
  ];
  return [hosting, placing, firing, over];
}

/** Both cores, each against packets that its link has accepted from a lying peer. */
export async function ocean(): Promise<Harness> {
  const stages = [[], ...stagesOf({ oneHitSink: true, hitFiresAgain: true }), stagesOf({ salvo: true })[2]!];
  const lies = gameMessages("ocean").map(({ definition, bytes }): Step => [
    definition.to.includes("brain") ? "b" : "c",
    0,
    ...bytes,
  ]);
  const look = bothSeats((seat) => [["d", seat, 100]]);
  const hands = bothSeats((seat) => [
    ["t", seat, 1],
    ["p", seat],
    ["k", seat, 65],
    ["k", seat, 65],
    ["k", seat, 66],
    ["p", seat],
  ]);
  const seeds = [
    ...stages.map((stage) => [...stage, ...look, ...hands, ...look]),
    ...lies.map((lie, index) => [...stages[index % 4]!, lie, ...look]),
  ];
  return {
    subjects: cFilesIn(...CORES),
    drivers: cFilesIn(import.meta.dirname, join(GENERATED, "src")),
    includes: [...foldersOf(GENERATED), ...CORES.map((folder) => join(folder, "include"))],
    seeds: seeds.map((steps) => inputOf([], steps)),
    maxLength: 512,
  };
}
