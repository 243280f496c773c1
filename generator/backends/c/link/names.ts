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
  private readonly messages: string[];
  private readonly given = new Map<string, string>();
  private readonly used = new Set<string>();

  constructor(names: CNames, { messages }: Protocol) {
    this.messages = messages.map(({ name }) => name);
    this.c = names;
  }

  /** ("brain", "send", "Fire") gives `ocean_link_brain_send_fire`. */
  symbol(...parts: string[]): string {
    return this.bare("link", ...parts);
  }

  /** ("server", "init") gives `ocean_server_init`. */
  bare(...parts: string[]): string {
    const key = parts.join(" ");
    if (!this.given.has(key)) {
      const symbol = avoiding(this.c.extraSymbol(...parts), (name) => this.used.has(name));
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

  /** ("Write", "Lights") gives `on_write_lights`, which gives way to the handler of a message called WriteLights. */
  handler(...words: string[]): string {
    const member = `on_${words.map(snakeCase).join("_")}`;
    const isTaken = (name: string): boolean =>
      words.length > 1 && this.messages.some((each) => this.handler(each) === name);
    return avoiding(member.endsWith("_t") ? this.c.member(member) : member, isTaken);
  }
}
