// What the device's thread is given, and what it says to the thread that serves.
import { MessageChannel, parentPort, type MessagePort } from "node:worker_threads";
import type { Abilities, Order, Outcome, Report } from "../../../../web/inspector/panel/talk.ts";
import type { Protocol } from "../../../model/protocol.ts";
import type { Type } from "../../../model/types.ts";
import { fromJson, misfitOf, toJson } from "../../../model/values.ts";
import type { createLink, WireLink } from "../../../runtime/typescript/link.ts";
import type { WireDefinition, WireRole } from "../../../runtime/typescript/roles.ts";
import type { createServer } from "../../../runtime/typescript/server.ts";
import type { connectWebSocket } from "../../../runtime/typescript/websocket-adapters.ts";
import { PortSocket } from "../ends.ts";

export interface Setup {
  protocol: Protocol;
  /** Where records are kept. */
  folder: string;
  isRemote: boolean;
  /** The device's role, if an earlier start has settled it. */
  role?: string | undefined;
}

export type ToThread =
  | { is: "client"; port: MessagePort; role: string }
  | { is: "order"; order: Order; reply: MessagePort }
  | { is: "watched"; isWatched: boolean };

export type FromThread =
  | { is: "ready"; role: string; abilities: Abilities }
  | { is: "values"; values: NonNullable<Report["values"]> }
  | { is: "dial"; port: MessagePort; role: string }
  | { is: "fault"; error: unknown };

export interface Generated {
  createLink: typeof createLink;
  createServer: typeof createServer;
  connectWebSocket: typeof connectWebSocket;
}

export interface Context extends Setup {
  generated: Generated;
  device: WireRole;
  /** The roles that talk to the device. */
  clients: WireRole[];
}

/** The stand-in, or the panel's way to a real device. */
export interface Device extends Abilities {
  accept?(port: MessagePort, role: string): void;
  setWatched?(isWatched: boolean): void;
  obey(order: Order): Promise<Outcome["text"]>;
}

export type AnyLink = WireLink<WireRole>;
export type Senders = Record<string, (value: unknown) => unknown>;

export function tell(message: FromThread): void {
  parentPort!.postMessage(message, "port" in message ? [message.port] : []);
}

/** A client's link that reaches the device as a page's does, so that its traffic shows. */
export function dial({ generated }: Context, roles: WireRole[]): AnyLink {
  const link = generated.createLink(roles as [WireRole]);
  class Dialed extends PortSocket {
    constructor() {
      const { port1, port2 } = new MessageChannel();
      super(port1);
      tell({ is: "dial", port: port2, role: roles[0]!.name });
    }
  }
  generated.connectWebSocket(link, "", { WebSocket: Dialed });
  return link;
}

export function checked(type: Type, json: unknown): unknown {
  const value = fromJson(type, json);
  const misfit = misfitOf(type, value);
  if (misfit) throw new Error(`${misfit.path}: ${misfit.reason}.`);
  return value;
}

/** A state or record with some of its fields replaced. */
export function edited(type: Type, before: unknown, fields: Order["value"]): unknown {
  return checked(type, { ...(toJson(before) as object), ...fields });
}

export async function sendOn(link: AnyLink, name: string, value: unknown): Promise<string> {
  const reply = await (link.send as Senders)[name]!(value);
  return reply === undefined ? "Sent." : `Reply: ${JSON.stringify(toJson(reply))}`;
}

/** The messages that go one way, each from the first role that may send it. */
export function messagesOf({ protocol, device, clients }: Context, isFromDevice: boolean): Abilities["subjects"] {
  const [senders, receivers] = isFromDevice ? [[device], clients] : [clients, [device]];
  return protocol.messages.flatMap(({ name, type, kind, id }) => {
    const sender = senders.find((role) => definitionOf(device, id).from!.includes(role.name));
    const isWanted = !kind && sender && receivers.some((role) => definitionOf(device, id).to!.includes(role.name));
    return isWanted ? { kind: "message" as const, name, type, from: sender.name, isFromDevice } : [];
  });
}

export function definitionOf({ spec }: WireRole, id: number): WireDefinition {
  return spec.definitions.find(({ table, key }) => !table && key === id)!;
}
