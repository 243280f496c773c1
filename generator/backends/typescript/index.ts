import type { Compiled } from "../../compile.ts";
import { ERRORS } from "../../model/errors.ts";
import { TsNames } from "../../naming/typescript.ts";
import { docComment } from "../shared/comments.ts";
import { identifiersUnder } from "../shared/identifiers.ts";
import { NOTICE, template } from "../shared/templates.ts";
import { codecBlocks, CodecSymbols } from "./codecs.ts";
import type { TsPart } from "./context.ts";
import { formatBlocks } from "./format/index.ts";
import { linkBlocks } from "./link/index.ts";
import { Support } from "./support.ts";
import { tableBlocks } from "./tables.ts";
import { stringBlocks } from "./strings/index.ts";
import { machineBlocks } from "./machines/index.ts";
import { recordBlocks } from "./records.ts";
import { structBlocks } from "./structs.ts";
import { oneOf, typeBlocks } from "./types.ts";

const PARTS: TsPart[] = [
  typeBlocks,
  structBlocks,
  codecBlocks,
  recordBlocks,
  tableBlocks,
  stringBlocks,
  machineBlocks,
  linkBlocks,
  formatBlocks,
];

/** The output is one module with no imports, so that it works with every resolver, and with Node's type stripping. */
export function renderTypeScript(compiled: Compiled): string {
  const { protocol } = compiled;
  const names = new TsNames(protocol, identifiersUnder("runtime/typescript"));
  const codecs = new CodecSymbols(compiled, names);
  const support = new Support();
  const printed = PARTS.flatMap((part) => part({ compiled, protocol, names, codecs, support }));
  const own = [...printed, ...codecs.definitions].filter(Boolean);
  const codes = oneOf(
    "WireErrorCode",
    Object.entries(ERRORS).map(([code, doc]) => ({ text: `"${code}"`, doc })),
  );
  const code = template("typescript", "index.ts", {
    notice: NOTICE,
    doc: docComment(protocol.doc),
    blocks: [...own, codes],
  });
  return support.link(code, names.aliases());
}
