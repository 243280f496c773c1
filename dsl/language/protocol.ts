import { build } from "./declared.ts";
import type { FormatOptions } from "./format.ts";

export type Transport = "serial" | "websocket" | "packet";

export interface ProtocolOptions {
  /** Names the output folder and starts every C symbol: lower-case letters, digits and underscores. */
  name: string;
  /** The name that it was first released under. Its releases, its stored records and its handshake keep that name. */
  formerly?: string;
  /** Who takes part. Left out, anyone may send anything. */
  roles?: readonly string[];
  /** Adds a link over these transports. */
  transports?: readonly Transport[];
  /**
   * The link is down once `missed` heartbeats in a row fail to come. The defaults are 250 ms and 4 or, with the
   * "websocket" transport, as many as make ten seconds.
   */
  heartbeat?: { everyMs?: number; missed?: number };
  /** The most bytes that the packet transport can carry at once. */
  maxSize?: number;
  /** Declares an external format, and how its bytes lie. The protocol then gets a stream parser in place of the link. */
  format?: FormatOptions;
}

export interface Protocol {
  readonly kind: "protocol";
  readonly name: string;
  readonly roles: readonly string[];
}

/**
 * The entry file's default export. The protocol holds what that file exports, and all that those exports reach.
 * @example export default protocol({ name: "ocean", roles: ["brain", "console"] });
 */
export function protocol(options: ProtocolOptions): Protocol {
  return build("protocol", {}, [options], ([copy]) => ({ name: copy?.name, roles: copy?.roles ?? [] }));
}
