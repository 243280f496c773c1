import type { Finding } from "./log.ts";
import { valueText } from "./text.ts";

/** An optional minus, an optional field with its comparison, and a word or a quoted phrase. */
const TERM = /(-(?=[^\s\d]))?(?:([\w.]+)\s*(!=|<=|>=|[=:<>])\s*)?(?:"([^"]*)"?|([^\s,"]*))/g;

type Test = (key: string, value: unknown) => boolean;

/** Tries each leaf, under the names of the fields that lead to it, joined by dots. */
function anyLeaf(value: unknown, path: string, test: Test): boolean {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return test(path, value);
  if (Array.isArray(value))
    return value.length === 0 ? test(path, undefined) : value.some((item) => anyLeaf(item, path, test));
  return Object.entries(value).some(([key, item]) => anyLeaf(item, `${path}.${key.toLowerCase()}`, test));
}

function compares(value: unknown, operator: string, text: string): boolean {
  const isNumber = typeof value === "number" || typeof value === "bigint";
  if (operator === "!=") return !compares(value, "=", text);
  if (/[<>]/.test(operator)) {
    const isPast = isNumber && (operator.startsWith("<") ? value < Number(text) : value > Number(text));
    return isPast || (operator.endsWith("=") && compares(value, "=", text));
  }
  if (isNumber) return String(value) === text || (typeof value === "number" && value === Number(text));
  if (value instanceof Uint8Array)
    return (
      /^[\da-f ]+$/.test(text) &&
      valueText(value, Infinity)
        .toLowerCase()
        .includes(text.replace(/(\w\w) ?(?=\w)/g, "$1 "))
    );
  return value !== undefined && String(value).toLowerCase().includes(text);
}

function matches(
  { name, id, readings = [] }: Finding,
  field: string | undefined,
  operator: string,
  text: string,
): boolean {
  const inValues = (test: Test): boolean => readings.some(({ value }) => anyLeaf(value, "", test));
  if (field !== undefined) {
    const holds = (value: unknown): boolean => text === "" || compares(value, operator, text);
    return (
      (field === "id" && id !== undefined && holds(id)) ||
      inValues((path, value) => `${path}.`.includes(`.${field}.`) && holds(value))
    );
  }
  if (name.toLowerCase().includes(text) || id === Number(text)) return true;
  const isWord = Number.isNaN(Number(text));
  return inValues((path, value) => (isWord && path.includes(text)) || compares(value, "=", text));
}

/** One of the plain words must match, and one of each field's `=`. All other comparisons must, and nothing with a minus. */
export function filterOf(query: string): (finding: Finding) => boolean {
  const groups = new Map<unknown, ((finding: Finding) => boolean)[]>();
  for (const [term, minus, field, operator = "=", phrase, word] of query.toLowerCase().matchAll(TERM)) {
    const text = phrase ?? word ?? "";
    if (field === undefined && (text === "" || text === "-")) continue;
    const key = minus || !/^[=:]$/.test(operator) ? term : field;
    const test = (finding: Finding): boolean => matches(finding, field, operator, text) === !minus;
    groups.set(key, [...(groups.get(key) ?? []), test]);
  }
  const all = [...groups.values()];
  return (finding) => all.every((group) => group.some((test) => test(finding)));
}
