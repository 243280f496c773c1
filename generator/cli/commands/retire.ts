import { join } from "node:path";
import type { Command } from "commander";
import { checkProtocolName } from "../../checks/names.ts";
import { allOf, compareProtocols } from "../../evolution/compare.ts";
import { costOfRetiring, frozenLayouts, type Release } from "../../evolution/frozen.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { declared } from "../load.ts";
import { applyChanges } from "../output/apply.ts";
import type { Change } from "../output/compare.ts";
import { shownPath } from "../paths.ts";
import { CONFIG_FILE, findProject, type Project } from "../project.ts";
import { labelsIn, readFrozenFiles, releaseFile, RETIRED_FILE, schemasOf } from "../releases/files.ts";
import { readReleases } from "../releases/read.ts";
import { definitionsOf, writeRetirements, type Retirements } from "../releases/retirements.ts";
import { stopOn, WrongUse } from "../report.ts";
import { listed, nearest } from "../../model/names.ts";

const EXAMPLES = `
Examples:
  wirepact retire 1.0
  wirepact retire 1.0 protocol.ts --only Settings`;

export function addRetire(program: Command): void {
  program
    .command("retire")
    .description("end support for a release's messages and tables; its records stay readable")
    .argument("<label>", "the release")
    .argument("[entry]", `the declaration (default: each one in ${CONFIG_FILE} that has the release)`)
    .option("--only <name>", "retire just this message, table or record; may be repeated", collect)
    .addHelpText("after", EXAMPLES)
    .action(retire);
}

function collect(name: string, names: string[] = []): string[] {
  return [...names, name];
}

/** One protocol's release, with the retirements so far. */
interface Found {
  protocol: Protocol;
  /** The declaration, unless it has mistakes. */
  current: Protocol | undefined;
  /** The other releases that can be read. */
  others: Release[];
  file: string;
  hasFile: boolean;
  retirements: Retirements;
}

async function retire(label: string, entry: string | undefined, { only }: { only?: string[] }): Promise<void> {
  const found = await findReleases(findProject(entry), label);
  for (const name of only ?? []) checkName(name, label, found);

  const changes: Change[] = [];
  const lines: string[] = [];
  for (const release of found) {
    const { protocol, file, hasFile, retirements } = release;
    const before = retirements.get(label) ?? [];
    const definitions = definitionsOf(protocol);
    const chosen = definitions.filter(({ kind, name }) => (only ? only.includes(name) : kind !== "record"));
    const fresh = chosen.filter(({ name }) => !before.includes(name)).map(({ name }) => name);
    if (fresh.length === 0) {
      if (!only || chosen.length > 0) lines.push(`${protocol.name}: nothing more to retire from release ${label}`);
      continue;
    }
    const after = [...before, ...fresh];
    const text = writeRetirements(new Map(retirements).set(label, after));
    changes.push({ path: file, state: hasFile ? "different" : "missing", text });
    lines.push(`${protocol.name}: retired ${fresh.join(", ")} from release ${label}, in ${shownPath(file)}`);
    lines.push(...costsOf(fresh, release).map((cost) => `  ${cost}`));
    const kept = definitions.filter(({ kind, name }) => kind === "record" && !after.includes(name));
    if (kept.length > 0) lines.push(`  Its records stay readable: ${kept.map(({ name }) => name).join(", ")}`);
  }
  await applyChanges(changes);
  console.log(
    [...lines, ...(changes.length > 0 ? ["Run wirepact generate to bring the output up to date."] : [])].join("\n"),
  );
}

/** What the peers and devices of a release lose. A layout that is current, or that another release has, costs nothing. */
function costsOf(names: string[], { protocol, current, others }: Found): string[] {
  if (!current) {
    return [
      "If a retired message or table has changed, a link to such a peer stops at mismatch. A changed record is lost.",
    ];
  }
  const supported = new Set(frozenLayouts(current, others).map(({ comparison }) => comparison.oldDigest));
  const costs = new Map<string, string[]>();
  for (const comparison of allOf(compareProtocols(protocol, current))) {
    const { old, oldDigest, verdict } = comparison;
    if (!names.includes(old.name) || verdict === "compatible" || supported.has(oldDigest)) continue;
    const cost = costOfRetiring(comparison, current);
    costs.set(cost, [...(costs.get(cost) ?? []), old.name]);
  }
  if (costs.size === 0) return ["This costs nothing yet: each layout is still current, or another release has it."];
  return [...costs].map(([cost, lost]) => `Its ${listed(lost)} will have no bridge. ${cost}`);
}

/** Of the declaration only its name is needed, and of the releases only this one, so other faults do not stand in the way. */
async function findReleases({ root, declarations }: Project, label: string): Promise<Found[]> {
  const found: Found[] = [];
  const labels = new Set<string>();
  for (const { entry } of declarations) {
    const { protocol, diagnostics } = await declared(entry);
    if (!protocol || checkProtocolName(protocol).length > 0) stopOn(diagnostics);
    const folder = schemasOf(root, identityOf(protocol!));
    const all = readFrozenFiles(folder);
    for (const each of labelsIn(all)) labels.add(each);
    if (!all.has(releaseFile(label))) continue;
    const files = new Map([...all].filter(([path]) => path === releaseFile(label) || path === RETIRED_FILE));
    const {
      releases,
      retirements,
      diagnostics: faults,
    } = await readReleases(identityOf(protocol!), files, (path) => join(folder, path));
    stopOn(faults);
    const file = join(folder, RETIRED_FILE);
    const current = diagnostics.length === 0 ? protocol : undefined;
    const others = (await readReleases(identityOf(protocol!), all, String)).releases.filter(
      (each) => each.label !== label,
    );
    found.push({
      protocol: releases[0]!.protocol,
      current,
      others,
      file,
      hasFile: files.has(RETIRED_FILE),
      retirements,
    });
  }
  if (found.length > 0) return found;
  const known =
    labels.size > 0
      ? `The releases are ${[...labels].join(", ")}.`
      : `There is none under ${shownPath(join(root, "schemas"))}.`;
  throw new WrongUse(`there is no release ${label}. ${known}`);
}

/** Retiring a record gives up stored data, so a name that two protocols have is never taken to mean both. */
function checkName(name: string, label: string, found: Found[]): void {
  const namesIn = ({ protocol }: Found): string[] => definitionsOf(protocol).map((definition) => definition.name);
  const owners = found.filter((each) => namesIn(each).includes(name)).map(({ protocol }) => protocol.name);
  if (owners.length > 1) throw new WrongUse(`${owners.join(" and ")} each have ${name}. Name the entry of one.`);
  if (owners.length === 1) return;
  const meant = nearest(name, found.flatMap(namesIn));
  const hint = meant ? `Did you mean ${meant}?` : `It has ${found.flatMap(namesIn).join(", ") || "none"}.`;
  throw new WrongUse(`release ${label} has no message, record or table named ${name}. ${hint}`);
}
