import { snakeCase } from "../../../model/names.ts";
import type { Protocol } from "../../../model/protocol.ts";
import type { CNames } from "../../../naming/c.ts";
import { avoiding } from "../../../naming/claim.ts";
import type { LinkPlan } from "../../shared/link-plan.ts";

export interface LinkContext {
  protocol: Protocol;
  plan: LinkPlan;
  names: LinkNames;
}

/** The names of the generated part of the link. They give way to the user's own, to the runtime's and to each other. */
export class LinkNames {
  readonly c: CNames;
  private readonly given = new Map<string, string>();
  private readonly used = new Set<string>();

  constructor(names: CNames) {
    this.c = names;
  }

  /** ("brain", "send", "Fire") gives `ocean_link_brain_send_fire`. */
  symbol(...parts: string[]): string {
    const key = parts.join(" ");
    if (!this.given.has(key)) {
      const symbol = avoiding(this.c.extraSymbol("link", ...parts), (name) => this.used.has(name));
      this.given.set(key, symbol);
      this.used.add(symbol);
    }
    return this.given.get(key)!;
  }

  /** ("brain", "queue", "size") gives `OCEAN_LINK_BRAIN_QUEUE_SIZE`. */
  macro(...words: string[]): string {
    return this.c.extraMacro("link", ...words);
  }

  role(role: string): string {
    return this.macro("role", role);
  }

  handler(message: string): string {
    const member = `on_${snakeCase(message)}`;
    return member.endsWith("_t") ? this.c.member(member) : member;
  }
}
