// `npm run fuzz -- [--time <seconds>] [target...]` runs the fuzzers of fuzz.
import { spawnSync } from "node:child_process";
import { installNodeModules } from "./lib/node-modules.js";
import { ROOT } from "./lib/root.js";
import { installSystemPackages } from "./lib/system-packages.js";

if (!installNodeModules(ROOT, { dev: true })) process.exit(1);
// The fuzzers need only clang and LLVM, so they may well run without a missing program.
installSystemPackages();
const args = ["--import", "tsx", "fuzz/main.ts", ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" }).status ?? 1);
