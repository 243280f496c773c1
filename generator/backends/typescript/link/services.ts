import { camelCase } from "../../../model/names.ts";
import { stateOf } from "../../../model/protocol.ts";
import type { Arm, Type } from "../../../model/types.ts";
import type { TsNames } from "../../../naming/typescript.ts";
import { indentLines } from "../../shared/code.ts";
import type { LinkMessage, LinkPlan, LinkRole } from "../../shared/link-plan.ts";
import { template } from "../../shared/templates.ts";
import { INDENT } from "../context.ts";

/** The state, or a transfer's header. */
function valueOf({ definition }: LinkMessage): Type {
  return definition.kind === "synced" ? stateOf(definition).state : definition.type.fields[1]!.type;
}

/** What roles need for synced state, transfers and failures. */
export class Services {
  /** They go in front of the roles. */
  readonly blocks: string[] = [];
  private readonly constants = new Map<string, string>();
  private readonly names: TsNames;

  constructor({ messages }: LinkPlan, names: TsNames) {
    this.names = names;
    const failures = messages.flatMap(({ definition, failure }) =>
      failure ? { name: definition.name, packet: names.local(failure.definition.name) } : [],
    );
    if (failures.length === 0) return;
    const view = { failures, type: names.extra("Failures"), guard: names.extra("isFailure") };
    this.blocks.push(template("typescript/link", "failures.ts", view).trimEnd());
  }

  /** Roles that do the same share one maker, so that a link with several roles has one service. */
  viewOf(role: LinkRole): object {
    const uses = (["owns", "reads", "writes", "gives", "takes"] as const).flatMap((use) =>
      role[use].map(
        (each) =>
          `| { use: "${use}"; name: "${each.definition.name}"; value: ${this.names.local(valueOf(each).name!)} }`,
      ),
    );
    const maker = (side: string, { definition: { name, id } }: LinkMessage, ...more: string[]): string =>
      this.constant(name, side, () => ` = /* @__PURE__ */ wire${side}(${[id, ...more].join(", ")})`);
    return {
      uses: uses.join("\n  ") || "never",
      services: [
        ...role.reads.map((each) => maker("Replica", each, this.shapeOf(valueOf(each)))),
        ...role.gives.map((each) => maker("Sender", each)),
        ...role.takes.map((each) => maker("Receiver", each)),
      ].join(", "),
      owns: role.owns.map((each) => `[${each.definition.id}, ${this.shapeOf(valueOf(each))}]`).join(", "),
    };
  }

  private constant(of: string, suffix: string, rest: () => string): string {
    const key = `${of} ${suffix}`;
    if (!this.constants.has(key)) {
      const [text, name] = [rest(), this.names.internal(camelCase(of) + suffix)];
      this.constants.set(key, name);
      this.blocks.push(`const ${name}${text};`);
    }
    return this.constants.get(key)!;
  }

  /** A type as a WireShape. Each struct and union is a constant, so that the text grows with types and not with uses. */
  private shapeOf(type: Type): string {
    const named = (key: string, members: Arm[]): string =>
      this.constant(type.name!, "Shape", () => {
        const lines = members.flatMap(({ name, type: inner }) => (inner ? `${name}: ${this.shapeOf(inner)},` : []));
        return ` = {\n${indentLines(`${key}: {\n${indentLines(lines.join("\n"), INDENT)}\n},`, INDENT)}\n} as const`;
      });
    if (type.kind === "struct") return named("fields", type.fields);
    if (type.kind === "union") return named("arms", type.arms);
    if (type.kind === "optional") return `{ value: ${this.shapeOf(type.value)} }`;
    if (type.kind === "list" || type.kind === "array") return `{ item: ${this.shapeOf(type.item)} }`;
    return type.writeOnly ? '"secret"' : '"leaf"';
  }
}
