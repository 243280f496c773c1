import { join } from "node:path";
import type { Version } from "../../../web/inspector/served.ts";
import { linkPlanOf } from "../../backends/shared/link-plan.ts";
import { compile, type Compiled } from "../../compile.ts";
import type { Release } from "../../evolution/frozen.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import type { WireSpec } from "../../runtime/typescript/roles.ts";
import { declared, digestOf, type Inputs } from "../load.ts";
import { readFrozenFiles, schemasOf } from "../releases/files.ts";
import { readReleases } from "../releases/read.ts";
import { stopOn } from "../report.ts";

/** A declaration and its releases. Each is read in its own layouts, so none needs a bridge. It adds what it reads to `seen`. */
export async function loadVersions(
  entry: string,
  root: string,
  seen?: { inputs: Inputs; schemas: string[] },
): Promise<Version[]> {
  const { protocol, diagnostics, inputs } = await declared(entry);
  for (const [file, digest] of inputs) seen?.inputs.set(file, digest);
  stopOn(diagnostics);
  const schemas = schemasOf(root, identityOf(protocol!));
  const files = readFrozenFiles(schemas);
  seen?.schemas.push(schemas);
  for (const [path, text] of files) seen?.inputs.set(join(schemas, path), digestOf(Buffer.from(text)));
  const frozen = await readReleases(identityOf(protocol!), files, (path) => join(schemas, path));
  stopOn(frozen.diagnostics);
  return versionsOf(protocol!, frozen.releases);
}

export function versionsOf(current: Protocol, releases: Pick<Release, "label" | "protocol">[] = []): Version[] {
  const alike = releases.filter(({ protocol }) => protocol.messages.length > 0 && !protocol.format === !current.format);
  const versions = [{ label: undefined, protocol: current }, ...alike.reverse()].map(({ label, protocol }): Version => {
    const { name, roles, messages, format, link } = protocol;
    return {
      release: label,
      protocol: { name, roles, messages, format, link, constants: [], types: [], records: [], tables: [] },
      spec: format ? undefined : specOf(compile({ ...protocol, records: [] }, []).compiled),
    };
  });
  const all = versions.flatMap(({ spec }) => spec?.definitions ?? []);
  const widened = (spec: WireSpec): WireSpec => ({
    ...spec,
    definitions: spec.definitions.map((own) => {
      const same = all.filter(({ key, table }) => key === own.key && table === own.table);
      return { ...own, fingerprints: [...new Set([own, ...same].flatMap(({ fingerprints }) => fingerprints))] };
    }),
  });
  return versions.map((version) => ({ ...version, spec: version.spec && widened(version.spec) }));
}

function specOf(compiled: Compiled): WireSpec {
  const { key, digest, roles, definitions } = linkPlanOf(compiled);
  return {
    key,
    digest,
    ...(compiled.protocol.link?.heartbeat ?? { everyMs: 0, missed: 0 }),
    roles: roles.map((role) => ({ name: role.name, key: role.key })),
    definitions: definitions.map(({ message, current: _, ...definition }) => ({
      ...definition,
      ...(message ? { from: message.from, to: message.to, reply: message.reply?.definition.id } : { table: true }),
    })),
    releases: [],
  };
}
