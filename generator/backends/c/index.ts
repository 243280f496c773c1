import type { Compiled } from "../../compile.ts";
import { CNames } from "../../naming/c.ts";
import { identifiersUnder } from "../shared/templates.ts";
import { codecFiles } from "./codecs.ts";
import { type Adapter, copied, type CContext, type COutput } from "./context.ts";
import { errorFiles, typeFiles } from "./types.ts";
import { printFiles } from "./files.ts";
import { canFiles } from "./format/can.ts";
import { formatFiles } from "./format/index.ts";
import { jsonFiles } from "./json.ts";
import { linkFiles } from "./link/index.ts";
import { tableFiles } from "./tables.ts";
import { stringFiles } from "./strings/index.ts";
import { machineFiles } from "./machines/index.ts";
import { recordFiles } from "./records.ts";
import { structFiles } from "./structs.ts";

const FEATURES: ((context: CContext) => COutput)[] = [
  errorFiles,
  typeFiles,
  structFiles,
  codecFiles,
  recordFiles,
  tableFiles,
  stringFiles,
  machineFiles,
  linkFiles,
  formatFiles,
  canFiles,
  jsonFiles,
];

/** The names in a protocol's C. Those of the link are kept free even without one, so adding it renames nothing. */
export function cNames({ protocol }: Compiled): CNames {
  const own = [...identifiersUnder("runtime/c/include", "runtime/c/src", "runtime/c/esp", "runtime/c/arduino")].filter(
    (word) => /^(wp|WP)_/.test(word),
  );
  return new CNames(
    protocol,
    own.map((word) => word.slice("wp_".length)),
  );
}

export function renderC(compiled: Compiled): { files: Record<string, string>; adapters: Adapter[] } {
  const { protocol } = compiled;
  const names = cNames(compiled);
  const outputs = FEATURES.map((feature) => feature({ compiled, protocol, names }));
  const files: COutput["files"] = Object.assign({}, ...outputs.map((output) => output.files));
  files[`src/${names.prefix}_wire.h`] = copied("runtime/c/support/wp_wire.h", names);
  return { files: printFiles(files, protocol), adapters: outputs.flatMap((output) => output.adapters ?? []) };
}
