import { posix } from "node:path";
import type { Transport } from "../../../model/protocol.ts";
import { linkPlanOf } from "../../shared/link-plan.ts";
import { copied, header, source, type Adapter, type CContext, type COutput } from "../context.ts";
import { LinkNames } from "./names.ts";
import { refusalFiles } from "./refusals.ts";
import { borrows, encoders, endsOf, roleBlocks } from "./roles.ts";
import { roleConstants, specConstants, specDefinitions } from "./spec.ts";
import { Walkers } from "./walkers.ts";

const CORE = [
  "include/wp_link_core.h",
  "src/wp_link_private.h",
  "src/wp_link_core.c",
  "src/wp_link_handshake.c",
  "src/wp_link_queue.c",
  "src/wp_link_receive.c",
  "src/wp_link_send.c",
];

/** The files of runtime/c that each transport and service adds, and what ESP-IDF needs for those in esp/. */
const PARTS: Record<Transport | "synced" | "transfer", { files: string[] } & Partial<Omit<Adapter, "source">>> = {
  synced: { files: ["include/wp_link_services.h", "src/wp_link_synced.h", "src/wp_link_synced.c"] },
  transfer: {
    files: [
      "include/wp_link_services.h",
      "src/wp_link_transfer.h",
      "src/wp_link_transfer.c",
      "esp/include/wp_link_ota.h",
      "esp/wp_link_ota.c",
    ],
    requires: ["app_update"],
    hostTarget: false,
  },
  serial: {
    files: [
      "include/wp_link_serial.h",
      "src/wp_link_serial.c",
      "src/wp_link_framing.h",
      "esp/wp_link_task.h",
      "esp/include/wp_link_port.h",
      "esp/wp_link_port.c",
      "esp/include/wp_link_uart.h",
      "esp/wp_link_uart.c",
      "esp/include/wp_link_usb.h",
      "esp/wp_link_usb.c",
    ],
    requires: ["esp_driver_uart", "esp_driver_usb_serial_jtag"],
    hostTarget: false,
  },
  websocket: {
    files: [
      "include/wp_link_websocket.h",
      "src/wp_link_websocket.c",
      "esp/wp_link_task.h",
      "esp/include/wp_link_httpd.h",
      "esp/wp_link_httpd.c",
      "esp/wp_link_clients.h",
      "esp/wp_link_clients.c",
      "esp/include/wp_link_rfc6455.h",
      "esp/wp_link_rfc6455.c",
      "esp/wp_link_upgrade.c",
      "esp/include/wp_link_https.h",
      "esp/wp_link_https.c",
    ],
    requires: ["esp_http_server", "lwip"],
  },
  packet: { files: ["include/wp_link_packet.h", "src/wp_link_packet.c"] },
};

/** Each role's senders and dispatcher and, if the protocol names transports, the link that they run on. */
export function linkFiles(whole: CContext): COutput {
  const { compiled, protocol, names } = whole;
  if (compiled.messages.length === 0 || protocol.format) return { files: {} };
  const { prefix } = names;
  const context = { protocol, plan: linkPlanOf(compiled), names: new LinkNames(names, protocol) };
  const services = (["synced", "transfer"] as const).filter((each) =>
    protocol.messages.some(({ kind }) => kind === each),
  );
  const parts = [...(protocol.link?.transports ?? []), ...services].map((part) => PARTS[part]);
  const renamed = (path: string): string => posix.join(posix.dirname(path), prefix + posix.basename(path).slice(2));
  const asks = services.length > 0 || protocol.messages.some(({ reply }) => reply);
  const runtime = protocol.link
    ? [...CORE, ...(asks ? ["src/wp_link_ask.c"] : []), ...parts.flatMap(({ files }) => files)]
    : [];
  const files: COutput["files"] = Object.fromEntries(
    runtime.map((path) => [renamed(path), copied(`runtime/c/${path}`, names)]),
  );
  if (protocol.link?.transports.includes("serial") || services.includes("transfer")) {
    files[`src/${prefix}_crc32.h`] = copied("runtime/c/support/wp_crc32.h", names);
  }

  const ifLinked = (...items: string[]): string[] => (protocol.link ? items : []);
  const walkers = new Walkers(whole);
  const { declarations, definitions } = roleBlocks(context, walkers);
  files[`include/${prefix}_link.h`] = header(
    [...ifLinked(`"${prefix}_link_core.h"`), `"${prefix}_messages.h"`],
    [...ifLinked(roleConstants(context)), ...declarations],
  );
  const own = [
    "link_private",
    ...services.map((name) => `link_${name}`),
    ...(protocol.messages.some(({ kind }) => kind) ? ["wire"] : []),
  ];
  files[`src/${prefix}_link.c`] = source(
    [`"${prefix}.h"`, ...ifLinked(...own.map((name) => `"${prefix}_${name}.h"`), "<string.h>")],
    [...(protocol.link ? [specDefinitions(context), ...encoders(context)] : []), ...walkers.functions, ...definitions],
  );
  if (protocol.link) {
    files[`src/${prefix}_link_spec.h`] = header(
      ["<stdint.h>"],
      [specConstants(context, endsOf(context).some(borrows))],
    );
    Object.assign(files, refusalFiles(context));
  }
  const adapters = parts.flatMap(({ files: paths, requires = [], hostTarget = true }) =>
    paths
      .filter((path) => /^esp\/.*\.c$/.test(path))
      .map((path, index) => ({ source: renamed(path), requires: index === 0 ? requires : [], hostTarget })),
  );
  return { files, adapters };
}
