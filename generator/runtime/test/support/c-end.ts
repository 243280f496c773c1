import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cNames } from "../../../backends/c/index.ts";
import { linkPlanOf } from "../../../backends/shared/link-plan.ts";
import { snakeCase } from "../../../model/names.ts";
import { ERRORS } from "../../../model/errors.ts";
import { isJson, run, sourcesOf } from "../../../../testing/compilers.ts";
import { scratch } from "../../../../testing/scratch.ts";

const COUNTERS =
  "damaged stale resent oversized malformed unknown wrongRole mismatched unhandled queueFull timeouts downs missed";
const PHASES = ["down", "up", "mismatch"];
export const CODES = ["OK", ...Object.keys(ERRORS)];

/** Values cross into C in the current layout, and then go through the role's own typed senders and handlers. */
function roleSource(role, transports) {
  const link = `wp_link_${role.name}`;
  const name = (message) => snakeCase(message.definition.name);
  const tell = (message, from) => `wp_${name(message)}_encode(${from}, s_heard, sizeof s_heard, &len);`;
  const load = (message) => `static wp_${name(message)}_t msg; wp_${name(message)}_decode(&msg, io, len);`;
  const handlers = role.receives.map(
    (message) => `static void ${role.name}_on_${name(message)}(${link}_t *link, const wp_${name(message)}_t *msg
      ${message.reply ? ", wp_link_request_t request" : ""})
    { size_t len; ${tell(message, "msg")} heard_message(len, ${message.reply ? "keep(request)" : 0}); }`,
  );
  const requests = role.sends.filter(({ reply }) => reply);
  const callbacks = requests.map(
    ({
      definition,
      reply,
    }) => `static void ${role.name}_done_${definition.id}(${link}_t *link, wp_err_t err, const wp_${name(reply)}_t *reply, void *context)
    { size_t len = 0; if (reply) ${tell(reply, "reply")} heard_answer(context, err, len); }`,
  );
  const sends = role.sends.map(
    (
      message,
    ) => `case ${message.definition.id}: { ${load(message)} return ${link}_send_${name(message)}(&s_${role.name}, &msg
      ${message.reply ? `, ${role.name}_done_${message.definition.id}, context` : ""}); }`,
  );
  const replies = role.receives
    .filter(({ reply }) => reply)
    .map(
      (message) =>
        `case ${message.definition.id}: { ${load(message.reply)} return ${link}_reply_${name(message)}(s_requests[at], &msg); }`,
    );
  return `
    static ${link}_t s_${role.name};
    ${[...handlers, ...callbacks].join("\n")}
    static void ${role.name}_phase(${link}_t *link, wp_link_phase_t phase) { heard_phase(phase); }
    static void ${role.name}_role(${link}_t *link, wp_link_role_t role) { heard_role(role); }
    static void ${role.name}_outdated(${link}_t *link, uint8_t id, const char *name) { heard_outdated(id, name); }
    wp_link_core_t *${role.name}_init(bool deaf) {
      static ${link}_handlers_t handlers;
      handlers.phase_changed = ${role.name}_phase;
      handlers.outdated = ${role.name}_outdated;
      ${transports.includes("websocket") ? `handlers.role_changed = ${role.name}_role;` : ""}
      ${role.receives.map((message) => `handlers.on_${name(message)} = deaf ? NULL : ${role.name}_on_${name(message)};`).join("\n")}
      ${link}_init(&s_${role.name}, &handlers, NULL);
      return &s_${role.name}.core;
    }
    int ${role.name}_send(size_t len, void *context) { switch (io[0]) { ${sends.join("\n")} } __builtin_trap(); }
    int ${role.name}_reply(unsigned at, size_t len) { switch (s_requests[at].id) { ${replies.join("\n")} } __builtin_trap(); }`;
}

/** Compiles a protocol's C freestanding to WebAssembly, with end.c and more text in which `wp_` stands for its prefix. */
export function asWasm(generated, more) {
  const { prefix, PREFIX } = cNames(generated.compiled);
  const text = [`#include "${prefix}.h"`, readFileSync(join(import.meta.dirname, "end.c"), "utf8"), ...more].join("\n");
  const sources = sourcesOf(generated).filter((path) => !isJson(path));
  // The link's files compile as one, since starting clang costs more than most of them do.
  const link = sources.filter((path) => basename(path).startsWith(`${prefix}_link`));
  const folder = scratch({
    "end.c": text.replaceAll("wp_", `${prefix}_`).replaceAll("WP_", `${PREFIX}_`),
    "link.c": link.map((path) => `#include "${path}"\n`).join(""),
  });
  const flags = "--target=wasm32 -O0 -mbulk-memory -ffreestanding -nostdlib -nostdlibinc -Wl,--no-entry,--export-all";
  const traps = ["-fsanitize=undefined", "-fsanitize-trap=undefined"];
  const includes = [`-I${join(generated.folder, "include")}`, `-I${join(import.meta.dirname, "libc")}`];
  const files = ["end.c", "link.c", ...sources.filter((path) => !link.includes(path))];
  run("clang", [...flags.split(" "), ...traps, ...includes, ...files, "-o", "end.wasm"], { cwd: folder });
  return new WebAssembly.Module(readFileSync(join(folder, "end.wasm")));
}

/** Returns a function that boots one end of a link in C. */
export function cEnds(generated, module) {
  const plan = linkPlanOf(generated.compiled);
  const { name, link } = generated.protocol;
  const compiled = asWasm(
    generated,
    plan.roles.map((role) => roleSource(role, link.transports)),
  );
  return (role, options = {}) => bootC(compiled, name, plan, module, role, options);
}

/** The transports of one link in an instance's exports. */
export function transportsOf(c, prefix, core, roles) {
  const memory = new Uint8Array(c.memory.buffer);
  const io = c.io.value;
  const put = (bytes) => (memory.set(bytes, io), bytes.length);
  const call = (name, ...args) => c[`${prefix}_link_${name}`](core, ...args);
  const next = (transport) => () => {
    const at = call(`${transport}_next`, c.io_len.value);
    const packet = at ? memory.slice(at, at + new Uint32Array(memory.buffer, c.io_len.value, 1)[0]) : undefined;
    if (at) call(`${transport}_sent`);
    return packet;
  };
  return {
    assign: (name) => CODES[call("assign_role", roles.indexOf(name))],
    phase: () => PHASES[call("get_phase")],
    counters() {
      const values = new Uint32Array(memory.buffer, c.counters(core));
      return Object.fromEntries(COUNTERS.split(" ").map((name, index) => [name, values[index]]));
    },
    serial(seed, start) {
      const serial = (name, ...args) => c[`${prefix}_link_serial_${name}`](c.serial.value, ...args);
      serial("start", core, seed, start);
      return {
        receive: (bytes, now) => serial("receive", io, put(bytes), now),
        transmit: (now, limit = 60000) => memory.slice(io, io + serial("transmit", io, limit, now)),
      };
    },
    socket(start, server) {
      if (server) call("websocket_accept", roles.indexOf(server.clientRole), start);
      else call("websocket_connect", start);
      return {
        receive: (bytes, now) => call("websocket_receive", io, put(bytes), now),
        tick: (now) => call("websocket_tick", now) === 1,
        next: next("websocket"),
        closed: () => call("websocket_closed"),
      };
    },
    packets(seed, start) {
      call("packet_start", seed, start);
      return {
        receive: (bytes, now) => CODES[call("packet_receive", io, put(bytes), now)],
        tick: (now) => call("packet_tick", now),
        next: next("packet"),
        useRelease: (label) => CODES[call("packet_use_release", label ? (put(Buffer.from(`${label}\0`)), io) : 0)],
      };
    },
  };
}

function bootC(compiled, prefix, plan, module, role, { deaf = false, longestSilenceMs }) {
  const roles = [undefined, ...plan.roles.map(({ name }) => name)];
  const outcomes = [];
  const decode = (len) => module.messageFromBytes(memory.slice(c.heard(), c.heard() + len));
  const test = {
    heard_message(len, request) {
      const { message, value } = decode(len);
      const { reply } = plan.messages.find(({ definition }) => definition.name === message);
      const answer = (result) =>
        CODES[c[`${role}_reply`](request, put(module[`encode${reply.definition.name}`](result)))];
      end.hear({ message, value, ...(reply && { reply: answer, refuse: () => c.refuse(request) }) });
    },
    heard_answer: (at, err, len) =>
      Object.assign(outcomes[at], { code: CODES[err] }, err ? {} : { reply: decode(len).value }),
    heard_phase: (phase) => end.hearPhase(PHASES[phase]),
    heard_outdated: (id, name) =>
      end.outdated.push(
        plan.messages.find(({ definition }) => definition.id === id && definition.name === text(name)).definition.name,
      ),
    heard_role: (number) => end.roles.push(roles[number]),
  };
  const c = new WebAssembly.Instance(compiled, { test }).exports;
  const memory = new Uint8Array(c.memory.buffer);
  const io = c.io.value;
  const put = (bytes) => (memory.set(bytes, io), bytes.length);
  const text = (at) => Buffer.from(memory.subarray(at, memory.indexOf(0, at))).toString();
  const core = c[`${role}_init`](deaf);
  if (longestSilenceMs !== undefined) c.set_longest_silence(core, longestSilenceMs);
  const call = (name, ...args) => c[`${prefix}_link_${name}`](core, ...args);
  const send = (message, value, context = 0) =>
    CODES[c[`${role}_send`](put(module[`encode${message}`](value)), context)];

  const end = {
    ...transportsOf(c, prefix, core, roles),
    heard: [],
    phases: [],
    roles: [],
    outdated: [],
    hear: (message) => end.heard.push(message),
    hearPhase: (phase) => end.phases.push(phase),
    role: () => roles[call("get_role")],
    peerRole: () => roles[call("get_peer_role")],
    differing: () =>
      plan.definitions.flatMap((_, index) => (call("differing", index) ? text(call("differing", index)) : [])),
    supports: (message) =>
      call("supports", plan.messages.find(({ definition }) => definition.name === message).definition.id) === 1,
    send: (message, value) => send(message, value),
    request(message, value) {
      const outcome = {};
      const code = send(message, value, outcomes.push(outcome) - 1);
      return code === "OK" ? outcome : { code };
    },
    hangUp: () => call("hang_up"),
  };
  return end;
}
