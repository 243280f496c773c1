import type { Command } from "commander";
import { encode, Refusal } from "../../codec/interpreter.ts";
import { ERRORS } from "../../model/errors.ts";
import { misfitOf } from "../../model/values.ts";
import { readValue, textOf, toHex } from "../values.ts";
import { loadOrStop } from "../load.ts";
import { entryFile } from "../project.ts";
import { noSuch, Refused } from "../report.ts";

const EXAMPLES = `
Example:
  wirepact encode protocol.ts CellsDirty '{"cells": [{"index": 5, "state": "Ship"}]}'

Members are given by name, and bytes as an array of numbers. A field with a default may be left out.`;

export function addEncode(program: Command): void {
  program
    .command("encode")
    .description("print the bytes of a message, or of its whole frame, in hex")
    .argument("<entry>", "the declaration")
    .argument("<Message>", "the name of the message")
    .argument("<json>", "its fields, or - to read them from standard input")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(entry: string, name: string, json: string): Promise<void> {
  const { protocol, compiled } = await loadOrStop(entryFile(entry));
  const message = compiled.messages.find(({ definition }) => definition.name === name);
  if (!message)
    throw noSuch(
      "message",
      name,
      protocol.messages.map((known) => known.name),
    );

  const value = readValue(message.definition.type, await textOf(json));
  // The encoder gives the code that generated code would. The misfit gives the words, and also sees a stray key.
  const misfit = misfitOf(message.definition.type, value);
  let bytes: Uint8Array;
  try {
    bytes = encode(message.encode, value);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const code = misfit && !isSamePlace(misfit.path, error.path) ? "WRONG_TYPE" : error.code;
    throw new Refused(name, { code, path: misfit?.path ?? error.path }, misfit?.reason ?? ERRORS[error.code]);
  }
  if (misfit) throw new Refused(name, { code: "WRONG_TYPE", path: misfit.path }, misfit.reason);
  console.log(toHex(bytes));
}

function isSamePlace(path: string, other: string): boolean {
  return other === path || other === `${path}.kind`;
}
