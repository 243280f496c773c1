import type { Command } from "commander";
import type { Codecs } from "../../compile.ts";
import { decodeAny, hasIdOf, type Attempt } from "../../codec/identify.ts";
import { trace } from "../../codec/trace.ts";
import { canIdText, isCan, isExtended } from "../../model/can.ts";
import { isCompanion, type Message, type Protocol } from "../../model/protocol.ts";
import { toJson } from "../../model/values.ts";
import type { CaptureOptions } from "../inspect/capture.ts";
import { fromHex, textOf } from "../values.ts";
import { loadOrStop, loadWithReleases } from "../load.ts";
import { entryFile, isSource } from "../project.ts";
import { noSuch, Refused, WrongUse } from "../report.ts";
import { printRecord, recordIn } from "../stored.ts";

const EXAMPLES = `
Examples:
  wirepact decode protocol.ts 02 01 05 02
  wirepact decode protocol.ts "0x01, 0x2a" --from console
  wirepact decode schemas/lamp/releases/1.0.json 02 01
  wirepact decode protocol.ts --record Settings - < blob.hex
  wirepact decode car.ts --id 0x1F0 80 4A 0F 00 00 00 00 00
  wirepact decode protocol.ts --capture line.txt`;

export function addDecode(program: Command): void {
  program
    .command("decode")
    .description("print the message or record that some bytes hold, as JSON")
    .argument("<entry>", "the declaration, or a snapshot")
    .argument("[hex...]", "the bytes, with or without spaces, commas or 0x; or - to read them from standard input")
    .option("--from <role>", "the role that sent them; needed only if they could be several messages")
    .option(
      "--id <n>",
      "the id of a CAN frame, in decimal or after 0x; eight hex digits pick 29 bits, if both widths have it",
    )
    .option("--record <Name>", "read the bytes as this record")
    .option(
      "--capture <file>",
      "print a line for each message in a capture: binary, hex, a dump, a log, or one that was saved",
    )
    .option(
      "--framing <name>",
      "for a capture: stream, frames, can, bare, websocket, packet or serial (default: the likeliest)",
    )
    .option("--release <label>", "read in this release's layouts")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(
  entry: string,
  hex: string[],
  options: Partial<CaptureOptions> & { record?: string; id?: string },
): Promise<void> {
  const { from, capture, record, release } = options;
  if (record !== undefined && (capture ?? from)) throw new WrongUse("--record goes with neither --capture nor --from.");
  if (options.id !== undefined && (capture ?? record))
    throw new WrongUse("--id goes with neither --capture nor --record.");
  if ((capture === undefined) === (hex.length === 0 && options.id === undefined))
    throw new WrongUse("give either the bytes or --capture <file>.");
  if (capture !== undefined)
    return (await import("../inspect/capture.ts")).decodeCapture(entry, { ...options, capture });
  if (options.framing) throw new WrongUse("--framing goes with --capture.");
  const bytes = hex.length === 0 ? new Uint8Array() : fromHex(await textOf(hex.join(" ")));
  // A current message needs no bridge, so a breaking change does not stand in its way.
  const isBare = record === undefined && release === undefined && isSource(entry);
  const { protocol, compiled } = await (isBare ? loadOrStop(entryFile(entry)) : loadWithReleases(entry, release));
  if (record !== undefined) return printRecord(compiled, bytes, record);
  if (from !== undefined && !protocol.roles.includes(from)) throw noSuch("role", from, protocol.roles);

  const read = (messages: Codecs<Message>[]): Attempt<Codecs<Message>>[] =>
    decodeAny(messages, ({ decode }) => decode, bytes);
  const isStored = from === undefined && options.id === undefined && protocol.records.length > 0 && recordIn(bytes);
  const named = isStored && isCan(protocol) ? [] : messagesWithId(protocol, options.id);
  const bare = compiled.messages.filter(({ definition }) => named.includes(definition));
  const own = read(bare.filter(({ definition }) => from === undefined || definition.from.includes(from)));
  const accepted = own.filter((attempt) => "value" in attempt);
  const definitions = accepted.map(({ candidate }) => candidate.definition);
  if (definitions.length > 1) throw ambiguity(definitions, from);
  if (accepted[0]) {
    return console.log(JSON.stringify({ message: definitions[0]!.name, value: toJson(accepted[0].value) }, null, 2));
  }

  if (isStored) return printRecord(isBare ? (await loadWithReleases(entry)).compiled : compiled, bytes, undefined);

  const [anyone] = read(bare);
  if (!anyone) throw new Refused(protocol.name, { code: "WRONG_ID", path: "" }, "it has no messages");
  const isNamed = ({ candidate }: Attempt<Codecs<Message>>): boolean => hasIdOf(candidate.decode, bytes);
  const attempt = "value" in anyone || !own[0] || (!isNamed(own[0]) && isNamed(anyone)) ? anyone : own[0];
  const { definition, decode } = attempt.candidate;
  if (isNamed(attempt) && from !== undefined && !definition.from.includes(from)) {
    const reason = `it comes from ${definition.from.join(" or ")}, not ${from}`;
    throw new Refused(definition.name, { code: "WRONG_ROLE", path: "" }, reason);
  }
  const fault = trace(decode, bytes).fault!;
  throw new Refused(isNamed(attempt) ? definition.name : protocol.name, fault, fault.reason);
}

/** The messages that some bytes can be. A CAN frame's id is not among its bytes. */
function messagesWithId(protocol: Protocol, given: string | undefined): Message[] {
  if (isCan(protocol) !== (given !== undefined))
    throw new WrongUse(
      given === undefined ? "give the CAN frame's id, such as --id 0x1F0." : "--id is for a CAN format.",
    );
  if (given === undefined) return protocol.messages.filter((message) => !isCompanion(message));
  // Digits with a zero in front are probably hex, as candump writes it.
  if (!/^(0x[\da-f]+|0|[1-9]\d*)$/i.test(given))
    throw new WrongUse(`"${given}" is no id. Write it in decimal, or in hex after 0x.`);
  const id = Number(given);
  const extended = id > 0x7ff || /^0x.{8}$/i.test(given);
  const same = protocol.messages.filter((message) => message.id === id);
  if (same.length > 0) return same.filter((message) => same.length === 1 || isExtended(message) === extended);
  throw new Refused(
    protocol.name,
    { code: "WRONG_ID", path: "" },
    `no message has the id 0x${canIdText(id, extended)}`,
  );
}

function ambiguity(messages: Message[], from: string | undefined): WrongUse {
  const sender = (message: Message): string => (message.from.length > 0 ? ` from ${message.from.join(" or ")}` : "");
  const readings = `these bytes can be ${messages.map((message) => message.name + sender(message)).join(", or ")}.`;
  const senderTells = from === undefined && new Set(messages.map(sender)).size > 1;
  return new WrongUse(`${readings} ${senderTells ? "Say who sent them, with --from." : "Nothing in them says which."}`);
}
