// Ends that have synced state, transfers and failures. They look the same in both languages, so each test runs on both.
import { linkPlanOf } from "../../../backends/shared/link-plan.ts";
import { snakeCase } from "../../../model/names.ts";
import { stateOf } from "../../../model/protocol.ts";
import { importGenerated } from "../../../../testing/generated.ts";
import { asWasm, CODES, transportsOf } from "./c-end.ts";
import { codeOf } from "./ends.ts";

const CLIENTS = 4;

const COMMON = `
  int IMPORT(heard_value)(int id, size_t len);
  int IMPORT(heard_write)(int id, size_t len);
  int IMPORT(heard_piece)(int step, const uint8_t *bytes, size_t len);
  int IMPORT(read_piece)(uint32_t offset, uint8_t *bytes, size_t len);
  static wp_link_request_t s_request;
  static bool take_data(wp_link_request_t r, const uint8_t *bytes, size_t len) { s_request = r; return heard_piece(0, bytes, len); }
  static bool take_end(wp_link_request_t r) { s_request = r; return heard_piece(1, NULL, 0); }
  static void take_abort(wp_link_request_t r, wp_err_t why) { heard_piece(2, NULL, why); }
  static const wp_link_bytes_receiver_t s_receiver = {take_data, take_end, take_abort};
  static bool give_piece(void *context, uint32_t offset, uint8_t *bytes, size_t len) { return read_piece(offset, bytes, len); }`;

/** A role that owns state is a server. Values cross into C as messages in the current layout. */
function roleSource(role) {
  const isServer = role.owns.length > 0;
  const [own, me] = [isServer ? "wp_client" : `wp_link_${role.name}`, role.name];
  const name = ({ definition }) => snakeCase(definition.name);
  const stateType = ({ definition }) => `wp_${snakeCase(stateOf(definition).state.name)}_t`;
  const load = (message) => `static wp_${name(message)}_t msg; wp_${name(message)}_decode(&msg, io, len);`;
  const tell = (message, from) => `wp_${name(message)}_encode(${from}, s_heard, sizeof s_heard, &len);`;
  const whole = (message, from) =>
    `size_t len = 0; static wp_${name(message)}_t all; all.update.value.whole = ${from}; ${tell(message, "&all")}`;
  const handlers = [];
  const handler = (member, result, parameters, body) => {
    handlers.push(`.${member} = ${me}_${member}`);
    return `static ${result} ${me}_${member}(${parameters}) { ${body} }`;
  };
  const done = ({ reply, failure, definition: { id } }) => {
    const text = failure?.definition.type.fields[0].type.kind === "text";
    const packet = failure && `wp_${name(failure)}_t`;
    return `static void ${me}_done_${id}(${own}_t *link, wp_err_t err, ${reply ? `const wp_${name(reply)}_t *reply,` : ""}
        ${failure ? `const ${text ? "char" : `__typeof__(((${packet} *)0)->detail)`} *detail,` : ""} void *context) {
      size_t len = 0;
      ${failure ? `static ${packet} all; if (detail) { memcpy(&all.detail, detail, sizeof all.detail); ${tell(failure, "&all")} }` : ""}
      heard_answer(context, err, len);
    }`;
  };
  const action = (verb, message, body) =>
    `int ${me}_${verb}_${message.definition.id}(size_t len, void *context) { ${body} }`;
  const parts = [
    ...role.receives.map((each) =>
      handler(
        `on_${name(each)}`,
        "void",
        `${own}_t *link, const wp_${name(each)}_t *msg${each.reply ? ", wp_link_request_t request" : ""}`,
        `size_t len; ${each.reply ? "s_request = request;" : ""} ${tell(each, "msg")} heard_value(${each.definition.id}, len);`,
      ),
    ),
    ...[...role.owns, ...role.reads].map((each) =>
      handler(
        `on_${name(each)}`,
        "void",
        `${role.owns.includes(each) ? "wp_server" : own}_t *from, const ${stateType(each)} *state`,
        `${whole(each, "*state")} heard_value(${each.definition.id}, len);`,
      ),
    ),
    ...role.takes.map((each) =>
      handler(
        `on_${name(each)}`,
        "const wp_link_bytes_receiver_t *",
        `${own}_t *link, const wp_${name(each)}_t *msg, wp_link_request_t request`,
        `size_t len; s_request = request; ${tell(each, "msg")} return heard_value(${each.definition.id}, len) ? &s_receiver : NULL;`,
      ),
    ),
    ...role.owns.flatMap((each) => [
      each.write &&
        handler(
          `on_write_${name(each)}`,
          "bool",
          `${own}_t *link, ${stateType(each)} *next, wp_link_request_t request`,
          `s_request = request; ${whole(each, "*next")} len = heard_write(${each.definition.id}, len);
         ${load(each)} *next = msg.update.value.whole; return len > 0;`,
        ),
      action("set", each, `${load(each)} return wp_server_set_${name(each)}(&s_server, &msg.update.value.whole);`),
      `int ${me}_get_${each.definition.id}(void) { static ${stateType(each)} state; wp_server_get_${name(each)}(&s_server, &state); ${whole(each, "state")} return len; }`,
    ]),
    ...role.reads.map(
      (each) => `int ${me}_get_${each.definition.id}(void) { static ${stateType(each)} state;
        if (!${own}_get_${name(each)}(s_${me}, &state)) return 0; ${whole(each, "state")} return len; }`,
    ),
    ...role.writes.flatMap((each) => [
      done(each),
      `static void ${me}_edit_${name(each)}(${stateType(each)} *state, void *context) { size_t len = io_len; ${load(each)} *state = msg.update.value.whole; }`,
      action(
        "set",
        each,
        `io_len = len; return ${own}_update_${name(each)}(s_${me}, ${me}_edit_${name(each)}, ${me}_done_${each.definition.id}, context);`,
      ),
    ]),
    ...[...role.sends, ...role.gives].flatMap((each) => {
      const isAsk = each.reply || role.gives.includes(each);
      const rest = isAsk ? `, ${each.reply ? "" : "give_piece,"} ${me}_done_${each.definition.id}, context` : "";
      const call =
        isServer && !isAsk ? `wp_server_broadcast_${name(each)}(&s_server` : `${own}_send_${name(each)}(s_${me}`;
      return [isAsk && done(each), action("send", each, `${load(each)} return ${call}, &msg${rest});`)];
    }),
    ...[...role.receives, ...role.owns, ...role.takes].map(
      (each) =>
        each.failure &&
        action(
          "fail",
          each,
          `${load(each.failure)} return wp_link_${me}_fail_${name(each)}(s_request, (const void *)&msg.detail);`,
        ),
    ),
  ];
  return `
    ${isServer ? "static wp_server_t s_server;" : ""}
    static ${own}_t s_${me}[${isServer ? CLIENTS : 1}];
    ${parts.filter(Boolean).join("\n")}
    void ${me}_init(void) {
      static const ${isServer ? "wp_server" : own}_handlers_t handlers = {${handlers.join(", ") || 0}};
      ${isServer ? `wp_server_init(&s_server, s_${me}, ${CLIENTS}, &handlers, NULL)` : `${own}_init(s_${me}, &handlers, NULL)`};
    }
    wp_link_core_t *${me}_core(int index) { return &s_${me}[index].core; }`;
}

function bootC({ compiled, plan, module, protocol }, role, end) {
  const find = (key) => plan.messages.find(({ definition }) => definition.id === key || definition.name === key);
  const decode = ({ definition }, len) => module[`decode${definition.name}`](memory.slice(c.heard(), c.heard() + len));
  const put = ({ definition }, value) => {
    const bytes = module[`encode${definition.name}`](value);
    return (memory.set(bytes, c.io.value), bytes.length);
  };
  const whole = (value) => ({ update: { kind: "Whole", value } });
  const act = (verb, message, value, context, as = message) =>
    CODES[c[`${role.name}_${verb}_${message.definition.id}`](put(as, value), context)];
  /** Runs a handler. What it throws is the declared error, or undefined to decline. */
  const guarded = (message, run) => {
    try {
      return run();
    } catch (detail) {
      if (detail instanceof Error) throw detail;
      return detail === undefined ? 0 : (act("fail", message, { detail }, 0, message.failure), 0);
    }
  };
  const asked = [];
  const ask = (verb, name, value) => {
    const outcome = {};
    const code = act(verb, find(name), value, asked.push([outcome, find(name)]) - 1);
    return code === "OK" ? outcome : { code };
  };
  let taking, giving;
  const test = {
    heard_value(id, len) {
      const message = find(id);
      const [{ name, kind }, value] = [message.definition, decode(message, len)];
      if (kind !== "transfer") return guarded(message, () => end.hear(name, kind ? value.update.value : value));
      return guarded(message, () => ((taking = { message, ...end.take(name, value.header, value.size) }), 1));
    },
    heard_write: (id, len) =>
      guarded(find(id), () => {
        const next = decode(find(id), len).update.value;
        end.onWrite(next);
        return put(find(id), whole(next));
      }),
    heard_piece: (step, at, len) =>
      guarded(
        taking.message,
        () => ([() => taking.data(memory.slice(at, at + len)), taking.end, () => taking.abort(CODES[len])][step](), 1),
      ),
    read_piece: (offset, at, len) =>
      !giving.isAborted && (memory.set(giving.bytes.subarray(offset, offset + len), at), true),
    heard_answer: (at, err, len) =>
      Object.assign(asked[at][0], { code: CODES[err] }, len > 0 && decode(asked[at][1].failure, len)),
  };
  const c = new WebAssembly.Instance(compiled, { test }).exports;
  const memory = new Uint8Array(c.memory.buffer);
  c[`${role.name}_init`]();
  const roles = [undefined, ...plan.roles.map(({ name }) => name)];
  const client = (index) => transportsOf(c, protocol.name, c[`${role.name}_core`](index), roles);
  return {
    client,
    get(name) {
      const len = c[`${role.name}_get_${find(name).definition.id}`]();
      return len > 0 ? decode(find(name), len).update.value : undefined;
    },
    set: (name, value) => act("set", find(name), whole(value)),
    update(name, edit) {
      const draft = end.get(name);
      if (!draft) return { code: "STALE" };
      edit(draft);
      return ask("set", name, whole(draft));
    },
    send: (name, value) => act("send", find(name), value),
    request: (name, value) => ask("send", name, value),
    give(name, header, bytes) {
      const own = (giving = { bytes });
      return Object.assign(ask("send", name, { size: bytes.length, header }), { abort: () => (own.isAborted = true) });
    },
  };
}

function outcomeOf(promise) {
  const outcome = {};
  promise.then(
    () => (outcome.code = "OK"),
    ({ code, detail, stack }) => Object.assign(outcome, { code: code ?? stack }, detail !== undefined && { detail }),
  );
  return outcome;
}

function bootTypeScript({ module }, role, end, initial) {
  const failing =
    (run) =>
    (...args) => {
      const rethrow = (detail) => {
        throw detail instanceof Error ? detail : detail === undefined ? "declined" : module.fail(detail);
      };
      try {
        const result = run(...args);
        return result?.catch?.(rethrow) ?? result;
      } catch (detail) {
        rethrow(detail);
      }
    };
  const take = (name) => async (header, body) => {
    const receiver = end.take(name, header, body.size);
    try {
      for await (const chunk of body) receiver.data(chunk);
    } catch (error) {
      receiver.abort(error?.code ?? "DECLINED");
      throw error;
    }
    receiver.end();
  };
  const each = (messages, make) => Object.fromEntries(messages.map(({ definition: { name } }) => [name, make(name)]));
  const options = {
    on: {
      ...each(role.receives, (name) => failing((value) => end.hear(name, value))),
      ...each(role.takes, (name) => failing(take(name))),
    },
    synced: each(role.owns, (name) => ({ initial: initial[name], onWrite: failing((next) => end.onWrite(next)) })),
    onError: (error) => error === "declined" || Promise.reject(error),
  };
  const server = role.owns.length > 0 && module.createServer(module[`${role.name}Role`], options);
  const links = server
    ? Array.from({ length: CLIENTS }, server.createLink)
    : [module.createLink(module[`${role.name}Role`], options)];
  const [link] = links;
  const { synced } = server || link;
  for (const [name, store] of Object.entries(synced)) store.subscribe((state) => state && end.hear(name, state));
  return {
    link,
    server,
    client: (index) => ({
      serial: (seed, now) => new module.WireSerial(links[index], seed, now),
      socket: (now, side) => new module.WireWebSocket(links[index], now, side),
      assign: (name) => links[index].assignRole(name),
      phase: () => links[index].phase,
      counters: () => links[index].counters,
    }),
    get: (name) => synced[name].get(),
    set: (name, value) => codeOf(() => synced[name].set(value)),
    update: (name, edit) => outcomeOf(synced[name].update(edit)),
    send: (name, value) => codeOf(() => (server ? server.broadcast : link.send)[name](value)),
    request: (name, value) => outcomeOf(link.send[name](value)),
    give(name, header, bytes) {
      const control = new AbortController();
      return Object.assign(outcomeOf(link.transfer[name](header, bytes, { signal: control.signal })), {
        abort: () => control.abort(),
      });
    },
  };
}

/**
 * `boot(language, role, states)` gives an end. A test may replace its `hear`, `onWrite` and `take`. They throw the
 * declared error to fail, and undefined to decline.
 */
export async function servicesOf(generated, hasC = true) {
  const release = { ...generated, plan: linkPlanOf(generated.compiled), module: await importGenerated(generated) };
  const compiled = hasC && asWasm(generated, [COMMON, ...release.plan.roles.map(roleSource)]);
  const boot = (language, name, states = {}) => {
    const role = release.plan.roles.find((each) => each.name === name);
    const end = { heard: [], hear: (message, value) => void end.heard.push({ message, value }), onWrite() {} };
    if (language !== "C") return Object.assign(end, bootTypeScript(release, role, end, states));
    Object.assign(end, bootC({ ...release, compiled }, role, end));
    for (const [state, value] of Object.entries(states)) end.set(state, value);
    return end;
  };
  return { ...release, boot };
}
