import { join } from "node:path";
import type { Compiled } from "../../compile.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { load, type Inputs } from "../load.ts";
import { portablePath, realPath, shownPath } from "../paths.ts";
import type { Project, Target } from "../project.ts";
import { CURRENT_FILE } from "../releases/files.ts";
import { releasesLeftBehind } from "../releases/renamed.ts";
import { lostReleases, MANIFEST_FILE, manifestOf } from "./manifest.ts";

/** All that one protocol should have on disk. */
export interface Output {
  target: Target;
  protocol: Protocol;
  compiled: Compiled;
  folder: string;
  /** By path inside the folder, in the order in which to write them. */
  files: Map<string, string>;
  snapshot: { path: string; text: string };
  /** The snapshot that it replaces, if that must be kept. */
  kept?: { path: string; text: string } | undefined;
}

export interface Planned {
  outputs: Output[];
  diagnostics: Diagnostic[];
  inputs: Inputs;
  /** The folders in which a new release or retirement would be an input too. */
  schemas: string[];
}

/** Works out the output of each protocol in memory. A faulty protocol gives diagnostics, and the others go on. */
export async function planOutputs({ root, targets }: Project, releasing?: string): Promise<Planned> {
  const planned: Planned = { outputs: [], diagnostics: [], inputs: new Map(), schemas: [] };
  for (const target of targets) {
    const { result, diagnostics, inputs, schemas, kept } = await load(target.entry, root, releasing);
    if (schemas) planned.schemas.push(schemas);
    for (const [file, digest] of inputs) planned.inputs.set(file, digest);
    planned.diagnostics = planned.diagnostics.concat(diagnostics);
    if (!result) continue;

    const { protocol, compiled } = result;
    const folder = target.out ?? realPath(join(root, "generated", protocol.name));
    const clash = clashOf({ target, protocol, folder }, planned.outputs);
    if (clash) {
      planned.diagnostics.push(clash);
      continue;
    }
    const { render } = await import("../../backends/index.ts");
    const { renderComponent } = await import("../../backends/component/index.ts");
    const code = render(compiled);
    const component = renderComponent(protocol.name, code, {
      root: portablePath(folder, root),
      entry: portablePath(root, target.entry),
      schemas: portablePath(root, schemas!),
      inputs: [...inputs]
        .map(([file, digest]) => ({ path: portablePath(root, file), digest }))
        .sort((a, b) => (a.path < b.path ? -1 : 1)),
    });
    // If the process is killed part way, the manifest already owns each new file, and the origin still reads as stale.
    const written = [...code.files, ...component];
    const files = new Map([[MANIFEST_FILE, manifestOf(written.map(([path]) => path))], ...written]);
    const snapshot = { path: join(schemas!, CURRENT_FILE), text: writeSnapshot(protocol) };
    const output = {
      target,
      protocol,
      compiled,
      folder,
      files,
      snapshot,
      kept: kept && { ...kept, path: join(schemas!, kept.path) },
    };
    planned.diagnostics.push(...lostReleases(output));
    planned.outputs.push(output);
  }
  // A protocol with mistakes has no name yet, and its releases would seem to be nobody's.
  if (planned.diagnostics.length > 0) return planned;
  return {
    ...planned,
    diagnostics: releasesLeftBehind(
      root,
      planned.outputs.map(({ protocol }) => protocol),
    ),
  };
}

function clashOf(next: Pick<Output, "target" | "protocol" | "folder">, earlier: Output[]): Diagnostic | undefined {
  const { target, protocol, folder } = next;
  const sharedName = ({ protocol: other }: Output): string | undefined =>
    other.name === protocol.name
      ? other.name
      : identityOf(other) === identityOf(protocol)
        ? identityOf(other)
        : undefined;
  const other = earlier.find((output) => sharedName(output) || output.folder === folder);
  if (!other) return undefined;
  const entries = { first: shownPath(other.target.entry), second: shownPath(target.entry) };
  return sharedName(other)
    ? diagnostic("same-protocol-name", target.at, { name: sharedName(other)!, ...entries })
    : diagnostic("same-output-folder", target.at, { folder: shownPath(folder), ...entries });
}
