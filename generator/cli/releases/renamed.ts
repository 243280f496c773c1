import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { definitionsByKind } from "../../evolution/compare.ts";
import { pairByName } from "../../evolution/match/names.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { readSnapshot } from "../../model/snapshot/read.ts";
import { shownPath } from "../paths.ts";
import { labelsIn, readFrozenFiles, releaseFile, schemasOf } from "./files.ts";

/** A protocol under a new name is known by having most of what the old one had. */
export function isRenamed(old: Protocol, current: Protocol): boolean {
  const currents = definitionsByKind(current);
  let [had, kept] = [0, 0];
  for (const [kind, olds] of definitionsByKind(old)) {
    had += olds.length;
    kept += pairByName(olds, currents.get(kind)!, ({ formerly = [] }) => formerly).oldOf.size;
  }
  return kept > had / 2;
}

/** Releases that a protocol would leave behind, if it is generated under a name that is new to the project. */
export function releasesLeftBehind(root: string, protocols: Protocol[]): Diagnostic[] {
  const schemas = schemasOf(root, "");
  const claimed = new Set(protocols.map(identityOf));
  const folders = existsSync(schemas) ? readdirSync(schemas) : [];
  return protocols.flatMap((protocol) => {
    const isNew = !folders.includes(identityOf(protocol));
    const suspects = folders.filter((name) => !claimed.has(name) && (isNew || name === protocol.name));
    return suspects.flatMap((former) => {
      const files = readFrozenFiles(join(schemas, former));
      const releases = labelsIn(files);
      const olds = releases.flatMap((label) => readSnapshot(files.get(releaseFile(label))!, label).protocol ?? []);
      if (!olds.some((old) => former === protocol.name || isRenamed(old, protocol))) return [];
      const [from, to] = [former, identityOf(protocol)].map((name) => shownPath(join(schemas, name)));
      return diagnostic("protocol-renamed", protocol.at, {
        name: protocol.name,
        former,
        releases,
        from: from!,
        to: to!,
      });
    });
  });
}
