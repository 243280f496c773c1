import * as assert from "uvu/assert";
import { snakeCase } from "../../../model/names.ts";
import { runC } from "../../../../testing/compilers.ts";
import { type Generated, importGenerated } from "../../../../testing/generated.ts";

/** A time, then the event to send and its fields. With no event, it is a tick. */
export type Call = [now: number, event?: string, value?: Record<string, number | string>];

export interface Script {
  machine: string;
  start?: number;
  calls: Call[];
  /** The events that each action sends to its own machine. */
  sends?: Record<string, string[]>;
  /** The named guards that hold. */
  holding?: string[];
}

/**
 * Plays a script in C and in TypeScript, and gives the log that both must produce: `action@time` for each action,
 * `full` for each event that found no room, and after each call the state or the error. Times count from the start.
 */
export async function inBoth(generated: Generated, script: Script): Promise<string> {
  const log = await inTypeScript(generated, script);
  assert.is(inC(generated, script), log, "C differs from TypeScript");
  return log;
}

const machineOf = ({ protocol }: Generated, script: Script) =>
  protocol.machines.find(({ name }) => name === script.machine);

async function inTypeScript(generated: Generated, script: Script): Promise<string> {
  const { start = 0, sends = {}, holding = [] } = script;
  const { name, actions, guards } = machineOf(generated, script);
  const log = [];
  const action = (label) => (self) => {
    log.push(`${label}@${(self.now - start) >>> 0}`);
    for (const kind of sends[label] ?? []) if (!self.send({ kind }, self.now)) log.push("full");
  };
  const hooks = [
    ...actions.map((item) => [item.name, action(item.name)]),
    ...guards.map((item) => [item.name, () => holding.includes(item.name)]),
  ];
  const machine = (await importGenerated(generated))[`start${name}`](Object.fromEntries(hooks), start);
  for (const [now, kind, value] of script.calls) {
    try {
      if (kind) machine.send({ kind, value }, start + now);
      else machine.tick(start + now);
      log.push(machine.state);
    } catch (error) {
      log.push(error.code);
    }
  }
  return log.join(" ");
}

function inC(generated: Generated, script: Script): string {
  const { start = 0, sends = {}, holding = [] } = script;
  const { name, actions, guards, events, state } = machineOf(generated, script);
  const symbol = (...parts) => [generated.protocol.name, ...parts].map(snakeCase).join("_");
  const parameters = `${symbol(name, "t")} *m, const ${symbol(name, "event_t")} *event`;
  const callbacks = actions.map((item) => {
    const sent = (sends[item.name] ?? []).map(
      (kind) => `if (${symbol(name, "send", kind)}(m, m->now)) printf("full ");`,
    );
    return `static void do_${item.name}(${parameters}) { printf("${item.name}@%u ", m->now - ${start}u); ${sent.join(" ")} }`;
  });
  const hooks = [
    ...actions.map((item) => `.${snakeCase(item.name)} = do_${item.name}`),
    ...guards.map((item) => `.${snakeCase(item.name)} = ${holding.includes(item.name) ? "holds" : "fails"}`),
  ];
  const calls = script.calls.map(([now, kind, value]) => {
    const type = events.find((event) => event.name === kind)?.type;
    const literal = ({ name: field, type: inner }) =>
      typeof value[field] === "string" ? symbol(inner.name, value[field]).toUpperCase() : value[field];
    const argument = type ? `&(${symbol(type.name, "t")}){${type.fields.map(literal)}}, ` : "";
    return `err = ${kind ? symbol(name, "send", kind) : symbol(name, "tick")}(&m, ${argument}${(start + now) >>> 0}u);
      printf("%s ", err ? ${symbol("err_name")}(err) : ${symbol(state.name, "name")}(m.state));`;
  });
  const body = `${symbol(name, "t")} m; ${symbol("err_t")} err;
    ${symbol(name, "start")}(&m, &(${symbol(name, "hooks_t")}){${hooks}}, NULL, ${start}u);\n${calls.join("\n")}`;
  return runC(
    generated,
    body,
    `${callbacks.join("\n")}\nstatic bool holds(const ${parameters}) { return true; }
    static bool fails(const ${parameters}) { return false; }`,
  ).trim();
}
