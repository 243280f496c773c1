import { readFileSync } from "node:fs";
import fc from "fast-check";
import { compareProtocols } from "../generator/evolution/compare.ts";
import type { Protocol } from "../generator/model/protocol.ts";
import type { StructType } from "../generator/model/types.ts";
import { packagePath } from "../generator/package-root.ts";
import { canBeLowered, withForms } from "../testing/arbitrary-forms.ts";
import { anyFields } from "../testing/arbitrary.ts";
import { protocolOf } from "../testing/declare.ts";
import { generate, type Generated } from "../testing/generated.ts";
import { mutated, withModifiers } from "../testing/mutate.ts";
import { inVersion1 } from "../testing/records.ts";
import { declarationOf } from "../testing/source.ts";

const DEVICES = ["modbus-rtu", "crsf", "ld2410", "improv", "ubx", "ruuvi", "sps30"];

type Filter = (type: StructType) => boolean;

/** A drawn protocol of messages or of records, with an earlier release. Its records were stored in version 1. */
export async function drawnWithBridges(
  seed: number,
  count: number,
  keep: Filter = () => true,
  declare = declarationOf,
): Promise<Generated & { old: Protocol }> {
  const drawn = fc
    .sample(fc.noBias(anyFields(3)).filter(keep), { seed, numRuns: count })
    .map((type, i) => withModifiers(type, seed * 100 + i));
  const changed = drawn.map((type, i) => [mutated(type, seed * 7919 + i * 104729)].find(keep) ?? type);
  const [old, current] = [inVersion1(await protocolOf(declare(drawn))), await protocolOf(declare(changed))];
  const { messages, records } = compareProtocols(old, current);
  const retired = [...messages, ...records].flatMap((pair) => (pair.verdict === "breaking" ? pair.old!.name : []));
  return { ...(await generate(current, [{ label: "1", protocol: old, retired }])), old };
}

/** A drawn format whose frames have a footer and no length, which is the most work for a parser. */
export function drawnFormat(seed: number, count: number, keep: Filter = () => true): Promise<Generated> {
  const orders = { byteOrder: "big", bitOrder: "msb" } as const;
  const stated = fc
    .sample(fc.noBias(anyFields(2)).filter(keep), { seed, numRuns: count * 4 })
    .map((type, i) => withForms(type, seed * 7919 + i * 104729))
    .filter((type) => canBeLowered(type, orders));
  const format = `format: { byteOrder: "big", bitOrder: "msb", envelope: envelope({ id: u8, footer: [13, 10] }) }`;
  return generate(declarationOf(stated.slice(0, count), format));
}

export async function generateDevices(): Promise<Generated[]> {
  const devices = [];
  for (const name of DEVICES) {
    const source = readFileSync(packagePath("dsl", "devices", `${name}.ts`), "utf8");
    devices.push(await generate(await protocolOf({ "protocol.ts": source })));
  }
  return devices;
}
