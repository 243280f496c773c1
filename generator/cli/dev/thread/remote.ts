import type { Subject } from "../../../../web/inspector/panel/talk.ts";
import { stateOf } from "../../../model/protocol.ts";
import { toJson } from "../../../model/values.ts";
import type { WireWritable } from "../../../runtime/typescript/link.ts";
import type { WireStore } from "../../../runtime/typescript/store.ts";
import { checked, definitionOf, dial, edited, messagesOf, sendOn, tell } from "./context.ts";
import type { AnyLink, Context, Device } from "./context.ts";

type Replicas = Record<string, WireStore<unknown> & WireWritable<Record<string, unknown>>>;

/** To a real device, the panel is one more client. A device has few places for those, so it holds one only while open. */
export function remote(context: Context): Device {
  const { protocol, device, clients } = context;
  const states = protocol.messages
    .filter(({ kind, id }) => kind === "synced" && definitionOf(device, id).from!.includes(device.name))
    .map((message): Subject => ({ kind: "state", name: message.name, type: stateOf(message).state }));
  const subjects = [...states, ...messagesOf(context, false)];
  let link: AnyLink | undefined;
  return {
    subjects,
    clientRoles: [],
    setWatched(isWatched) {
      if (isWatched === Boolean(link)) return;
      link?.close();
      link = isWatched ? dial(context, clients) : undefined;
      for (const [name, store] of Object.entries((link?.synced ?? {}) as Replicas))
        store.subscribe((state) => state && tell({ is: "values", values: { [name]: toJson(state) } }));
    },
    async obey({ subject: { kind, name }, value }) {
      const { type } = subjects.find((each) => each.kind === kind && each.name === name)!;
      if (!link || link.phase === "down") throw new Error("The device is not connected.");
      if (kind === "message") return sendOn(link, name, checked(type, value));
      await (link.synced as Replicas)[name]!.update((draft) => {
        const next = edited(type, draft, value) as Record<string, unknown>;
        for (const field of Object.keys(value)) draft[field] = next[field];
      });
      return "Changed.";
    },
  };
}
