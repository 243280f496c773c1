import type { Command } from "commander";
import type { Codecs } from "../../compile.ts";
import { decodeAny, hasIdOf, type Attempt } from "../../codec/identify.ts";
import { trace } from "../../codec/trace.ts";
import { isCompanion, type Message } from "../../model/protocol.ts";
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
  wirepact decode protocol.ts --capture line.txt`;

export function addDecode(program: Command): void {
  program
    .command("decode")
    .description("print the message or record that some bytes hold, as JSON")
    .argument("<entry>", "the declaration, or a snapshot")
    .argument("[hex...]", "the bytes, with or without spaces, commas or 0x; or - to read them from standard input")
    .option("--from <role>", "the role that sent them; needed only if they could be several messages")
    .option("--record <Name>", "read the bytes as this record")
    .option(
      "--capture <file>",
      "print a line for each message in a capture: binary, hex, a dump, a log, or one that was saved",
    )
    .option(
      "--framing <name>",
      "for a capture: stream, frames, bare, websocket, packet or serial (default: the likeliest)",
    )
    .option("--release <label>", "read in this release's layouts")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(
  entry: string,
  hex: string[],
  options: Partial<CaptureOptions> & { record?: string },
): Promise<void> {
  const { from, capture, record, release } = options;
  if (record !== undefined && (capture ?? from)) throw new WrongUse("--record goes with neither --capture nor --from.");
  if ((capture === undefined) === (hex.length === 0)) throw new WrongUse("give either the bytes or --capture <file>.");
  if (capture !== undefined)
    return (await import("../inspect/capture.ts")).decodeCapture(entry, { ...options, capture });
  if (options.framing) throw new WrongUse("--framing goes with --capture.");
  const bytes = fromHex(await textOf(hex.join(" ")));
  // A current message needs no bridge, so a breaking change does not stand in its way.
  const isBare = record === undefined && release === undefined && isSource(entry);
  const { protocol, compiled } = await (isBare ? loadOrStop(entryFile(entry)) : loadWithReleases(entry, release));
  if (record !== undefined) return printRecord(compiled, bytes, record);
  if (from !== undefined && !protocol.roles.includes(from)) throw noSuch("role", from, protocol.roles);

  const read = (messages: Codecs<Message>[]): Attempt<Codecs<Message>>[] =>
    decodeAny(messages, ({ decode }) => decode, bytes);
  const bare = compiled.messages.filter(({ definition }) => !isCompanion(definition));
  const own = read(bare.filter(({ definition }) => from === undefined || definition.from.includes(from)));
  const accepted = own.filter((attempt) => "value" in attempt);
  const definitions = accepted.map(({ candidate }) => candidate.definition);
  if (definitions.length > 1) throw ambiguity(definitions, from);
  if (accepted[0]) {
    return console.log(JSON.stringify({ message: definitions[0]!.name, value: toJson(accepted[0].value) }, null, 2));
  }

  if (from === undefined && protocol.records.length > 0 && recordIn(bytes))
    return printRecord(isBare ? (await loadWithReleases(entry)).compiled : compiled, bytes, undefined);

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

function ambiguity(messages: Message[], from: string | undefined): WrongUse {
  const sender = (message: Message): string => (message.from.length > 0 ? ` from ${message.from.join(" or ")}` : "");
  const readings = `these bytes can be ${messages.map((message) => message.name + sender(message)).join(", or ")}.`;
  const senderTells = from === undefined && new Set(messages.map(sender)).size > 1;
  return new WrongUse(`${readings} ${senderTells ? "Say who sent them, with --from." : "Nothing in them says which."}`);
}
