import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Compiled } from "../compile.ts";
import { distinct, type Diagnostic } from "../model/diagnostics/index.ts";
import { identityOf, type Protocol } from "../model/protocol.ts";
import { writeSnapshot } from "../model/snapshot/write.ts";
import { packagePath } from "../package-root.ts";
import { isFile, realPath } from "./paths.ts";
import { findProject, isSource } from "./project.ts";
import { CURRENT_FILE, isSameLabel, labelsIn, readFrozenFiles, releaseFile, schemasOf } from "./releases/files.ts";
import { readChecked, readReleases, snapshotToKeep } from "./releases/read.ts";
import { noSuch, stopOn, WrongUse } from "./report.ts";

/** The digest of each file that a result was made from, by absolute path. */
export type Inputs = Map<string, string>;

export interface Declared {
  /** If there are diagnostics, it is absent or has placeholders for the mistakes. */
  protocol: Protocol | undefined;
  diagnostics: Diagnostic[];
  inputs: Inputs;
}

export interface Loaded extends Omit<Declared, "protocol"> {
  /** Absent if there are diagnostics. */
  result?: { protocol: Protocol; compiled: Compiled };
  /** The folder that its releases were read from. */
  schemas?: string;
  /** A file to add there before `current.json` is replaced. */
  kept?: { path: string; text: string } | undefined;
}

/** Runs a declaration and checks it. */
export async function declared(entry: string): Promise<Declared> {
  // ts-morph takes long to load, and --help has no need of it.
  const { loadDeclaration } = await import("../frontend/index.ts");
  const { checkProtocol } = await import("../checks/index.ts");

  const { protocol, diagnostics: found, inputs } = await steadily(() => loadDeclaration(entry), entry);
  return { protocol, diagnostics: distinct([...found, ...(protocol ? checkProtocol(protocol) : [])]), inputs };
}

/** Plans a declaration's layouts, and its bridges to the releases under `root`, as if `releasing` were among them. */
export async function load(entry: string, root: string, releasing?: string): Promise<Loaded> {
  const { compile } = await import("../compile.ts");
  const { protocol, diagnostics: mistakes, inputs } = await declared(entry);
  if (!protocol || mistakes.length > 0) return { diagnostics: mistakes, inputs };

  const schemas = schemasOf(root, identityOf(protocol));
  const files = readFrozenFiles(schemas);
  const kept = snapshotToKeep(schemas, files);
  if (kept) files.set(kept.path, kept.text);
  if (releasing !== undefined && !labelsIn(files).some((label) => isSameLabel(label, releasing))) {
    files.set(releaseFile(releasing), writeSnapshot(protocol));
  }
  for (const [path, text] of files) inputs.set(join(schemas, path), digestOf(Buffer.from(text)));
  const { releases, diagnostics: damage } = await readReleases(identityOf(protocol), files, (path) =>
    join(schemas, path),
  );
  if (damage.length > 0) return { diagnostics: damage, inputs, schemas };

  const { compiled, diagnostics: obstacles } = compile(protocol, releases);
  // Until a run succeeds, the kept snapshot is still current.json.
  const diagnostics = obstacles.map((each) =>
    kept ? { ...each, fix: each.fix.replaceAll(kept.path, CURRENT_FILE) } : each,
  );
  return { ...(diagnostics.length === 0 && { result: { protocol, compiled } }), diagnostics, inputs, schemas, kept };
}

/** The current layouts alone, for a command that cannot go on without them. */
export async function loadOrStop(entry: string): Promise<NonNullable<Loaded["result"]>> {
  const { compile } = await import("../compile.ts");
  const { protocol, diagnostics } = await declared(entry);
  stopOn(diagnostics);
  return { protocol: protocol!, compiled: compile(protocol!, []).compiled };
}

/** An entry with its bridges, as `generate` has it; or else a snapshot, or one of the entry's releases, on its own. */
export async function loadWithReleases(path: string, release?: string): Promise<NonNullable<Loaded["result"]>> {
  if (!isSource(path)) {
    if (release !== undefined) throw new WrongUse("--release goes with a declaration, and not with a snapshot.");
    return loadSnapshot(path);
  }
  const { root, declarations } = findProject(path);
  const { result, diagnostics, schemas } = await load(declarations[0]!.entry, root);
  if (release === undefined || release === "current" || !schemas) return (stopOn(diagnostics), result!);
  const labels = labelsIn(readFrozenFiles(schemas));
  if (!labels.includes(release)) throw noSuch("release", release, labels);
  return loadSnapshot(join(schemas, releaseFile(release)));
}

export async function loadSnapshot(path: string): Promise<NonNullable<Loaded["result"]>> {
  const { compile } = await import("../compile.ts");
  const { protocol, diagnostics } = await readChecked(readFileSync(path, "utf8"), resolve(path));
  stopOn(diagnostics);
  // As its own release, it gets readers for its records of version 1.
  return { protocol: protocol!, compiled: compile(protocol!, [{ label: "snapshot", protocol: protocol! }]).compiled };
}

const ATTEMPTS = 3;

/** Loads again if a source was saved meanwhile: its new digest beside the old model would pass for current output. */
async function steadily<T extends { sources: string[] }>(
  run: () => Promise<T>,
  entry: string,
): Promise<T & { inputs: Inputs }> {
  const language = realPath(packagePath("dsl", "language")) + sep;
  for (let attempt = 1; ; attempt++) {
    const started = Date.now();
    const outcome = await run();
    const files = [entry, ...outcome.sources]
      .map(realPath)
      .filter((file) => isFile(file) && !file.startsWith(language));
    const inputs = new Map(files.map((file) => [file, digestOf(readFileSync(file))]));
    const isSteady = files.every((file) => statSync(file).ctimeMs < started);
    if (isSteady || attempt === ATTEMPTS) return { ...outcome, inputs };
  }
}

/** The hash by which a build tells that a source has changed. cmake/regenerate.cmake computes the same. */
export function digestOf(bytes: Buffer): string {
  const text = bytes.toString("latin1").replace(/^(\xEF\xBB\xBF)+/, "");
  return createHash("sha256").update(text.replaceAll("\r", ""), "latin1").digest("hex");
}
