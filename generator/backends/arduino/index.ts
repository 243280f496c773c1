import { posix } from "node:path";
import type { Compiled } from "../../compile.ts";
import type { Output } from "../index.ts";

/** The C as an Arduino library, which has one folder for headers and sources. */
export function renderArduino({ protocol: { name } }: Compiled, code: Output): Map<string, string> {
  const portable = [...code.files].filter(([path]) => /^(include|src)\//.test(path));
  return new Map([
    [`${name}/library.properties`, `name=${name}\nversion=1.0.0\narchitectures=*\nincludes=${name}.h\n`],
    ...portable.map(([path, text]) => [`${name}/src/${posix.basename(path)}`, text] as const),
  ]);
}
