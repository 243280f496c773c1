import type { OwnBytes } from "./support/codec.ts";
import type { WireCore, WireHandle } from "./core.ts";
import { wireDrive, wireNow } from "./drive.ts";
import { WireWebSocket } from "./websocket.ts";

/** What the link needs of a browser's WebSocket, or of one from the `ws` package. */
export interface WireSocket {
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(bytes: OwnBytes): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
}

const WIRE_SOCKET_OPEN = 1;
/** Past this, messages wait in the link's queue, where a sender can see that it is full. */
const WIRE_SOCKET_BACKLOG = 65536;
const WIRE_OPENING_MS = 10000;
const WIRE_FIRST_RETRY_MS = 250;
/** Firefox has forgotten a failed socket by then. */
const WIRE_LONGEST_PROBING_MS = 120000;

/** What a probe needs of a browser, or of Node. */
interface WireFetcher {
  AbortController: new () => { signal: unknown; abort(): void };
  fetch(url: string, options: object): Promise<{ status: number }>;
}

/** Joins a link to one socket. The result pumps it, and returns false once the socket is done with. */
function wireAttach(core: WireCore, socket: WireSocket, server?: { clientRole?: string | undefined }): () => boolean {
  const madeAt = wireNow();
  let transport: WireWebSocket | undefined;
  let done = false;
  const finish = (): void => {
    if (done) return;
    done = true;
    transport?.closed();
    socket.close();
    core.wake?.();
  };
  const open = (): void => {
    if (!done && !core.closed) transport = new WireWebSocket({ core }, wireNow(), server);
    core.wake?.();
  };
  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", open);
  socket.addEventListener("close", finish);
  socket.addEventListener("error", finish);
  socket.addEventListener("message", ({ data }) => {
    // Text counts as an empty message, which is malformed.
    transport?.receive(new Uint8Array(typeof data === "string" ? [] : (data as ArrayLike<number>)), wireNow());
    core.wake?.();
  });
  if (socket.readyState === WIRE_SOCKET_OPEN) open();
  if (socket.readyState > WIRE_SOCKET_OPEN) finish();
  return () => {
    const now = wireNow();
    if (transport ? !transport.tick(now) : core.closed || now - madeAt > WIRE_OPENING_MS) finish();
    while (!done && socket.readyState === WIRE_SOCKET_OPEN && socket.bufferedAmount < WIRE_SOCKET_BACKLOG) {
      const packet = transport?.next();
      if (!packet) break;
      socket.send(packet);
      if (core.connection?.closing) core.wake?.();
      // The rest of a long queue waits for the timer, so that the peer's heartbeats are heard meanwhile.
      else if (wireNow() - now > core.spec.everyMs / 4) break;
    }
    return !done;
  };
}

/** Asks with a plain request whether the server is there and has room. The result returns false once that is over. */
function wireProbe(core: WireCore, address: string, onAnswer: () => void): () => boolean {
  const host = globalThis as unknown as WireFetcher;
  const [madeAt, request] = [wireNow(), new host.AbortController()];
  let done = false;
  void host
    .fetch(address.replace(/^ws(?=s?:)/i, "http"), { mode: "no-cors", cache: "no-store", signal: request.signal })
    .then(({ status }) => status < 500 && onAnswer())
    .catch(() => undefined)
    .then(() => (done = true));
  return () => {
    done ||= core.closed || wireNow() - madeAt > WIRE_OPENING_MS;
    if (done) request.abort();
    return !done;
  };
}

/** Connects a link to a server, and connects again whenever the socket is lost, until the link is closed. */
export function connectWebSocket(
  link: WireHandle,
  url: string | { href: string },
  options: {
    /** In place of the global one, which Node 20 lacks. Each attempt is then a socket, and none a plain request. */
    WebSocket?: (new (url: string) => WireSocket) | undefined;
    /** The wait between attempts starts at 250 ms, and doubles up to this: 4000 by default. */
    longestRetryMs?: number | undefined;
  } = {},
): void {
  const { WebSocket: Socket = (globalThis as typeof options).WebSocket, longestRetryMs = 4000 } = options;
  if (!Socket) throw new Error("There is no global WebSocket. Pass one as an option.");
  const [core, address] = [link.core.itself(), typeof url === "string" ? url : url.href];
  const first = new Socket(address);
  let [waitMs, retryAt] = [WIRE_FIRST_RETRY_MS, 0];
  // Firefox delays each socket for longer, up to a minute, the more have failed. So plain requests watch for the
  // server's return. A socket is still tried ever more rarely, as a page's policy may forbid those requests.
  let [probingMs, probeUntil] = [longestRetryMs, 0];
  let answered = false;
  let pump: (() => boolean) | undefined;
  const attempt = (): (() => boolean) => {
    if (!answered && wireNow() < probeUntil) return wireProbe(core, address, () => (answered = true));
    if (!options.WebSocket) probeUntil = wireNow() + Math.min(probingMs, WIRE_LONGEST_PROBING_MS);
    probingMs *= 2;
    answered = false;
    return wireAttach(core, new Socket(address));
  };
  const stop = wireDrive(core, () => {
    if (core.phase !== "down") [waitMs, probingMs, probeUntil] = [WIRE_FIRST_RETRY_MS, longestRetryMs, 0];
    if (pump && !pump()) {
      pump = undefined;
      // Chance spreads out the pages that lost one server together.
      retryAt = wireNow() + Math.min(waitMs, longestRetryMs) * (0.5 + Math.random() / 2);
      waitMs *= 2;
    }
    if (!pump && core.closed) stop();
    else if (!pump && (answered || wireNow() >= retryAt)) pump = attempt();
  });
  pump = wireAttach(core, first);
}

/** An address, one label, or a name under a suffix that public DNS does not serve. Nobody outside can own one. */
const WIRE_LOCAL_HOST =
  /^([\d.]+|\[.*\]|[^.:]+|[^:]+\.(local|localhost|localdomain|internal|lan|home|home\.arpa)\.?)(:\d*)?$/;

/**
 * Whether a server should take an upgrade: it is from no browser, from the server's own page under a local name, or
 * from one of `origins`. Under a public name, the page could be a stranger's who pointed that name at this server.
 */
export function isOriginAllowed(
  request: { headers: { origin?: string | undefined; host?: string | undefined } },
  origins: readonly string[] = [],
): boolean {
  const [origin, host = ""] = [request.headers.origin?.toLowerCase(), request.headers.host?.toLowerCase()];
  if (origin === undefined || origins.some((each) => each === "*" || each.toLowerCase() === origin)) return true;
  return WIRE_LOCAL_HOST.test(host) && [`http://${host}`, `https://${host}`].includes(origin);
}

/** Runs the server's end of a link on a socket that a client has opened. Ask `isOriginAllowed` before the upgrade. */
export function acceptWebSocket(link: WireHandle, socket: WireSocket, clientRole?: string): void {
  const core = link.core.itself();
  let pump = (): boolean => false;
  const stop = wireDrive(core, () => pump() || stop());
  pump = wireAttach(core, socket, { clientRole });
}

export { WIRE_SOCKET_OPEN };
