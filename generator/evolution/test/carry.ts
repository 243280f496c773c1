import { isDeepStrictEqual } from "node:util";
import { exactValue } from "../../codec/constants.ts";
import { defaultOf, misfitOf, own } from "../../model/values.ts";

// The table of what bridges do, said again on plain values. It shares no code with the matcher or the lowering.

export const UNSUPPORTED = Symbol("unsupported");

const oldName = (current, name) => own(current.formerMembers, name)?.[0] ?? name;
const oldField = (old, field) => old.fields.find(({ name }) => name === (field.type.formerly?.[0] ?? field.name));
const struct = (entries) => Object.fromEntries(entries.filter(([, value]) => value !== undefined));
const sameValue = (a, b) => isDeepStrictEqual(withoutSigns(a), withoutSigns(b));

function withoutSigns(value) {
  if (typeof value === "number") return value + 0;
  if (typeof value !== "object") return value;
  return Object.entries(value)
    .map(([key, item]) => [key, withoutSigns(item)])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The same number in another type, or undefined. */
function asNumberOf(type, value) {
  const converted = [
    value,
    typeof value === "bigint" ? Number(value) : Number.isInteger(value) ? BigInt(value) : value,
  ];
  return converted.find((each) => !misfitOf(type, each));
}

/** What the current side should read, when the older side sends a value. */
export function forward(old, current, value) {
  const fallback = () => exactValue(current, current.fallback);
  switch (current.kind) {
    case "bool":
    case "float":
      return value;
    case "enum":
      return current.members.find(({ name }) => oldName(current, name) === value)?.name ?? fallback();
    case "text":
    case "bytes":
      return misfitOf(current, value) ? fallback() : value;
    case "array":
    case "list":
      return value.length > current.max ? fallback() : value.map((item) => forward(old.item, current.item, item));
    case "optional":
      return value === undefined ? undefined : forward(old.value, current.value, value);
    case "union": {
      const arm = current.arms.find(({ name }) => oldName(current, name) === value.kind);
      if (!arm) return fallback();
      const was = old.arms.find(({ name }) => name === value.kind);
      return arm.type ? { kind: arm.name, value: forward(was.type, arm.type, value.value) } : { kind: arm.name };
    }
    case "struct":
      return struct(
        current.fields.map((field) => {
          const was = oldField(old, field);
          return [
            field.name,
            was ? forward(was.type, field.type, own(value, was.name)) : exactValue(field.type, defaultOf(field.type)),
          ];
        }),
      );
    default:
      return asNumberOf(current, value) ?? fallback();
  }
}

/** What the older side should read, when the current side sends a value. Throws UNSUPPORTED if it must be refused. */
export function backward(old, current, value, useFallback = true) {
  const refuse = () => {
    if (!useFallback || current.fallback === undefined) throw UNSUPPORTED;
    return backward(old, current, exactValue(current, current.fallback), false);
  };
  switch (current.kind) {
    case "bool":
    case "float":
      return value;
    case "enum":
      return old.members.find(({ name }) => name === oldName(current, value))?.name ?? refuse();
    case "text":
    case "bytes":
      return misfitOf(old, value) ? refuse() : value;
    case "array":
    case "list":
      return value.length > old.max ? refuse() : value.map((item) => backward(old.item, current.item, item));
    case "optional":
      return value === undefined ? undefined : backward(old.value, current.value, value);
    case "union": {
      const was = old.arms.find(({ name }) => name === oldName(current, value.kind));
      if (!was) return refuse();
      const arm = current.arms.find(({ name }) => name === value.kind);
      return was.type ? { kind: was.name, value: backward(was.type, arm.type, value.value) } : { kind: was.name };
    }
    case "struct":
      for (const { name, type } of current.fields.filter((field) => !oldField(old, field) && !field.type.ignorable)) {
        if (!sameValue(own(value, name), exactValue(type, defaultOf(type)))) throw UNSUPPORTED;
      }
      return struct(
        old.fields.map((was) => {
          const field = current.fields.find((each) => oldField(old, each) === was);
          if (field) return [was.name, backward(was.type, field.type, own(value, field.name))];
          const removed = own(current.removed, was.name);
          return [was.name, exactValue(was.type, removed === undefined ? defaultOf(was.type) : removed)];
        }),
      );
    default:
      return asNumberOf(old, value) ?? refuse();
  }
}
