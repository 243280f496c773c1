import { LINK } from "../../../model/link.ts";
import { isCompanion } from "../../../model/protocol.ts";
import { inboxSizeOf, largestOf, largestOutOf, type LinkMessage } from "../../shared/link-plan.ts";
import type { LinkContext } from "./names.ts";
import { servicesView } from "./services.ts";
import { fill } from "./spec.ts";
import { answersView, messageView, pointerTo, signature, wordsOf, type End } from "./views.ts";
import type { Walkers } from "./walkers.ts";

/** How many requests of one link may await their replies. */
const PENDING = 8;
/** The most that a server's client has of its own. Each holds a piece of a transfer. */
const CLIENT = { inbox: 400, queue: 600 };
const LARGE_BUFFERS = 2;
/** What a queue has beside its largest packet. A chip with 16-bit addresses has RAM for little more than one offer. */
const SPARE_QUEUE = [1024, 64];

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

/** Whether this is a server with messages that are too long for its clients' own buffers. */
export function borrows({ role, words }: End): boolean {
  return words !== undefined && (inboxSizeOf(role) > CLIENT.inbox || largestOutOf(role) > CLIENT.queue / 2);
}

/** The size of a send queue, as C. */
function queueSizeOf(end: End): string {
  const [ample, scarce] = SPARE_QUEUE.map((spare) => {
    const own = Math.max(
      LINK.lengthBytes + largestOutOf(end.role) + spare,
      end.role.gives.length > 0 ? CLIENT.queue : 0,
    );
    return end.words ? Math.min(own, CLIENT.queue) : own;
  });
  return ample === scarce ? `${ample}` : `(sizeof(size_t) > 2 ? ${ample} : ${scarce})`;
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

function endView(end: End, context: LinkContext, walkers: Walkers): object {
  const { role, words } = end;
  const { protocol, plan, names } = context;
  const { errorType } = names.c;
  const { own, served, self, link, server, request, asking } = wordsOf(end, context);
  const macro = (...more: string[]): string =>
    words ? names.c.extraMacro(...words, "client", ...more) : names.macro(role.name, ...more);
  const viewOf = (message: LinkMessage): object => messageView(message, context);
  const msg = (message: LinkMessage): string => pointerTo(message, context);
  const handlersType = words ? served("handlers", "t") : own("handlers", "t");
  const sends = role.sends.map((message) => {
    if (message.reply) return asking(message, "send", msg(message));
    const { name } = message.definition;
    return {
      ...viewOf(message),
      signature: signature(`${errorType} ${own("send", name)}`, link, msg(message)),
      broadcast: server && signature(`${errorType} ${served("broadcast", name)}`, server, msg(message)),
    };
  });

  const { owns, reads, gives, takes, records } = servicesView(end, context, walkers);
  const asks = [...sends, ...reads, ...gives].filter((view) => "done" in view);

  const transports = protocol.link?.transports ?? [];
  const largestIn = inboxSizeOf(role);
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
      [
        "read",
        "deliver",
        "answer",
        "asker",
        "tell_phase",
        "tell_role",
        "tell_outdated",
        "services",
        "binding",
        "load",
      ].map((name) => [name, own(name)]),
    ),
    macro: names.role(role.name),
    partner: role.partner ? names.role(role.partner) : `${names.c.PREFIX}_LINK_NO_ROLE`,
    receives: role.receives.map((message) => ({
      ...viewOf(message),
      signature: signature(
        `void (*${names.handler(message.definition.name)})`,
        link,
        msg(message),
        message.reply && request,
      ),
      reply: Boolean(message.reply),
    })),
    ...{ sends, owns, reads, gives, takes, records, asks },
    services: [...owns, ...reads, ...gives, ...takes],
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
    queueSize: queueSizeOf(end),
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
      buffers: borrows(end) && {
        count: LARGE_BUFFERS,
        size: Math.max(largestIn, largestOutOf(role)),
        type: served("buffer", "t"),
        add: signature(`void ${served("add", "buffers")}`, server, `${served("buffer", "t")} *buffers`, "size_t count"),
        adder: served("add", "buffers"),
      },
    },
  };
}
