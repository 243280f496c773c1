import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/** @param {string} program */
export const onPath = (program) => () =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .some((folder) => existsSync(join(folder, program)) || existsSync(join(folder, `${program}.exe`)));

function hasSanitizers() {
  const folder = mkdtempSync(join(tmpdir(), "wirepact-"));
  const args = ["-fsanitize=address,undefined", "-x", "c", "-", "-o", join(folder, "probe")];
  const { status } = spawnSync("clang", args, { input: "int main(void) { return 0; }" });
  rmSync(folder, { recursive: true });
  return status === 0;
}

/** What the tests need, by Debian's name, and how to tell that it is there. */
const FOR_TESTS = {
  gcc: onPath("gcc"),
  "g++": onPath("g++"),
  clang: onPath("clang"),
  lld: onPath("wasm-ld"),
  "clang-format": onPath("clang-format"),
  "libclang-rt-dev": hasSanitizers,
  cmake: onPath("cmake"),
  "ninja-build": onPath("ninja"),
  make: onPath("make"),
  "chromium-headless-shell": onPath("chromium-headless-shell"),
  git: onPath("git"),
  python3: onPath("python3"),
  "libmodbus-dev": () => spawnSync("gcc", ["-E", "-"], { input: "#include <modbus/modbus.h>" }).status === 0,
  "gcc-mips-linux-gnu": onPath("mips-linux-gnu-gcc"),
  "libc6-dev-mips-cross": () => existsSync("/usr/mips-linux-gnu/include/stdio.h"),
  "qemu-user": onPath("qemu-mips"),
  "gcc-avr": onPath("avr-gcc"),
  "avr-libc": () => existsSync("/usr/lib/avr/include/stdio.h"),
  "libsimavr-dev": () => existsSync("/usr/include/simavr/sim_avr.h"),
  "arduino-builder": onPath("arduino-builder"),
  "arduino-core-avr": () => existsSync("/usr/share/arduino/hardware/arduino/avr/platform.txt"),
  "libelf-dev": () => existsSync("/usr/include/libelf.h"),
  "gcc-riscv64-unknown-elf": onPath("riscv64-unknown-elf-gcc"),
  "qemu-system-misc": onPath("qemu-system-riscv32"),
  llvm: onPath("llvm-cov"),
};

/**
 * Installs what is missing when root or in CI, and otherwise names the command. Gives false if any is still missing.
 * @param {Record<string, () => boolean>} packages
 */
export function installSystemPackages(packages = FOR_TESTS) {
  const missing = Object.entries(packages).flatMap(([name, isThere]) => (isThere() ? [] : name));
  if (missing.length === 0) return true;

  const isRoot = process.getuid?.() === 0;
  /** @param {string[]} args */
  const apt = (...args) => {
    const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", ...args];
    const options = /** @type {const} */ ({ stdio: "inherit" });
    const run = isRoot ? spawnSync("env", command, options) : spawnSync("sudo", ["-n", "env", ...command], options);
    return run.status === 0;
  };
  if (isRoot || process.env.CI) {
    // One unreachable source fails the update, though the others may have all that is needed.
    apt("update", "-q");
    if (apt("install", "-qy", "--no-install-recommends", ...missing)) return true;
  }
  console.error("This needs programs that are not installed. On Debian, this installs them:");
  console.error(`\n  sudo apt-get install ${missing.join(" ")}\n`);
  return false;
}
