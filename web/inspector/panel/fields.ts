// The inputs for a value of any type. Values are JSON, as the model stores them, and the device's thread checks them.
import { fromRaw, isBigint, rangeOf } from "../../../generator/model/integers.ts";
import type { Json, Type } from "../../../generator/model/types.ts";
import { isObject, own, plainValueOf } from "../../../generator/model/values.ts";
import { make } from "../view/dom.ts";

export interface Editor {
  element: HTMLElement;
  read(): Json;
}

type Of<Kind> = Extract<Type, { kind: Kind }>;

/** Longer lists are drawn when they are opened. */
const MOST_OPEN = 8;

function input(label: string, properties: Record<string, string | boolean>): HTMLInputElement {
  return Object.assign(make("input", ""), { ariaLabel: label, spellcheck: false, autocapitalize: "off" }, properties);
}

function menu(label: string, names: string[], chosen: unknown): HTMLSelectElement {
  const select = make("select", "", ...names.map((name) => new Option(name, name, false, name === chosen)));
  return Object.assign(select, { ariaLabel: label });
}

/** Its click counts as input, as typing does. */
function button(text: string, label: string, act: () => void): HTMLButtonElement {
  const element = Object.assign(make("button", "", text), { type: "button", ariaLabel: label });
  element.onclick = () => {
    element.dispatchEvent(new Event("input", { bubbles: true }));
    act();
  };
  return element;
}

export function editorOf(type: Type, value: Json, label: string): Editor {
  switch (type.kind) {
    case "bool": {
      const element = input(label, { type: "checkbox", checked: value === true });
      return { element, read: () => element.checked };
    }
    case "int":
    case "uint":
    case "sint":
    case "scaled": {
      const range = rangeOf(type.kind === "scaled" ? type.raw : type);
      if (type.kind !== "scaled" && isBigint(type)) {
        const element = input(label, { value: String(value), required: true, pattern: "-?\\d+" });
        return { element, read: () => element.value };
      }
      const ends = [range.min, range.max].map((end) =>
        type.kind === "scaled" ? fromRaw(type, Number(end)) : Number(end),
      );
      const [min, max] = ends.sort((a, b) => a - b).map(String) as [string, string];
      const step = type.kind === "scaled" ? "any" : "1";
      const element = input(label, { type: "number", min, max, step, value: String(value), required: true });
      return {
        element: make("span", "inline", element, make("small", "", `${min} to ${max}`)),
        read: () => element.valueAsNumber,
      };
    }
    case "float": {
      const element = input(label, { value: String(value), required: true });
      return { element, read: () => (Number.isFinite(Number(element.value)) ? Number(element.value) : element.value) };
    }
    case "enum": {
      const element = menu(
        label,
        type.members.map(({ name }) => name),
        value,
      );
      return { element, read: () => element.value };
    }
    case "text": {
      // An input would drop the line ends of a text that has some.
      const isLong = String(value).includes("\n") && !type.writeOnly;
      const element = isLong ? make("textarea", "") : input(label, { type: type.writeOnly ? "password" : "text" });
      Object.assign(element, { ariaLabel: label, value, placeholder: `up to ${type.max} bytes` });
      return { element, read: () => element.value };
    }
    case "bytes": {
      const hex = (value as number[]).map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
      const element = input(label, {
        value: hex,
        pattern: "\\s*([0-9a-fA-F]{2}\\s*)*",
        placeholder: "hex, such as 01 ff",
      });
      if (type.writeOnly) element.type = "password";
      return { element, read: () => (element.value.match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16)) };
    }
    case "optional": {
      const box = input(`${label} is present`, { type: "checkbox", checked: value !== null });
      const head = make("label", "", box, " present");
      return switched(head, box, value, () => (box.checked ? type.value : null), label);
    }
    case "union": {
      const { kind, value: inner = null } = value as { kind: string; value?: Json };
      const select = menu(
        label,
        type.arms.map(({ name }) => name),
        kind,
      );
      const armType = (): Type | null => type.arms[select.selectedIndex]!.type;
      const { element, read } = switched(select, select, inner, armType, `${label} value`);
      return { element, read: () => ({ kind: select.value, ...(armType() && { value: read() }) }) };
    }
    case "struct":
      return structEditor(type, value, label);
    case "array":
    case "list":
      return listEditor(type, value as Json[], label);
  }
}

/** A control, and under it the inputs for the type that it selects. */
function switched(
  head: HTMLElement,
  control: HTMLElement,
  value: Json,
  typeOf: () => Type | null,
  label: string,
): Editor {
  const element = make("div", "stack");
  let inner: Editor | null;
  const draw = (given: Json): void => {
    const type = typeOf();
    inner?.element.remove();
    inner = type && editorOf(type, given ?? plainValueOf(type), label);
    if (inner) element.append(inner.element);
  };
  element.append(head);
  control.addEventListener("change", () => draw(null));
  draw(value);
  return { element, read: () => inner?.read() ?? null };
}

function structEditor({ fields }: Of<"struct">, value: Json, label: string): Editor {
  const given = (isObject(value) ? value : {}) as Record<string, Json>;
  const editors = fields.map(({ name, type }) =>
    editorOf(type, own(given, name) ?? null, label ? `${label}.${name}` : name),
  );
  const rows = fields.map(({ name, doc = "" }, index) =>
    make("div", "field", Object.assign(make("span", "key", name), { title: doc }), editors[index]!.element),
  );
  return {
    element: make("div", "struct", ...rows),
    read: () => Object.fromEntries(fields.map(({ name }, index) => [name, editors[index]!.read()])),
  };
}

function listEditor(type: Of<"array" | "list">, given: Json[], label: string): Editor {
  const [summary, rows] = [make("summary", ""), make("div", "stack")];
  const element = make("details", "", summary, rows);
  let editors: Editor[] | undefined;
  const read = (): Json[] => editors?.map((editor) => editor.read()) ?? given;
  const draw = (items: Json[]): void => {
    summary.textContent = `${items.length}${type.kind === "list" ? ` of ${type.max}` : ""} items`;
    if (!element.open) return;
    editors = items.map((item, index) => editorOf(type.item, item, `${label}[${index}]`));
    const remover = (index: number): HTMLElement[] =>
      type.kind === "list" ? [button("×", `Remove ${label}[${index}]`, () => draw(read().toSpliced(index, 1)))] : [];
    rows.replaceChildren();
    for (const [index, editor] of editors.entries())
      rows.append(make("div", "item", make("small", "", String(index)), editor.element, ...remover(index)));
    if (type.kind === "list" && items.length < type.max)
      rows.append(button("Add", `Add to ${label}`, () => draw([...read(), plainValueOf(type.item)])));
  };
  element.open = given.length <= MOST_OPEN;
  element.ontoggle = () => editors ?? draw(given);
  draw(given);
  return { element, read };
}
