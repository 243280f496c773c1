import { type Diagnostic, diagnostic } from "../model/diagnostics/index.ts";
import { LIMITS } from "../model/sizes.ts";
import type { Protocol, Transport } from "../model/protocol.ts";
import { isWhole, repeats } from "./walk.ts";

/** The name becomes a folder, a component and a header on the include path, where it would hide these. */
const TAKEN: [string, RegExp][] = [
  ["a device on Windows", /^(con|prn|aux|nul|com\d|lpt\d)$/],
  [
    "a header of the C library",
    /^(assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|std(align|arg|atomic|bool|def|int|io|lib)|strings?|threads|time|wchar|alloca|endian|fcntl|features|malloc|pthread|sched|unistd|reent|poll)$/,
  ],
  [
    "a part of every ESP-IDF project",
    /^(main|sdkconfig|cxx|driver|freertos|hal|heap|linux|log|lwip|newlib|soc|esp|nvs|nvs_flash|mbedtls|vfs|bt|esp_(common|err|event|libc|log|rom|system|timer))$/,
  ],
];

const isSafe = (name: string): boolean => name.length <= 64 && /^[a-z][a-z0-9]*(_[a-z0-9]+)*$/.test(name);

export function checkProtocolName({ name, formerly, at }: Protocol): Diagnostic[] {
  // A former name starts no symbol, so it may be one that is taken.
  if (formerly !== undefined && !isSafe(formerly)) return [diagnostic("bad-protocol-name", at, { name: formerly })];
  const takenBy = TAKEN.find(([, pattern]) => pattern.test(name))?.[0];
  return isSafe(name) && !takenBy ? [] : [diagnostic("bad-protocol-name", at, { name, takenBy })];
}

const TRANSPORTS: Transport[] = ["serial", "websocket", "packet"];

export function* checkLinkOptions({ link, at }: Protocol): Iterable<Diagnostic> {
  if (!link) return;
  const bad = (cause: string, fix: string): Diagnostic => diagnostic("bad-link", at, { cause, fix });
  for (const name of link.transports.filter((transport) => !TRANSPORTS.includes(transport))) {
    yield bad(`There is no transport ${JSON.stringify(name)}.`, `Use one of ${TRANSPORTS.join(", ")}.`);
  }
  for (const { again } of repeats(link.transports))
    yield bad(`The transport "${again}" is listed twice.`, "Remove one.");
  const numbers = [
    ["The heartbeat's everyMs", link.heartbeat.everyMs, 65_535],
    ["The heartbeat's missed", link.heartbeat.missed, 255],
    ["maxSize", link.maxSize ?? 1, LIMITS.wireBytes],
  ] as const;
  for (const [what, value, most] of numbers) {
    if (!isWhole(value, 1, most)) yield bad(`${what} cannot be ${value}.`, `Use a whole number from 1 to ${most}.`);
  }
  if (link.maxSize !== undefined && !link.transports.includes("packet")) {
    yield bad("maxSize limits only the packet transport.", 'Add "packet" to the transports, or remove maxSize.');
  }
}
