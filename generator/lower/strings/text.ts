import {
  type MessageFormatElement,
  parse,
  type PluralElement,
  type SelectElement,
  TYPE,
} from "@formatjs/icu-messageformat-parser";
import { type Diagnostic, diagnostic } from "../../model/diagnostics/index.ts";
import type { Field } from "../../model/types.ts";
import type { Translation } from "../../model/wording.ts";
import { type Branch, choicesOf, countedRange, isInteger, type Piece, type Plural, UNKNOWN } from "./pieces.ts";
import { formOf, pluralRules } from "./plurals.ts";
import { samplesOf } from "./samples.ts";

const DEEPEST = 16;

export interface TextSource extends Translation {
  /** How diagnostics name it. */
  where: string;
  args: Field[];
  hasLabels: (enumName: string) => boolean;
}

/** Turns one translation into pieces. They are complete only if there are no diagnostics. */
export class LoweredText {
  readonly diagnostics: Diagnostic[] = [];
  readonly pieces: Piece[];
  readonly source: TextSource;
  /** The arguments that it mentions, and those among them that it prints. */
  readonly mentioned = new Set<Field>();
  readonly shown = new Set<Field>();
  /** The choices around the element in hand, outermost first. */
  private readonly open: (Pick<Plural, "arg" | "offset"> | "select")[] = [];

  constructor(source: TextSource) {
    this.source = source;
    const parsed = parseText(source.text);
    if (!Array.isArray(parsed)) this.report(diagnostic("text-syntax", source.at, { where: source.where, ...parsed }));
    this.pieces = Array.isArray(parsed) ? this.lower(parsed) : [];
  }

  private report(mistake: Diagnostic): [] {
    this.diagnostics.push(mistake);
    return [];
  }

  private refuse(problem: string, fix: string): [] {
    return this.report(diagnostic("unsupported-format", this.source.at, { where: this.source.where, problem, fix }));
  }

  private lower(elements: MessageFormatElement[]): Piece[] {
    if (this.open.length > DEEPEST) return this.refuse(`nests more than ${DEEPEST} choices`, "Split the entry.");
    return elements.flatMap((element) => this.element(element));
  }

  private element(element: MessageFormatElement): Piece | [] {
    const { at, where, args } = this.source;
    if (element.type === TYPE.literal) return this.literal(revealed(element.value));
    if (element.type === TYPE.pound) {
      const plural = this.open.at(-1) as Pick<Plural, "arg" | "offset">;
      if (isInteger(plural.arg.type)) this.shown.add(plural.arg);
      return { is: "number", ...plural };
    }
    const name = revealed(element.value);
    const arg = args.find((field) => field.name === name);
    if (!arg) {
      return this.report(diagnostic("unknown-placeholder", at, { where, name, args: args.map((one) => one.name) }));
    }
    this.mentioned.add(arg);
    if (element.type === TYPE.select) return this.select(element, arg);
    if (element.type === TYPE.plural) return this.plural(element, arg);
    if (element.type === TYPE.argument) return this.value(arg);
    if (element.type === TYPE.number && !element.style && isInteger(arg.type)) return this.value(arg);
    const format = element.type === TYPE.number && element.style ? "styled number" : TYPE[element.type];
    return this.refuse(`formats ${name} as a ${format}`, `Write {${name}}. Send what needs a format as text.`);
  }

  private literal(text: string): Piece | [] {
    const plural = this.open.findLast((choice) => choice !== "select");
    if (!plural || this.open.at(-1) !== "select" || !text.includes("#")) return { is: "text", text };
    return this.refuse(
      "has a # in a select within a plural, where ICU prints it as it is",
      `Write {${plural.arg.name}}, or put the plural within the select.`,
    );
  }

  private value(arg: Field): Piece | [] {
    const { at, where, locale, hasLabels } = this.source;
    const type = arg.type.kind === "list" || arg.type.kind === "array" ? arg.type.item : arg.type;
    this.shown.add(arg);
    if (type.kind === "enum" && !hasLabels(type.name)) {
      const cause = `${where} shows ${arg.name}, but ${type.name} has no labels in ${locale}.`;
      return this.report(diagnostic("missing-label", at, { cause }));
    }
    if (isInteger(type) || type.kind === "text" || type.kind === "enum") return { is: "value", arg };
    return this.refuse(
      `shows ${arg.name}, whose type has no wording`,
      arg.type.kind === "bool"
        ? `Write {${arg.name}, select, true {…} false {…}}.`
        : "Make it an integer, text, an enum, or a list of one of these.",
    );
  }

  private branches(element: SelectElement | PluralElement, choice: (typeof this.open)[number]): Branch<string>[] {
    this.open.push(choice);
    const options = Object.entries(element.options);
    const branches = options.map(([key, { value }]) => ({ key: revealed(key), pieces: this.lower(value) }));
    this.open.pop();
    return branches;
  }

  /** Whether all the forms are among those allowed. */
  private allows(arg: Field, branches: Branch<string>[], forms: string[]): boolean {
    const { at, where } = this.source;
    const strays = branches.filter(({ key }) => !forms.includes(key));
    for (const { key } of strays) {
      this.report(diagnostic("unknown-form", at, { where, name: arg.name, form: key, forms }));
    }
    return strays.length === 0;
  }

  private lacks(arg: Field, missing: { form: string; example?: bigint }[]): void {
    const { at, where } = this.source;
    if (missing.length > 0) this.report(diagnostic("missing-form", at, { where, name: arg.name, missing }));
  }

  private select(element: SelectElement, arg: Field): Piece | [] {
    const choices = choicesOf(arg.type);
    if (!choices)
      return this.refuse(`has a select on ${arg.name}`, "Select on an enum or a bool. Count with a plural.");
    const branches = this.branches(element, "select");
    if (!this.allows(arg, branches, [...choices, "other"])) return [];
    const other = branches.find(({ key }) => key === "other")?.pieces;
    const missing = other ? [] : choices.filter((choice) => !Object.hasOwn(element.options, choice));
    this.lacks(
      arg,
      missing.map((form) => ({ form })),
    );
    const cases = branches.filter(({ key }) => key !== "other");
    // A bool has no third value, so its second case is the rest.
    if (arg.type.kind === "bool" && cases.length === 2) return { is: "select", arg, other: cases.pop()!.pieces, cases };
    return { is: "select", arg, cases, other: other ?? [{ is: "text", text: UNKNOWN }] };
  }

  private plural(element: PluralElement, arg: Field): Piece | [] {
    const range = countedRange(arg.type);
    if (!range) return this.refuse(`has a plural on ${arg.name}`, "Count an integer or a list.");
    if (element.offset < 0) return this.refuse("has a negative offset", "Use an offset of 0 or more.");
    const offset = BigInt(element.offset);
    const rules = pluralRules(this.source.locale, element.pluralType ?? "cardinal");
    const branches = this.branches(element, { arg, offset });
    const named = branches.filter(({ key }) => !key.startsWith("="));
    if (!this.allows(arg, named, [...rules.forms, "=0", "=1"])) return [];

    const exact = branches
      .flatMap(({ key, pieces }) => (key.startsWith("=") ? { key: BigInt(key.slice(1)), pieces } : []))
      .filter(({ key }) => key >= range.min && key <= range.max)
      .filter(({ key }, index, all) => all.findIndex((other) => other.key === key) === index);
    const cases = named.filter(({ key }) => rules.tests.some(({ form }) => form === key));
    const other = named.find(({ key }) => key === "other")?.pieces ?? [];
    const plural: Plural = { is: "plural", arg, offset, rules, exact, cases, other };

    const reachable = samplesOf(range, [plural]).filter((value) => !exact.some(({ key }) => key === value));
    const examples = [...reachable.filter((value) => value >= 0n), ...reachable];
    const missing = rules.forms
      .filter((form) => !Object.hasOwn(element.options, form))
      .map((form) => ({ form, example: examples.find((value) => formOf(rules, value - offset) === form) }));
    this.lacks(
      arg,
      missing.filter(({ form, example }) => example !== undefined || form === "other"),
    );
    return plural;
  }
}

// The parser lets an apostrophe quote < and >, for the sake of its tags. ICU has no tags, and "l'<b>" must keep its
// apostrophe, so the parser sees lone surrogates in their place. No valid text holds one.
const hide = (text: string): string => text.replaceAll("<", "\ud800").replaceAll(">", "\ud801");

/** A literal or a name from the parser, as it was written. */
const revealed = (text: string): string => text.replace(/\ud800/gu, "<").replace(/\ud801/gu, ">");

const PROBLEMS: Record<string, string> = {
  EXPECT_ARGUMENT_CLOSING_BRACE: "a { is not closed",
  EMPTY_ARGUMENT: "a placeholder has no name",
  MALFORMED_ARGUMENT: "a placeholder is not a plain name",
  INVALID_ARGUMENT_TYPE: "the format is not plural, selectordinal, select or number",
  DUPLICATE_PLURAL_ARGUMENT_SELECTOR: "a form is given twice",
  DUPLICATE_SELECT_ARGUMENT_SELECTOR: "a form is given twice",
  EXPECT_PLURAL_ARGUMENT_SELECTOR_FRAGMENT: "a form has no text in braces",
  EXPECT_SELECT_ARGUMENT_SELECTOR_FRAGMENT: "a form has no text in braces",
};

function parseText(text: string): MessageFormatElement[] | { problem: string; character: number } {
  try {
    return parse(hide(text), { ignoreTag: true, requiresOtherClause: false, shouldParseSkeletons: false });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { message, location } = error as SyntaxError & { location: { start: { offset: number } } };
    const problem = PROBLEMS[message] ?? message.toLowerCase().replaceAll("_", " ").replace("expect ", "expected ");
    return { problem, character: [...text.slice(0, location.start.offset)].length + 1 };
  }
}
