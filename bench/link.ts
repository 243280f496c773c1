// What the link costs beside the codecs: a device's flash and RAM, and a page's bundle.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sourcesOf } from "../testing/compilers.ts";
import { protocolOf } from "../testing/declare.ts";
import { generate, type Generated } from "../testing/generated.ts";
import { scratch } from "../testing/scratch.ts";
import { compileSmall, linkedSize } from "./c/build.ts";
import { printTable, whole, type Findings } from "./report.ts";
import { benchPath } from "./tools.ts";
import { bundleSize } from "./typescript/bundle.ts";
import { workload } from "./workloads/index.ts";

const CALLS = {
  websocket: {
    c: ["accept", "receive", "tick", "next", "sent", "closed"].map((call) => `lamp_link_websocket_${call}`),
    typescript: "connectWebSocket",
  },
  serial: {
    c: ["start", "receive", "transmit"].map((call) => `lamp_link_serial_${call}`),
    typescript: "connectSerialPort",
  },
};

/** Links some symbols, and some variables of C. */
function deviceSize(output: Generated, symbols: string[], variables = ""): { flash: number; ram: number } {
  const main = join(scratch({ "main.c": `#include "${output.protocol.name}.h"\n${variables}` }), "main.c");
  return linkedSize(compileSmall([main, ...sourcesOf(output)], [`-I${join(output.folder, "include")}`]), symbols);
}

async function lampRow(label: string, transport: keyof typeof CALLS, part?: string): Promise<string[]> {
  const source = readFileSync(benchPath("workloads", "lamp.ts"), "utf8")
    .replace("websocket", transport)
    .replace(/^export const (\w+) = (?:synced|transfer).*/gm, (line, name) => (name === part ? line : ""));
  const output = await generate(await protocolOf({ "protocol.ts": source }));
  const { c, typescript } = CALLS[transport];
  const init = transport === "websocket" ? "lamp_server_init" : "lamp_link_device_init";
  const { flash } = deviceSize(output, [init, "lamp_link_device_reply_set_level", ...c]);
  const page = `import { createLink, pageRole, ${typescript} } from "generated/ts/index.ts";
    export default [createLink, pageRole, ${typescript}];`;
  const bundle = bundleSize({ name: label, source: page, generated: output.folder, enums: "names" });
  return [label, whole(flash), whole(bundle)];
}

export async function benchLink(): Promise<Findings> {
  printTable(
    ["lamp", "Flash, bytes", "Gzipped bundle, bytes"],
    [
      await lampRow("A link on `serial`", "serial"),
      await lampRow("A server on `websocket`", "websocket"),
      await lampRow("The server, with a synced state", "websocket", "Light"),
      await lampRow("The server, with a transfer", "websocket", "Firmware"),
    ],
  );
  const lights = await workload("lights");
  const ramOf = (kind: string): string => whole(deviceSize(lights, ["it"], `lights_${kind}_t it;`).ram);
  printTable(
    ["lights", "RAM, bytes"],
    [
      ["A server", ramOf("server")],
      ["Each client", ramOf("client")],
    ],
  );
  return { targets: [] };
}
