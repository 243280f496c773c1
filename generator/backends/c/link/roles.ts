import { LINK } from "../../../model/link.ts";
import { COMPANIONS, isCompanion, stateOf } from "../../../model/protocol.ts";
import type { Type } from "../../../model/types.ts";
import { LINE_WIDTH } from "../../shared/code.ts";
import { inboxSizeOf, largestOf, queueSizeOf, type LinkMessage, type LinkRole } from "../../shared/link-plan.ts";
import { messageFunction } from "../codecs.ts";
import { declare } from "../declarations.ts";
import type { LinkContext } from "./names.ts";
import { fill } from "./spec.ts";
import { bitsOf, holdsSecret, type Walkers } from "./walkers.ts";

/** How many requests of one link may await their replies. */
const PENDING = 8;
/** The most that a server's client has of its own. The inbox holds a piece of a transfer. */
const CLIENT = { inbox: 400, queue: 600 };
const LARGE_BUFFERS = 2;

/** A role's link, or a server's client in that role. `words` start the names of a server and of its clients. */
interface End {
  role: LinkRole;
  words?: string[];
}

/** Each role's link, and the servers. A role that owns state has only a server, since that is where the state lies. */
export function endsOf({ protocol, plan }: LinkContext): End[] {
  const hub =
    protocol.link?.transports.includes("websocket") &&
    plan.roles.toSorted((a, b) => b.partnerCount - a.partnerCount)[0];
  const servers = new Set([...plan.roles.filter(({ owns }) => owns.length > 0), ...(hub ? [hub] : [])]);
  return [
    ...plan.roles.filter(({ owns }) => owns.length === 0).map((role) => ({ role })),
    ...[...servers].map((role, index) => ({ role, words: index === 0 ? [] : [role.name] })),
  ];
}

export function roleBlocks(context: LinkContext, walkers: Walkers): { declarations: string[]; definitions: string[] } {
  const { protocol, plan } = context;
  const ends = endsOf(context);
  const answers = protocol.link ? plan.roles.map((role) => answersView(role, context)) : [];
  const views = ends.map((end) => endView(end, context, walkers));
  const filled = (names: string[], data: object[]): string[] =>
    data.flatMap((view) => names.map((name) => fill(name, context, view).trim()));
  return {
    declarations: [...filled([protocol.link ? "role.h" : "plain-role.h"], views), ...filled(["answers.h"], answers)],
    definitions: [
      ...filled(protocol.link ? ["dispatch.c", "services.c", "role.c"] : ["dispatch.c", "plain-role.c"], views),
      ...filled(["answers.c"], answers),
    ],
  };
}

/** For each message that any role sends, a function that encodes it in the layout that the link picks. */
export function encoders(context: LinkContext): string[] {
  const { messages, roles } = context.plan;
  return messages
    .filter((message) => roles.some(({ encodes }) => encodes.includes(message)))
    .map((message) => fill("encoder.c", context, messageView(message, context)));
}

/** `head(parameters)`, with the parameters on a line of their own if one line is too long. */
function signature(head: string, ...parameters: (string | false | undefined)[]): string {
  const list = parameters.filter(Boolean).join(", ");
  return head.length + list.length + 2 < LINE_WIDTH - 4 ? `${head}(${list})` : `${head}(\n        ${list})`;
}

function messageView({ definition, encode, decode }: LinkMessage, { protocol, names }: LinkContext): object {
  const id = names.c.extraMacro(definition.name, "Id");
  const offset = `${names.c.PREFIX}_LINK_${definition.kind?.toUpperCase()}_KEY`;
  return {
    name: definition.name,
    id,
    key: (definition.kind ?? "") in COMPANIONS ? `${id} + ${offset}` : id,
    type: names.c.type(definition.name),
    member: names.c.member(definition.name),
    handler: names.handler(definition.name),
    encoder: names.symbol("encode", definition.name),
    encode: protocol.link ? messageFunction(encode, names.c) : names.c.codec(definition.name, "encode"),
    decode: protocol.link ? messageFunction(decode, names.c) : names.c.codec(definition.name, "decode"),
    layout: protocol.link && decode.versions ? ", layout" : "",
  };
}

function pointerTo({ definition }: LinkMessage, { names }: LinkContext, name = "msg"): string {
  return `const ${names.c.type(definition.name)} *${name}`;
}

/** How a declared error is passed: text and arrays as they are, and all else by its address. */
function detailOf({ failure }: LinkMessage, context: LinkContext): { parameter: string } | undefined {
  if (!failure) return undefined;
  const { type } = failure.definition.type.fields[0]!;
  const { c } = context.names;
  const [isText, isArray] = [type.kind === "text", type.kind === "array"];
  const parameter = `const ${isText ? "char *detail" : declare(type, isArray ? "detail" : "*detail", c)}`;
  const view = { parameter, isText, field: c.member("detail", type), address: isText || isArray ? "" : "&" };
  return { ...messageView(failure, context), ...view };
}

/** The functions that answer what a role receives. They take a request, so they serve its link and its server alike. */
function answersView(role: LinkRole, context: LinkContext): object {
  const { names } = context;
  const answer = (verb: string, { definition }: LinkMessage, parameter: string): string =>
    signature(
      `${names.c.errorType} ${names.symbol(role.name, verb, definition.name)}`,
      `${names.c.prefix}_link_request_t request`,
      parameter,
    );
  const answers = [...role.receives, ...role.owns, ...role.takes].map((message) => {
    const [{ reply }, detail] = [message, detailOf(message, context)];
    return {
      ...messageView(message, context),
      reply: reply && {
        ...messageView(reply, context),
        signature: answer("reply", message, pointerTo(reply, context, "reply")),
      },
      failure: detail && { ...detail, signature: answer("fail", message, detail.parameter) },
    };
  });
  return { answers };
}

function endView(end: End, context: LinkContext, walkers: Walkers): object {
  const { role, words } = end;
  const { protocol, plan, names } = context;
  const { prefix, errorType } = names.c;
  const own = (...more: string[]): string =>
    words ? names.bare(...words, "client", ...more) : names.symbol(role.name, ...more);
  const served = (...more: string[]): string => names.bare(...words!, "server", ...more);
  const macro = (...more: string[]): string =>
    words ? names.c.extraMacro(...words, "client", ...more) : names.macro(role.name, ...more);
  const handlersType = words ? served("handlers", "t") : own("handlers", "t");
  const self = words ? "client" : "link";
  const link = `${own("t")} *${self}`;
  const server = words && `${served("t")} *server`;
  const request = `${prefix}_link_request_t request`;
  const viewOf = (message: LinkMessage): object => messageView(message, context);
  const msg = (message: LinkMessage): string => pointerTo(message, context);
  const handler = ({ definition }: LinkMessage): string => `(*${names.handler(definition.name)})`;

  /** A request, a write or a transfer that this end makes. */
  const asking = (message: LinkMessage, verb: string, ...parameters: string[]): object => {
    const [{ reply, definition }, detail] = [message, detailOf(message, context)];
    const done = own(definition.name, "done", "t");
    const answer = [`${errorType} err`, reply && pointerTo(reply, context, "reply"), detail?.parameter];
    return {
      ...viewOf(message),
      signature: signature(
        `${errorType} ${own(verb, definition.name)}`,
        link,
        ...parameters,
        `${done} done`,
        "void *context",
      ),
      done: { type: done, typedef: signature(`typedef void (*${done})`, link, ...answer, "void *context") },
      reply: reply && viewOf(reply),
      failure: detail,
    };
  };
  const sends = role.sends.map((message) => {
    if (message.reply) return asking(message, "send", msg(message));
    const { name } = message.definition;
    return {
      ...viewOf(message),
      signature: signature(`${errorType} ${own("send", name)}`, link, msg(message)),
      broadcast: server && signature(`${errorType} ${served("broadcast", name)}`, server, msg(message)),
    };
  });

  const serviced = [...role.owns, ...role.reads, ...role.gives, ...role.takes];
  const service = (message: LinkMessage, side: string, index: number): object => ({
    ...viewOf(message),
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
    const [isOwner, writes] = [
      side === "feed",
      side === "feed" ? message.write : role.writes.includes(message) && message.write,
    ];
    const changeOf = (verb: string): Type | undefined =>
      verb === (isOwner ? "collect" : "apply")
        ? change
        : verb === "collect" || verb === "apply"
          ? message.write!.definition.type.fields[1]!.type
          : undefined;
    const walk = (verb: Parameters<Walkers["functionOf"]>[0], isUsed: unknown): string =>
      isUsed ? walkers.functionOf(verb, state, changeOf(verb)) : "";
    const view = {
      bitBytes: Math.max(1, Math.ceil(bitsOf(state) / 8)),
      whole: names.c.macro(update.name, "Whole"),
      changed: names.c.macro(update.name, "Change"),
      write: writes && viewOf(writes),
      walkers: {
        ...Object.fromEntries(
          (["check", "mark", "collect"] as const).map((verb) => [verb, walk(verb, isOwner || writes)]),
        ),
        hide: walk("hide", isOwner && holdsSecret(state)),
        apply: walk("apply", !isOwner || writes),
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
    ...asking(message, "send", msg(message), `${prefix}_link_bytes_reader_t read`),
  }));
  const takes = role.takes.map((message) => ({
    ...transferView(message, "incoming", serviced.lastIndexOf(message)),
    signature: signature(`const ${prefix}_link_bytes_receiver_t *${handler(message)}`, link, msg(message), request),
  }));
  const asks = [...sends, ...reads, ...gives].filter((view) => "done" in view);

  const transports = protocol.link?.transports ?? [];
  const [largestIn, largestOut] = [
    inboxSizeOf(role),
    largestOf(role.encodes) + LINK.fingerprintBytes + LINK.packetTagBytes,
  ];
  const borrows = words && (largestIn > CLIENT.inbox || largestOut > CLIENT.queue / 2);
  const handlers = `const ${handlersType} *handlers`;
  return {
    role: role.name,
    self,
    linked: transports.length > 0,
    mayBeClient: !words && transports.includes("websocket"),
    collects: transports.some((transport) => transport !== "packet"),
    type: own("t"),
    handlersType,
    init: words
      ? signature(`void ${served("init")}`, server, `${own("t")} *clients`, "size_t count", handlers, "void *context")
      : signature(`void ${own("init")}`, link, handlers, "void *context"),
    dispatch: !words && signature(`${errorType} ${own("dispatch")}`, link, "const uint8_t *buf", "size_t len"),
    statics: Object.fromEntries(
      ["read", "deliver", "answer", "tell_phase", "tell_role", "tell_outdated", "services", "binding", "load"].map(
        (name) => [name, own(name)],
      ),
    ),
    spec: names.symbol("spec"),
    macro: names.role(role.name),
    partner: role.partner ? names.role(role.partner) : `${names.c.PREFIX}_LINK_NO_ROLE`,
    receives: role.receives.map((message) => ({
      ...viewOf(message),
      signature: signature(`void ${handler(message)}`, link, msg(message), message.reply && request),
      reply: Boolean(message.reply),
    })),
    ...{ sends, owns, reads, gives, takes, asks },
    services: [...owns, ...reads, ...gives, ...takes],
    records: owns.filter(({ record }) => record),
    /** Where a message is decoded, and where an update is made. */
    message: words ? "client->server->message" : "link->message",
    holds: plan.messages.filter((each) => role.decodes.includes(each) || role.owns.includes(each)).map(viewOf),
    decodes: role.decodes.map(viewOf),
    refuses: plan.messages.filter((each) => !role.decodes.includes(each) && !isCompanion(each.definition)).map(viewOf),
    // A state has one write at a time, and a transfer one run.
    pendingCount: role.writes.length + gives.length + (role.sends.some(({ reply }) => reply) ? PENDING : 0),
    definitionCount: plan.definitions.length,
    largestIn,
    inboxSize: words ? Math.min(CLIENT.inbox, largestIn) : largestIn,
    queueSize: words ? CLIENT.queue : queueSizeOf(role),
    outSize: largestOf(role.sends),
    sizes: {
      pending: macro("max", "pending"),
      definitions: macro("definition", "count"),
      inbox: macro("inbox", "size"),
      queue: macro("queue", "size"),
      out: macro("out", "size"),
    },
    server: server && {
      type: served("t"),
      buffers: borrows && {
        count: LARGE_BUFFERS,
        size: Math.max(largestIn, largestOut),
        type: served("buffer", "t"),
        add: signature(`void ${served("add", "buffers")}`, server, `${served("buffer", "t")} *buffers`, "size_t count"),
        adder: served("add", "buffers"),
      },
    },
  };
}
