import { recipeOf } from "../../dsl/language/declared.ts";
import type { Export } from "./run.ts";
import type { Trace } from "./trace.ts";

/** Where a type was first used, which names it if nothing else does. */
export interface UseSite {
  /** The core of the declared value that holds it. */
  owner: object;
  /** A field's or arm's name, or a word for its role in the owner, such as "Item". */
  label: string;
  /**
   * "field": the label alone will do. "owned": it follows the owner's name.
   * "wrapped": it follows the owner's name if there is one, and else the owner's own use site counts.
   */
  kind: "field" | "owned" | "wrapped";
}

export interface Claim {
  /** Types keep their name through modifiers. Anything else goes by the name under which any copy is exported. */
  isType: boolean;
  /** Whether it must have a name even if the user gave it none. */
  required: boolean;
  site?: UseSite;
  /** Its key in an exported object, which is the last resort of a message, record or table. */
  key?: string;
}

/** C writes names in snake_case, so these count as the same: FooBar, fooBar, FOO_BAR. */
export const folded = (name: string): string => name.replaceAll("_", "").toLowerCase();
const isUsable = (name: string): boolean => /^[A-Za-z][A-Za-z0-9_]*$/.test(name);

function pascalCase(name: string): string {
  const words = name.split(/[^A-Za-z0-9]+/).map((word) => (name === name.toUpperCase() ? word.toLowerCase() : word));
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return isUsable(joined) ? joined : `Type${joined}`;
}

/**
 * Names each claimed core: by its export, else by its const, else by where it is first used. A name that two would take goes to neither,
 * so the order of a declaration does not decide between them.
 */
export function chooseNames(claims: Map<object, Claim>, exports: Export[], trace: Trace): Map<object, string> {
  const names = new Map<object, string>();
  const taken = new Set<string>();
  const give = (core: object, name: string): void => {
    names.set(core, name);
    taken.add(folded(name));
  };
  const unnamed = (): [object, Claim][] => [...claims].filter(([core]) => !names.has(core));
  const giveIfUnique = (wish: (core: object, claim: Claim) => string | undefined): void => {
    const wishes = new Map<string, { core: object; name: string } | undefined>();
    for (const [core, claim] of unnamed()) {
      const name = wish(core, claim);
      if (name === undefined || !isUsable(name) || taken.has(folded(name))) continue;
      wishes.set(folded(name), wishes.has(folded(name)) ? undefined : { core, name });
    }
    for (const only of wishes.values()) if (only) give(only.core, only.name);
  };

  const exported = new Map<object, Export[]>();
  for (const item of exports) {
    const core = recipeOf(item.value)?.core;
    if (typeof item.value === "number") taken.add(folded(item.name));
    if (core)
      exported
        .set(core, exported.get(core) ?? [])
        .get(core)!
        .push(item);
  }
  for (const [core, { isType }] of claims) {
    const [holder] = trace.holdersOf(core);
    const direct = exported.get(core)?.filter(({ value }) => !isType || !holder?.topLevel || value === holder.value);
    const chosen = direct?.find(({ name }) => name === holder?.node.name.getText()) ?? direct?.[0];
    if (chosen) give(core, chosen.name);
  }
  const constName = (core: object, topLevel: boolean): string | undefined =>
    trace
      .holdersOf(core)
      .find((holder) => holder.topLevel === topLevel)
      ?.node.name.getText();
  giveIfUnique((core) => constName(core, true));
  for (const [core] of unnamed()) if (exported.has(core)) give(core, exported.get(core)![0]!.name);
  giveIfUnique((core) => constName(core, false));
  giveIfUnique((_, { key }) => key);

  const siteOf = ({ site }: Claim): UseSite | undefined =>
    site?.kind === "wrapped" && !names.has(site.owner) ? siteOf(claims.get(site.owner)!) : site;
  giveIfUnique((_, claim) => {
    const site = claim.required ? siteOf(claim) : undefined;
    return site?.kind === "field" ? pascalCase(site.label) : undefined;
  });
  // An owner is claimed before what it holds, so it has its name by now.
  const suffixes = new Map<string, number>();
  for (const [core, claim] of unnamed()) {
    const site = claim.required ? siteOf(claim) : undefined;
    if (!site) continue;
    const stem = pascalCase(names.get(site.owner) ?? "Unnamed") + pascalCase(site.label);
    let name = stem;
    while (taken.has(folded(name))) name = stem + suffixes.set(stem, (suffixes.get(stem) ?? 1) + 1).get(stem);
    give(core, name);
  }
  return names;
}
