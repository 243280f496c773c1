import { identityOf, type Protocol } from "../../model/protocol.ts";
import type { Extent } from "../../model/sizes.ts";
import type { Position } from "../../model/types.ts";
import { worst, type Verdict } from "../change.ts";
import type { Witness } from "../witness/witness.ts";

/** One difference, as a report gives it. */
export interface Finding {
  verdict: Verdict;
  /** Inside its definition, in the current names, such as "cells[].state". Empty for the whole. */
  path: string;
  what: string;
  at: Position | undefined;
  touchesSource: boolean;
  /** It leaves the two sides as they are, yet a reviewer must not miss it. */
  warning?: true;
  bridge?: string;
  unsendable?: string;
  waysOut: string[];
}

export type SectionKind =
  "protocol" | "message" | "record" | "table" | "type" | "strings" | "constant" | "machine" | "release";

/** What has changed in one message, record, type or the like. */
export interface Section {
  kind: SectionKind;
  name: string;
  /** The releases whose layout is meant, where that is not the older side's own. */
  of?: string[];
  verdict: Verdict;
  findings: Finding[];
  /** In bytes, as sent or stored. A side that lacks the definition has none. */
  size?: { old: Extent | undefined; current: Extent | undefined };
  witness?: Witness;
  /** For a bridged definition, the releases that hold its older layout. Until there is one, no bridge is generated. */
  frozenIn?: string[];
  /** The releases from which its older layout was retired, if no other has it. */
  retiredFrom?: string[];
}

export interface ProtocolReport {
  name: string;
  /** The name of its folder in schemas/. */
  identity: string;
  verdict: Verdict;
  /** The worst first. */
  sections: Section[];
}

export function compatible(what: string, at: Position | undefined, touchesSource = false, path = ""): Finding {
  return { verdict: "compatible", path, what, at, touchesSource, waysOut: [] };
}

export function breaking(what: string, at: Position | undefined, waysOut: string[], touchesSource = false): Finding {
  return { verdict: "breaking", path: "", what, at, touchesSource, waysOut };
}

export function sectionOf(kind: SectionKind, name: string, findings: Finding[], more: Partial<Section> = {}): Section {
  return { kind, name, verdict: worst(findings.map(({ verdict }) => verdict)), findings, ...more };
}

export function touchesSource(sections: Section[]): boolean {
  return sections.some(({ findings }) => findings.some((finding) => finding.touchesSource));
}

/** A definition that is refused for its names gets no bridge, though its layout alone would. */
function withoutIdleBridge(section: Section): Section {
  const { frozenIn, witness: _, ...rest } = section;
  if (section.verdict !== "breaking" || !frozenIn) return section;
  return { ...rest, findings: rest.findings.filter(({ verdict }) => verdict !== "bridged") };
}

/** Joins what was found about one definition, drops the sections with nothing, and puts the worst first. */
export function reportOf(protocol: Protocol, found: Section[]): ProtocolReport {
  const joined = new Map<string, Section>();
  for (const section of found.filter(({ findings }) => findings.length > 0)) {
    const key = [section.kind, section.name, ...(section.of ?? [])].join(" ");
    const { findings = [], verdict = "compatible", ...earlier } = joined.get(key) ?? {};
    const all = { findings: [...findings, ...section.findings], verdict: worst([verdict, section.verdict]) };
    joined.set(key, { ...section, ...earlier, ...all });
  }
  const rank = ({ verdict }: Section | Finding): number => ["breaking", "bridged", "compatible"].indexOf(verdict);
  const worstFirst = <T extends Section | Finding>(items: T[]): T[] => items.toSorted((a, b) => rank(a) - rank(b));
  const sections = worstFirst([...joined.values()].map(withoutIdleBridge)).map((section) => ({
    ...section,
    findings: worstFirst(section.findings),
  }));
  return {
    name: protocol.name,
    identity: identityOf(protocol),
    verdict: sections[0]?.verdict ?? "compatible",
    sections,
  };
}
