// `npm run bench` measures everything. `npm run bench -- <part>...` measures some parts: see docs/reference/performance.md.
import { spawnSync } from "node:child_process";
import { installNodeModules } from "./lib/node-modules.js";
import { ROOT } from "./lib/root.js";

if (!installNodeModules(ROOT, { dev: true })) process.exit(1);
const args = ["--import", "tsx", "bench/main.ts", ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" }).status ?? 1);
