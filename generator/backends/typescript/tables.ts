import { exactValue } from "../../codec/constants.ts";
import type { Table } from "../../model/protocol.ts";
import { own } from "../../model/values.ts";
import type { TsNames } from "../../naming/typescript.ts";
import { documented } from "../shared/comments.ts";
import { withLimits } from "../shared/describe.ts";
import { identifiersIn } from "../shared/identifiers.ts";
import { INDENT, type TsContext } from "./context.ts";
import { valueLiteral } from "./literals.ts";
import { typeText } from "./types.ts";

export function tableBlocks({ protocol, names }: TsContext): string[] {
  return protocol.tables.map((table) => tableConstant(table, names));
}

function tableConstant({ name, key, value, rows, doc }: Table, names: TsNames): string {
  const lines = key.members.map((member) => {
    const row = exactValue(value, own(rows, member.name));
    return `${INDENT}${member.name}: ${valueLiteral(value, row, names)},\n`;
  });
  const object = `{\n${lines.join("")}}`;
  const record = `Record<${typeText(key, names)}, ${typeText(value, names)}>`;
  // A bundler keeps a call or a `new` for its side effects, unless it is told that there are none.
  const words = identifiersIn(object);
  const makesCalls = words.has("Array") || words.has("Uint8Array");
  const data = makesCalls ? `/* @__PURE__ */ ((): ${record} => (${object}))()` : object;
  const about = value.name ? doc : withLimits(doc, value);
  return documented(`export const ${names.local(name)}: DeepReadonly<${record}> = ${data};`, about);
}
