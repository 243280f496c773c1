import { readFileSync } from "node:fs";
import fc from "fast-check";
import { compile } from "../generator/compile.ts";
import { encode, Refusal } from "../generator/codec/interpreter.ts";
import type { Message } from "../generator/model/protocol.ts";
import { readSnapshot } from "../generator/model/snapshot/read.ts";
import type { Routine } from "../generator/codec/ir.ts";
import { packagePath } from "../generator/package-root.ts";
import { anyValue } from "../testing/arbitrary.ts";
import type { Generated } from "../testing/generated.ts";
import { codecsOf } from "./glue.ts";

/** The encoder's bytes for a few drawn values, without those that the layout cannot carry. */
export function samplesOf(encoder: Routine, layout: number, numRuns = 3): Uint8Array[] {
  return fc.sample(anyValue(encoder.root.type), { seed: 1, numRuns }).flatMap((value) => {
    try {
      return [encode(encoder, value, layout)];
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
}

/** For each codec of a protocol, bytes that it accepts. */
export function framesOf({ compiled }: Generated): Uint8Array[][] {
  return codecsOf(compiled).map(({ encode: encoder, bridge }) => samplesOf(encoder, bridge));
}

/** The bytes of one drawn value of each of a game's messages. */
export function gameMessages(name: string): { definition: Message; bytes: Uint8Array }[] {
  const path = packagePath("schemas", name, "current.json");
  const { compiled } = compile(readSnapshot(readFileSync(path, "utf8"), path).protocol!, []);
  return compiled.messages.flatMap(({ definition, encode: encoder }) =>
    samplesOf(encoder, 0, 1).map((bytes) => ({ definition, bytes })),
  );
}
