// The panel of `wirepact dev`: the inspector's list and detail, beside controls for the device and the link.
import { WIRE_HELLO, wireRead } from "../../../generator/runtime/typescript/control.ts";
import { judges } from "../read/packets.ts";
import type { Finding } from "../log.ts";
import type { Listener } from "../read/reader.ts";
import type { Served, Version } from "../served.ts";
import { EARLIER } from "../subject.ts";
import { byId } from "../view/dom.ts";
import { Traffic } from "../view/traffic.ts";
import { Form } from "./forms.ts";
import type { Command, Conditions, Order, Outcome, Passage, Report } from "./talk.ts";

const RETRY_MS = 1000;
const MOST_EARLIER = 20;
const DIGEST_OFFSET = 6;

const field = (id: string): HTMLInputElement => byId(id);
const traffic = new Traffic();
const state: Report = {};
/** Each connection's two directions, the one to the device first. */
const lines = new Map<number, { listener: Listener; judge(bytes: Uint8Array): Finding }[]>();
const waiting = new Map<number, (outcome: Outcome) => void>();
let [versions, earlier]: [Version[], Version[]] = [[], []];
let forms = new Map<string, Form>();
let socket: WebSocket;
let tickets = 0;

function list(passage: Passage): void {
  const { line, time } = passage;
  if ("ended" in passage) {
    lines.delete(line);
    const remark = { text: `${line}: ${passage.ended}` };
    return traffic.add({ kind: "gap", name: "Gap", bytes: new Uint8Array(), candidates: [], remark }, time);
  }
  const direction = (): NonNullable<ReturnType<typeof lines.get>>[number] => {
    const listener = {
      versions: [...versions, ...earlier],
      chosen: undefined,
      from: undefined,
      found: () => undefined,
    };
    return { listener, judge: judges(listener).websocket };
  };
  if (!lines.has(line)) lines.set(line, [direction(), direction()]);
  const [own, other] = passage.toDevice ? lines.get(line)! : lines.get(line)!.toReversed();
  const bytes = Uint8Array.from(atob(passage.base64), (character) => character.charCodeAt(0));
  if (bytes[0] === 0 && bytes[1] === WIRE_HELLO) other!.listener.ownDigest = wireRead(bytes, DIGEST_OFFSET, 4);
  const finding = own!.judge(bytes);
  traffic.add({ ...finding, name: `${line}${passage.toDevice ? "→" : "←"} ${finding.name}` }, time);
}

function send(command: Command): void {
  if (socket.readyState === socket.OPEN) socket.send(JSON.stringify(command));
}

function obey(order: Order): Promise<Outcome> {
  return new Promise((resolve) => {
    waiting.set(++tickets, resolve);
    send({ ticket: tickets, order });
  });
}

function offer(id: "release" | "clientRole", usual: string, others: string[]): void {
  const options = others.map((name) => new Option(name, name, false, name === state.conditions![id]));
  byId(id).replaceChildren(new Option(usual, ""), ...options);
  byId(id).parentElement!.hidden = others.length === 0;
}

function say(problem: string | undefined): void {
  byId("problem").textContent = problem ?? "";
  byId("problem").hidden = !problem;
}

async function take(report: Report): Promise<void> {
  if (report.edition && report.edition !== state.edition) {
    // A page or a device that was built before an edit still speaks what was declared then.
    if (versions[0]) earlier = [{ ...versions[0], release: EARLIER }, ...earlier].slice(-MOST_EARLIER);
    versions = ((await (await fetch("protocols.json")).json()) as Served).protocols[0]!;
    document.title = `${versions[0]!.protocol.name} · wirepact dev`;
  }
  const values = { ...state.values, ...report.values };
  Object.assign(state, report, { values });
  if (report.problem !== undefined) say(report.problem);
  if (report.abilities) {
    const before = forms;
    // A form whose type is the same keeps what was typed into it.
    const keyed = report.abilities.subjects.map((subject) => {
      const key = JSON.stringify(subject, (name, value: unknown) => (name === "at" ? undefined : value));
      return [key, before.get(key) ?? new Form(subject, obey)] as const;
    });
    forms = new Map(keyed);
    byId("forms").replaceChildren(...keyed.map(([, { element }]) => element));
  }
  if (report.abilities ?? report.values) {
    const [fresh, all] = [report.abilities ? values : report.values!, [...forms.values()]];
    for (const [index, { name, kind }] of state.abilities?.subjects.entries() ?? [])
      if (kind !== "message" && Object.hasOwn(fresh, name)) all[index]!.show(fresh[name]!);
  }
  if (report.conditions ?? report.releases ?? report.abilities) {
    const [usual = "", ...others] = state.abilities?.clientRoles ?? [];
    offer("release", "current", state.releases ?? []);
    offer("clientRole", usual, others);
    field("isCut").checked = state.conditions!.isCut;
    if (document.activeElement !== field("delayMs")) field("delayMs").valueAsNumber = state.conditions!.delayMs;
    byId("device").textContent = state.device || "stand-in";
  }
  if (versions.length > 0) report.passages?.forEach(list);
  if (report.answer) waiting.get(report.answer.ticket)?.(report.answer);
  if (report.answer) waiting.delete(report.answer.ticket);
}

function connect(): void {
  let taken = Promise.resolve();
  socket = new WebSocket(new URL("panel", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => {
    lines.clear();
    state.values = {};
    traffic.restart({ isSame: false, isLive: true, isFormat: false, isCan: false });
    for (const id of ["controls", "forms"]) byId(id).inert = false;
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    taken = taken.then(() => take(JSON.parse(data) as Report)).catch(reportError);
  };
  socket.onclose = () => {
    const text = "The server has stopped. The panel goes on when it is back.";
    say(text);
    for (const id of ["controls", "forms"]) byId(id).inert = true;
    for (const resolve of waiting.values()) resolve({ text, isError: true });
    waiting.clear();
    setTimeout(connect, RETRY_MS);
  };
}

const set = (conditions: Partial<Conditions>): void => send({ conditions });
field("isCut").onchange = () => set({ isCut: field("isCut").checked });
field("delayMs").onchange = () =>
  field("delayMs").reportValidity() && set({ delayMs: field("delayMs").valueAsNumber || 0 });
field("release").onchange = () => set({ release: field("release").value });
field("clientRole").onchange = () => set({ clientRole: field("clientRole").value });
byId("clear").onclick = () => traffic.clear();
connect();
