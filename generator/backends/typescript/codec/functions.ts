import type { Layout } from "../../../compile.ts";
import { identifiersIn } from "../../shared/identifiers.ts";
import { definition, type TsContext } from "../context.ts";
import { TsDecoder } from "./decoder.ts";
import { TsEncoder } from "./encoder.ts";

/** `function name(value, buffer, offset)`, which gives the number of bytes written. */
export function encoder(name: string, type: string, layout: Layout, context: TsContext): string {
  const body = new TsEncoder(layout.encode, context).print();
  const used = identifiersIn(body);
  const [value, buffer, offset] = ["value", "buffer", "offset"].map((each) => (used.has(each) ? each : `_${each}`));
  const parameters = `${value}: ${context.names.local(type)}, ${buffer}: Uint8Array, ${offset} = 0`;
  return definition(`function ${name}(${parameters}): number`, body);
}

/** `function name(bytes)`. */
export function decoder(name: string, type: string, layout: Layout, context: TsContext): string {
  const body = new TsDecoder(layout.decode, context).print();
  return definition(`function ${name}(bytes: Uint8Array): ${context.names.local(type)}`, body);
}
