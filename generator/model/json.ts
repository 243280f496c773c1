import { Ajv2020, type ErrorObject, type SchemaObject, type ValidateFunction } from "ajv/dist/2020.js";
import { findNodeAtLocation, parseTree, printParseErrorCode, visit, type Node } from "jsonc-parser";
import { snakeCase } from "./names.ts";
import type { Position } from "./types.ts";
import { joinPath } from "./values.ts";

export type Step = string | number;

export interface JsonText {
  /** Without a byte-order mark. The offsets of `tree` count in it. */
  text: string;
  value: unknown;
  tree(): Node;
  /** Where the value at a path, or the nearest one around it, is written. That is at its key, if it has one. */
  positionOf(path: Step[]): Position;
}

export interface JsonFault {
  at: Position;
  problem: string;
}

/** Far above what the deepest allowed type needs, and far below what would overflow the stack. */
const MAX_DEPTH = 256;

export function parseJson(source: string, file = ""): JsonText | JsonFault {
  const text = source.replace(/^\uFEFF/, "");
  const at = (offset: number): Position => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return { file, line: lines.length, column: lines.at(-1)!.length + 1 };
  };
  const fault = firstFault(text);
  if (fault) return { at: at(fault.offset), problem: fault.message };

  let root: Node | undefined;
  const tree = (): Node => (root ??= parseTree(text)!);
  const positionOf = (path: Step[]): Position => {
    const node = path.reduce((outer, step) => findNodeAtLocation(outer, [step]) ?? outer, tree());
    return at(node.parent?.type === "property" ? node.parent.offset : node.offset);
  };
  return { text, value: JSON.parse(text), tree, positionOf };
}

function firstFault(text: string): { offset: number; message: string } | undefined {
  const stop = (offset: number, problem: string): never => {
    throw Object.assign(new SyntaxError(problem), { offset });
  };
  const keys: Set<string>[] = [];
  const open = (offset: number): void => {
    if (keys.push(new Set()) > MAX_DEPTH) stop(offset, `it nests more than ${MAX_DEPTH} deep`);
  };
  const close = (): void => void keys.pop();
  try {
    visit(
      text,
      {
        onObjectBegin: open,
        onArrayBegin: open,
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty(key, offset) {
          if (keys.at(-1)!.has(key)) stop(offset, `the key ${JSON.stringify(key)} is given twice`);
          keys.at(-1)!.add(key);
        },
        onError(code, offset) {
          const before = text.slice(0, offset).trimEnd();
          if (before.endsWith(",") && /[\]}]/.test(text.charAt(offset))) stop(before.length - 1, "a trailing comma");
          stop(offset, snakeCase(printParseErrorCode(code)).replaceAll("_", " "));
        },
      },
      { disallowComments: true },
    );
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return error as SyntaxError & { offset: number };
    throw error;
  }
}

/** Such as "types[3].fields[0].name". */
export function pathText(path: Step[]): string {
  const text = path.reduce<string>(
    (to, step) => (typeof step === "number" ? `${to}[${step}]` : joinPath(to, step)),
    "",
  );
  return text || "the top level";
}

export interface SchemaFault {
  path: Step[];
  problem: string;
  /** For an unknown key, the keys that may stand there. */
  knownKeys?: string[];
}

/** A function that holds JSON against a schema. It compiles the schema when first called. */
export function validator(schema: SchemaObject, report: "first" | "all"): (json: unknown) => SchemaFault[] {
  let validate: ValidateFunction | undefined;
  return (json) => {
    validate ??= new Ajv2020({
      allErrors: report === "all",
      // The schemas are the tool's own, and checking them again at each start takes longer than using them.
      validateSchema: false,
      meta: false,
      code: { optimize: false },
      allowUnionTypes: true,
      strictTypes: true,
      ownProperties: true,
      verbose: true,
    }).compile(schema);
    if (validate(json)) return [];
    return validate.errors!.slice(0, report === "all" ? undefined : 1).map((error) => faultOf(json, error));
  };
}

function faultOf(json: unknown, { instancePath, keyword, params, message, parentSchema }: ErrorObject): SchemaFault {
  const path = stepsOf(json, instancePath);
  const strayKey: string | undefined = params.additionalProperty ?? params.unevaluatedProperty;
  if (strayKey !== undefined) {
    const knownKeys = Object.keys(parentSchema?.properties ?? {});
    return { path: [...path, strayKey], problem: "is not a known key", knownKeys };
  }
  if (keyword === "required") return { path, problem: `lacks the key "${params.missingProperty}"` };
  if (keyword === "enum") return { path, problem: `must be one of ${params.allowedValues.join(", ")}` };
  if (keyword === "type") return { path, problem: `must be of type ${[params.type].flat().join(" or ")}` };
  if (/^min(Items|Length)$/.test(keyword) && params.limit === 1) return { path, problem: "is empty" };
  return { path, problem: String(message) };
}

function stepsOf(json: unknown, pointer: string): Step[] {
  let at = json;
  return pointer
    .split("/")
    .slice(1)
    .map((part) => {
      const step = Array.isArray(at) ? Number(part) : part.replaceAll("~1", "/").replaceAll("~0", "~");
      at = (at as Record<Step, unknown>)[step];
      return step;
    });
}

/** Whether two texts hold the same JSON, however a formatter has laid it out. */
export function isSameJson(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => {
    const json = parseJson(text);
    return "value" in json ? JSON.stringify(json.value) : text;
  });
  return first === second;
}
