import { isUniform } from "../../codec/constants.ts";
import type { Json, Type } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import type { TsNames } from "../../naming/typescript.ts";
import { typeText } from "./types.ts";

export const stringLiteral: (text: string) => string = jsonLiteral;

export function jsonLiteral(json: Json): string {
  return JSON.stringify(json).replace(
    /[\u2028\u2029\p{Bidi_Control}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function numberLiteral(value: number | bigint): string {
  return typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value);
}

export function objectLiteral(properties: string[]): string {
  return properties.length === 0 ? "{}" : `{ ${properties.join(", ")} }`;
}

/** An expression that makes a new copy of a value each time it runs. */
export function valueLiteral(type: Type, value: unknown, names: TsNames): string {
  switch (type.kind) {
    case "bool":
      return String(value);
    case "int":
    case "uint":
    case "sint":
    case "float":
    case "scaled":
      return numberLiteral(value as number | bigint);
    case "enum":
    case "text":
      return stringLiteral(value as string);
    case "bytes":
      return `new Uint8Array([${(value as Uint8Array).join(", ")}])`;
    case "array":
    case "list": {
      const items = value as unknown[];
      if (!isUniform(items)) return `[${items.map((item) => valueLiteral(type.item, item, names)).join(", ")}]`;
      const item = valueLiteral(type.item, items[0], names);
      return `Array.from({ length: ${items.length} }, (): ${typeText(type.item, names)} => (${item}))`;
    }
    case "optional":
      return value === undefined ? "undefined" : valueLiteral(type.value, value, names);
    case "struct": {
      const properties = type.fields.flatMap(({ name, type: field }) => {
        const inner = own(value as Record<string, unknown>, name);
        return inner === undefined && !isInherited(name) ? [] : `${name}: ${valueLiteral(field, inner, names)}`;
      });
      return objectLiteral(properties);
    }
    case "union": {
      const { kind, value: inner } = value as { kind: string; value?: unknown };
      const arm = type.arms.find(({ name }) => name === kind)!.type;
      return objectLiteral([`kind: "${kind}"`, ...(arm ? [`value: ${valueLiteral(arm, inner, names)}`] : [])]);
    }
  }
}

/** Whether every object seems to have this property. An absent field of that name is set to undefined, to hide it. */
export function isInherited(name: string): boolean {
  return name in Object.prototype;
}
