import { readFileSync } from "node:fs";
import fc from "fast-check";
import { sealRecord } from "../generator/runtime/typescript/support/records.ts";
import { compile } from "../generator/compile.ts";
import type { Layout } from "../generator/compile.ts";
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

function asRecord(payload: Uint8Array, { fingerprint }: Layout): Uint8Array {
  const stored = Uint8Array.of(0, 0, 0, 0, ...payload, 0, 0, 0, 0);
  sealRecord(stored, 0, fingerprint, payload.length);
  return stored;
}

/** For each codec of a protocol, bytes that it accepts. */
export function framesOf({ compiled }: Generated): Uint8Array[][] {
  return codecsOf(compiled).map(({ definition, layouts, encode: encoder, bridge }) =>
    layouts.flatMap((layout) =>
      samplesOf(encoder, bridge).map((bytes) => ("id" in definition ? bytes : asRecord(bytes, layout))),
    ),
  );
}

/** The bytes of one drawn value of each of a game's messages. */
export function gameMessages(name: string): { definition: Message; bytes: Uint8Array }[] {
  const path = packagePath("schemas", name, "current.json");
  const { compiled } = compile(readSnapshot(readFileSync(path, "utf8"), path).protocol!, []);
  return compiled.messages.flatMap(({ definition, encode: encoder }) =>
    samplesOf(encoder, 0, 1).map((bytes) => ({ definition, bytes })),
  );
}
