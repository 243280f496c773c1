// What the link's templates say of messages, and the words in which they say it for one end.
import { isCompanion } from "../../../model/protocol.ts";
import { LINE_WIDTH } from "../../shared/code.ts";
import type { LinkMessage, LinkRole } from "../../shared/link-plan.ts";
import { messageFunction } from "../codecs.ts";
import { declare } from "../declarations.ts";
import type { LinkContext } from "./names.ts";

/** A role's link, or a server's client in that role. `words` start the names of a server and of its clients. */
export interface End {
  role: LinkRole;
  words?: string[];
}

/** `head(parameters)`, with the parameters on a line of their own if one line is too long. */
export function signature(head: string, ...parameters: (string | false | undefined)[]): string {
  const list = parameters.filter(Boolean).join(", ");
  return head.length + list.length + 2 < LINE_WIDTH - 4 ? `${head}(${list})` : `${head}(\n        ${list})`;
}

export function messageView({ definition, encode, decode }: LinkMessage, { protocol, names }: LinkContext): object {
  const id = names.c.extraMacro(definition.name, "Id");
  const offset = `${names.c.PREFIX}_LINK_${definition.kind?.toUpperCase()}_KEY`;
  return {
    name: definition.name,
    id,
    key: isCompanion(definition) ? `${id} + ${offset}` : id,
    type: names.c.type(definition.name),
    member: names.c.member(definition.name),
    handler: names.handler(definition.name),
    encoder: names.symbol("encode", definition.name),
    encode: protocol.link ? messageFunction(encode, names.c) : names.c.codec(definition.name, "encode"),
    decode: protocol.link ? messageFunction(decode, names.c) : names.c.codec(definition.name, "decode"),
    layout: protocol.link && decode.versions ? ", layout" : "",
  };
}

export function pointerTo({ definition }: LinkMessage, { names }: LinkContext, name = "msg"): string {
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
export function answersView(role: LinkRole, context: LinkContext): object {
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

/** An end's names, and the parameters that its functions share. */
export interface EndWords {
  own(...words: string[]): string;
  served(...words: string[]): string;
  self: string;
  link: string;
  server: string | undefined;
  request: string;
  /** A request, a write or a transfer that this end makes. */
  asking(message: LinkMessage, verb: string, ...parameters: string[]): object;
}

export function wordsOf({ role, words }: End, context: LinkContext): EndWords {
  const { names } = context;
  const { prefix, errorType } = names.c;
  const own = (...more: string[]): string =>
    words ? names.bare(...words, "client", ...more) : names.symbol(role.name, ...more);
  const served = (...more: string[]): string => names.bare(...words!, "server", ...more);
  const self = words ? "client" : "link";
  const link = `${own("t")} *${self}`;
  const asking = (message: LinkMessage, verb: string, ...parameters: string[]): object => {
    const [{ reply, definition }, detail] = [message, detailOf(message, context)];
    const done = own(definition.name, "done", "t");
    const answer = [`${errorType} err`, reply && pointerTo(reply, context, "reply"), detail?.parameter];
    return {
      ...messageView(message, context),
      signature: signature(
        `${errorType} ${own(verb, definition.name)}`,
        link,
        ...parameters,
        `${done} done`,
        "void *context",
      ),
      done: { type: done, typedef: signature(`typedef void (*${done})`, link, ...answer, "void *context") },
      reply: reply && messageView(reply, context),
      failure: detail,
    };
  };
  return {
    own,
    served,
    self,
    link,
    server: words && `${served("t")} *server`,
    request: `${prefix}_link_request_t request`,
    asking,
  };
}
