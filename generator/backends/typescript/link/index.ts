import type { Transport } from "../../../model/protocol.ts";
import { linkPlanOf } from "../../shared/link-plan.ts";
import type { TsContext } from "../context.ts";
import { runtimeText } from "../runtime.ts";
import { roleBlocks } from "./roles.ts";

/** The files of runtime/typescript that each transport adds. They bring what they import. */
const TRANSPORTS: Record<Transport, string[]> = {
  serial: ["serial-adapters", "serial-tap"],
  websocket: ["websocket-adapters"],
  packet: ["packet"],
};

/** Each role with its dispatcher and, if the protocol names transports, the link that the roles run on. */
export function linkBlocks(context: TsContext): string[] {
  const { compiled, protocol } = context;
  if (compiled.messages.length === 0 || protocol.format) return [];
  const link = protocol.link ? ["link", ...protocol.link.transports.flatMap((name) => TRANSPORTS[name])] : [];
  return [...roleBlocks(linkPlanOf(compiled), context), ...["roles", ...link].map(runtimeText)];
}
