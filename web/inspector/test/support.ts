import { readFileSync } from "node:fs";
import { versionsOf } from "../../../generator/cli/inspect/versions.ts";
import { encode } from "../../../generator/codec/interpreter.ts";
import { codecOf } from "../../../generator/codec/messages.ts";
import { packagePath } from "../../../generator/package-root.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { openFile } from "../capture/open.ts";
import { play } from "../read/play.ts";

const devices = new Map();

export function deviceOf(name) {
  const source = () => readFileSync(packagePath("dsl", "devices", `${name}.ts`), "utf8");
  if (!devices.has(name)) devices.set(name, protocolOf({ "protocol.ts": source() }).then(versionsOf));
  return devices.get(name);
}

export const hex = (bytes) => Buffer.from(bytes).toString("hex");
export const bytesOf = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");

export function encoded({ protocol }, name, value) {
  const message = protocol.messages.find((each) => each.name === name);
  return encode(codecOf(protocol, message, "encode"), value);
}

/** What the list shows for a file with this text or these bytes. */
export async function findingsIn(content, versions, settings) {
  const findings = [];
  const { events } = await openFile(new Blob([content]));
  await play(events, versions, settings, { found: (finding, time) => findings.push({ ...finding, time }) });
  return findings;
}
