import type { Codecs } from "../../compile.ts";
import { camelCase } from "../../model/names.ts";
import type { Message } from "../../model/protocol.ts";
import { documented } from "../shared/comments.ts";
import { messageSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { decoder, encoder } from "./codec/functions.ts";
import type { TsContext } from "./context.ts";

/** Today's encoders and decoder of each message. */
export function messageBlocks(context: TsContext): string[] {
  const { messages } = context.compiled;
  const scratchSize = messages.reduce(
    (size, { today }) => (today.encode.size ? size : Math.max(size, today.size.max)),
    0,
  );
  const scratch = (): string =>
    context.helpers.define("scratch", (name) =>
      documented(
        `const ${name} = /* @__PURE__ */ new Uint8Array(${scratchSize});`,
        "A message whose size depends on its value is written here, then copied out.",
      ),
    );
  return messages.flatMap((message) => codecs(message, scratch, context));
}

function codecs({ unit, today }: Codecs<Message>, scratch: () => string, context: TsContext): string[] {
  const { names } = context;
  const { name } = unit;
  const into = names.codec(name, "encodeInto");
  const { size } = today.encode;
  const fallback = unit.type.fields.length === 0 ? " = {}" : "";
  const shared = { name: names.codec(name, "encode"), type: names.local(name), into, fallback };
  const encode = size
    ? template("typescript", "encode-fixed.ts", { ...shared, size })
    : template("typescript", "encode-variable.ts", { ...shared, scratch: scratch() });
  const constants = [
    `export const ${names.extra(`${camelCase(name)}Id`)} = ${unit.id};`,
    `export const ${names.extra(`${camelCase(name)}MaxSize`)} = ${today.size.max};`,
  ];
  const blocks = [constants.join("\n"), documented(encode.trimEnd(), messageSummary(unit, today.size))];
  // A format that already exists defines the other two with its envelopes.
  if (context.protocol.format) return blocks;
  return [
    ...blocks,
    documented(`export ${encoder(into, name, today, context)}`, "Returns the number of bytes written."),
    `export ${decoder(names.codec(name, "decode"), name, today, context)}`,
  ];
}
