import { snakeCase } from "../model/names.ts";
import { ERRORS, type ErrorCode } from "../model/errors.ts";
import type { Protocol } from "../model/protocol.ts";
import type { Type } from "../model/types.ts";
import { cClaims } from "./c-claims.ts";
import { RESERVED_MEMBERS } from "./c-words.ts";
import { avoiding, GLOBAL, type Claim } from "./claim.ts";
import { ownStringSymbols } from "./strings.ts";

/** What follows the prefix in the symbols that every protocol has. */
const OWN = [
  "err_t",
  "err_name",
  "OK",
  "SMALL_ENUM",
  "MAX_MESSAGE_SIZE",
  ...Object.keys(ERRORS).map((e) => `ERR_${e}`),
];

/** Every name in generated C is made here. */
export class CNames {
  readonly prefix: string;
  readonly PREFIX: string;
  readonly claims: Claim[];
  private readonly own: Set<string>;
  private readonly claimed: Set<string>;
  /** For each name function given out, its enum. */
  private readonly namedEnums = new Map<string, string>();

  /** `alsoOwn` has more of wirepact's own symbols, without the prefix. A user's symbol gives way to them. */
  constructor(protocol: Protocol, alsoOwn: Iterable<string> = []) {
    this.prefix = protocol.name;
    this.PREFIX = protocol.name.toUpperCase();
    this.own = new Set([...OWN, ...ownStringSymbols(protocol), ...alsoOwn]);
    this.claims = cClaims(protocol, this);
    this.claimed = new Set(this.claims.filter(({ scope }) => scope === GLOBAL).map(({ symbol }) => symbol));
  }

  /** A function or type: ("CellState", "name") gives `ocean_cell_state_name`. */
  symbol(...parts: string[]): string {
    return `${this.prefix}_${avoiding(parts.map(snakeCase).join("_"), (name) => this.own.has(name))}`;
  }

  /** A constant or an enum's member: ("CellState", "Water") gives `OCEAN_CELL_STATE_WATER`. */
  macro(...parts: string[]): string {
    return `${this.PREFIX}_${avoiding(parts.map(snakeCase).join("_").toUpperCase(), (name) => this.own.has(name))}`;
  }

  /** As `symbol`, for a convenience that gives way to the user's own names. */
  extraSymbol(...parts: string[]): string {
    return avoiding(this.symbol(...parts), (name) => this.claimed.has(name));
  }

  /** As `macro`, for a convenience such as `_COUNT`, which gives way to a member called Count. */
  extraMacro(...parts: string[]): string {
    return avoiding(this.macro(...parts), (name) => this.claimed.has(name));
  }

  /** The function that names an enum's members. A type that gave way ends in underscores, and so does its function. */
  nameFunction(enumType: string): string {
    const isTaken = (name: string): boolean =>
      this.claimed.has(name) || (this.namedEnums.get(name) ?? enumType) !== enumType;
    const name = avoiding(enumType.replace(/_t(_*)$/, "_name$1"), isTaken);
    this.namedEnums.set(name, enumType);
    return name;
  }

  type(name: string): string {
    return this.symbol(name, "t");
  }

  /** The enum of a union's arms. */
  kindType(union: string): string {
    return this.extraSymbol(union, "kind", "t");
  }

  /** A field or an arm. One that holds scaled numbers ends in `_raw`. */
  member(name: string, type?: Type): string {
    const member = snakeCase(name) + (type && holdsRaw(type) ? "_raw" : "");
    const isOwnType = member.startsWith(`${this.prefix}_`) && member.endsWith("_t");
    return RESERVED_MEMBERS.has(member) || isOwnType ? `${member}_` : member;
  }

  codec(definition: string, direction: "encode" | "decode"): string {
    return this.symbol(definition, direction);
  }

  get errorType(): string {
    return `${this.prefix}_err_t`;
  }

  get ok(): string {
    return `${this.PREFIX}_OK`;
  }

  error(code: ErrorCode): string {
    return `${this.PREFIX}_ERR_${code}`;
  }
}

function holdsRaw(type: Type): boolean {
  if (type.kind === "array" || type.kind === "list") return holdsRaw(type.item);
  return type.kind === "optional" ? holdsRaw(type.value) : type.kind === "scaled";
}

/** Names for what is static in one C file. They stay outside the protocol's prefix, where no user's name can meet them. */
export class StaticNames {
  readonly #taken = new Set<string>();
  readonly #prefix: string;

  constructor({ prefix }: CNames) {
    this.#prefix = prefix;
  }

  /** A name that has not been given out: ("Aim", "handle") gives `aim_handle`. */
  fresh(...parts: string[]): string {
    const words = parts.map(snakeCase).join("_");
    const isForeign = [this.#prefix, "wire"].some((prefix) => words.startsWith(`${prefix}_`));
    const name = avoiding(isForeign ? `${this.#prefix === "own" ? "my" : "own"}_${words}` : words, (each) =>
      this.#taken.has(each),
    );
    this.#taken.add(name);
    return name;
  }
}
