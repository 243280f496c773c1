import { join } from "node:path";
import { linkPlanOf, type LinkPlan } from "../../generator/backends/shared/link-plan.ts";
import { nameKey } from "../../generator/model/link.ts";
import { protocolOf } from "../../testing/declare.ts";
import { generate } from "../../testing/generated.ts";
import { samplesOf } from "../samples.ts";
import { asRequest, inputOf, littleEndian, type Step } from "../steps.ts";
import { cFilesIn, driver, foldersOf, type Harness } from "../target.ts";

const TRANSPORTS = ["serial", "server", "client", "packet"];

const lab = (noteFields: string): string => `
  const both = { from: ["device", "page"], to: ["device", "page"] } as const;
  const up = { from: "page", to: "device" } as const;
  export const Note = message({ id: 1, ...both, fields: { ${noteFields}, data: bytes(300) } });
  export const Answer = message({ id: 2, ...both, fields: { n: u16 } });
  export const Ask = message({ id: 3, ...both, fields: { n: u8 }, reply: Answer });
  export const Command = message({ id: 4, ...up, fields: { level: int(0, 9) } });
  export const Upload = message({ id: 5, ...up, fields: { name: text(9) }, evenOnMismatch: true });
  export const Welcome = message({ id: 6, from: "device", to: "guest", fields: {} });
  export const Join = message({ id: 7, from: "guest", to: "device", fields: {}, reply: Welcome });
  export const Side = enumeration(["Left", "Right"]);
  export const Pin = table(Side, u8, { Left: 1, Right: 2 });
  export default protocol({ name: "lab", roles: ["device", "page", "guest"], transports: ["serial", "websocket", "packet"] });`;

/** The page's hello. Unless it has the link's own digest, the two sides go on to compare layouts. */
function helloOf({ key }: LinkPlan, digest: number): number[] {
  return [
    0,
    1,
    ...[key, digest].flatMap(littleEndian),
    0,
    0,
    0,
    ...["page", "device"].map(nameKey).flatMap(littleEndian),
  ];
}

/** Handshakes with the current release, with the earlier one, and with one that differs. */
export function handshakesOf(plan: LinkPlan): Step[][] {
  const offering = (pick: (fingerprints: number[]) => number): Step[] => [
    ["p", ...helloOf(plan, 0)],
    ...plan.definitions.flatMap(({ message, key, fingerprints }): Step[] => [
      ["w", 0, 255],
      ["p", 0, 2, message ? 2 : 3, ...[key, pick(fingerprints)].flatMap(littleEndian)],
    ]),
    ["p", 0, 3],
  ];
  return [
    [["p", ...helloOf(plan, plan.digest)]],
    offering((fingerprints) => fingerprints.at(-1)!),
    offering((fingerprints) => (fingerprints.length > 1 ? 0 : fingerprints[0]!)),
  ];
}

function trafficOf(plan: LinkPlan, transport: string): Step[][] {
  const header = (fingerprint: number): number[] => (transport === "packet" ? littleEndian(fingerprint) : []);
  const tag = (number: number): number[] => littleEndian(number).slice(0, transport === "packet" ? 4 : 2);
  const messages = plan.messages.map(({ encode, layouts, reply }) =>
    layouts.flatMap((layout, index) =>
      samplesOf(encode, index, 1).map((bytes): Step => [
        "p",
        ...header(layout.fingerprint),
        ...(reply ? asRequest(bytes, tag(0)) : bytes),
      ]),
    ),
  );
  const answer = header(plan.messages[1]!.layouts[0]!.fingerprint);
  return [
    ...messages.map((steps): Step[] => [...steps, ["l"], ["w", 1, 255]]),
    [
      ["a", 1],
      ["a", 2],
      ["a", 3],
      ["p", ...answer, 0, 6, ...tag(0), 2, 7, 0],
      ["p", ...answer, 0, 7, ...tag(1), 1],
      ["w", 255, 9],
    ],
    [["r", 3], ["p", 0, 5, 0, 0, 7], ["p", 0, 4, ...littleEndian(nameKey("guest"))], ["h"], ["w", 1, 255], ["c"]],
    [
      ["n", 255],
      ["n", 255],
      ["w", 1, 40],
      ["n", 255],
      ["n", 255],
      ["f", 8, 0, 0, 0, 0, 0, 0, 1, 0],
      ["w", 4, 255],
    ],
    [
      ["f", 0x89, 1, 2],
      ["f", 0x02, 4],
      ["f", 0x80, 1],
      ["w", 1, 1],
      ["b", 0x82, 0xff, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 5],
    ],
  ];
}

export function onTransports(folder: string, main: string): Pick<Harness, "subjects" | "drivers" | "includes"> {
  return {
    subjects: [...cFilesIn(join(folder, "src")), join(folder, "esp", "lab_link_rfc6455.c")],
    drivers: [main, "serial.c", "sockets.c"].map(driver),
    includes: [...foldersOf(folder), join(folder, "esp", "include")],
  };
}

/** One link on each transport, against a far end that sends what it likes. */
export async function links(): Promise<Harness> {
  const earlier = { label: "1", protocol: await protocolOf(lab("number: u8")) };
  const { folder, compiled } = await generate(lab("number: u8, urgent: bool.default(false)"), [earlier]);
  const plan = linkPlanOf(compiled);
  const seeds = TRANSPORTS.flatMap((transport, index) =>
    (transport === "packet" ? [[]] : handshakesOf(plan)).flatMap((handshake) =>
      trafficOf(plan, transport).map((traffic) => inputOf([index], [...handshake, ...traffic])),
    ),
  );
  return { ...onTransports(folder, "links.c"), seeds, maxLength: 2048 };
}
