import { recipeOf } from "../../../dsl/language/declared.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import type { LinkOptions, Protocol, Transport } from "../../model/protocol.ts";
import { Call, type SourceFacts } from "../call.ts";
import { described, docOf } from "../syntax.ts";
import { readFormat } from "./envelopes.ts";

const OPTIONS = ["name", "formerly", "roles", "transports", "heartbeat", "maxSize", "format"];
const HEARTBEAT = { everyMs: 250, missed: 4 };
/** A phone pauses a page for seconds at a time, and so does Wi-Fi. */
const WEBSOCKET_TIMEOUT_MS = 10_000;

/** The protocol's own options, with nothing in it yet. */
export function readProtocolOptions(value: object, source: SourceFacts): Protocol | undefined {
  const call = new Call(source, value, recipeOf(value)!.args);
  const options = call.options(call.args[0], "The protocol's options", OPTIONS);
  const name = call.string(options.name, "The protocol's name");
  const formerly = options.formerly === undefined ? undefined : call.string(options.formerly, "The former name");
  const roles = call.strings(options.roles ?? [], "A role");
  const link = readLink(options, call);
  const format = readFormat(call, options.format);
  // Without its roles, every message would seem to name unknown ones.
  if (name === undefined || roles === undefined || (call.faulty && options.roles === undefined)) return undefined;

  const statement = source.trace.defaultExportOf(value);
  const doc = (statement && docOf(statement)) ?? source.docOf(value);
  const contents = { constants: [], types: [], messages: [], records: [], tables: [] };
  const stated = { ...(formerly !== undefined && { formerly }), ...(link && { link }), ...(format && { format }) };
  return { name, ...described(doc, call.at), roles, ...contents, ...stated };
}

function readLink(options: Record<string, unknown>, call: Call): LinkOptions | undefined {
  const transports = call.strings(options.transports ?? [], "A transport") as Transport[] | undefined;
  const given = call.options(options.heartbeat, "The heartbeat", Object.keys(HEARTBEAT));
  const everyMs = call.number(given.everyMs ?? HEARTBEAT.everyMs, "everyMs");
  const beats = transports?.includes("websocket") && everyMs ? Math.ceil(WEBSOCKET_TIMEOUT_MS / everyMs) : 0;
  const missed = call.number(given.missed ?? Math.min(255, Math.max(HEARTBEAT.missed, beats)), "missed");
  const maxSize = options.maxSize === undefined ? undefined : call.number(options.maxSize, "maxSize");
  if (!transports || everyMs === undefined || missed === undefined || call.faulty) return undefined;
  if (transports.length > 0)
    return { transports, heartbeat: { everyMs, missed }, ...(maxSize !== undefined && { maxSize }) };

  for (const key of ["heartbeat", "maxSize"].filter((option) => options[option] !== undefined)) {
    const problem = { cause: `${key} has no effect without a transport.`, fix: `Add transports, or remove ${key}.` };
    call.report(diagnostic("bad-link", call.describe(options, key).at, problem));
  }
  return undefined;
}
