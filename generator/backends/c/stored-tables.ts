import { storedNames, type StoredMember, type StoredMembers, type StoredSlot } from "../../codec/stored.ts";
import { membersOf } from "../../model/members.ts";
import type { StructType, Type } from "../../model/types.ts";
import { type CNames, StaticNames } from "../../naming/c.ts";
import { hexWord } from "../shared/describe.ts";
import { INDENT } from "./context.ts";
import { integerLiteral, stringLiteral } from "./literals.ts";

/** Where a slot lies: a member of a struct or a union, or something inside that member. */
interface Site {
  owner: string;
  name: string;
  member: string;
}

const LONGEST_INLINE = 24;
const LACKING = { default: "WIRE_DEFAULT", required: "WIRE_REQUIRED" };
const NO_VALUE = (name: string): string =>
  `{"${name}", 0, 0, 0, WIRE_ABSENT, WIRE_PASS_UP, 0, NULL, WIRE_NO_NAMES, "", NULL}`;

/** Prints the tables of wp_stored.h. Each is defined once, before those that refer to it. */
export class StoredTables {
  readonly definitions: string[] = [];
  private readonly names: CNames;
  private readonly statics: StaticNames;
  private readonly byText = new Map<string, string>();
  private readonly byMembers = new Map<object, string>();

  constructor(names: CNames) {
    this.names = names;
    this.statics = new StaticNames(names);
  }

  /** The name of a record's table. It is a union with one arm, which has the record's names. */
  root({ name, keys, slot }: StoredMember, type: StructType, formerly: string[] = []): string {
    const place = `0, sizeof(${this.names.type(name)})`;
    const arm = `{"${name}", ${place}, 0, WIRE_STRUCT, WIRE_PASS_UP, ${this.members(type, slot as StoredMembers)}, NULL, NULL}`;
    const spelled = [...new Set([name, ...formerly])];
    const rows = keys.map((key, i) => nameRow(key, "0", spelled[i]!));
    const inner = `${this.define("wire_part_t", [name, "arm"], [`${arm},`])}, WIRE_NAMES(${this.define("wire_name_t", [name, "record_names"], rows)})`;
    return this.define(
      "wire_part_t",
      [name, "record"],
      [`{"${name}", ${place}, 0, WIRE_CHOICE, WIRE_PASS_UP, 1, ${inner}, NULL, NULL},`],
    );
  }

  private slot(type: Type, slot: StoredSlot, site: Site): string {
    const { owner, name, member } = site;
    const cType = this.names.type(owner);
    const inner = (of: Type, path: string, word: string): string => {
      const row = this.slot(of, (slot as { item: StoredSlot }).item, { ...site, member: member + path });
      return this.define("wire_part_t", [owner, name, word], [`${row},`]);
    };
    const shaped = (kind: string, contents: string, head = "0"): string =>
      `{"${name}", WIRE_AT(${cType}, ${member}), ${head}, ` +
      `WIRE_${kind}, ${slot.lacking ? LACKING[slot.lacking] : "WIRE_PASS_UP"}, ${contents}, ${this.constant(slot.initial, site)}, ${this.constant(slot.lacking && (slot.fallback ?? slot.initial), site)}}`;
    const sizeOf = (path: string): string => `WIRE_SIZE(${cType}, ${member}${path})`;
    const plain = (limit: number | string, pointer = "NULL"): string => `${limit}, ${pointer}, WIRE_NO_NAMES`;
    switch (type.kind) {
      case "bool":
      case "int":
      case "uint":
      case "sint":
      case "scaled": {
        const { kind, min, max, scale } = slot as StoredSlot & { kind: "int" };
        const row = `{${integerLiteral(BigInt(min))}, ${integerLiteral(BigInt(max) - BigInt(min))}},`;
        const range = this.define("wire_range_t", ["range", `${min}_to_${max}`.replaceAll("-", "minus_")], [row]);
        return shaped(kind.toUpperCase(), plain(scale ? `${hexWord(scale.key)}u` : 0, range), sizeOf(""));
      }
      case "float":
        return shaped("FLOAT", plain(0), sizeOf(""));
      case "text":
        return shaped("TEXT", plain(type.max), "1");
      case "bytes":
        return shaped("BYTES", plain(type.max), sizeOf(".count"));
      case "list":
        return shaped("LIST", plain(type.max, inner(type.item, ".items[0]", "item")), sizeOf(".count"));
      case "array":
        return shaped("ARRAY", plain(type.length, inner(type.item, "[0]", "item")));
      case "optional":
        return shaped("OPTIONAL", plain(0, inner(type.value, ".value", "value")), sizeOf(".present"));
      case "struct":
        return shaped("STRUCT", this.members(type, slot as StoredMembers));
      case "enum":
      case "union":
        return shaped(
          "CHOICE",
          this.members(type, slot as StoredMembers),
          sizeOf(type.kind === "union" ? ".kind" : ""),
        );
    }
  }

  /** A slot's `limit`, `inner`, `names` and `name_count`. */
  private members(type: Type & { name: string }, { members, removed = [] }: StoredMembers): string {
    if (this.byMembers.has(members)) return this.byMembers.get(members)!;
    const spelled = storedNames(type);
    const number = (name: string, index: number): string =>
      type.kind === "struct" ? String(index) : this.names.macro(type.name, name);
    const rows = [
      ...members.flatMap(({ name, keys }, i) =>
        keys.map((key, k) => nameRow(key, number(name, i), spelled.members[i]![k]!)),
      ),
      ...removed.map((key, i) => nameRow(key, "WIRE_REMOVED", spelled.removed[i]!)),
    ];
    const slots = membersOf(type).flatMap(({ name, ...part }, i) => {
      if (!("type" in part)) return [];
      if (!part.type) return `${NO_VALUE(name)},`;
      const member = (type.kind === "union" ? "value." : "") + this.names.member(name, part.type);
      return `${this.slot(part.type, members[i]!.slot!, { owner: type.name, name, member })},`;
    });
    const inner =
      slots.length > 0
        ? this.define("wire_part_t", [type.name, type.kind === "union" ? "arms" : "fields"], slots)
        : "NULL";
    const names =
      rows.length > 0 ? `WIRE_NAMES(${this.define("wire_name_t", [type.name, "names"], rows)})` : "WIRE_NO_NAMES";
    this.byMembers.set(members, `${members.length}, ${inner}, ${names}`);
    return this.byMembers.get(members)!;
  }

  private constant(bytes: readonly number[] | undefined, { owner, name }: Site): string {
    if (!bytes) return "NULL";
    if (bytes.length <= LONGEST_INLINE) return stringLiteral(Uint8Array.from(bytes));
    return `(const char *)${this.define("uint8_t", [owner, name, "constant"], [`${bytes.join(", ")},`])}`;
  }

  private define(type: string, words: string[], rows: string[]): string {
    const text = `{\n${rows.map((row) => `${INDENT}${row}\n`).join("")}};`;
    if (!this.byText.has(text)) {
      const name = this.statics.fresh("s", ...words);
      this.byText.set(text, name);
      this.definitions.push(`static const ${type} ${name}[] = ${text}`);
    }
    return this.byText.get(text)!;
  }
}

function nameRow(key: number, number: string, name: string): string {
  // A former name can be any text.
  return `{${hexWord(key)}u, ${number}}, /* ${name.replace(/[^\w.]/g, "_")} */`;
}
