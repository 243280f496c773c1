import { type Chart, isLeaf, type Read } from "../../../lower/machines/chart.ts";
import { chartsOf } from "../../../lower/machines/index.ts";
import { pathOf } from "../../../lower/machines/text.ts";
import { camelCase } from "../../../model/names.ts";
import { rangeOf } from "../../../model/integers.ts";
import type { Named } from "../../../model/machine.ts";
import { machineExports, onTransitionInTypeScript } from "../../../naming/machines.ts";
import type { TsNames } from "../../../naming/typescript.ts";
import { docComment, documented, indentLines } from "../../shared/code.ts";
import { template } from "../../shared/templates.ts";
import { INDENT, type TsContext } from "../context.ts";
import { objectLiteral, valueLiteral } from "../literals.ts";
import { oneOf } from "../types.ts";
import { method, nodeProperty, switchOn } from "./nodes.ts";

export function machineBlocks({ protocol, names }: TsContext): string[] {
  return chartsOf(protocol).map((chart) => machineBlock(chart, names));
}

function machineBlock(chart: Chart, names: TsNames): string {
  const { machine, nodes, histories } = chart;
  const { events, actions, guards, context } = machine;
  const exported = machineExports(machine);
  const [type, eventType] = [names.local(exported.type), names.local(exported.eventType)];
  const choices = events.map(({ name, type: value, doc }) => ({
    text: value ? `{ kind: "${name}"; value: ${names.local(value.name)} }` : `{ kind: "${name}" }`,
    doc,
  }));
  const hook = (returns: string) => (item: Named) =>
    indentLines(
      documented(`${item.name}: (machine: ${type}, event: ${eventType} | undefined) => ${returns};`, item.doc),
      INDENT,
    );
  const compounds = nodes.slice(1).flatMap((node) => (isLeaf(node) ? [] : `"${node.state.name}"`));
  const initial = (context?.fields ?? []).map(
    (field) => `${field.name}: ${valueLiteral(field.type, field.type.default, names)}`,
  );
  return template("typescript", "machine.ts", {
    type,
    eventType,
    hooksType: names.local(exported.hooksType),
    start: names.local(exported.start),
    chart: names.internal(`${camelCase(machine.name)}Chart`),
    stateType: names.local(machine.state.name),
    contextType: context ? names.local(context.name) : "Record<string, never>",
    compoundType: compounds.join(" | ") || "never",
    doc: docComment(`The machine ${machine.name}.`, machine.doc),
    events: oneOf(eventType, choices.length > 0 ? choices : [{ text: "never", doc: undefined }]),
    hooks: [...actions.map(hook("void")), ...guards.map(hook("boolean"))],
    needed: chart.hooks.map((name) => `"${name}"`).join(", "),
    onTransition: onTransitionInTypeScript(machine),
    context: objectLiteral(initial),
    queue: machine.queue,
    history: histories.map(({ first }) => `"${first.state.name}"`).join(", "),
    check: indentLines(checkMethod(chart, names), INDENT),
    nodes: nodes.map((node) => indentLines(nodeProperty(node), INDENT.repeat(2))),
  }).trimEnd();
}

function checkMethod({ checks }: Chart, names: TsNames): string {
  const unknown = 'throw new WireError("UNKNOWN_EVENT");';
  return method("check", ["event"], (code) => {
    const write = (reads: Read[]) => () =>
      code.line([...reads.map((read) => checkOf(read, names)), "break;"].join("\n"));
    if (checks.size === 0) code.line(unknown);
    else
      switchOn(
        code,
        "event?.kind",
        [...checks].map(([{ name }, reads]) => [`"${name}"`, write(reads)]),
        unknown,
      );
  });
}

function checkOf(read: Read, names: TsNames): string {
  const { type, property } = read;
  const path = pathOf({ ...read, property: undefined });
  const args = `event.value?.${pathOf(read).replaceAll(".", "?.")}, "${path}"`;
  if (type.kind === "bool") return `checkEventBool(${args});`;
  if (type.kind === "enum") {
    const arms = `[${type.members.map(({ name }) => `"${name}"`).join(", ")}], "UNKNOWN_ARM"`;
    return `checkEventMember(${args}, ${property ? arms : `${names.members(type.name)}, "UNKNOWN_MEMBER"`});`;
  }
  const { min, max } = rangeOf(type);
  return property ? `checkEventLength(${args}, ${max});` : `checkEventInteger(${args}, ${min}, ${max});`;
}
