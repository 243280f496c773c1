import { type Chart, isLeaf } from "../../../lower/machines/chart.ts";
import { chartsOf } from "../../../lower/machines/index.ts";
import { StaticNames } from "../../../naming/c.ts";
import { engineTypes, MachineCNames } from "../../../naming/machines.ts";
import { docComment, documented, indentLines } from "../../shared/code.ts";
import { template } from "../../shared/templates.ts";
import { type CContext, copied, type COutput, header, INDENT, source } from "../context.ts";
import { enumDefinition, nameFunction } from "../declarations.ts";
import { scalarLiteral } from "../literals.ts";
import { senders, senderSignature } from "./senders.ts";
import { stateFunctions } from "./states.ts";
import { StepPrinter } from "./steps.ts";
import { TermPrinter } from "./terms.ts";

/** One header and one source file for all machines, and the engine that runs them. */
export function machineFiles({ protocol, names: all }: CContext): COutput {
  const machines = chartsOf(protocol).map((chart) => ({ chart, names: new MachineCNames(chart.machine, all) }));
  if (machines.length === 0) return { files: {} };
  const { prefix } = all;
  const types = engineTypes(all);
  const [statics, terms] = [new StaticNames(all), new TermPrinter(all)];
  const declarations = machines.map(({ chart, names }) => declaration(chart, names));
  const definitions = machines.map(({ chart, names }) => implementation(chart, names, statics, terms));
  const engine = copied("runtime/c/support/wp_engine.h", all).replace(
    /\w+_engine_(core|timer)_t/g,
    (_, part: "core" | "timer") => types[part],
  );
  return {
    files: {
      [`include/${prefix}_machines.h`]: header(
        [`"${prefix}_types.h"`],
        [template("c", "machines.h", types).trimEnd(), ...declarations],
      ),
      [`src/${prefix}_machines.c`]: source(
        [`"${prefix}_engine.h"`, "<string.h>"],
        [...terms.helpers.values(), ...definitions],
      ),
      [`src/${prefix}_engine.h`]: engine,
    },
  };
}

/** What both templates use. */
function shared({ machine, timerSlots, histories }: Chart, names: MachineCNames): object {
  const { all } = names;
  const slots = (what: string, count: number): object | false =>
    count > 0 && { name: all.extraMacro(machine.name, what, "Slots"), count };
  return {
    ...names.fixed,
    ...engineTypes(all),
    errorType: all.errorType,
    missingHook: all.error("MISSING_HOOK"),
    stateType: all.type(machine.state.name),
    onTransition: names.onTransition,
    timerSlots: slots("Timer", timerSlots),
    historySlots: slots("History", histories.length),
  };
}

function declaration(chart: Chart, names: MachineCNames): string {
  const { machine, nodes } = chart;
  const { all, fixed } = names;
  const kinds = machine.events.map((event, value) => ({
    symbol: names.event(event),
    text: event.name,
    value,
    doc: event.doc,
  }));
  const places = [
    { symbol: fixed.outside, doc: undefined },
    ...nodes.map((node) => ({ symbol: names.node(node.state), doc: isLeaf(node) ? undefined : node.state.doc })),
  ];
  const hook = (returns: string, qualifier: string) => (item: { name: string; doc?: string }) => {
    const parameters = `${qualifier}${fixed.type} *m, const ${fixed.eventType} *event`;
    return indentLines(documented(`${returns} (*${all.member(item.name)})(${parameters});`, item.doc), INDENT);
  };
  return template("c", "machine.h", {
    ...shared(chart, names),
    doc: docComment(`The machine ${machine.name}.`, machine.doc),
    queue: machine.queue,
    contextType: machine.context && all.type(machine.context.name),
    // A packed enum would turn the number 256 into the first event.
    kinds: enumDefinition(
      "enum",
      fixed.kindType,
      kinds.length > 0 ? kinds : [{ symbol: fixed.noEvent, text: "", value: 0 }],
    ),
    values: machine.events.flatMap(({ name, type }) => (type ? `${all.type(type.name)} ${all.member(name)}` : [])),
    nodes: enumDefinition(
      `enum ${all.PREFIX}_SMALL_ENUM`,
      fixed.nodeType,
      places.map((place, value) => ({ ...place, text: "", value })),
    ),
    hooks: [...machine.actions.map(hook("void", "")), ...machine.guards.map(hook("bool", "const "))],
    senders: machine.events.map((event) => senderSignature(event, names)),
  }).trimEnd();
}

function implementation(chart: Chart, names: MachineCNames, statics: StaticNames, terms: TermPrinter): string {
  const { machine, nodes, histories } = chart;
  const { all, fixed } = names;
  const printer = new StepPrinter(chart, names, statics, terms);
  const rows = [undefined, ...nodes].map((node) => {
    const { leaf } = node ?? nodes[0]!;
    return {
      node: printer.node(node),
      parent: printer.node(node?.parent),
      leaf: printer.node(leaf),
      state: all.macro(machine.state.name, leaf.state.name),
    };
  });
  const context = (machine.context?.fields ?? []).map(
    ({ name, type }) => `m->context.${all.member(name)} = ${scalarLiteral(type, type.default, all)};`,
  );
  const cases = machine.events.map((event, value) => ({ symbol: names.event(event), text: event.name, value }));
  return template("c", "machine.c", {
    ...shared(chart, names),
    ...stateFunctions(chart, names, printer),
    name: machine.name,
    slots: [...printer.slots].map(([{ slot }, name]) => `${name} = ${slot}`),
    rows,
    nodes: statics.fresh("s", machine.name, "nodes"),
    states: printer.states,
    chart: statics.fresh("s", machine.name, "chart"),
    report: printer.own("report"),
    initial: [
      `m->state = ${rows[0]!.state};`,
      ...context,
      ...histories.map((history) => `m->history[${printer.slots.get(history)}] = ${printer.node(history.first)};`),
    ],
    needed: chart.hooks.map((name) => all.member(name)),
    senders: senders(chart, names),
    nameFunction: nameFunction(`const char *${fixed.eventName}(${fixed.kindType} value)`, cases),
  }).trimEnd();
}
