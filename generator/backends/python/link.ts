import { stateOf, type Message, type Protocol, type Transport } from "../../model/protocol.ts";
import type { StructType, Type, UnionType } from "../../model/types.ts";
import { isLeaf } from "../../model/changes.ts";
import { hex32, linkPlanOf, type LinkDefinition } from "../shared/link-plan.ts";
import { docstring, listing, suite, tupleLiteral } from "./code.ts";
import type { PyContext } from "./index.ts";
import { armClass } from "./types.ts";

/** The transports that have a client in Python. Each is an extra, with the package that it needs. */
const CLIENTS = [
  { transport: "serial", needs: "pyserial>=3.5", name: "SerialLink", over: "a serial port" },
  { transport: "websocket", needs: "websockets>=15", name: "WebSocketLink", over: "a WebSocket" },
] as const;

const clientsOf = ({ link }: Protocol): (typeof CLIENTS)[number][] =>
  CLIENTS.filter(({ transport }) => link?.transports.includes(transport satisfies Transport));

export function extrasOf(protocol: Protocol): string[] {
  return clientsOf(protocol).map(({ transport, needs }) => `${transport} = ["${needs}"]`);
}

/** The base class of each message that is more than a message. It tells a type checker what a link gives for it. */
export function basesOf({ compiled: { protocol }, names }: PyContext): Map<string, string> {
  const baseOf = (message: Message): [string, string | undefined] => {
    if (message.kind === "synced") return ["Synced", stateOf(message).state.name];
    return message.kind === "transfer" ? ["Transfer", message.type.fields[1]!.type.name] : ["Request", message.reply];
  };
  return new Map(
    (clientsOf(protocol).length > 0 ? protocol.messages : []).flatMap((message) => {
      const [base, other] = baseOf(message);
      return other ? [[message.name, `_spec.${base}["${names.of(other)}"]`] as const] : [];
    }),
  );
}

/** The protocol as data, and a class for each transport. */
export function linkBlocks(context: PyContext): string[] {
  const { compiled, names } = context;
  const clients = clientsOf(compiled.protocol);
  if (clients.length === 0) return [];
  const plan = linkPlanOf(compiled);
  const { everyMs, missed } = compiled.protocol.link!.heartbeat;
  const spec = names.internal("SPEC");
  const data = [
    `key=${hex32(plan.key)}`,
    `digest=${hex32(plan.digest)}`,
    `every_ms=${everyMs}`,
    `missed=${missed}`,
    listing(
      "roles={",
      plan.roles.map(({ name, key }) => `"${name}": ${hex32(key)}`),
      "}",
    ),
    listing(
      "definitions=[",
      plan.definitions.map((each) => definitionText(each, context)),
      "]",
    ),
  ];
  return [
    listing(`${spec} = _spec.Spec(`, data, ")"),
    `${names.class("Link")}: typing.TypeAlias = _link.Link`,
    ...clients.map(({ transport, name, over }) =>
      suite(
        `class ${names.class(name)}(_${transport}.${name})`,
        [docstring(`A client of ${compiled.protocol.name} over ${over}.`), `_spec = ${spec}`],
        "\n\n",
      ),
    ),
  ];
}

function definitionText({ name, key, fingerprints, current, message }: LinkDefinition, context: PyContext): string {
  const { names, symbols } = context;
  const known = [`"${name}"`, message ? String(key) : hex32(key), tupleLiteral(fingerprints.map(hex32))];
  if (!message) return `_spec.Definition(${known.join(", ")}${current ? "" : ", is_former=True"})`;
  const { definition, from, to, reply, encode, decode } = message;
  const roles = (listed: string[]): string => tupleLiteral(listed.map((role) => `"${role}"`));
  const shape = (change: Type): string => `shape=${shapeOf(stateOfKey(definition, context), change, context)}`;
  const more = [
    names.of(name),
    symbols.nameOf(encode),
    symbols.nameOf(decode),
    `senders=${roles(from)}`,
    `receivers=${roles(to)}`,
    reply && `reply=${reply.definition.id}`,
    definition.evenOnMismatch && "even_on_mismatch=True",
    definition.kind === "transfer" && `max_bytes=${definition.maxBytes}`,
    definition.kind === "synced" && `whole=${armClass(stateOf(definition).update, "Whole", names)}`,
    definition.kind === "synced" && shape(stateOf(definition).change),
    definition.kind === "write" && shape(definition.type.fields[1]!.type),
  ];
  return listing("_spec.Message(", [...known, ...more.filter((each) => typeof each === "string")], ")", 8);
}

/** The state of a synced message, or of the one that a write goes with. */
function stateOfKey({ id }: Message, { compiled }: PyContext): StructType {
  return stateOf(compiled.protocol.messages.find((each) => each.id === (id & 0xff))!).state;
}

/** A type and that of its change, for runtime/python/_changes.py. model/changes.ts derives the one from the other. */
function shapeOf(type: Type, change: Type, context: PyContext): string {
  if (isLeaf(type)) return "_changes.LEAF";
  const { names, symbols } = context;
  const partOf = (whole: Type, name: string): Type => {
    const part = (whole.kind === "struct" ? whole.fields : (whole as UnionType).arms).find(
      (each) => each.name === name,
    );
    return part?.type?.kind === "optional" ? part.type.value : part!.type!;
  };
  /** The shape of what an `Edit` arm changes, which a leaf lacks. */
  const edited = (inner: Type, ways: Type): string =>
    shapeOf(inner, isLeaf(inner) ? inner : partOf(ways, "Edit"), context);
  const parts = (): [string, string[]] => {
    switch (type.kind) {
      case "struct":
        return [
          "Struct",
          type.fields.map(
            ({ name, type: field }) =>
              `("${names.field(type, name)}", ${shapeOf(field, partOf(change, name), context)})`,
          ),
        ];
      case "union": {
        const edit = partOf(change, "Edit") as StructType;
        const arms = type.arms.flatMap(({ name, type: arm }) =>
          arm
            ? `(${armClass(type, name, names)}, "${names.field(edit, name)}", ${shapeOf(arm, partOf(edit, name), context)})`
            : [],
        );
        return ["Union", [names.of(edit.name), ...arms]];
      }
      case "optional":
        return ["Optional", [edited(type.value, change)]];
      default: {
        const [item, entry] = [type, partOf(change, "entries")].map(
          (list) => (list as Type & { kind: "list" }).item,
        ) as [Type, Type];
        if (isLeaf(item)) return ["Leaves", [names.of(entry.name!)]];
        const action = partOf(entry, "change");
        return ["Items", [names.of(entry.name!), names.of(action.name!), edited(item, action)]];
      }
    }
  };
  return symbols.define(`shape ${change.name}`, change.name!, () => {
    const [kind, rest] = parts();
    return listing(` = _changes.${kind}(`, [names.of(change.name!), ...rest], ")");
  });
}
