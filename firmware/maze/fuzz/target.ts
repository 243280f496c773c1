import { join } from "node:path";
import * as game from "../../../generated/maze/ts/index.ts";
import { gameMessages } from "../../../fuzz/samples.ts";
import { asRequest, inputOf, type Step } from "../../../fuzz/steps.ts";
import { cFilesIn, foldersOf, type Harness } from "../../../fuzz/target.ts";

const CORE = join(import.meta.dirname, "../core");
const GENERATED = join(CORE, "../../../generated/maze");
const [KEY, EXIT, COMPASS, RIVALS_KEY] = [0, 1, 2, 4];
const INSTALLER = 3;

const request = (link: number, bytes: Uint8Array): Step => ["p", link, ...asRequest(bytes)];
const enter = (link: number, bytes: Uint8Array): Step[] => [["o", link], request(link, bytes)];

function stages(): Step[][] {
  const lobby = [
    ...enter(0, game.encodeJoin({ name: "Тесей" })),
    ...enter(1, game.encodeJoin({ name: "Ariadne" })),
    ...enter(2, game.encodeObserve({})),
    ...enter(INSTALLER, game.encodeBeginSetup({})),
  ];
  const running: Step[] = [...lobby, request(0, game.encodeStart({})), ["w", 0, 8]];
  return [
    lobby,
    running,
    [...running, ["g", 0, KEY], ["g", 0, EXIT], ["w", 0, 60]],
    [...running, ["g", 1, COMPASS], ["g", 1, RIVALS_KEY], ["p", 1, ...game.encodeDropKey({})]],
    [...running, ["x", 1], ["w", 0, 2], ["o", 4], ["r", 4, 1], ["x", 0], ["w", 0, 255]],
    [...lobby, request(INSTALLER, game.encodeSaveWifi({ ssid: "home", password: "a long secret" }))],
  ];
}

/** The server, against clients that send what they like once their link is up. */
export async function maze(): Promise<Harness> {
  const all = stages();
  const senders: Record<string, number> = { player: 0, installer: INSTALLER, guest: 4 };
  const strays = gameMessages("maze")
    .filter(({ definition }) => definition.to.includes("server"))
    .map(({ definition, bytes }): Step[] => {
      const link = senders[definition.from[0]!]!;
      return [["o", 4], definition.reply ? request(link, bytes) : ["p", link, ...bytes], ["w", 0, 1]];
    });
  return {
    subjects: cFilesIn(CORE),
    drivers: cFilesIn(import.meta.dirname, join(GENERATED, "src")),
    includes: [...foldersOf(GENERATED), CORE, join(CORE, "include")],
    seeds: [...all, ...strays.map((steps) => [...all[0]!, ...steps])].map((steps) => inputOf([], steps)),
    maxLength: 512,
  };
}
