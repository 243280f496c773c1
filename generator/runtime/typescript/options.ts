import type { WirePhase } from "./connection.ts";
import type { WireLink } from "./link.ts";
import type { OwnBytes } from "./support/codec.ts";
import type { WireIncoming, WireReceived, WireRole, WireSent, WireServiceOf } from "./roles.ts";

/** What has gone wrong since the link was made. */
export interface WireCounters {
  /** Runs of serial bytes that were not a frame. */
  damaged: number;
  /** Serial frames of another connection. */
  stale: number;
  /** Serial frames that were sent again. */
  resent: number;
  /** Arrivals longer than anything that this end receives. */
  oversized: number;
  /** Arrivals that did not decode, or came before the handshake. */
  malformed: number;
  /** Arrivals with an id or a fingerprint that this release does not know. */
  unknown: number;
  /** Arrivals that the peer may not send, or this role may not receive. */
  wrongRole: number;
  /** Arrivals that were refused because of a mismatch. */
  mismatched: number;
  /** Messages without a handler, and replies that nothing waited for. */
  unhandled: number;
  /** Sends that were refused for lack of room. */
  queueFull: number;
  /** Requests that got no reply in time. */
  timeouts: number;
  /** Times that the link went down. */
  downs: number;
  /** Times that the peer said it had a message that this release cannot hold. */
  missed: number;
}

/** The bytes of a transfer. The loop over them ends once their length and checksum agree, and otherwise throws. */
export interface WireBody extends AsyncIterable<OwnBytes> {
  readonly size: number;
}

/** Bytes to transfer: an array, or a `Blob` or `File`, which is read piece by piece. */
export type WireSource =
  Uint8Array | { readonly size: number; slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> } };

export interface WireTransferOptions {
  /** How many bytes the receiver has taken. */
  onProgress?: ((done: number, size: number) => void) | undefined;
  signal?:
    | {
        readonly aborted: boolean;
        addEventListener(type: "abort", listener: () => void): void;
        removeEventListener(type: "abort", listener: () => void): void;
      }
    | undefined;
}

/**
 * A handler for each message and transfer that a role receives. That of a request returns the reply, or a promise of it.
 * That of a transfer accepts it by returning, after it has taken all the bytes.
 */
export type WireHandlers<R extends WireRole> = {
  [Name in WireReceived<R>["message"]]?:
    | ((
        value: WireIncoming<R, Name>["value"],
        link: WireLink<R>,
      ) => WireIncoming<R, Name> extends { reply: infer Reply } ? Reply | PromiseLike<Reply> : unknown)
    | undefined;
} & {
  [S in WireServiceOf<R, "takes"> as S["name"]]?:
    ((header: S["value"], body: WireBody, link: WireLink<R>) => PromiseLike<unknown>) | undefined;
};

/** A function for each message that a role sends. It throws a WireError; that of a request rejects with one instead. */
export type WireSenders<R extends WireRole> = {
  readonly [E in WireSent<R> as E["message"]]: (
    value: E["value"],
  ) => E extends { reply: infer Reply } ? Promise<Reply> : undefined;
};

export interface WireOptions<R extends WireRole = WireRole> {
  on?: WireHandlers<R> | undefined;
  /** On a mismatch, `differing` names the messages and tables at fault. */
  onPhase?: ((phase: WirePhase, differing: string[]) => void) | undefined;
  /** The server has changed this client's role. */
  onRole?: ((role: string | undefined) => void) | undefined;
  /** The peer has a value of this message that only a newer release can hold, so it was not sent. Reload or update. */
  onOutdated?: ((message: string) => void) | undefined;
  /** Sees each message that is sent or accepted. */
  onTraffic?: ((direction: "in" | "out", message: string, value: unknown) => void) | undefined;
  /** Gets what a handler throws. By default that becomes an unhandled rejection. The link goes on either way. */
  onError?: ((error: unknown) => void) | undefined;
  /** How long a request waits for its reply: 5000 by default. */
  replyTimeoutMs?: number | undefined;
  /** The longest timeout that a WebSocket server grants: 10000 by default, or the server's own if that is more. */
  longestSilenceMs?: number | undefined;
  /** How many bytes may wait to be sent: 262144 by default. */
  queueBytes?: number | undefined;
}
