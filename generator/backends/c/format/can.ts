import { canKey, isCan, isExtended } from "../../../model/can.ts";
import { snakeCase } from "../../../model/names.ts";
import { template } from "../../shared/templates.ts";
import { header, source, type CContext, type COutput } from "../context.ts";

/** For a CAN format: the function that hands a frame to its message's handler. */
export function canFiles({ protocol, names }: CContext): COutput {
  if (!isCan(protocol) || protocol.messages.length === 0) return { files: {} };
  const { prefix: wp, PREFIX: WP } = names;
  const messages = protocol.messages.map((message) => ({
    type: names.type(message.name),
    name: snakeCase(message.name),
    decode: names.codec(message.name, "decode"),
    key: `0x${canKey(message.id, isExtended(message)).toString(16).toUpperCase()}u`,
  }));
  const data = {
    wp,
    WP,
    messages,
    handlers: names.extraSymbol("can_handlers", "t"),
    dispatch: names.extraSymbol("can_dispatch"),
  };
  return {
    files: {
      [`include/${wp}_can.h`]: header([`"${wp}_messages.h"`], [template("c/format", "can.h", data).trimEnd()]),
      [`src/${wp}_can.c`]: source([`"${wp}_can.h"`], [template("c/format", "can.c", data).trimEnd()]),
    },
  };
}
