import { readdirSync } from "node:fs";
import { join } from "node:path";
import { buildProgram, SANITIZERS } from "../../../../../testing/compilers.ts";
import { scratch } from "../../../../../testing/scratch.ts";

export const FAKE = import.meta.dirname;
const FAKED = `esp_http_server esp_https_server esp_idf_version esp_log esp_random esp_tls sdkconfig driver/uart
  freertos/FreeRTOS freertos/semphr freertos/task mbedtls/constant_time mbedtls/ssl`.split(/\s+/);

/** Builds firmware, with the adapters that were generated, on the FAKE of ESP-IDF. */
export function buildOnFake(generated, main) {
  const esp = join(generated.folder, "esp");
  const headers = scratch(Object.fromEntries(FAKED.map((name) => [`${name}.h`, '#include "fake_idf.h"\n'])));
  return buildProgram(generated, main, [
    ...SANITIZERS,
    "-pthread",
    ...[headers, FAKE, join(esp, "include"), join(generated.folder, "src")].map((folder) => `-I${folder}`),
    ...readdirSync(esp).flatMap((file) => (file.endsWith(".c") ? join(esp, file) : [])),
    ...["fake_idf.c", "fake_tls.c"].map((file) => join(FAKE, file)),
  ]);
}
