import type { Compiled } from "../../compile.ts";
import { CNames } from "../../naming/c.ts";
import { identifiersUnder } from "../shared/identifiers.ts";
import { codecFiles } from "./codecs.ts";
import { type Adapter, copied, type CContext, type CPart } from "./context.ts";
import { errorFiles } from "./errors.ts";
import { printFiles } from "./files.ts";
import { formatFiles } from "./format/index.ts";
import { linkFiles } from "./link/index.ts";
import { tableFiles } from "./tables.ts";
import { stringFiles } from "./strings/index.ts";
import { machineFiles } from "./machines/index.ts";
import { recordFiles } from "./records.ts";
import { structFiles } from "./structs.ts";
import { typeFiles } from "./types.ts";

const PARTS: ((context: CContext) => CPart)[] = [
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
];

/** The names in a protocol's C. Those of the link are kept free even without one, so adding it renames nothing. */
export function cNames({ protocol }: Compiled): CNames {
  const own = [...identifiersUnder("runtime/c/include", "runtime/c/src", "runtime/c/esp")].filter((word) =>
    /^(wp|WP)_/.test(word),
  );
  return new CNames(
    protocol,
    own.map((word) => word.slice("wp_".length)),
  );
}

export function renderC(compiled: Compiled): { files: Record<string, string>; adapters: Adapter[] } {
  const { protocol } = compiled;
  const names = cNames(compiled);
  const parts = PARTS.map((part) => part({ compiled, protocol, names }));
  const files: CPart["files"] = Object.assign({}, ...parts.map((part) => part.files));
  files[`src/${names.prefix}_wire.h`] = copied("runtime/c/support/wp_wire.h", names);
  return { files: printFiles(files, protocol), adapters: parts.flatMap((part) => part.adapters ?? []) };
}
