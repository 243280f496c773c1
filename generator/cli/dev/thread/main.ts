// The device's thread. It is bundled with the generated code and the user's handlers, and ends with all their timers.
import { parentPort, workerData } from "node:worker_threads";
import type { Outcome } from "../../../../web/inspector/panel/talk.ts";
import { toJson } from "../../../model/values.ts";
import type { WireRole } from "../../../runtime/typescript/roles.ts";
import type { WireStandIn } from "../../../runtime/typescript/stand-in.ts";
import { tell, type Generated, type Setup, type ToThread } from "./context.ts";
import { remote } from "./remote.ts";
import { standIn } from "./stand-in.ts";

interface Handlers {
  role?: WireRole;
  default?: WireStandIn<WireRole>;
}

const talk = (a: WireRole, b: WireRole): boolean =>
  a.spec.definitions.some(({ from, to }) => from?.includes(a.name) && to?.includes(b.name));

export function run(generated: Generated, handlers: Handlers | undefined): void {
  const setup = workerData as Setup;
  if (handlers && typeof handlers.default !== "function")
    throw new Error("The file of handlers must export a function by default: a WireStandIn.");
  const exported = Object.values(generated).filter((each: Partial<WireRole>) => each.spec && each.encoders);
  const roles = (exported[0] as WireRole).spec.roles.map(
    ({ name }) => exported.find((each: WireRole) => each.name === name) as WireRole,
  );
  const named = (name: string | undefined): WireRole | undefined => roles.find((role) => role.name === name);
  const role =
    named(handlers?.role?.name ?? setup.role) ?? named("device") ?? roles.find(({ owns }) => owns) ?? roles[0]!;
  const partners = roles.filter((other) => other !== role && (talk(role, other) || talk(other, role)));
  const context = { ...setup, generated, device: role, clients: partners.length > 0 ? partners : [role] };
  const device = setup.isRemote ? remote(context) : standIn(context, handlers?.default);

  process.on("uncaughtException", (error) => tell({ is: "fault", error }));
  parentPort!.on("message", (message: ToThread) => {
    if (message.is === "client") device.accept!(message.port, message.role);
    else if (message.is === "watched") device.setWatched?.(message.isWatched);
    else {
      void device
        .obey(message.order)
        .then((text): Outcome => ({ text, isError: false }), refusal)
        .then((outcome) => message.reply.postMessage(outcome));
    }
  });
  tell({ is: "ready", role: role.name, abilities: { subjects: device.subjects, clientRoles: device.clientRoles } });
}

function refusal({ message, code, detail }: Error & { code?: string; detail?: unknown }): Outcome {
  return { text: code === "FAILED" ? `Failed: ${JSON.stringify(toJson(detail))}` : message, isError: true };
}
