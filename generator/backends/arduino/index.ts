import { posix } from "node:path";
import type { Compiled } from "../../compile.ts";
import { copied } from "../c/context.ts";
import { cNames } from "../c/index.ts";
import type { Output } from "../index.ts";
import { readSource, template } from "../shared/templates.ts";
import { examples } from "./examples.ts";

/** The core's own drivers hold the serial ports, so the Stream adapter takes the place of these. */
const SERIAL_ADAPTERS = /_link_(port|uart|usb)\.[ch]$/;

/** The C as an Arduino library. That has one folder for headers and sources, and every board compiles all of them. */
export function renderArduino(compiled: Compiled, code: Output): Map<string, string> {
  const { name, link } = compiled.protocol;
  const names = cNames(compiled);
  const hasParser = code.files.has(`src/${name}_parser_rows.c`);
  const adapters = [
    ...(link?.transports.includes("serial") ? ["link_stream.h", "link_stream.cpp"] : []),
    ...(hasParser ? ["parser_stream.h"] : []),
  ];
  const sources = [...code.files].filter(([path]) => /^(include|src|esp)\//.test(path) && !SERIAL_ADAPTERS.test(path));
  const files = [
    ["library.properties", template("arduino", "library.properties", { name })],
    ["library.json", template("arduino", "library.json", { name })],
    ["extras/regenerate.py", readSource("backends/arduino/regenerate.py")],
    ...sources.map(([path, text]) => [
      `src/${posix.basename(path)}`,
      /^esp\/.*\.c$/.test(path) ? text.replace(/\n([^]*)/, "\n#ifdef ESP_PLATFORM\n$1#endif\n") : text,
    ]),
    ...adapters.map((file) => [`src/${name}_${file}`, copied(`runtime/c/arduino/wp_${file}`, names)]),
    ...examples({ compiled, protocol: compiled.protocol, names }, hasParser).map(([title, text]) => [
      `examples/${title}/${title}.ino`,
      text,
    ]),
  ];
  return new Map(files.map(([path, text]) => [`${name}/${path}`, text!]));
}
