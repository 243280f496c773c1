import { LINE_WIDTH } from "../../shared/code.ts";
import { inboxSizeOf, largestOf, queueSizeOf, type LinkMessage, type LinkRole } from "../../shared/link-plan.ts";
import { messageFunction } from "../codecs.ts";
import type { LinkContext } from "./names.ts";
import { fill } from "./spec.ts";

/** How many requests of one link may await their replies. */
const PENDING = 8;

export function roleDeclarations(role: LinkRole, context: LinkContext): string {
  return fill(context.protocol.link ? "role.h" : "plain-role.h", context, roleView(role, context));
}

export function roleDefinitions(role: LinkRole, context: LinkContext): string {
  const view = roleView(role, context);
  return [
    fill("dispatch.c", context, view),
    fill(context.protocol.link ? "role.c" : "plain-role.c", context, view),
  ].join("\n\n");
}

/** For each message that any role sends, a function that encodes it in the layout that the link picks. */
export function encoders(context: LinkContext): string[] {
  const { messages, roles } = context.plan;
  return messages
    .filter((message) => roles.some(({ encodes }) => encodes.includes(message)))
    .map((message) => fill("encoder.c", context, messageView(message, context)));
}

/** `head(parameters)`, with the parameters on a line of their own if one line is too long. */
function signature(head: string, ...parameters: string[]): string {
  const short = `${head}(${parameters.join(", ")})`;
  return short.length < LINE_WIDTH - 4 ? short : `${head}(\n        ${parameters.join(", ")})`;
}

function messageView({ definition, encode, decode }: LinkMessage, { protocol, names }: LinkContext): object {
  return {
    name: definition.name,
    id: names.c.extraMacro(definition.name, "Id"),
    type: names.c.type(definition.name),
    member: names.c.member(definition.name),
    handler: names.handler(definition.name),
    encoder: names.symbol("encode", definition.name),
    encode: protocol.link ? messageFunction(encode, names.c) : names.c.codec(definition.name, "encode"),
    decode: protocol.link ? messageFunction(decode, names.c) : names.c.codec(definition.name, "decode"),
    layout: protocol.link && decode.versions ? ", layout" : "",
  };
}

function roleView(role: LinkRole, context: LinkContext): object {
  const { protocol, plan, names } = context;
  const { prefix, errorType } = names.c;
  const own = (...words: string[]): string => names.symbol(role.name, ...words);
  const link = `${own("t")} *link`;
  const request = `${prefix}_link_request_t request`;
  const viewOf = (message: LinkMessage): object => messageView(message, context);
  const msg = ({ definition }: LinkMessage, name = "msg"): string => `const ${names.c.type(definition.name)} *${name}`;

  const receives = role.receives.map((message) => ({
    ...viewOf(message),
    signature: signature(
      `void (*${names.handler(message.definition.name)})`,
      link,
      msg(message),
      ...(message.reply ? [request] : []),
    ),
    reply: message.reply && {
      ...viewOf(message.reply),
      signature: signature(
        `${errorType} ${own("reply", message.definition.name)}`,
        request,
        msg(message.reply, "reply"),
      ),
    },
  }));
  const sends = role.sends.map((message) => {
    const head = `${errorType} ${own("send", message.definition.name)}`;
    if (!message.reply) return { ...viewOf(message), signature: signature(head, link, msg(message)), reply: undefined };
    const done = own(message.definition.name, "done", "t");
    const typedef = signature(
      `typedef void (*${done})`,
      link,
      `${errorType} err`,
      msg(message.reply, "reply"),
      "void *context",
    );
    return {
      ...viewOf(message),
      signature: signature(head, link, msg(message), `${done} done`, "void *context"),
      reply: { ...viewOf(message.reply), done, typedef },
    };
  });
  const transports = protocol.link?.transports ?? [];
  return {
    role: role.name,
    linked: transports.length > 0,
    mayBeClient: transports.includes("websocket"),
    collects: transports.some((transport) => transport !== "packet"),
    type: own("t"),
    handlersType: own("handlers", "t"),
    init: signature(`void ${own("init")}`, link, `const ${own("handlers", "t")} *handlers`, "void *context"),
    dispatch: signature(`${errorType} ${own("dispatch")}`, link, "const uint8_t *buf", "size_t len"),
    statics: Object.fromEntries(
      ["read", "deliver", "answer", "tell_phase", "tell_role", "tell_outdated", "binding"].map((name) => [
        name,
        own(name),
      ]),
    ),
    spec: names.symbol("spec"),
    macro: names.role(role.name),
    partner: role.partner ? names.role(role.partner) : `${names.c.PREFIX}_LINK_NO_ROLE`,
    receives,
    sends,
    decodes: role.decodes.map(viewOf),
    refuses: plan.messages.filter((message) => !role.decodes.includes(message)).map(viewOf),
    pendingCount: role.sends.some(({ reply }) => reply) ? PENDING : 0,
    definitionCount: plan.definitions.length,
    inboxSize: inboxSizeOf(role),
    queueSize: queueSizeOf(role),
    outSize: largestOf(role.sends),
    sizes: {
      pending: names.macro(role.name, "max", "pending"),
      definitions: names.macro(role.name, "definition", "count"),
      inbox: names.macro(role.name, "inbox", "size"),
      queue: names.macro(role.name, "queue", "size"),
      out: names.macro(role.name, "out", "size"),
    },
  };
}
