import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildProgram, NATIVE } from "../../../../../testing/compilers.ts";
import { scratch } from "../../../../../testing/scratch.ts";

export const FAKE = import.meta.dirname;
const FAKED =
  `esp_err esp_event esp_http_server esp_https_server esp_idf_version esp_log esp_ota_ops esp_random esp_system esp_tls
  nvs sdkconfig driver/uart driver/usb_serial_jtag driver/usb_serial_jtag_vfs
  freertos/FreeRTOS freertos/semphr freertos/task freertos/timers mbedtls/constant_time mbedtls/ssl`.split(/\s+/);

/** Builds firmware, with the adapters that were generated, on the FAKE of ESP-IDF. */
export function buildOnFake(generated, main, flags = []) {
  const esp = join(generated.folder, "esp");
  const headers = scratch(Object.fromEntries(FAKED.map((name) => [`${name}.h`, '#include "fake_idf.h"\n'])));
  return buildProgram(generated, main, [
    ...NATIVE.flags,
    "-pthread",
    "-DESP_PLATFORM",
    ...flags,
    ...[headers, FAKE, join(esp, "include"), join(generated.folder, "src")].map((folder) => `-I${folder}`),
    ...readdirSync(esp).flatMap((file) => (file.endsWith(".c") ? join(esp, file) : [])),
    ...["fake_idf.c", "fake_flash.c", "fake_tls.c"].map((file) => join(FAKE, file)),
  ]);
}

/** Starts firmware whose flash is in `folder`. `lines` has what it has printed, and `printed` waits for one. */
export async function bootOnFake(program, folder = scratch(), ...args) {
  const firmware = spawn(program, args, { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  const lines = [];
  const output = createInterface(firmware.stdout).on("line", (line) => lines.push(line));
  const printed = async (pattern) => {
    while (!lines.some((line) => pattern.test(line))) await once(output, "line");
    return lines.find((line) => pattern.test(line));
  };
  const stop = async () => (firmware.stdin.end(), (await once(firmware, "exit"))[0]);
  return {
    host: `127.0.0.1:${await printed(/^\d+$/)}`,
    folder,
    lines,
    printed,
    stop,
    advance: (ms) => firmware.stdin.write(`${ms}\n`),
  };
}
