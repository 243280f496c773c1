import type { Token } from "../../../generated/maze/ts/index.ts";

/** A guest with a `ticket` may have been given a slot. A player who is `leaving` has confirmed that, and the server has yet to hear it. */
export type Identity =
  { role: "guest"; ticket?: Token } | { role: "observer" } | { role: "player"; token: Token; leaving?: true };

interface Memory {
  identity: Identity;
  name: string;
  muted: boolean;
  /** The fastest win in milliseconds, by the maze's size and pace. */
  records: Record<string, number>;
}

type Store = "localStorage" | "sessionStorage";

// A browser that blocks storage throws on any use of it. The game then only forgets more.
export function recall<Key extends keyof Memory>(key: Key, store: Store = "localStorage"): Memory[Key] | undefined {
  try {
    return (JSON.parse(window[store].getItem(`maze32.${key}`) ?? "null") as Memory[Key] | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember<Key extends keyof Memory>(key: Key, value: Memory[Key], store: Store = "localStorage"): void {
  try {
    window[store].setItem(`maze32.${key}`, JSON.stringify(value));
  } catch {
    return;
  }
}

/** A reloaded tab is who it was. A new tab is the browser's last player, so closing a tab does not lose the match. */
export function recallIdentity(): Identity {
  return recall("identity", "sessionStorage") ?? recall("identity") ?? { role: "guest" };
}

export function rememberIdentity(identity: Identity, former?: Identity): void {
  remember("identity", identity, "sessionStorage");
  if (identity.role === "player") remember("identity", identity);
  else if (JSON.stringify(former) === JSON.stringify(recall("identity"))) remember("identity", { role: "guest" });
}
