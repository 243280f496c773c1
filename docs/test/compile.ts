import { join } from "node:path";
import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";

const STUBBED = `esp_err esp_event esp_http_server esp_log nvs nvs_flash sdkconfig driver/uart
  freertos/FreeRTOS freertos/semphr freertos/task`.split(/\s+/);
const headers = scratch(Object.fromEntries(STUBBED.map((name) => [`${name}.h`, '#include "stubs.h"\n'])));

/** Throws unless a C file uses the output in `folder` without a warning. ESP-IDF's own names are stubs. */
export function assertCompiles(folder, file) {
  const includes = [headers, import.meta.dirname, join(folder, "include"), join(folder, "esp", "include")];
  run("gcc", ["-fsyntax-only", "-Wall", "-Werror", ...includes.map((path) => `-I${path}`), file]);
}
