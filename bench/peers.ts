import type { SpawnSyncOptions } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { installNodeModules } from "../scripts/lib/node-modules.js";
import { installed, pythonWith } from "../scripts/lib/python-tools.js";
import { installSystemPackages, onPath } from "../scripts/lib/system-packages.js";
import { run } from "../testing/compilers.ts";
import { scratch } from "../testing/scratch.ts";
import { benchPath } from "./tools.ts";

/** Ends the run unless these Debian packages are there or can be installed. Each comes with a program that it holds. */
export function needPrograms(programs: Record<string, string>): void {
  const packages = Object.entries(programs).map(([name, program]) => [name, onPath(program)]);
  if (!installSystemPackages(Object.fromEntries(packages))) process.exit(1);
}

export function needLibraries(): void {
  if (!installNodeModules(benchPath(), { dev: false })) process.exit(1);
}

export function libraryVersion(name: string): string {
  return JSON.parse(readFileSync(benchPath("package.json"), "utf8")).dependencies[name];
}

/** Runs Python with the packages of requirements.txt, and gives what it printed. */
export function python(args: string[], cwd?: string, options: SpawnSyncOptions = {}): string {
  return run(pythonWith("peers/python", benchPath("requirements.txt")), args, { cwd, ...options });
}

export function protoc(args: string[], cwd: string): void {
  python(["-m", "grpc_tools.protoc", `-I${benchPath("workloads")}`, ...args], cwd);
}

/**
 * The folder of nanopb's C. PyPI has only its generator, and Debian's binary package only a library for the host, so
 * this takes Debian's source package. The system's own package lists are left as they are.
 */
export function nanopbSources(): string {
  return installed("peers/nanopb", "Debian's source package", (folder) => {
    const format = "deb-src $(REPO_URI) $(CODENAME) $(COMPONENT)";
    const archives = run("apt-get", ["indextargets", "--format", format, "Identifier: Packages", "Component: main"]);
    if (!archives) throw new Error("apt knows no archive to take nanopb from. Run `sudo apt-get update` first.");
    const cwd = scratch({ "sources.list": `${archives.split("\n")[0]}\n` });
    mkdirSync(join(cwd, "lists", "partial"), { recursive: true });
    const folders = {
      "Etc::SourceList": join(cwd, "sources.list"),
      "Etc::SourceParts": "-",
      "State::Lists": join(cwd, "lists"),
      Cache: cwd,
    };
    const options = Object.entries(folders).flatMap(([key, path]) => ["-o", `Dir::${key}=${path}`]);
    run("apt-get", [...options, "update"]);
    run("apt-get", [...options, "source", "--download-only", "nanopb"], { cwd });
    const archive = readdirSync(cwd).find((file) => /^nanopb_.*\.orig\.tar/.test(file))!;
    run("tar", ["-xf", archive, "--strip-components=1", "-C", folder], { cwd });
  });
}
