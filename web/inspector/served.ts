import type { Protocol } from "../../generator/model/protocol.ts";
import type { WireSpec } from "../../generator/runtime/typescript/roles.ts";

/** The declaration of a protocol, or one of its releases. */
export interface Version {
  /** A release's label. */
  release?: string;
  protocol: Protocol;
  /** What a listener says in a handshake, as this version. It also offers the layouts of the others. A format has none. */
  spec?: WireSpec;
}

/** What `wirepact inspect` tells the page. */
export interface Served {
  /** Changes whenever the protocols do. */
  edition: string;
  /** For each protocol, the declaration and then its releases from the newest. */
  protocols: Version[][];
}

/** What the page polls. `problem` says why the declaration no longer loads. */
export interface News {
  edition: string;
  problem?: string;
}
