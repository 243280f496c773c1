import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { packagePath } from "../generator/package-root.ts";
import { run } from "./compilers.ts";

/** Installs a file of pinned requirements under build/, once, and gives the folder for PYTHONPATH. */
export function pythonPackages(requirements: string): string {
  const key = createHash("sha256")
    .update(readFileSync(requirements))
    .update(run("python3", ["-VV"]))
    .digest("hex");
  const folder = packagePath("build", "python", key.slice(0, 16));
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const partial = mkdtempSync(`${folder}-`);
  run("python3", ["-m", "pip", "install", "--quiet", "--no-deps", "--target", partial, "-r", requirements]);
  // Another test process may have been faster.
  if (existsSync(folder)) rmSync(partial, { recursive: true });
  else renameSync(partial, folder);
  return folder;
}
