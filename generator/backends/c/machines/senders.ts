import type { Chart, Read } from "../../../lower/machines/chart.ts";
import { rangeOf } from "../../../model/integers.ts";
import type { MachineEvent } from "../../../model/machine.ts";
import type { CNames } from "../../../naming/c.ts";
import type { MachineCNames } from "../../../naming/machines.ts";
import { Code } from "../../shared/code.ts";
import { definition, INDENT } from "../context.ts";
import { storageRange } from "../declarations.ts";
import { switchOn } from "../lines.ts";
import { integerLiteral } from "../literals.ts";
import { readText } from "./terms.ts";

export function senderSignature(event: MachineEvent, names: MachineCNames): string {
  const value = event.type ? `const ${names.all.type(event.type.name)} *value, ` : "";
  return `${names.all.errorType} ${names.sender(event)}(${names.fixed.type} *m, ${value}uint32_t now)`;
}

/** A sender for each event, which writes it straight into the queue, then the one for any event. */
export function senders({ machine: { events }, checks }: Chart, names: MachineCNames): string[] {
  const { all, fixed } = names;
  const each = events.map((event) => {
    const code = new Code(INDENT);
    for (const read of checks.get(event)!) check(code, read, all);
    code.line(`${fixed.eventType} *slot = (${fixed.eventType} *)wire_reserve(&m->core, now);`);
    code.when("!slot", "return wire_refusal(&m->core);");
    code.line(`slot->kind = ${names.event(event)};`);
    if (event.type) code.line(`slot->value.${all.member(event.name)} = *value;`);
    code.line("return wire_finish_call(&m->core);");
    return definition(senderSignature(event, names), String(code));
  });

  const code = new Code(INDENT);
  if (events.length === 0) code.line("(void)m;\n(void)now;");
  const forward = (event: MachineEvent) => () =>
    code.line(`return ${names.sender(event)}(m, ${event.type ? `&event->value.${all.member(event.name)}, ` : ""}now);`);
  switchOn(
    code,
    "event->kind",
    events.map((event) => [names.event(event), forward(event)]),
    `return ${all.error("UNKNOWN_EVENT")};`,
  );
  const signature = `${all.errorType} ${fixed.send}(${fixed.type} *m, const ${fixed.eventType} *event, uint32_t now)`;
  return [...each, definition(signature, String(code))];
}

function check(code: Code, read: Read, names: CNames): void {
  const { type, property } = read;
  const value = readText(read, names, "value->");
  if (type.kind === "bool") return;
  if (type.kind === "enum") {
    const refusal = `return ${names.error(property ? "UNKNOWN_ARM" : "UNKNOWN_MEMBER")};`;
    const count = type.members.length;
    if (type.members.some((member) => member.value >= count)) {
      code.joined(
        "if (",
        type.members.map(({ name }) => `${value} != ${names.macro(type.name, name)}`),
        " && ",
        ") {",
      );
      code.indented(() => code.line(refusal));
      code.line("}");
    } else if (count !== 256 && count !== 65_536) code.when(`(uint32_t)${value} > ${count - 1}`, refusal);
    return;
  }
  const { min, max } = rangeOf(type);
  const storage = storageRange({ min, max });
  const tests = [
    min > storage.min && `${value} < ${integerLiteral(min)}`,
    max < storage.max && `${value} > ${integerLiteral(max)}`,
  ];
  if (tests.some(Boolean))
    code.when(tests.filter(Boolean).join(" || "), `return ${names.error(property ? "TOO_LONG" : "OUT_OF_RANGE")};`);
}
