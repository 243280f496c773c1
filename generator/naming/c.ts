import { createHash } from "node:crypto";
import { snakeCase } from "../model/names.ts";
import { ERRORS, type ErrorCode } from "../model/errors.ts";
import type { Protocol } from "../model/protocol.ts";
import type { NamedType, Position, Type } from "../model/types.ts";
import { avoiding, type Claim, GLOBAL, words } from "./claim.ts";
import { ownStringSymbols, stringClaimsInC } from "./strings.ts";
import { machineClaimsInC } from "./machines.ts";

const C_KEYWORDS = words(`
  alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false float
  for goto if inline int long nullptr register restrict return short signed sizeof static static_assert struct switch
  thread_local true typedef typeof typeof_unqual union unsigned void volatile while`);

const CPP_KEYWORDS = words(`
  and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept const_cast
  consteval constinit contract_assert decltype delete dynamic_cast explicit export friend mutable namespace new noexcept
  not not_eq operator or or_eq private protected public reinterpret_cast requires static_cast template this throw try
  typeid typename using virtual wchar_t xor xor_eq`);

/** Macros without arguments, from compilers, the C library and lwIP. */
const MACROS = words(`
  errno linux unix i386 mips sparc stdin stdout stderr complex imaginary noreturn math_errhandling h_errno h_addr s6_addr
  st_atime st_mtime st_ctime sa_handler sa_sigaction si_pid si_uid si_status si_value si_addr sched_priority d_fileno
  fd_set ifr_name ifr_addr ifr_flags`);

/** In C++, a member may not have the name of a type that its struct uses. */
const TYPES = ["size_t", ...[8, 16, 32, 64].flatMap((bits) => [`int${bits}_t`, `uint${bits}_t`])];

/** What cannot be the name of a member or a variable. */
const RESERVED_MEMBERS = new Set([...C_KEYWORDS, ...CPP_KEYWORDS, ...MACROS, ...TYPES]);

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

/** The C names that come straight from the user's names, and so must all differ. */
function cClaims(protocol: Protocol, names: CNames): Claim[] {
  return [
    ...protocol.constants.map(({ name, at }) => global(names.macro(name), `the constant ${name}`, at)),
    ...protocol.types.flatMap((type) => typeClaims(type, names)),
    ...protocol.messages.map(({ name, at }) => global(names.macro(name, "MaxSize"), `the size of ${name}`, at)),
    ...protocol.records.map(({ name, at }) => global(names.macro(name, "MaxSize"), `the size of ${name}`, at)),
    ...protocol.tables.map(({ name, at }) => global(names.symbol(name), `the table ${name}`, at)),
    ...stringClaimsInC(protocol, names),
    ...machineClaimsInC(protocol, names),
    ...protocol.roles.map((role) => ({
      scope: "(roles)",
      symbol: names.member(role),
      owner: `the role ${role}`,
      at: protocol.at,
    })),
  ];
}

function global(symbol: string, owner: string, at: Position | undefined): Claim {
  return { scope: GLOBAL, symbol, owner, at };
}

function typeClaims(type: NamedType, names: CNames): Claim[] {
  const claims = [global(names.type(type.name), `the type ${type.name}`, type.at)];
  const owner = (what: string, name: string): string => `the ${what} ${type.name}.${name}`;
  if (type.kind === "enum") {
    for (const { name, at } of type.members) {
      claims.push(global(names.macro(type.name, name), owner("member", name), at ?? type.at));
    }
  } else if (type.kind === "union") {
    for (const { name, at } of type.arms) {
      claims.push(global(names.macro(type.name, name), owner("arm", name), at ?? type.at));
    }
  }
  const [what, parts] =
    type.kind === "struct" ? ["field", type.fields] : ["arm", type.kind === "union" ? type.arms : []];
  for (const { name, type: inner, at } of parts) {
    if (inner)
      claims.push({ scope: type.name, symbol: names.member(name, inner), owner: owner(what, name), at: at ?? type.at });
  }
  return claims;
}

const LONGEST_NVS_NAME = 15;

/**
 * The NVS namespace of a protocol, or a record's key in version 1. Devices hold these, so the rule can never change.
 * No name has a `~`, so a shortened name never meets a whole one.
 */
export function nvsName(name: string): string {
  if (name.length <= LONGEST_NVS_NAME) return name;
  return `${name.slice(0, 6)}~${createHash("sha256").update(name).digest("base64url").slice(0, 8)}`;
}

/** The key of a record. Its name alone is the key of version 1, which firmware that is rolled back to still reads. */
export function nvsKey(record: string): string {
  return nvsName(`${record}.2`);
}
