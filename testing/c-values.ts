import { floatToBits, integerValue } from "../generator/codec/numbers.ts";
import { kindsOf } from "../generator/codec/place.ts";
import { rangeOf } from "../generator/model/integers.ts";
import { memberNumber, type EnumType, type Type } from "../generator/model/types.ts";
import { own } from "../generator/model/values.ts";
import type { CNames } from "../generator/naming/c.ts";

// Tests move a value in and out of a C struct as a flat list of numbers, by code that shares nothing with the codecs.

/** A value as the unsigned 64-bit numbers that `visitor` passes. Every NaN is the same number. */
export function flatten(type: Type, value: unknown): bigint[] {
  const parts = value as Record<string, unknown>;
  const number = (of: EnumType, name: unknown): bigint => BigInt.asUintN(64, BigInt(memberNumber(of, name)!));
  switch (type.kind) {
    case "bool":
      return [BigInt(value as boolean)];
    case "int":
    case "uint":
    case "sint":
    case "scaled":
      return [BigInt.asUintN(64, integerValue(type, value))];
    case "float":
      return [floatToBits(Number.isNaN(value) ? NaN : (value as number), type.bits)];
    case "enum":
      return [number(type, value)];
    case "text":
    case "bytes":
      return [Buffer.from(value as string).length, ...Buffer.from(value as string)].map(BigInt);
    case "array":
      return (value as unknown[]).flatMap((item) => flatten(type.item, item));
    case "list":
      return [BigInt((value as unknown[]).length), ...(value as unknown[]).flatMap((item) => flatten(type.item, item))];
    case "optional":
      return value === undefined ? [0n] : [1n, ...flatten(type.value, value)];
    case "struct":
      return type.fields.flatMap((field) => flatten(field.type, own(parts, field.name)));
    case "union": {
      const arm = type.arms.find(({ name }) => name === parts.kind)!.type;
      return [number(kindsOf(type), parts.kind), ...(arm ? flatten(arm, parts.value) : [])];
    }
  }
}

/** C statements that pass each number in `at` through the macros of c-driver.c, which read it or print it. */
export function visitor(type: Type, at: string, names: CNames, depth = 0): string {
  const inner = (of: Type, place: string): string => visitor(of, place, names, depth + 1);
  const each = (count: string | number, body: (index: string) => string): string =>
    `for (size_t i${depth} = 0; i${depth} < ${count}; i${depth}++) { ${body(`i${depth}`)} }`;
  switch (type.kind) {
    case "bool":
    case "enum":
      return `NUMBER(${at});`;
    case "int":
    case "uint":
    case "sint":
      return `${rangeOf(type).min < 0n ? "SIGNED" : "NUMBER"}(${at});`;
    case "scaled":
      return inner(type.raw, at);
    case "float":
      return `visit_f${type.bits}(&${at});`;
    case "text":
      return `visit_text(${at});`;
    case "bytes":
      return `NUMBER(${at}.count); ${each(`${at}.count`, (i) => `NUMBER(${at}.items[${i}]);`)}`;
    case "array":
      return each(type.length, (i) => inner(type.item, `${at}[${i}]`));
    case "list":
      return `NUMBER(${at}.count); ${each(`${at}.count`, (i) => inner(type.item, `${at}.items[${i}]`))}`;
    case "optional":
      return `NUMBER(${at}.present); if (${at}.present) { ${inner(type.value, `${at}.value`)} }`;
    case "struct":
      return type.fields.map((field) => inner(field.type, `${at}.${names.member(field.name, field.type)}`)).join("\n");
    case "union": {
      const arms = type.arms.flatMap(({ name, type: arm }, tag) =>
        arm ? `if (${at}.kind == ${tag}) { ${inner(arm, `${at}.value.${names.member(name, arm)}`)} }` : [],
      );
      return [`NUMBER(${at}.kind);`, ...arms].join("\n");
    }
  }
}
