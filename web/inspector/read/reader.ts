import type { Ending } from "../capture/events.ts";
import type { Finding } from "../log.ts";
import type { Version } from "../served.ts";

/** Turns the bytes of one connection into findings. */
export interface Reader {
  feed(bytes: Uint8Array): void;
  boundary(ending: Ending): void;
  /** The line has gone quiet. */
  silence(): void;
  /** Nothing more will come. */
  end(): void;
}

export interface Listener {
  /** The declaration, and then the other versions that the traffic may have. */
  versions: Version[];
  /** The version to read in, if the user has said. */
  chosen: Version | undefined;
  /** The role that sent the bytes, if the user has said. */
  from: string | undefined;
  /** The digest with which the listener itself shook hands. */
  ownDigest?: number | undefined;
  found(finding: Finding): void;
}
