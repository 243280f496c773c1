import { detached, recipeOf } from "../../dsl/language/declared.ts";
import * as language from "../../dsl/language/index.ts";
import type { ProtocolOptions } from "../../dsl/language/protocol.ts";
import { diagnostic } from "../model/diagnostics/index.ts";
import type { Protocol } from "../model/protocol.ts";
import type { Position } from "../model/types.ts";
import { own } from "../model/values.ts";
import type { SourceFacts } from "./call.ts";
import type { Export } from "./run.ts";
import { READERS } from "./readers/index.ts";
import { readProtocolOptions } from "./readers/protocol.ts";
import { Reading } from "./reading.ts";
import { describe } from "./syntax.ts";
import { isReadyMade } from "./trace.ts";

/** The model of what an entry file exports. Mistakes go to `source.diagnostics`. */
export function readProtocol(all: Export[], source: SourceFacts, start: Position): Protocol | undefined {
  const root = all.find(({ name }) => name === "default");
  if (recipeOf(root?.value)?.kind !== "protocol") {
    const misplaced = all.find(({ value }) => recipeOf(value)?.kind === "protocol");
    const at = describe((misplaced ?? root)?.node).at ?? start;
    source.diagnostics.push(diagnostic("no-protocol", at, { exportedAs: misplaced?.name }));
    return undefined;
  }
  const protocol = readProtocolOptions(root!.value as object, source);
  if (!protocol) return undefined;

  // `export { u8 as Byte }` names a type, but must not name every u8. `export * from "wirepact"` names nothing.
  const exports = all
    .filter((item) => item !== root && own<unknown>(language, item.name) !== item.value)
    .map((item) => (isReadyMade(item.value) ? { ...item, value: detached(item.value as object) } : item));
  const reading = new Reading(protocol, source, READERS);
  reading.declaredEnvelope = (recipeOf(root!.value)!.args[0] as ProtocolOptions).format?.envelope;
  for (const { name, value, node } of exports) {
    if (typeof value === "number") {
      if (!source.mistyped.has(node!)) protocol.constants.push({ name, value: value + 0, ...describe(node) });
    } else if (reading.isDefinition(value)) reading.definition(value as object);
    else if (reading.isType(value)) reading.exportedType(value as object, describe(node).at);
  }
  readCollections(exports, reading);
  reading.finish(exports);
  return protocol;
}

/** A loop leaves its messages in an array or an object. Exporting that exports them, and they must not vanish unsaid. */
function readCollections(exports: Export[], reading: Reading): void {
  const pending = new Set(exports.map(({ value }) => value));
  for (const collection of pending) {
    if (typeof collection !== "object" || !collection || recipeOf(collection) || ArrayBuffer.isView(collection))
      continue;
    for (const [key, value] of entriesOf(collection)) {
      if (reading.isDefinition(value)) reading.definition(value as object, typeof key === "string" ? key : undefined);
      else if (typeof value === "object") pending.add(value);
    }
  }
}

function entriesOf(collection: object): Iterable<[unknown, unknown]> {
  if (collection instanceof Map || collection instanceof Set) return collection.entries();
  try {
    return Object.entries(collection);
  } catch {
    // A getter that throws belongs to a plain value, which is no part of the protocol.
    return [];
  }
}
