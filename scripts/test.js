// `npm test` runs every check and test. `npm test -- <folder or file>...` runs only the tests there, and
// `npm run test:quick` those in QUICK.
import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { describe, NODE, runJobs } from "./lib/jobs.js";
import { installNodeModules } from "./lib/node-modules.js";
import { pythonWith } from "./lib/python-tools.js";
import { ROOT } from "./lib/root.js";
import { installSystemPackages } from "./lib/system-packages.js";

/** A minute's worth: every stage of the compiler, and drawn protocols through the generated C and TypeScript. */
const QUICK = [
  "dsl/language",
  "generator/checks",
  "generator/model",
  "generator/codec/test/trace.test.ts",
  "generator/lower",
  "generator/frontend/test/model.test.ts",
  "generator/evolution/diff/test/verdicts.test.ts",
  "generator/backends/test/agreement.test.ts",
  "generator/backends/test/machines/running.test.ts",
  "generator/runtime/test/session.test.ts",
  "generator/cli/test/generate.test.ts",
];

const NOT_SOURCE = /^(\..*|node_modules|build|managed_components)$/;

/**
 * The files at or under a path, relative to the root and with forward slashes.
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  if (!statSync(path).isDirectory()) return [relative(ROOT, path).replaceAll(sep, "/")];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => !NOT_SOURCE.test(entry.name) && !entry.isSymbolicLink())
    .flatMap((entry) => filesAt(join(path, entry.name)));
}

/** @param {string} file */
const isTest = (file) => /(^|\/)test\/.*\.test\.ts$/.test(file);

/** @param {string} name */
function testsAt(name) {
  const path = resolve(process.env.INIT_CWD ?? ".", name);
  const tests = existsSync(path) ? filesAt(path).filter(isTest) : [];
  if (tests.length > 0) return tests;
  console.error(`${name} holds no tests. Name a folder, or a file such as generator/cli/test/generate.test.ts.`);
  return process.exit(2);
}

/** @returns {Record<string, string[]>} */
function checks() {
  const handWrittenC = filesAt(ROOT).filter((file) => /\.(c|h|cpp)$/.test(file) && !file.startsWith("generated/"));
  const handWrittenPython = filesAt(ROOT).filter((file) => file.endsWith(".py") && !file.startsWith("generated/"));
  return {
    eslint: [...NODE, "node_modules/eslint/bin/eslint.js", "--max-warnings=0", "."],
    tsc: [...NODE, "node_modules/typescript/bin/tsc"],
    prettier: [...NODE, "node_modules/prettier/bin/prettier.cjs", "--check", "."],
    "clang-format": ["clang-format", "--dry-run", "--Werror", ...handWrittenC],
    ruff: [pythonWith(), "-m", "ruff", "check", ...handWrittenPython],
    "ruff format": [pythonWith(), "-m", "ruff", "format", "--check", ...handWrittenPython],
    "wirepact check": [...NODE, "bin/wirepact.js", "check"],
  };
}

const chosen = process.argv
  .slice(2)
  .flatMap((name) => (name === "--quick" ? QUICK.map((path) => join(ROOT, path)) : name));
const everything = chosen.length === 0;
const tests = everything ? filesAt(ROOT).filter(isTest) : [...new Set(chosen.flatMap(testsAt))];

// A few chosen tests may well pass without the missing program.
if (!installSystemPackages() && everything) process.exit(1);
// Before the jobs start, since several of them use it.
const python = tests.some((name) => /^generator\/(backends\/python|cli\/import)\//.test(name))
  ? once(fork(join(ROOT, "scripts", "install-python.js")), "exit")
  : [0];
const hasModules = installNodeModules(ROOT, { dev: true });
if ((await python)[0] !== 0 || !hasModules) process.exit(1);

/** @type {import("./lib/jobs.js").Job[]} */
const jobs = tests.map((name) => ({ name }));
if (everything) for (const [name, command] of Object.entries(checks())) jobs.push({ name, command });

// Until their times are known, the last come first: the checks and the browser's tests are the longest.
const total = await runJobs(jobs.toReversed(), { cwd: ROOT, timesFile: join(ROOT, "build", "test-times.json") });
console.log(`\n${describe(total)}`);
process.exitCode = total.failed > 0 ? 1 : 0;
