// The types of a file of handlers for `wirepact dev`. No code comes of them.
import type { DeepReadonly } from "./support/strings.ts";
import type { WireLink } from "./link.ts";
import type { WireHandlers } from "./options.ts";
import type { WireRole, WireServiceOf } from "./roles.ts";
import type { WireServer } from "./server.ts";

/** The default export of `stand-in.ts`. It runs at each start of the stand-in, and what it returns replaces the defaults. */
export type WireStandIn<R extends WireRole> = (device: {
  server: WireServer<R>;
  /** A record that is kept across restarts, named by its decoder: `record(decodeSettings)`. */
  record<Value>(decode: (bytes: Uint8Array) => Value): { get(): Value; set(value: DeepReadonly<Value>): void };
}) => {
  on?: WireHandlers<R>;
  /** Each sees the state as a write would leave it. It may adjust that, or throw `fail(value)`. */
  onWrite?: { [S in WireServiceOf<R, "owns"> as S["name"]]?: (next: S["value"], link: WireLink<R>) => void };
  /** Called with each new client's link, before it comes up. */
  onClient?: (link: WireLink<R>) => void;
  /** The role that a page starts with. */
  clientRole?: string;
};
