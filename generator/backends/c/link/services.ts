import { stateOf } from "../../../model/protocol.ts";
import type { Type } from "../../../model/types.ts";
import type { LinkMessage } from "../../shared/link-plan.ts";
import type { LinkContext } from "./names.ts";
import { bitsOf, holdsSecret } from "./state.ts";
import { messageView, pointerTo, signature, wordsOf, type End } from "./views.ts";
import type { Walkers } from "./walkers.ts";

type Views = Record<"owns" | "reads" | "gives" | "takes" | "records", object[]>;

/** What the templates say of an end's synced state and transfers. */
export function servicesView(end: End, context: LinkContext, walkers: Walkers): Views {
  const [{ role }, { protocol, names }] = [end, context];
  const { prefix, errorType } = names.c;
  const { own, served, link, server, request, asking } = wordsOf(end, context);
  const serviced = [...role.owns, ...role.reads, ...role.gives, ...role.takes];
  const service = (message: LinkMessage, side: string, index: number): object => ({
    ...messageView(message, context),
    ...Object.fromEntries(
      ["config", "check", "mark", "pack", "apply", "tell", "judge", "begin", "start", "save"].map((word) => [
        word,
        own(message.definition.name, side, word),
      ]),
    ),
    slot: `${side}_${names.c.member(message.definition.name)}`,
    side,
    index,
  });
  const stateView = (message: LinkMessage, side: string): { state: string; edit: string } => {
    const { state, change, update } = stateOf(message.definition);
    const isOwner = side === "feed";
    const writes = isOwner || role.writes.includes(message) ? message.write : undefined;
    const written = writes?.definition.type.fields[1]!.type;
    const walk = (verb: Parameters<Walkers["functionOf"]>[0], isUsed: unknown, of?: Type): string =>
      isUsed ? walkers.functionOf(verb, state, of) : "";
    const view = {
      bitBytes: Math.max(1, Math.ceil(bitsOf(state) / 8)),
      whole: names.c.macro(update.name, "Whole"),
      changed: names.c.macro(update.name, "Change"),
      write: writes && messageView(writes, context),
      walkers: {
        check: walk("check", isOwner || writes),
        mark: walk("mark", isOwner || writes),
        // An owner makes updates and takes writes, and a reader the other way round.
        collect: walk("collect", isOwner || writes, isOwner ? change : written),
        hide: walk("hide", isOwner && holdsSecret(state)),
        apply: walk("apply", !isOwner || writes, isOwner ? written : change),
      },
    };
    const type = names.c.type(state.name);
    return {
      ...service(message, side, serviced.indexOf(message)),
      ...view,
      state: type,
      edit: `void (*edit)(${type} *state, void *context)`,
    };
  };
  const owns = role.owns.map((message) => {
    const [view, { name }, { state }] = [stateView(message, "feed"), message.definition, stateOf(message.definition)];
    const isRecord = protocol.records.some((record) => record.name === state.name);
    return {
      ...view,
      initial: walkers.initial(state),
      record: isRecord && {
        load: names.c.extraSymbol(state.name, "load"),
        save: names.c.extraSymbol(state.name, "save"),
      },
      onWrite: names.handler("Write", name),
      get: signature(`void ${served("get", name)}`, server, `${view.state} *state`),
      set: signature(`${errorType} ${served("set", name)}`, server, `const ${view.state} *state`),
      update: signature(`${errorType} ${served("update", name)}`, server, view.edit, "void *context"),
    };
  });
  const reads = role.reads.map((message) => {
    const view = stateView(message, "replica");
    return {
      ...view,
      ...(role.writes.includes(message) && asking(message, "update", view.edit)),
      get: signature(`bool ${own("get", message.definition.name)}`, link, `${view.state} *state`),
    };
  });
  const transferView = (message: LinkMessage, side: string, index: number): object => ({
    ...service(message, side, index),
    maxBytes: message.definition.maxBytes,
  });
  const gives = role.gives.map((message) => ({
    ...transferView(message, "outgoing", serviced.indexOf(message)),
    ...asking(message, "send", pointerTo(message, context), `${prefix}_link_bytes_reader_t read`),
  }));
  const takes = role.takes.map((message) => ({
    ...transferView(message, "incoming", serviced.lastIndexOf(message)),
    signature: signature(
      `const ${prefix}_link_bytes_receiver_t *(*${names.handler(message.definition.name)})`,
      link,
      pointerTo(message, context),
      request,
    ),
  }));
  return { owns, reads, gives, takes, records: owns.filter(({ record }) => record) };
}
