import { linkPlanOf, type LinkPlan } from "../../generator/backends/shared/link-plan.ts";
import { encode } from "../../generator/codec/interpreter.ts";
import { nameKey } from "../../generator/model/link.ts";
import { protocolOf } from "../../testing/declare.ts";
import { generate } from "../../testing/generated.ts";
import { samplesOf } from "../samples.ts";
import { asRequest, inputOf, littleEndian, type Step } from "../steps.ts";
import type { Harness } from "../target.ts";
import { handshakesOf, onTransports } from "./links.ts";

/** The ends, as c/services.c numbers them. */
const [FIRST_SOCKET, SECOND_SOCKET, CABLE, PAIRED, PAGE] = [0, 1, 2, 3, 4];
const [FAILURE, SEEN, CREDIT, DATA, CANCEL] = [9, 11, 12, 13, 15];

const lab = (more: string): string => `
  export const Key = struct({ name: text(6), secret: text(8).writeOnly() });
  export const Item = struct({ level: int(0, 9), tags: list(u8, 3), ${more} });
  export const Shape = union({ Dot: null, Line: struct({ items: list(Item, 2) }), Lock: Key });
  export const State = struct({
    on: bool, items: list(Item, 4), pair: array(Item, 2), spare: optional(Item), blob: bytes(1500),
  });
  export const Vault = struct({ keys: list(Key, 3), master: optional(Key), shape: Shape });
  export const Denial = enumeration(["No", "Never"]);
  export const Done = message({ id: 1, from: "device" });
  export const SignIn = message({ id: 2, from: "guest", to: "device", fields: { pin: u8 }, reply: Done, error: Denial });
  export const Large = message({ id: 3, from: ["device", "page"], to: ["device", "page"], fields: { data: bytes(1500) } });
  export const Lights = synced({ id: 4, state: State, owner: "device", writers: "page", error: Denial });
  export const Keys = synced({ id: 5, state: Vault, owner: "device", readers: "page", writers: "page" });
  export const Upload = transfer({ id: 6, from: "page", to: "device", header: { slot: u8 }, maxBytes: 5000, error: Denial, evenOnMismatch: true });
  export const Backup = transfer({ id: 7, from: "device", to: "page", maxBytes: 5000 });
  export default protocol({ name: "lab", roles: ["device", "page", "guest"], transports: ["serial", "websocket"] });`;

const item = (level: number): object => ({ level, tags: [level], hue: 0 });
const key = (name: string): object => ({ name, secret: "s" });

const lightsOf = (levels: number[], blob = 0, first = 0): object => ({
  ...{ on: true, items: levels.map(item), pair: [first, 1].map(item), spare: item(3), blob: new Uint8Array(blob) },
});
const keysOf = (names: string[], shape: object): object => ({
  ...{ keys: names.map(key), master: key("m"), shape },
});
const SWAP = { was: 2, count: 2, entries: [1, 0].map((from, at) => ({ at, from, change: { kind: "Keep" } })) };

const on = (end: number, steps: Step[]): Step[] => steps.map(([action, ...bytes]) => [action, end, ...bytes]);
const exchange = (rounds: number): Step[] =>
  new Array(rounds).fill(0).flatMap((): Step[] => [PAGE, PAIRED].map((end) => ["w", end, 0, 99]));

function seedsOf(plan: LinkPlan): Step[][] {
  const named = (name: string): LinkPlan["messages"][number] =>
    plan.messages.find(({ definition }) => definition.name === name)!;
  const [signIn, large, lights, keys, upload, backup] = ["SignIn", "Large", "Lights", "Keys", "Upload", "Backup"].map(
    named,
  );
  const whole = (state: typeof lights, value: object): number[] => [
    ...encode(state!.encode, { update: { kind: "Whole", value } }, 0),
  ];
  const states = [
    ...[lightsOf([1, 2]), lightsOf([1, 3, 4], 1400), lightsOf([5], 0, 9)].map((value) => whole(lights, value)),
    whole(keys, keysOf(["a", "b"], { kind: "Lock", value: key("l") })),
    whole(keys, keysOf(["a"], { kind: "Dot" })),
    whole(keys, keysOf(["c", "b", "a"], { kind: "Line", value: { items: [item(1)] } })),
  ];
  const start = [0, 3].map((index): Step => ["s", PAIRED, ...states[index]!]);
  const wait: Step = ["w", 1, 255];
  const seen = [lights, keys].map((state): Step => ["p", 0, SEEN, state!.definition.id, 0]);
  const credit = (total: number): Step => ["p", 0, CREDIT, 0, 0, ...[total, 0].flatMap(littleEndian)];
  const big: Step = ["p", ...encode(large!.encode, { data: new Uint8Array(1400) }, 0)];
  const receiving = (offer: Uint8Array): Step[][] =>
    ([["e", 0], ["e", 1], ["p", 0, CANCEL, 0, 0], ["h"]] as Step[]).map((last) => [
      ["p", ...asRequest(offer)],
      ["p", 0, DATA, 0, 0, 1, 2, 3],
      last,
      wait,
    ]);
  const trafficOf = (layout: number): Step[][] => [
    ...[[lights, "items"] as const, [keys, "keys"] as const].flatMap(([state, list]) => {
      const { encode: write } = state!.write!;
      return [
        encode(write, { byPosition: false, change: { [list]: SWAP } }, layout),
        ...samplesOf(write, layout, 4),
      ].map((bytes): Step[] => [["p", ...asRequest(bytes)], wait, ...seen, wait]);
    }),
    ...states.map((bytes): Step[] => [["s", ...bytes], wait, ...seen]),
    ...receiving(encode(upload!.encode, { size: 3, header: { slot: 0 } }, 0)),
    [["g", 40], wait, credit(500), wait, credit(1000), wait, wait, ["p", 0, 10, 0, 0]],
    // The credit shrinks after the last piece, while the checksum waits for room.
    [["g", 15], credit(375), ["w", 0, 0], credit(0), wait, wait],
    [big, big, big, ["w", 99, 0]],
    [["r", 3], ...[1, 2].map((pin): Step => ["p", ...asRequest(encode(signIn!.encode, { pin }, 0))]), wait],
  ];
  const hostile = [FIRST_SOCKET, CABLE].flatMap((end) =>
    handshakesOf(plan)
      .slice(0, 2)
      .flatMap((handshake, layout) =>
        trafficOf(layout).map((traffic) => [
          ...start,
          ...on(SECOND_SOCKET, handshakesOf(plan)[0]!),
          ...on(end, [...handshake, wait, wait, ...seen, ...traffic]),
        ]),
      ),
  );
  const paired: Step[][] = [
    ...[PAIRED, PAGE].flatMap((end): Step[][] => [
      ...states.map((bytes): Step[] => [["s", end, ...bytes]]),
      [["g", end, 80]],
    ]),
    ...[
      ...[lights, keys].flatMap((state) => samplesOf(state!.encode, 0, 8).map((bytes): Step[] => [["p", ...bytes]])),
      ...receiving(encode(backup!.encode, { size: 3, header: {} }, 0)),
      [["g", 40], credit(500), ["p", 0, FAILURE, 0, 0, upload!.definition.id, 0]] as Step[],
      [["p", 0, 4, ...littleEndian(nameKey("guest"))]] as Step[],
    ].map((steps) => on(PAGE, steps)),
  ];
  return [...hostile, ...paired.map((steps) => [...start, ...exchange(3), ...steps, ...exchange(4)])];
}

/** A server of synced state and transfers, against three clients that send what they like, and a page that may be lied to. */
export async function services(): Promise<Harness> {
  const earlier = { label: "1", protocol: await protocolOf(lab("")) };
  const { folder, compiled } = await generate(lab("hue: u8.default(0).ignorable()"), [earlier]);
  const seeds = seedsOf(linkPlanOf(compiled)).map((steps) => inputOf([], steps));
  return { ...onTransports(folder, "services.c"), seeds, maxLength: 6000 };
}
