import { snakeCase } from "../../model/names.ts";
import { isCompanion } from "../../model/protocol.ts";
import type { CContext } from "../c/context.ts";
import { wrapped } from "../c/lines.ts";
import { LinkNames } from "../c/link/names.ts";
import { endsOf } from "../c/link/roles.ts";
import { messageView, wordsOf } from "../c/link/views.ts";
import { linkPlanOf } from "../shared/link-plan.ts";
import { template } from "../shared/templates.ts";

/** The library's sketches, by title. At least one suits any board. */
export function examples(context: CContext, hasParser: boolean): [title: string, text: string][] {
  const { compiled, protocol, names } = context;
  const sketch = (title: string, name: string, data: object): [string, string] => [
    title,
    wrapped(template("arduino", name, { wp: names.prefix, WP: names.PREFIX, ...data })),
  ];
  const messages = compiled.messages
    .filter(({ definition }) => !isCompanion(definition))
    .map(({ definition: { name } }) => ({
      name,
      type: names.type(name),
      handler: `on_${snakeCase(name)}`,
      size: names.macro(name, "MaxSize"),
      encode: names.codec(name, "encode"),
    }));
  const transports = messages.length > 0 ? (protocol.link?.transports ?? []) : [];
  const first = transports.includes("serial")
    ? sketch("SerialLink", "link.ino", { ...deviceView(context), serial: true })
    : hasParser
      ? sketch("Parser", "parser.ino", { messages })
      : sketch("Encode", "encode.ino", { message: messages[0] });
  return [first, ...(transports.includes("websocket") ? [sketch("WebSocket", "link.ino", deviceView(context))] : [])];
}

/** The end that a board is likeliest to be: the server, or else the first role. */
function deviceView({ compiled, protocol, names }: CContext): object {
  const context = { protocol, plan: linkPlanOf(compiled), names: new LinkNames(names, protocol) };
  const ends = endsOf(context);
  const end = ends.find(({ words }) => words) ?? ends[0]!;
  const { role, words } = end;
  const { own, served, link, server } = wordsOf(end, context);
  const outer = words ? served : own;
  return {
    role: role.name,
    link,
    type: own("t"),
    server: server && { type: served("t"), parameter: server },
    handlersType: outer("handlers", "t"),
    init: outer("init"),
    receives: role.receives.map((message) => ({
      ...messageView(message, context),
      reply: message.reply && {
        type: names.type(message.reply.definition.name),
        send: context.names.symbol(role.name, "reply", message.definition.name),
      },
    })),
  };
}
