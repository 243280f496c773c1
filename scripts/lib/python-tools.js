import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./root.js";
import { installSystemPackages } from "./system-packages.js";

/**
 * A folder under build/ that `fill` makes once, and again when `recipe` changes.
 * @param {string} name
 * @param {string} recipe
 * @param {(folder: string) => void} fill
 */
export function installed(name, recipe, fill) {
  const folder = join(ROOT, "build", name);
  const stamp = join(folder, "installed.txt");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === recipe) return folder;
  console.log(`Installing ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  fill(folder);
  writeFileSync(stamp, recipe);
  return folder;
}

/**
 * The Python of a virtual environment under build/, which has the packages of a requirements file.
 * @param {string} [name]
 * @param {string} [requirements]
 */
export function pythonWith(name = "python", requirements = join(ROOT, "testing", "requirements.txt")) {
  const pythonIn = (/** @type {string} */ folder) => join(folder, "bin", "python");
  // An environment works only in the place where it was made.
  const folder = installed(name, `${ROOT}\n${readFileSync(requirements, "utf8")}`, (target) => {
    const hasVenv = () => spawnSync("python3", ["-c", "import ensurepip"]).status === 0;
    if (!installSystemPackages({ "python3-venv": hasVenv })) process.exit(1);
    const options = /** @type {const} */ ({ stdio: "inherit" });
    execFileSync("python3", ["-m", "venv", target], options);
    execFileSync(
      pythonIn(target),
      ["-m", "pip", "install", "-q", "--no-compile", "--disable-pip-version-check", "-r", requirements],
      options,
    );
  });
  return pythonIn(folder);
}
