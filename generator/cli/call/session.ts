import { setTimeout as sleep } from "node:timers/promises";
import { ERRORS } from "../../model/errors.ts";
import type { Protocol } from "../../model/protocol.ts";
import { toJson } from "../../model/values.ts";
import type { WireRole } from "../../runtime/typescript/roles.ts";
import type { WireError } from "../../runtime/typescript/support/codec.ts";
import { exportsOf } from "../module.ts";
import { loadWithReleases } from "../load.ts";
import { Failed, noSuch, Refused, WrongUse } from "../report.ts";
import { lineTo, type LinkExports } from "./connect.ts";
import { stepsOf, type AnyLink, type Step } from "./steps.ts";

export interface CallOptions {
  as?: string;
  listen?: true;
  file?: string;
  out?: string;
  header: string[];
  baud: number;
  timeout: number;
}

interface Session {
  link: AnyLink;
  /** Fails with the line, or at the time limit. */
  within<T>(what: string, work: (lift: () => void) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export async function call(entry: string, address: string, words: string[], options: CallOptions): Promise<void> {
  const { protocol, compiled } = await loadWithReleases(entry);
  const line = lineTo(address, protocol, options);
  if (options.as !== undefined && !protocol.roles.includes(options.as))
    throw noSuch("role", options.as, protocol.roles);
  const steps = await stepsOf(words, protocol, options);
  const module = await exportsOf<LinkExports>(compiled);
  const all = Object.values(module).filter((each): each is WireRole => each?.spec && each.encoders);
  const print = (message: string, value: unknown): void =>
    console.log(
      JSON.stringify(options.listen ? { message, value: toJson(value) } : toJson(value), null, options.listen ? 0 : 2),
    );

  const open = (names: string[]): Session => {
    const plain = new Set(protocol.messages.filter(({ kind }) => !kind).map(({ name }) => name));
    const link = module.createLink(names.map((name) => all.find((role) => role.name === name)) as [WireRole], {
      replyTimeoutMs: options.timeout * 1000,
      onTraffic: (way, name, value) => options.listen && way === "in" && plain.has(name) && print(name, value),
      onOutdated: (name) => console.error(`The device has a ${name} that only a newer declaration can hold.`),
      // Whatever fails here also fails its step.
      onError: () => undefined,
    });
    if (options.listen && line.transport === "serial") module.watchLog(link, (text) => console.error(text));
    const own = link as unknown as AnyLink;
    for (const step of steps) step.prepare?.(own);
    for (const [name, store] of options.listen ? Object.entries(own.synced) : [])
      store.subscribe((state) => state !== undefined && print(name, state));
    return sessionOn(own, (lose) => line.attach(module, link, lose), address, options.timeout);
  };
  const shakeHands = (): Promise<void> =>
    session.within("the handshake", () => session.link.whenUp().catch(() => undefined));

  const { role, device } = guessRoles(protocol, steps[0], options.as);
  const but = (peer: string | undefined): string[] => protocol.roles.filter((each) => each !== peer);
  // A WebSocket's server gives out the roles, so the link must be ready for any but the server's own.
  const roles = line.transport === "serial" ? [role] : [...new Set([role, ...but(device)])];
  let session = open(roles);
  try {
    await shakeHands();
    if (session.link.role !== undefined && !roles.includes(session.link.role)) {
      const others = but(session.link.peerRole);
      await session.close();
      session = open(others);
      await shakeHands();
    }
    const { link } = session;
    if (link.phase === "mismatch" && !(steps.length > 0 && steps.every(({ message }) => message.evenOnMismatch)))
      throw new Failed(`the device and this declaration differ in ${link.differing.join(", ")}.`);
    if (options.as !== undefined && link.role !== options.as)
      throw new Failed(`the device gave this client the role ${link.role}. Sign in first, or pass a --header.`);
    for (const step of steps) {
      const result = await take(step, session);
      if (result !== undefined && (!options.listen || step.message.kind === "transfer"))
        print(step.message.name, result);
    }
    if (options.listen) await session.within("", (lift) => (lift(), untilStopped()));
  } finally {
    await session.close();
  }
}

/** The device most likely owns the state, or answers the requests. */
function guessRoles(
  { roles, messages }: Protocol,
  first: Step | undefined,
  given: string | undefined,
): { role: string; device: string | undefined } {
  const able = given !== undefined ? [given] : (first?.roles ?? roles);
  if (able.length === 0) throw new WrongUse(`no role may write ${first!.message.name}.`);
  const likeliest = [
    ...messages.flatMap(({ kind, from }) => (kind === "synced" ? from : [])),
    ...messages.flatMap(({ reply, to }) => (reply && to.length === 1 ? to : [])),
    ...roles,
  ];
  const device = likeliest.find((each) => able.some((other) => other !== each));
  return { role: able.find((each) => each !== device)!, device };
}

async function take({ message: { name }, roles, run }: Step, { link, within }: Session): Promise<unknown> {
  if (!roles.includes(link.role!)) {
    const reason = `that takes the role ${roles.join(" or ") || "of its owner"}, and this client is ${link.role}`;
    throw new Refused(name, { code: "WRONG_ROLE", path: "" }, reason);
  }
  return within(name, (lift) => run(link, lift)).catch((error: WireError) => {
    if (error.name !== "WireError") throw error;
    const said = error.code === "FAILED" ? JSON.stringify(toJson(error.detail)) : error.reason;
    throw new Refused(name, error, said && said !== name ? said : ERRORS[error.code]);
  });
}

function sessionOn(
  link: AnyLink,
  attach: (lose: (reason: string) => void) => () => Promise<void>,
  address: string,
  seconds: number,
): Session {
  let lose!: (reason: string) => void;
  const lost = new Promise<string>((resolve) => (lose = resolve));
  const release = attach(lose);
  let wasUp = false;
  link.status.subscribe(({ phase }) => {
    if (phase !== "down") wasUp = true;
    else if (wasUp) lose("the link went down");
  });
  return {
    link,
    within(what, work) {
      let timer: NodeJS.Timeout;
      const lift = (): void => clearTimeout(timer);
      return new Promise<never>((resolve, reject) => {
        const fail = (reason: string): void => reject(new Failed(`${address}: ${reason}.`));
        timer = setTimeout(fail, seconds * 1000, `${what} timed out after ${seconds} s`);
        // An answer that came just before the end still counts.
        void lost.then((reason) => setTimeout(fail, 100, reason));
        work(lift).then(resolve as never, reject);
      }).finally(lift);
    },
    async close() {
      // The link first sends what is queued, and only then goes down.
      link.close();
      if (wasUp) await Promise.race([lost, sleep(seconds * 1000, undefined, { ref: false })]);
      await sleep(0);
      await release();
    },
  };
}

/** Ctrl-C, or a reader such as `head` that has seen enough. */
function untilStopped(): Promise<unknown> {
  return new Promise((resolve) => {
    process.once("SIGINT", resolve);
    process.stdout.once("error", resolve);
  });
}
