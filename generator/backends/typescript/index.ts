import type { Compiled } from "../../compile.ts";
import { ERRORS } from "../../model/errors.ts";
import { TsNames } from "../../naming/typescript.ts";
import { docComment } from "../shared/code.ts";
import { identifiersUnder, NOTICE, template } from "../shared/templates.ts";
import { codecBlocks, CodecSymbols } from "./codecs.ts";
import type { TsFeature } from "./context.ts";
import { formatBlocks } from "./format/index.ts";
import { jsonBlocks } from "./json.ts";
import { linkBlocks } from "./link/index.ts";
import { Linker } from "./linker.ts";
import { oneOf, tableBlocks, typeBlocks } from "./types.ts";
import { stringBlocks } from "./strings/index.ts";
import { machineBlocks } from "./machines/index.ts";
import { recordBlocks } from "./records.ts";
import { structBlocks } from "./structs.ts";

const FEATURES: TsFeature[] = [
  typeBlocks,
  structBlocks,
  codecBlocks,
  recordBlocks,
  tableBlocks,
  stringBlocks,
  machineBlocks,
  linkBlocks,
  formatBlocks,
  jsonBlocks,
];

/** The output is one module with no imports, so that it works with every resolver, and with Node's type stripping. */
export function renderTypeScript(compiled: Compiled): string {
  const { protocol } = compiled;
  const names = new TsNames(protocol, identifiersUnder("runtime/typescript"));
  const codecs = new CodecSymbols(compiled, names);
  const linker = new Linker();
  const printed = FEATURES.flatMap((feature) => feature({ compiled, protocol, names, codecs, linker }));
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
  return linker.link(code, names.aliases());
}
