import { type Recipe, recipeOf } from "../../dsl/language/declared.ts";
import { diagnostic } from "../model/diagnostics/index.ts";
import { LIMITS } from "../model/sizes.ts";
import type { Protocol } from "../model/protocol.ts";
import type { Described, NamedType, Position, Type } from "../model/types.ts";
import { Call, type SourceFacts } from "./call.ts";
import type { Export } from "./run.ts";
import { chooseNames, folded, type Claim, type UseSite } from "./names.ts";
import { merged, readModifiers } from "./readers/modifiers.ts";
import { described, positionOf } from "./syntax.ts";
import { isReadyMade } from "./trace.ts";

/** A declared value, as its reader gets it. */
export interface Subject {
  /** Its identity: the owner of the types in it, and the key to its name. */
  core: object;
  call: Call;
}

/** Reads a kind of type, without its name, doc, position and modifiers. Returns undefined after a mistake. */
export type TypeReader = (subject: Subject, reading: Reading) => Type | undefined;

/** What a protocol holds beside types: a message, a record, a table or a machine. */
export interface Definition extends Described {
  name: string;
  formerly?: string[];
  cosmetic?: true;
}

/** Reads a kind of definition, and adds it to the protocol. `base` has its doc and position. Returns undefined after a mistake. */
export type DefinitionReader = (subject: Subject & { base: Definition }, reading: Reading) => Definition | undefined;

export interface Readers {
  types: Record<string, TypeReader>;
  definitions: Record<string, DefinitionReader>;
}

interface ReadType {
  /** The bare type, under its core, and each modified copy. */
  variants: Map<object, Type>;
  /** How many containers nest in it. */
  height: number;
  faulty: boolean;
}

const HAS_C_NAME = ["enum", "struct", "union", "scaled"];

/** Turns declared values into the model, each once. Names depend on the whole protocol, so they are empty until `finish`. */
export class Reading {
  readonly protocol: Protocol;
  readonly source: SourceFacts;
  /** What the format gives as its envelope, which each message reads for itself. */
  declaredEnvelope: unknown;
  readonly #readers: Readers;
  readonly #types = new Map<object, ReadType>();
  readonly #definitions = new Map<object, Definition | undefined>();
  readonly #claims = new Map<object, Claim>();
  readonly #onNamed: [object, (name: string) => void][] = [];
  /** Types that may get a name, each after those that it contains. */
  readonly #listed: (() => Type)[] = [];
  readonly #later: (() => void)[] = [];
  readonly #onceNamed: (() => void)[] = [];
  readonly #takenNames = new Set<string>();
  readonly #serials = new Map<Definition, number>();
  readonly #faulty = new WeakSet<Type>();
  /** The types that are being read, outermost first. */
  readonly #open: ReadType[] = [];
  readonly #exportedAs = new Map<object, object>();
  #tooDeep = false;

  constructor(protocol: Protocol, source: SourceFacts, readers: Readers) {
    this.protocol = protocol;
    this.source = source;
    this.#readers = readers;
  }

  isType(value: unknown): boolean {
    return Object.hasOwn(this.#readers.types, recipeOf(value)?.kind ?? "");
  }

  isDefinition(value: unknown): boolean {
    return Object.hasOwn(this.#readers.definitions, recipeOf(value)?.kind ?? "");
  }

  /** Whether a type stands in for a mistaken one, or holds such a type. Values cannot be judged against it. */
  isFaulty(type: Type): boolean {
    return this.#faulty.has(type);
  }

  /** The type that an argument of `call` describes. After a mistake it is a placeholder, so that reading goes on. */
  type(value: unknown, call: Call, what: string, site: UseSite, at = call.at): Type {
    if (this.isType(value)) {
      if (this.isDefinition(value)) this.definition(this.#declared(recipeOf(value)!.core));
      return this.#variant(value as object, site, at);
    }
    call.refuse(value, what, "a type such as u8 or int(0, 9)", at);
    return this.#placeholder();
  }

  /** Reads a type that adds no level of nesting to the one being read, such as the integer under a scale. */
  flat(read: () => Type): Type {
    const outer = this.#open.pop()!;
    const type = read();
    this.#open.push(outer);
    return type;
  }

  exportedType(value: object, at: Position | undefined): void {
    const { core } = recipeOf(value)!;
    const [holder] = this.source.trace.holdersOf(core);
    if (holder?.value === value) this.#exportedAs.set(core, value);
    this.#variant(value, undefined, at);
  }

  /** A record is also a struct of the same name. */
  typeOfRecord(core: object, at: Position | undefined): Type {
    this.#exportedAs.set(core, this.#declared(core));
    return this.#variant(this.#declared(core), undefined, at);
  }

  /** The model of a message, record or table, which thereby joins the protocol. */
  definition(value: object, key?: string): Definition | undefined {
    const recipe = recipeOf(value)!;
    const { core, kind } = recipe;
    if (!this.#definitions.has(core)) this.#readDefinition(recipe, key);
    const definition = this.#definitions.get(core);
    for (const { name, args, result } of definition ? recipe.modifiers : []) {
      if (name === "cosmetic") definition!.cosmetic = true;
      else if (name === "formerly") {
        const names = new Call(this.source, result, args, definition!.at).strings(
          args,
          `A former name of this ${kind}`,
        );
        definition!.formerly = merged(definition!.formerly, names);
      }
    }
    return definition;
  }

  /** Adds a type that no builder made, such as a message's struct, to the protocol's types. Call it after reading what it holds. */
  addType(type: NamedType, core: object, nameOf = (name: string): string => name): void {
    this.#listed.push(() => type);
    this.whenNamed(core, (name) => (type.name = nameOf(name)));
  }

  /** Names a type after its owner, wherever it is first used, unless the user gave it a name. */
  nameAfter(core: object, owner: object, label: string): void {
    const claim = this.#claims.get(core) ?? { isType: true, required: true };
    this.#claims.set(core, Object.assign(claim, { site: { owner, label, kind: "owned" as const } }));
  }

  /** Calls back with the name of a type or definition, if it gets one. */
  whenNamed(core: object, use: (name: string) => void): void {
    this.#onNamed.push([core, use]);
  }

  /** Runs after the exports are read, so that a long chain of references needs no deep stack. */
  later(job: () => void): void {
    this.#later.push(job);
  }

  /** Runs last, when all that was declared has its name and its place. */
  onceNamed(job: () => void): void {
    this.#onceNamed.push(job);
  }

  /** Adds a type that follows from declared ones, after those. Its name gives way to theirs. */
  addDerivedType<T extends NamedType>(type: T): T {
    const symbols = (name: string): string[] =>
      [name, ...(type.kind === "union" ? type.arms.map((arm) => name + arm.name) : [])].map(folded);
    const stem = type.name;
    for (let n = 2; symbols(type.name).some((each) => this.#takenNames.has(each)); n++) type.name = stem + n;
    for (const each of symbols(type.name)) this.#takenNames.add(each);
    this.protocol.types.push(type);
    return type;
  }

  finish(exports: Export[]): void {
    for (const job of this.#later) job();
    const names = chooseNames(this.#claims, exports, this.source.trace);
    for (const [core, definition] of this.#definitions) {
      if (names.has(core) || !definition) continue;
      this.source.diagnostics.push(diagnostic("unnamed", definition.at, { kind: recipeOf(core)!.kind }));
      names.set(core, `Unnamed${names.size}`);
    }
    for (const [core, use] of this.#onNamed) if (names.has(core)) use(names.get(core)!);
    this.protocol.types = this.#listed.map((get) => get()).filter((type): type is NamedType => Boolean(type.name));
    const { messages, records, tables, machines = [] } = this.protocol;
    for (const definitions of [messages, records, tables, machines]) {
      definitions.sort((a, b) => this.#serials.get(a)! - this.#serials.get(b)!);
    }
    const { constants, types } = this.protocol;
    for (const { name } of [...constants, ...types, ...messages, ...tables, ...machines])
      this.#takenNames.add(folded(name));
    for (const job of this.#onceNamed) job();
  }

  /** A value as its own const holds it, with the modifiers that were written there. */
  #declared(core: object): object {
    return (this.source.trace.holdersOf(core)[0]?.value as object | undefined) ?? core;
  }

  #readDefinition({ core, kind, args, serial }: Recipe, key: string | undefined): void {
    this.#claims.set(core, { isType: false, required: false, key });
    const [holder] = this.source.trace.holdersOf(core);
    const call = new Call(this.source, core, args, holder && positionOf(holder.node));
    const base = { name: "", ...described(this.source.docOf(core), holder ? positionOf(holder.node) : call.at) };
    const definition = this.#readers.definitions[kind]!({ core, call, base }, this);
    this.#definitions.set(core, definition);
    if (!definition) return;
    this.#serials.set(definition, serial);
    this.whenNamed(core, (name) => (definition.name = name));
  }

  #variant(value: object, site: UseSite | undefined, at: Position | undefined): Type {
    const recipe = recipeOf(value)!;
    const { core } = recipe;
    if (this.#open.length + (this.#types.get(core)?.height ?? 0) > LIMITS.depth) return this.#refuseDepth(at);
    const read = this.#types.get(core) ?? this.#readType(recipe, site, at);
    const outer = this.#open.at(-1);
    if (outer) outer.height = Math.max(outer.height, read.height + 1);

    // A detached copy of `u8.default(1)` is its own core, and yet has modifiers.
    const key = recipe.modifiers.at(-1)?.result ?? core;
    if (!read.variants.has(key)) {
      const bare = read.variants.get(core)!;
      // A record's own former names are not those of a field that holds it.
      const own = this.isDefinition(value) ? recipeOf(this.#declared(core))!.modifiers : [];
      const applied = recipe.modifiers.filter((each) => each.name !== "formerly" || !own.includes(each));
      const copy = { ...bare, ...readModifiers(applied, bare, read.faulty, this.source, this.protocol.format) };
      read.variants.set(key, copy);
      if (!isReadyMade(core)) this.whenNamed(core, (name) => (copy.name = name));
    }
    const type = read.variants.get(key)!;
    if (read.faulty) this.#markFaulty(type);
    return type;
  }

  #readType({ core, kind, args }: Recipe, site: UseSite | undefined, at: Position | undefined): ReadType {
    const claim: Claim = { isType: true, required: false, site };
    const shared = isReadyMade(core);
    if (!shared && !this.isDefinition(core)) this.#claims.set(core, claim);
    const call = new Call(this.source, core, args, shared ? undefined : at);
    const place = this.isDefinition(core) ? at : call.at;
    const read: ReadType = { variants: new Map(), height: 0, faulty: false };
    this.#open.push(read);
    const shape = this.#readers.types[kind]!({ core, call }, this);
    this.#open.pop();

    const type: Type = Object.assign(shape ?? { kind: "bool" as const }, described(this.source.docOf(core), place));
    read.faulty ||= call.faulty || !shape;
    read.variants.set(core, type);
    this.#types.set(core, read);
    claim.required = HAS_C_NAME.includes(type.kind);
    if (shared) return read;
    this.whenNamed(core, (name) => (type.name = name));
    this.#listed.push(() => read.variants.get(recipeOf(this.#exportedAs.get(core))?.modifiers.at(-1)?.result ?? core)!);
    return read;
  }

  #refuseDepth(at: Position | undefined): Type {
    if (!this.#tooDeep) this.source.diagnostics.push(diagnostic("too-deep", at, { limit: LIMITS.depth }));
    this.#tooDeep = true;
    return this.#placeholder();
  }

  #placeholder(): Type {
    const type: Type = { kind: "bool" };
    this.#markFaulty(type);
    return type;
  }

  #markFaulty(type: Type): void {
    this.#faulty.add(type);
    const outer = this.#open.at(-1);
    if (outer) outer.faulty = true;
  }
}
