import { camelCase, upperFirst } from "../model/names.ts";
import type { Protocol } from "../model/protocol.ts";
import { avoiding, GLOBAL, type Claim, words } from "./claim.ts";
import { machineClaimsInTypeScript } from "./machines.ts";
import { stringClaimsInTypeScript } from "./strings.ts";

const KEYWORDS = words(`
  abstract any arguments as asserts async await bigint boolean break case catch class const continue debugger declare
  default delete do else enum eval export exports extends false finally for function if implements import in infer
  instanceof interface intrinsic is keyof let module never new null number object of package private protected public
  readonly require return satisfies static string super switch symbol this throw true try type typeof undefined unique
  unknown var void while with yield`);

/** The globals that generated code may use. */
const GLOBALS = words(`
  Array ArrayBuffer BigInt Boolean DataView Error Exclude Extract Infinity JSON Map Math NaN NonNullable Number Object
  Omit Partial Pick Promise RangeError Readonly ReadonlyArray Record Required ReturnType Set String Symbol TypeError
  Uint8Array globalThis`);

/**
 * Every name at the top of the generated module is made here. A name that the module needs for something else is
 * declared with an underscore, and exported without it.
 */
export class TsNames {
  readonly claims: Claim[];
  private readonly taken: Set<string>;
  private readonly claimed: Set<string>;
  /** Each name given out that the module declares, with the name that it is exported under. */
  private readonly declared = new Map<string, string>();
  private readonly variables = new Set<string>();

  /** `alsoTaken` has the identifiers in the fixed code that shares the module. */
  constructor(protocol: Protocol, alsoTaken: Iterable<string> = []) {
    this.taken = new Set([...KEYWORDS, ...GLOBALS, ...alsoTaken]);
    this.claims = tsClaims(protocol);
    this.claimed = new Set(this.claims.map(({ symbol }) => symbol));
  }

  /** What the module calls one of its exports. */
  local(exported: string): string {
    const isTaken = (name: string): boolean => this.taken.has(name) || (name !== exported && this.claimed.has(name));
    const local = avoiding(exported, isTaken);
    this.declared.set(local, exported);
    return local;
  }

  /** As `local`, for a convenience that gives way to the user's own names. */
  extra(name: string): string {
    return this.local(avoiding(name, (candidate) => this.claimed.has(candidate)));
  }

  /** A new name for something that the module keeps to itself. */
  internal(name: string): string {
    const local = avoiding(name, (candidate) => this.isInUse(candidate) || this.variables.has(candidate));
    this.declared.set(local, local);
    return local;
  }

  /** Whether a function may call a variable this, without hiding anything that it needs. */
  allowsVariable(name: string, isSupport: (name: string) => boolean): boolean {
    const allowed = !KEYWORDS.includes(name) && !GLOBALS.includes(name) && !isSupport(name) && !this.declared.has(name);
    if (allowed) this.variables.add(name);
    return allowed;
  }

  /** `encodeFire`, `encodeFireInto` or `decodeFire`. Given a fingerprint, the bridge to that layout. */
  codec(definition: string, which: "encode" | "encodeInto" | "decode"): string {
    return this.local(codecName(definition, which));
  }

  /** The array of an enum's members. */
  members(type: string): string {
    return this.extra(`${camelCase(type)}Members`);
  }

  /** For each name that is exported under another, that other. A fixed export that the user has claimed is among them. */
  aliases(): Map<string, string> {
    const aliases = new Map([...this.declared].filter(([local, exported]) => local !== exported));
    for (const [local, exported] of [...aliases]) aliases.set(exported, local);
    return aliases;
  }

  private isInUse(name: string): boolean {
    return this.taken.has(name) || this.claimed.has(name) || this.declared.has(name);
  }
}

function codecName(definition: string, which: "encode" | "encodeInto" | "decode"): string {
  return which === "encodeInto" ? `encode${upperFirst(definition)}Into` : which + upperFirst(definition);
}

/** The exports that come straight from the user's names, and so must all differ. */
function tsClaims(protocol: Protocol): Claim[] {
  const claim = (symbol: string, owner: string, at: Claim["at"]): Claim => ({ scope: GLOBAL, symbol, owner, at });
  return [
    ...protocol.constants.map(({ name, at }) => claim(name, `the constant ${name}`, at)),
    ...protocol.tables.map(({ name, at }) => claim(name, `the table ${name}`, at)),
    ...stringClaimsInTypeScript(protocol),
    // A type and a value can share a name in TypeScript, but not when one of them is exported under another name.
    ...protocol.types.map(({ name, at }) => claim(name, `the type ${name}`, at)),
    ...[...protocol.messages, ...protocol.records].flatMap(({ name, at }) =>
      (["encode", "encodeInto", "decode"] as const).map((which) =>
        claim(codecName(name, which), `a codec of ${name}`, at),
      ),
    ),
    ...machineClaimsInTypeScript(protocol),
  ];
}
