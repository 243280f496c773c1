// All between a page's socket and the declaration: regeneration, the device, and the conditions of the link.
import { EventEmitter } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MessageChannel, type Worker } from "node:worker_threads";
import { WebSocket } from "ws";
import type { Conditions, Order, Outcome, Report } from "../../../web/inspector/panel/talk.ts";
import type { Version } from "../../../web/inspector/served.ts";
import { renderTypeScript } from "../../backends/typescript/index.ts";
import { compile } from "../../compile.ts";
import { generate } from "../commands/generate.ts";
import { versionsOf } from "../inspect/versions.ts";
import type { Inputs } from "../load.ts";
import type { Output } from "../output/plan.ts";
import { isFile } from "../paths.ts";
import { findProject } from "../project.ts";
import { readFrozenFiles } from "../releases/files.ts";
import { readReleases } from "../releases/read.ts";
import { identityOf } from "../../model/protocol.ts";
import type { Release } from "../../evolution/frozen.ts";
import { Findings } from "../report.ts";
import { stateOf, watch, type NoteInputs } from "../watch.ts";
import { portEnd, socketEnd, type End } from "./ends.ts";
import { launch } from "./launch.ts";
import { faultText, problemText } from "./problems.ts";
import { Relay } from "./relay.ts";
import type { FromThread, ToThread } from "./thread/context.ts";

export const HANDLERS_FILE = "stand-in.ts";
export const STORE_FOLDER = ".wirepact-dev";
const DIAL_MS = 5000;

/** What can be wrong at once. Each is set and cleared by its own source. */
type Trouble = "declaration" | "stand-in" | "device" | "page";

/** Emits "report" with each change to `state` and each passage, and "versions" with those of the protocol. */
export class Bench extends EventEmitter {
  readonly relay = new Relay((passage) => this.emit("report", { passages: [passage] }));
  readonly state: Report & { conditions: Conditions };
  /** The generated modules. */
  modules: string[] = [];
  private readonly entry: string | undefined;
  private readonly remote: URL | undefined;
  private readonly troubles = new Map<Trouble, string>();
  private readonly stopping = new AbortController();
  subject: { root: string; output: Output; releases: Release[] } | undefined;
  private worker: Worker | undefined;
  private role: string | undefined;
  private isWatched = false;
  /** Rounds and restarts take turns, and a new connection waits for them. */
  private busy: Promise<unknown> = Promise.resolve();

  constructor(entry: string | undefined, remote: URL | undefined) {
    super();
    [this.entry, this.remote] = [entry, remote];
    const conditions = { isCut: false, delayMs: 0, release: "", clientRole: "" };
    // The address may hold a token.
    this.state = { conditions, problem: "", device: remote ? remote.origin + remote.pathname : "" };
  }

  /** Resolves after the first round, also if that found a mistake. It rejects on wrong use. */
  start(): Promise<void> {
    return new Promise((resolve, reject) => {
      const round = (note: NoteInputs): Promise<void> =>
        this.inTurn(() => this.round(note)).finally(() => setImmediate(resolve));
      watch(round, this.stopping.signal).catch(reject);
    });
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.inTurn(() => this.stopDevice());
  }

  settled(): Promise<unknown> {
    return this.busy;
  }

  setTrouble(source: Trouble, text: string | undefined): void {
    if (this.troubles.get(source) === text) return;
    if (text === undefined) this.troubles.delete(source);
    else this.troubles.set(source, text);
    if (text !== undefined && source !== "declaration") console.error(text);
    this.report({ problem: [...this.troubles.values()].join("\n\n") });
  }

  report(news: Report): void {
    Object.assign(this.state, news, news.values && { values: { ...this.state.values, ...news.values } });
    this.emit("report", news);
  }

  setConditions(wanted: Partial<Conditions>): void {
    const before = this.state.conditions;
    const conditions = { ...before, ...wanted };
    this.report({ conditions });
    this.relay.delayMs = conditions.delayMs;
    if (conditions.isCut) this.relay.endAll("The link was cut.");
    if (conditions.clientRole !== before.clientRole) this.relay.endAll("Pages get another role.");
    if (conditions.release !== before.release) void this.inTurn(() => this.startDevice(() => undefined));
  }

  setWatched(isWatched: boolean): void {
    this.post({ is: "watched", isWatched: (this.isWatched = isWatched) });
  }

  async obey(order: Order): Promise<Outcome> {
    await this.busy;
    const gone = { text: "The stand-in is not running.", isError: true };
    const { port1, port2 } = new MessageChannel();
    if (!this.worker) return gone;
    this.post({ is: "order", order, reply: port2 });
    return new Promise<Outcome>((resolve) => port1.once("message", resolve).once("close", () => resolve(gone))).finally(
      () => port1.close(),
    );
  }

  /** Opens a connection to the device, unless it cannot be reached. `query` is that of the page's request. */
  async dial(query: string, role = this.state.conditions.clientRole): Promise<End | undefined> {
    await this.busy;
    if (this.state.conditions.isCut) return undefined;
    if (!this.remote) {
      if (!this.worker) return undefined;
      const { port1, port2 } = new MessageChannel();
      this.post({ is: "client", port: port2, role });
      return portEnd(port1);
    }
    const url = new URL(this.remote);
    for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
    const socket = new WebSocket(url, { handshakeTimeout: DIAL_MS, perMessageDeflate: false });
    return new Promise((resolve) => {
      const onError = ({ message, code }: NodeJS.ErrnoException): void => {
        this.setTrouble("device", `error: the device at ${this.state.device} cannot be reached: ${message || code}`);
        resolve(undefined);
      };
      socket.once("error", onError).once("open", () => {
        this.setTrouble("device", undefined);
        resolve(socketEnd(socket.off("error", onError)));
      });
    });
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.busy.then(step);
    this.busy = done.catch(() => undefined);
    return done;
  }

  /** After a mistake in the declaration, the last device that started goes on. */
  private async round(note: NoteInputs): Promise<void> {
    let seen: [inputs: Inputs, schemas: string[]] | undefined;
    try {
      const project = findProject(this.entry);
      const outputs = await generate(project, (...noted) => (seen = noted));
      this.modules = outputs.map(({ folder }) => join(folder, "ts", "index.ts"));
      const output = outputs.find(
        ({ protocol }) => protocol.link?.transports.includes("websocket") && protocol.messages.length > 0,
      );
      if (!output) console.log("No protocol has the websocket transport, so there is no stand-in.");
      this.subject = output && { root: project.root, output, releases: await releasesOf(output) };
      this.setTrouble("declaration", undefined);
      this.publish();
      await this.startDevice((file) => void (seen![0].has(file) || seen![0].set(file, stateOf(file))));
    } catch (error) {
      this.setTrouble("declaration", problemText(error));
      throw error;
    } finally {
      if (seen) note(...seen);
    }
  }

  private publish(): void {
    const { output, releases = [] } = this.subject ?? {};
    const labels = releases
      .filter(({ protocol }) => protocol.link?.transports.includes("websocket"))
      .map(({ label }) => label);
    if (output) this.emit("versions", versionsOf(output.protocol, releases) satisfies Version[]);
    this.report({ releases: this.remote ? [] : labels.reverse() });
    if (!labels.includes(this.state.conditions.release))
      this.report({ conditions: { ...this.state.conditions, release: "" } });
  }

  private async stopDevice(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    if (!this.remote || this.stopping.signal.aborted) this.relay.endAll("The stand-in restarts.");
    await worker?.removeAllListeners("exit").terminate();
  }

  private async startDevice(onInput: (file: string) => void): Promise<void> {
    await this.stopDevice();
    this.setTrouble("stand-in", undefined);
    this.state.values = {};
    if (!this.subject) return;
    const { root, output, releases } = this.subject;
    const folder = join(root, STORE_FOLDER, identityOf(output.protocol));
    const at = releases.findIndex(({ label }) => label === this.state.conditions.release);
    const handlers = join(dirname(output.declaration.entry), HANDLERS_FILE);
    let generated = join(output.folder, "ts", "index.ts");
    onInput(handlers);
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(root, STORE_FOLDER, ".gitignore"), "*\n");
      if (at >= 0) {
        generated = join(folder, "release.ts");
        writeFileSync(generated, renderTypeScript(compile(releases[at]!.protocol, []).compiled));
      }
      const protocol = releases[at]?.protocol ?? output.protocol;
      this.worker = await launch({
        setup: { protocol, folder, isRemote: Boolean(this.remote), role: at >= 0 ? this.role : undefined },
        generated,
        // They are written against the declaration, and would not fit a release's types.
        handlers: at < 0 && isFile(handlers) ? handlers : undefined,
        onInput: (file) => void (file === generated || onInput(file)),
        onMessage: (message) => this.hear(message),
      });
      this.setWatched(this.isWatched);
    } catch (error) {
      this.setTrouble("stand-in", error instanceof Findings ? problemText(error) : faultText(error));
    }
  }

  private hear(message: FromThread): void {
    if (message.is === "values") this.report({ values: message.values });
    else if (message.is === "fault") this.setTrouble("stand-in", faultText(message.error));
    else if (message.is === "ready") {
      this.role = message.role;
      this.report({ abilities: message.abilities });
    } else {
      const client = portEnd(message.port);
      void this.dial("", message.role).then((device) => (device ? this.relay.join(client, device) : client.close()));
    }
  }

  private post(message: ToThread): void {
    this.worker?.postMessage(
      message,
      message.is === "client" ? [message.port] : message.is === "order" ? [message.reply] : [],
    );
  }
}

async function releasesOf({ protocol, snapshot }: Output): Promise<Release[]> {
  const schemas = dirname(snapshot.path);
  const { releases } = await readReleases(identityOf(protocol), readFrozenFiles(schemas), (path) =>
    join(schemas, path),
  );
  return releases;
}
