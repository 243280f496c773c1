import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installNodeModules } from "../scripts/lib/node-modules.js";
import { installSystemPackages, onPath } from "../scripts/lib/system-packages.js";
import { packagePath } from "../generator/package-root.ts";
import { run } from "../testing/compilers.ts";
import { scratch } from "../testing/scratch.ts";
import { benchPath } from "./tools.ts";
import { spawnSync } from "node:child_process";

const PEERS = packagePath("build", "peers");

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

/** A folder under build/ that `fill` makes once, and again when `recipe` changes. */
function installed(name: string, recipe: string, fill: (folder: string) => void): string {
  const folder = join(PEERS, name);
  const stamp = join(folder, "installed.txt");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === recipe) return folder;
  console.log(`Installing ${name} in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  fill(folder);
  writeFileSync(stamp, recipe);
  return folder;
}

/** Runs Python with the packages of requirements.txt, and gives what it printed. */
export function python(args: string[], cwd?: string): string {
  const requirements = benchPath("requirements.txt");
  const packages = installed("python", readFileSync(requirements, "utf8"), (folder) => {
    const hasPip = (): boolean => spawnSync("python3", ["-m", "pip", "--version"]).status === 0;
    if (!installSystemPackages({ "python3-pip": hasPip })) process.exit(1);
    run("python3", ["-m", "pip", "install", "--quiet", "--target", folder, "-r", requirements]);
  });
  return run("python3", args, { cwd, env: { ...process.env, PYTHONPATH: packages } });
}

export function protoc(args: string[], cwd: string): void {
  python(["-m", "grpc_tools.protoc", `-I${benchPath("workloads")}`, ...args], cwd);
}

/**
 * The folder of nanopb's C. PyPI has only its generator, and Debian's binary package only a library for the host, so
 * this takes Debian's source package. The system's own package lists are left as they are.
 */
export function nanopbSources(): string {
  return installed("nanopb", "Debian's source package", (folder) => {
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
