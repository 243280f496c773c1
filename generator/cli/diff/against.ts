import { join } from "node:path";
import { diffProtocols, goneProtocol, newProtocol } from "../../evolution/diff/index.ts";
import type { FileChange } from "../../evolution/diff/releases.ts";
import type { ProtocolReport } from "../../evolution/diff/report.ts";
import { isSameJson, parseJson } from "../../model/json.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { isObject } from "../../model/values.ts";
import { declared } from "../load.ts";
import { CONFIG_FILE, findProject } from "../project.ts";
import {
  CURRENT_FILE,
  isUnreleased,
  labelOf,
  labelsIn,
  releaseFile,
  RETIRED_FILE,
  schemasOf,
  type FrozenFiles,
} from "../releases/files.ts";
import { readChecked, readReleases } from "../releases/read.ts";
import { isRenamed } from "../releases/renamed.ts";
import { startOf, stopOn } from "../report.ts";
import { Commit } from "./git.ts";
import { releasesOnDisk, rootsFor, stopOnLostReleases } from "./sides.ts";

/** The `schemas` folder of one project, as a commit has it. */
class Past {
  readonly root: string;
  private readonly commit: Commit;
  private readonly files: Map<string, () => string>;

  constructor(commit: Commit, root: string) {
    this.commit = commit;
    this.root = root;
    this.files = commit.files(root, "schemas");
  }

  names(): string[] {
    return [...this.files.keys()].flatMap((path) => /^schemas\/([^/]+)\/current\.json$/.exec(path)?.[1] ?? []);
  }

  async protocol(name: string): Promise<Protocol> {
    const path = `schemas/${name}/${CURRENT_FILE}`;
    const { protocol, diagnostics } = await readChecked(this.files.get(path)!(), `${this.commit.ref}:${path}`);
    stopOn(diagnostics);
    return protocol!;
  }

  frozenFiles(name: string): FrozenFiles {
    const prefix = `schemas/${name}/`;
    const inside = [...this.files.keys()].filter((path) => path.startsWith(prefix)).map((p) => p.slice(prefix.length));
    const frozen = inside.filter((path) => path === RETIRED_FILE || labelOf(path) || isUnreleased(path));
    return new Map(frozen.map((path) => [path, this.files.get(prefix + path)!()]));
  }

  /** How many protocols the config file listed. */
  listed(): number {
    const json = parseJson(this.commit.files(this.root, CONFIG_FILE).get(CONFIG_FILE)?.() ?? "{}");
    const protocols = "value" in json && isObject(json.value) && json.value.protocols;
    return Array.isArray(protocols) ? protocols.length : 0;
  }
}

/** `diff --against <ref> [entry]`. The older side is read from snapshots alone. */
export async function diffAgainst(ref: string, entry: string | undefined): Promise<ProtocolReport[]> {
  const { root, declarations } = findProject(entry);
  const commit = new Commit(ref, root);
  const loaded = [];
  for (const declaration of declarations) loaded.push(await declared(declaration.entry));
  stopOn(loaded.flatMap(({ diagnostics }) => diagnostics));
  const currents = loaded.map(({ protocol }) => protocol!);

  const past =
    entry === undefined
      ? new Past(commit, root)
      : nearestPast(commit, identityOf(currents[0]!), declarations[0]!.entry);
  const names = past.names();
  const isKept = (protocol: Protocol): boolean => names.includes(identityOf(protocol));
  // A snapshot that no entry gives may be of a protocol outside the config file, so it counts only if one is missing.
  let missing = entry === undefined ? past.listed() - currents.filter(isKept).length : 0;
  const unclaimed = new Set<Protocol>();
  if (missing > 0 || !currents.every(isKept)) {
    for (const name of names.filter((each) => !currents.some((current) => identityOf(current) === each))) {
      unclaimed.add(await past.protocol(name));
    }
  }

  const reports: ProtocolReport[] = [];
  for (const current of currents) {
    const old = isKept(current)
      ? await past.protocol(identityOf(current))
      : [...unclaimed].find((was) => isRenamed(was, current));
    if (old && unclaimed.delete(old)) missing--;
    const snapshot = `schemas/${identityOf(current)}/${CURRENT_FILE} at ${ref}`;
    reports.push(old ? await compare(old, current, past) : newProtocol(current, snapshot));
  }
  if (missing > 0) reports.push(...[...unclaimed].map(goneProtocol));
  stopOnLostReleases(reports, past.root, currents);
  return reports;
}

/** With an entry, the project is the nearest folder that had its snapshot, or else any snapshot. */
function nearestPast(commit: Commit, name: string, entry: string): Past {
  const pasts = rootsFor(entry)
    .filter((folder) => commit.covers(folder))
    .map((folder) => new Past(commit, folder));
  return (
    pasts.find((past) => past.names().includes(name)) ?? pasts.find((past) => past.names().length > 0) ?? pasts[0]!
  );
}

async function compare(old: Protocol, current: Protocol, past: Past): Promise<ProtocolReport> {
  const { files, releases } = await releasesOnDisk(past.root, identityOf(current));
  if (identityOf(old) !== identityOf(current)) return diffProtocols(old, current, releases);
  const folder = schemasOf(past.root, identityOf(current));
  const before = past.frozenFiles(identityOf(old));
  // A release that was damaged then must not block the change that mends it.
  const history = await readReleases(identityOf(old), before, String);
  const changes = labelsIn(new Map([...before, ...files])).flatMap((label): FileChange | [] => {
    const [was, now] = [before, files].map((all) => all.get(releaseFile(label)));
    const state = was === undefined ? "added" : now === undefined ? "deleted" : "edited";
    return state === "edited" && isSameJson(was!, now!)
      ? []
      : { label, state, at: startOf(join(folder, releaseFile(label))) };
  });
  const retirementsAt = startOf(join(folder, RETIRED_FILE));
  return diffProtocols(old, current, releases, { releases: history.releases, files: changes, retirementsAt });
}
