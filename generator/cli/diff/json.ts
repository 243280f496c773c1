import { touchesSource, type Finding, type Section, type ProtocolReport } from "../../evolution/diff/report.ts";
import type { Witness } from "../../evolution/witness/witness.ts";
import { toJson } from "../../model/values.ts";
import { toHex } from "../values.ts";
import { portablePath, realPath } from "../paths.ts";
import { unsendableOf, verdictOf } from "./words.ts";

/** docs/reference/cli.md describes this form, so it is spelt out here and does not follow the report's own. */
export function asJson(reports: ProtocolReport[]): string {
  const protocols = reports.map(({ name, verdict, sections }) => ({
    name,
    verdict,
    sourceMustChange: touchesSource(sections),
    parts: sections.map(sectionJson),
  }));
  const sourceMustChange = protocols.some((protocol) => protocol.sourceMustChange);
  return JSON.stringify({ verdict: verdictOf(reports), sourceMustChange, protocols }, null, 2);
}

function sectionJson(section: Section): object {
  const { kind, name, of, verdict, size, frozenIn, retiredFrom, findings, witness } = section;
  return {
    ...{ kind, name, ofReleases: of, verdict, frozenIn, retiredFrom },
    size: size && { old: size.old ?? null, new: size.current ?? null },
    unsendable: verdict === "bridged" ? unsendableOf(section) : undefined,
    changes: findings.map(changeJson),
    witness: witness && witnessJson(witness),
  };
}

function changeJson({ verdict, warning, path, what, at, touchesSource, bridge, waysOut }: Finding): object {
  const position = at && { ...at, file: portablePath(realPath("."), at.file) };
  return { verdict, warning, path, what, at: position, sourceMustChange: touchesSource, bridge, waysOut };
}

function witnessJson({ writer, name, value, bytes, role, reading, bridge }: Witness): object {
  const written = bridge && "bytes" in bridge && bridge.bytes ? { bytes: toHex(bridge.bytes) } : {};
  return {
    ...{ writer: writer === "old" ? "old" : "new", name, value: toJson(value), bytes: toHex(bytes), role },
    reading: toJson(reading),
    bridge: bridge && toJson({ ...bridge, ...written }),
  };
}
