import { definitionsByKind } from "../../evolution/compare.ts";
import SCHEMA from "../../../schemas/retired.schema.json" with { type: "json" };
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { parseJson, pathText, validator, type Step } from "../../model/json.ts";
import type { Protocol } from "../../model/protocol.ts";
import { isObject } from "../../model/values.ts";
import { compareLabels } from "./files.ts";

const FORMAT = 1;
const FORMAT_KEY = "wirepactRetired";

/** The names of the retired definitions, by label. */
export type Retirements = Map<string, string[]>;

const validate = validator(SCHEMA, "first");

/** All that a release has a fingerprint for. */
export function definitionsOf(protocol: Protocol): { kind: string; name: string }[] {
  return [...definitionsByKind(protocol)].flatMap(([kind, all]) => all.map(({ name }) => ({ kind, name })));
}

/** Names are checked against the releases given. An entry may outlive its release's file, and keeps the label taken. */
export function readRetirements(
  text: string | undefined,
  file: string,
  releases: Map<string, Protocol>,
): { retirements: Retirements; diagnostics: Diagnostic[] } {
  const retirements: Retirements = new Map();
  const result = (...diagnostics: Diagnostic[]): ReturnType<typeof readRetirements> => ({ retirements, diagnostics });
  if (text === undefined) return result();
  const json = parseJson(text, file);
  if ("problem" in json) return result(diagnostic("json-syntax", json.at, json));
  const bad = (path: Step[], problem: string, isNewer = false): Diagnostic =>
    diagnostic("bad-retirement", json.positionOf(path), { path: pathText(path), problem, isNewer });

  const format = isObject(json.value) ? json.value[FORMAT_KEY] : undefined;
  if (typeof format === "number" && format > FORMAT) {
    return result(bad([FORMAT_KEY], `is ${format}, and this wirepact reads up to ${FORMAT}`, true));
  }
  const [fault] = validate(json.value);
  if (fault) return result(bad(fault.path, fault.problem));

  const { retired } = json.value as { retired: { release: string; parts: string[] }[] };
  const strays = retired.flatMap(({ release, parts }, i) => {
    // A merge may leave one release listed twice.
    retirements.set(release, [...new Set([...(retirements.get(release) ?? []), ...parts])]);
    const protocol = releases.get(release);
    const known = new Set(protocol ? definitionsOf(protocol).map(({ name }) => name) : parts);
    return parts.flatMap((name, j) =>
      known.has(name) ? [] : bad(["retired", i, "parts", j], `names ${name}, which release ${release} lacks`),
    );
  });
  return result(...strays);
}

export function writeRetirements(retirements: Retirements): string {
  const labels = [...retirements.keys()].sort(compareLabels);
  const retired = labels.map((release) => ({ release, parts: retirements.get(release)!.toSorted() }));
  return `${JSON.stringify({ [FORMAT_KEY]: FORMAT, retired }, null, 2)}\n`;
}
