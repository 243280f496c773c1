// The functions that walk over synced state in C. model/changes.ts has the types of the changes that they make and read.
import { exactValue } from "../../../codec/constants.ts";
import { isLeaf } from "../../../model/changes.ts";
import { rangeOf } from "../../../model/integers.ts";
import { snakeCase } from "../../../model/names.ts";
import type { ArrayType, ListType, Type } from "../../../model/types.ts";
import { plainValueOf } from "../../../model/values.ts";
import type { CNames } from "../../../naming/c.ts";
import { avoiding } from "../../../naming/claim.ts";
import { Code, sum } from "../../shared/code.ts";
import { CPrinter } from "../codec-printer.ts";
import { symbolsOf } from "../codecs.ts";
import { definition, INDENT, type CContext } from "../context.ts";
import { countType, storageRange } from "../declarations.ts";
import { switchOn, type Case } from "../lines.ts";
import { integerLiteral } from "../literals.ts";
import { At, bitsOf, capacityOf, holdsSecret, strideOf } from "./state.ts";

type Verb = "check" | "hide" | "mark" | "collect" | "apply";

/** Each walk's result and values. All but a `change` are of the state's type. */
const WALKS: Record<Verb, { gives: "error" | "void" | "bool"; takes: string[] }> = {
  check: { gives: "error", takes: ["const value"] },
  hide: { gives: "void", takes: ["value"] },
  mark: { gives: "void", takes: ["const before", "const after"] },
  collect: { gives: "void", takes: ["const before", "const after", "change"] },
  apply: { gives: "bool", takes: ["const base", "next", "const change"] },
};

/** Prints each function when it is first asked for. A struct or a union has one for each walk, and all else is inline. */
export class Walkers {
  /** Each before its callers. */
  readonly functions: string[] = [];
  private readonly known = new Map<string, string>();
  private readonly context: CContext;
  private readonly names: CNames;
  private code = new Code(INDENT);

  constructor(context: CContext) {
    [this.context, this.names] = [context, context.names];
  }

  /** The statements that give `*value` its first state. */
  initial(state: Type): string {
    return CPrinter.assignment(state, exactValue(state, plainValueOf(state)), symbolsOf(this.context));
  }

  functionOf(verb: Verb, type: Type, change?: Type): string {
    const key = `${verb} ${type.name} ${change?.name}`;
    if (this.known.has(key)) return this.known.get(key)!;
    const { names } = this;
    const { gives, takes } = WALKS[verb];
    const name = avoiding(`wire_${verb}_in_${snakeCase((change ?? type).name!)}`, (each) =>
      [...this.known.values()].includes(each),
    );
    this.known.set(key, name);
    const values = takes.map((each) => {
      const own = each.replace("const ", "");
      return new At(own === "change" ? change! : type, `*${own}`, names);
    });
    const [outer, code] = [this.code, (this.code = new Code(INDENT))];
    const [first, second, third] = values as [At, At, At];
    if (verb === "check" || verb === "hide") this[verb](first);
    else if (verb === "mark") this.mark(first, second, "at");
    else this[verb](first, second, third, "at");
    if (gives !== "void") code.line(`return ${gives === "bool" ? "true" : names.ok};`);
    this.code = outer;

    const walk = takes.length > 1 ? ["size_t at", `${names.prefix}_link_state_walk_t *walk`] : [];
    const parameters = [
      ...values.map(
        (each, at) => `${takes[at]!.startsWith("const") ? "const " : ""}${names.type(each.type.name!)} ${each}`,
      ),
      ...walk,
    ];
    const unused = parameters
      .map((each) => /\w+$/.exec(each)![0])
      .filter((each) => !new RegExp(`(?<![.>\\w])${each}\\b`).test(String(code)))
      .map((each) => `${INDENT}(void)${each};`);
    const head = `static ${gives === "error" ? names.errorType : gives} ${name}(${parameters.join(", ")})`;
    this.functions.push(definition(head, [...unused, String(code)].filter(Boolean).join("\n")));
    return name;
  }

  /** The call for a struct or a union, unless its own function is being printed. */
  private call(verb: Verb, values: At[], at?: string): string | undefined {
    const { type, text } = values[0]!;
    if ((type.kind !== "struct" && type.kind !== "union") || /^\*(value|before|base)$/.test(text)) return undefined;
    const parameters = [...values.map(({ address }) => address), ...(at ? [at, "walk"] : [])];
    return `${this.functionOf(verb, type, values[2]?.type)}(${parameters.join(", ")})`;
  }

  private link(word: string): string {
    return `${this.names.prefix}_link_${word}`;
  }

  private isMarked(at: string, bits = 1): string {
    return `${this.link("any_marked")}(walk->bits, ${at}, ${bits})`;
  }

  private copy(to: At, from: At): void {
    const isScalar = isLeaf(to.type) && to.type.kind !== "text" && to.type.kind !== "bytes";
    this.code.line(isScalar ? `${to} = ${from};` : `memmove(${to.address}, ${from.address}, sizeof ${to});`);
  }

  /** Each field with its first bit, or each arm that has a value under a switch. */
  private parts(value: At, at: string, visit: (name: string, at: string, type: Type) => void): void {
    const { type } = value;
    const { code } = this;
    if (type.kind === "struct") {
      type.fields.reduce(
        (offset, field) => (visit(field.name, sum(at, offset), field.type), offset + bitsOf(field.type)),
        0,
      );
    } else if (type.kind === "union") {
      const cases = type.arms.flatMap(({ name, type: arm }): Case[] =>
        arm ? [[value.kind(name), () => (visit(name, sum(at, 1), arm), code.line("break;"))]] : [],
      );
      if (cases.length > 0) switchOn(code, value.dot("kind"), cases, "break;");
    }
  }

  private loop(test: (index: string) => string, write: (index: string) => void): void {
    const index = this.code.variable("i");
    const lines = this.code.captured(() => write(index));
    if (lines.length > 0) this.code.braced(`for (size_t ${index} = 0; ${test(index)}; ${index}++)`, lines);
  }

  /** Whatever is inside a container. */
  private inside(value: At, visit: (inner: At) => void): void {
    const { type } = value;
    if (type.kind === "list" || type.kind === "array")
      return this.loop(
        (i) => `${i} < ${value.count}`,
        (i) => visit(value.item(i)),
      );
    if (type.kind !== "optional") return this.parts(value, "", (name) => visit(value.part(name)));
    const lines = this.code.captured(() => visit(value.value));
    if (lines.length > 0) this.code.braced(`if (${value.dot("present")})`, lines);
  }

  /** Refuses what an encoder would. */
  private check(value: At): void {
    const { code, names } = this;
    const { type } = value;
    const refuse = (test: string, error: Parameters<CNames["error"]>[0]): void =>
      code.when(test, `return ${names.error(error)};`);
    const isNamed = (enumType: string, text: string): string => `*${names.nameFunction(enumType)}(${text}) == '?'`;
    const call = this.call("check", [value]);
    if (call) {
      return code.block("", () => {
        code.line(`const ${names.errorType} err = ${call};`);
        code.when(`err != ${names.ok}`, "return err;");
      });
    }
    if (type.kind === "int" || type.kind === "uint" || type.kind === "sint" || type.kind === "scaled") {
      const range = rangeOf(type.kind === "scaled" ? type.raw : type);
      const { min, max } = storageRange(range);
      const below = range.min > min && `${value} < ${integerLiteral(range.min)}`;
      const test = [below, range.max < max && `${value} > ${integerLiteral(range.max)}`].filter(Boolean).join(" || ");
      if (test) refuse(test, "OUT_OF_RANGE");
    } else if (type.kind === "enum") refuse(isNamed(names.type(type.name), value.text), "UNKNOWN_MEMBER");
    else if (type.kind === "union") refuse(isNamed(names.kindType(type.name), value.dot("kind")), "UNKNOWN_ARM");
    else if (type.kind === "text") {
      refuse(`wire_text_length(${value}, ${type.max + 1}) > ${type.max}`, "TOO_LONG");
      refuse(`wire_text_size(${value}, ${type.max + 1}) == WIRE_BAD_TEXT`, "BAD_TEXT");
    } else if (
      (type.kind === "list" || type.kind === "bytes") &&
      storageRange({ min: 0n, max: BigInt(type.max) }).max > type.max
    )
      refuse(`${value.count} > ${type.max}`, "TOO_LONG");
    this.inside(value, (inner) => this.check(inner));
  }

  /** Empties the secrets. */
  private hide(value: At): void {
    if (!holdsSecret(value.type)) return;
    const call = value.type.writeOnly ? `memset(${value.address}, 0, sizeof ${value})` : this.call("hide", [value]);
    if (call) this.code.line(`${call};`);
    else this.inside(value, (inner) => this.hide(inner));
  }

  private differs(a: At, b: At): string {
    const shown = (test: string): string => (a.type.writeOnly ? `(!walk->hides && (${test}))` : test);
    switch (a.type.kind) {
      case "text":
        return shown(`memcmp(${a}, ${b}, wire_text_length(${a}, ${a.type.max}) + 1) != 0`);
      case "bytes":
        return shown(`${a.count} != ${b.count} || memcmp(${a.dot("items")}, ${b.dot("items")}, ${a.count}) != 0`);
      case "float":
        return `wire_f${a.type.bits}_bits(${a}) != wire_f${a.type.bits}_bits(${b})`;
      default:
        return `${a} != ${b}`;
    }
  }

  /** Sets the bit of each part that differs. */
  private mark(before: At, after: At, at: string): void {
    const { code } = this;
    const { type } = before;
    const markIf = (test: string, bit = at): void => code.when(test, `${this.link("mark")}(walk, ${bit});`);
    const call = this.call("mark", [before, after], at);
    if (call) return code.line(`${call};`);
    if (isLeaf(type)) return markIf(this.differs(before, after));
    if (type.kind === "list" || type.kind === "array") {
      if (type.kind === "list") markIf(`${before.count} != ${after.count}`);
      return this.loop(
        (i) => `${i} < ${after.count}`,
        (i) => {
          const [bit, isNew] = [this.itemBit(type, at, i), type.kind === "list" && `${i} >= ${before.count}`];
          if (isLeaf(type.item))
            return markIf([isNew, this.differs(before.item(i), after.item(i))].filter(Boolean).join(" || "), bit);
          const inner = (): void => this.mark(before.item(i), after.item(i), sum(bit, 1));
          if (!isNew) return inner();
          code.block(`if (${isNew})`, () => code.line(`${this.link("mark")}(walk, ${bit});`));
          code.block("else", inner);
        },
      );
    }
    const parts = (): void => this.parts(after, at, (name, bit) => this.mark(before.part(name), after.part(name), bit));
    if (type.kind === "struct") return parts();
    const tag = type.kind === "union" ? "kind" : "present";
    code.block(`if (${before.dot(tag)} != ${after.dot(tag)})`, () => code.line(`${this.link("mark")}(walk, ${at});`));
    if (type.kind !== "optional") return code.block("else", parts);
    code.block(`else if (${after.dot(tag)})`, () =>
      this.mark(before.value, after.value, sum(at, isLeaf(type.value) ? 0 : 1)),
    );
  }

  private itemBit(type: ListType | ArrayType, at: string, index: string): string {
    return sum(at, 1, strideOf(type) === 1 ? index : `${index} * ${strideOf(type)}u`);
  }

  /** Makes a change one that replaces the value. */
  private put(change: At, value: At): void {
    this.code.line(`${change.dot("kind")} = ${change.kind("Put")};`);
    this.copy(change.part("Put"), value);
    if (holdsSecret(value.type)) this.code.block("if (walk->hides)", () => this.hide(change.part("Put")));
  }

  /** Fills in the change to a value that has a bit set. */
  private collect(before: At, after: At, change: At, at: string): void {
    const { code } = this;
    const { type } = before;
    const call = this.call("collect", [before, after, change], at);
    if (call) return code.line(`${call};`);
    if (isLeaf(type)) return this.copy(change, after);
    const edit = (action: At): At => (
      code.line(`${action.dot("kind")} = ${action.kind("Edit")};`),
      action.part("Edit")
    );
    const parts = (edits: At): void =>
      this.parts(after, at, (name, bit, inner) => {
        const present = edits.part(name).dot("present");
        code.line(`${present} = ${this.isMarked(bit, bitsOf(inner))};`);
        code.block(`if (${present})`, () =>
          this.collect(before.part(name), after.part(name), edits.part(name).value, bit),
        );
      });
    if (type.kind === "struct") return parts(change);
    if (type.kind === "optional") {
      code.block(`if (!${after.dot("present")})`, () => code.line(`${change.dot("kind")} = ${change.kind("Absent")};`));
      code.block(isLeaf(type.value) ? "else" : `else if (${this.isMarked(at)})`, () => this.put(change, after.value));
      if (!isLeaf(type.value))
        code.block("else", () => this.collect(before.value, after.value, edit(change), sum(at, 1)));
    } else if (type.kind === "union") {
      code.block(`if (${this.isMarked(at)})`, () => this.put(change, after));
      code.block("else", () => {
        code.line(`memset(${change.part("Edit").address}, 0, sizeof ${change.part("Edit")});`);
        parts(edit(change));
      });
    } else if (type.kind === "list" || type.kind === "array") {
      const [count, entries] = [change.part("count"), change.part("entries")];
      code.line(`${change.part("was")} = ${before.count};`);
      code.line(
        `${count.dot("present")} = ${this.isMarked(at)};\n${count.value} = ${after.count};\n${entries.count} = 0;`,
      );
      this.loop(
        (i) => `${i} < ${after.count}`,
        (i) => {
          const bit = this.itemBit(type, at, i);
          code.when(`!${this.isMarked(bit, strideOf(type))}`, "continue;");
          const entry = this.entry(entries, `${entries.count}++`, "");
          code.line(`${entry.part("at")} = (${countType(capacityOf(type) - 1)})${i};`);
          if (isLeaf(type.item)) {
            this.copy(entry.part("value"), after.item(i));
            return holdsSecret(type.item)
              ? code.block("if (walk->hides)", () => this.hide(entry.part("value")))
              : undefined;
          }
          code.line(`${entry.part("from").dot("present")} = false;`);
          code.block(`if (${this.isMarked(bit)})`, () => this.put(entry.part("change"), after.item(i)));
          code.block("else", () =>
            this.collect(before.item(i), after.item(i), edit(entry.part("change")), sum(bit, 1)),
          );
        },
      );
    }
  }

  private entry(entries: At, index: string, qualifier: string): At {
    const [item, name] = [entries.item(index), this.code.variable("entry")];
    this.code.line(`${qualifier}${this.names.type(item.type.name!)} *${name} = ${item.address};`);
    return new At(item.type, `*${name}`, this.names);
  }

  /** `next` starts as a copy of `base`, or is `base` itself. Returns false if the change is stale. */
  private apply(base: At, next: At, change: At, at: string): void {
    const { code } = this;
    const { type } = base;
    const call = this.call("apply", [base, next, change], at);
    if (call) return code.when(`!${call}`, "return false;");
    if (isLeaf(type)) return this.copy(next, change);
    const is = (action: At, arm: string): string => `${action.dot("kind")} == ${action.kind(arm)}`;
    const part = (edits: At, name: string, bit: string, test?: string): void =>
      code.block(`if (${edits.part(name).dot("present")})`, () => {
        if (test) code.when(test, "return false;");
        this.apply(base.part(name), next.part(name), edits.part(name).value, bit);
      });
    if (type.kind === "struct") return this.parts(base, at, (name, bit) => part(change, name, bit));
    if (type.kind !== "optional" || !isLeaf(type.value))
      code.when(`!${this.link("is_as_seen")}(walk, ${at})`, "return false;");
    if (type.kind === "union") {
      code.block(`if (${is(change, "Put")})`, () => this.copy(next, change.part("Put")));
      code.block("else", () => {
        for (const { name, type: arm } of type.arms)
          if (arm) part(change.part("Edit"), name, sum(at, 1), `${base.dot("kind")} != ${base.kind(name)}`);
      });
    } else if (type.kind === "optional") {
      code.block(`if (${is(change, "Put")})`, () => this.copy(next.value, change.part("Put")));
      if (!isLeaf(type.value)) {
        code.block(`else if (${is(change, "Edit")})`, () => {
          code.when(`!${base.dot("present")}`, "return false;");
          this.apply(base.value, next.value, change.part("Edit"), sum(at, 1));
        });
      }
      code.line(`${next.dot("present")} = ${change.dot("kind")} != ${change.kind("Absent")};`);
    } else if (type.kind === "list" || type.kind === "array")
      code.block("", () => this.applyItems(type, base, next, change, at));
  }

  private applyItems(type: ListType | ArrayType, base: At, next: At, change: At, at: string): void {
    const { code } = this;
    const [count, entries, list] = [change.part("count"), change.part("entries"), code.variable("list")];
    const [items, resizes] = [`&${list}, walk`, count.dot("present")];
    code.line(
      `${this.link("list_entries_t")} ${list} = {${at}, ${base.count}, (size_t)(${resizes} ? ${count.value} : ${base.count}), 0, 0, ${resizes}};`,
    );
    this.loop(
      (i) => `${i} < ${entries.count}`,
      (i) => {
        const entry = this.entry(entries, i, "const ");
        const to = entry.part("at").text;
        if (isLeaf(type.item)) {
          code.when(`!${this.link("take_item")}(&${list}, ${to})`, "return false;");
          return this.copy(next.item(to), entry.part("value"));
        }
        const [action, moved, from] = [entry.part("change"), entry.part("from"), code.variable("from")];
        const [isNew, isEdit] = ["Put", "Edit"].map((arm) => `${action.dot("kind")} == ${action.kind(arm)}`);
        code.line(`const size_t ${from} = ${isNew} ? SIZE_MAX : ${moved.dot("present")} ? ${moved.value} : ${to};`);
        code.when(
          `!${this.link("take_item")}(&${list}, ${to}) || !${this.link("move_item")}(${items}, ${from}, ${isEdit})`,
          "return false;",
        );
        code.block(`if (${isNew})`, () => this.copy(next.item(to), action.part("Put")));
        code.block("else", () => this.copy(next.item(to), base.item(from)));
        code.block(`if (${isEdit})`, () =>
          this.apply(base.item(from), next.item(to), action.part("Edit"), sum(this.itemBit(type, at, from), 1)),
        );
      },
    );
    code.when(`!${this.link("end_items")}(${items}, ${change.part("was")})`, "return false;");
    if (type.kind === "list") code.line(`${next.count} = (${countType(type.max)})${list}.count;`);
  }
}
