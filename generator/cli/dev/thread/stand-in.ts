import { setTimeout } from "node:timers/promises";
import type { Subject } from "../../../../web/inspector/panel/talk.ts";
import { stateOf } from "../../../model/protocol.ts";
import type { Type } from "../../../model/types.ts";
import { fromJson, own, plainValueOf, toJson } from "../../../model/values.ts";
import type { WireBody } from "../../../runtime/typescript/options.ts";
import type { WireRole } from "../../../runtime/typescript/roles.ts";
import type { WireOwned } from "../../../runtime/typescript/server.ts";
import type { WireStandIn } from "../../../runtime/typescript/stand-in.ts";
import { PortSocket } from "../ends.ts";
import { checked, dial, edited, messagesOf, sendOn, tell } from "./context.ts";
import type { AnyLink, Context, Device, Senders } from "./context.ts";
import { keep } from "./records.ts";

const CONNECT_MS = 5000;

const plain = (type: Type): unknown => fromJson(type, plainValueOf(type));

/** Takes every message and transfer, and answers each request with the plainest valid reply. */
function defaultHandlers({ protocol: { messages } }: Context): Record<string, unknown> {
  const handlers = messages.map(({ name, kind, reply }) => {
    const take = async (_header: unknown, body: WireBody): Promise<void> => {
      let size = 0;
      for await (const piece of body) size += piece.length;
      console.log(`The stand-in took ${name}, ${size} bytes.`);
    };
    const answer = messages.find((each) => each.name === reply);
    return [name, kind === "transfer" ? take : () => answer && plain(answer.type)];
  });
  return Object.fromEntries(handlers) as Record<string, unknown>;
}

export function standIn(context: Context, start: WireStandIn<WireRole> | undefined): Device {
  const { protocol, generated, device, clients, folder } = context;
  const show = (name: string, value: unknown): void => tell({ is: "values", values: { [name]: toJson(value) } });
  const states = protocol.messages
    .filter(({ id }) => device.owns?.some(([owned]) => owned === id))
    .map((message): Subject => ({ kind: "state", name: message.name, type: stateOf(message).state }));
  const records = new Map(
    protocol.records.map((record) => {
      const kept = keep(record, generated, folder, () => show(record.name, kept.get()));
      return [record.name, kept];
    }),
  );
  const unsynced = protocol.records
    .filter(({ name }) => !states.some(({ type }) => type.name === name))
    .map(({ name, type }): Subject => ({ kind: "record", name, type }));

  // The handlers are given the server, so they join it once it exists.
  let given: ReturnType<WireStandIn<WireRole>> = {};
  const on = defaultHandlers(context);
  const synced = states.map(({ name, type }) => {
    const onWrite = (next: unknown, link: AnyLink): void =>
      own(given.onWrite as Record<string, typeof onWrite> | undefined, name)?.(next, link);
    return [name, { initial: records.get(type.name!)?.get() ?? plain(type), onWrite }];
  });
  const server = generated.createServer(device, {
    on,
    synced: Object.fromEntries(synced) as unknown,
    onClient: (link: AnyLink) => given.onClient?.(link),
    onError: (error: unknown) => tell({ is: "fault", error }),
  } as never);
  const stores = server.synced as Record<string, WireOwned<unknown>>;
  for (const { name, type } of states) {
    let saved = stores[name]!.get();
    stores[name]!.subscribe((state) => {
      if (state !== saved) records.get(type.name!)?.set((saved = state));
      show(name, state);
    });
  }
  for (const { name } of unsynced) show(name, records.get(name)!.get());

  const record = (decode: unknown): never => {
    const [name, kept] = [...records].find(([, each]) => each.decode === decode) ?? [];
    if (!kept) throw new Error("record() takes the decoder of a record, such as decodeSettings.");
    const state = states.find(({ type }) => type.name === name);
    return (state ? stores[state.name] : kept) as never;
  };
  given = start?.({ server, record }) ?? {};
  for (const [name, handler] of Object.entries(given.on ?? {})) if (handler) on[name] = handler;
  const clientRoles = [...new Set([given.clientRole ?? [], clients.map(({ name }) => name)].flat())];
  if (!device.spec.roles.some(({ name }) => name === clientRoles[0]))
    throw new Error(`clientRole is ${clientRoles[0]}, and the protocol has no such role.`);

  async function sendAsDevice(name: string, value: unknown): Promise<string> {
    const broadcast = own(server.broadcast as Senders, name);
    const links = [...server.clients].filter((link) => link.supports(name));
    if (links.length === 0) throw new Error(`No page that may receive ${name} is connected.`);
    if (!broadcast) return (await Promise.all(links.map((link) => sendOn(link, name, value)))).join("\n");
    const count = broadcast(value) as number;
    return `Sent to ${count} ${count === 1 ? "page" : "pages"}.`;
  }

  async function sendAsClient(role: string, name: string, value: unknown): Promise<string> {
    const link = dial(context, [
      clients.find((each) => each.name === role)!,
      ...clients.filter((each) => each.name !== role),
    ]);
    try {
      await Promise.race([link.whenUp(), setTimeout(CONNECT_MS)]);
      return await sendOn(link, name, value);
    } finally {
      link.close();
    }
  }

  const subjects = [...states, ...unsynced, ...messagesOf(context, true), ...messagesOf(context, false)];
  return {
    subjects,
    clientRoles,
    accept: (port, role) => server.accept(new PortSocket(port), clientRoles.includes(role) ? role : clientRoles[0]),
    async obey({ subject: { kind, name, from, isFromDevice }, value }) {
      const { type } = subjects.find((each) => each.kind === kind && each.name === name)!;
      if (isFromDevice) return sendAsDevice(name, checked(type, value));
      if (kind === "message") return sendAsClient(from!, name, checked(type, value));
      const store = kind === "state" ? stores[name]! : records.get(name)!;
      store.set(edited(type, store.get(), value) as never);
      return "Changed.";
    },
  };
}
