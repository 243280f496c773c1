import type { Routine } from "../../../codec/ir.ts";
import { byteOf, locatorsOf } from "../../../codec/locate.ts";
import type { Place } from "../../../codec/place.ts";
import { snakeCase } from "../../../model/names.ts";
import { avoiding } from "../../../naming/claim.ts";
import type { CNames } from "../../../naming/c.ts";
import type { OwnStatement } from "../../shared/codec-printer.ts";
import { documented } from "../../shared/code.ts";
import { CPrinter, type Symbols } from "../codec-printer.ts";
import { copied, type COutput, header, source } from "../context.ts";
import type { LinkContext } from "./names.ts";
import { endsOf } from "./roles.ts";
import { fill } from "./spec.ts";

/** Each link's and server's hook. The locators have a file of their own, which only a program that sets a hook links. */
export function refusalFiles(context: LinkContext): COutput["files"] {
  const { plan, names } = context;
  const { prefix } = names.c;
  const { blocks, nameOf } = locators(
    plan.roles.flatMap(({ decodes }) => decodes.map(({ decode }) => decode)),
    names.c,
  );
  const views = endsOf(context).map(({ role: { name, decodes }, words }) => {
    const own = (...more: string[]): string =>
      words ? names.bare(...words, "server", ...more) : names.symbol(name, ...more);
    const hook = own("refusal", "hook", "t");
    return {
      isServer: Boolean(words),
      type: words ? names.bare(...words, "client", "t") : own("t"),
      hook,
      tell: own("tell", "refusal"),
      signature: `void ${own("watch", "refusals")}(${own("t")} *${words ? "server" : "link"}, ${hook} hook)`,
      decodes: decodes.map(({ definition, decode }) => ({
        key: definition.id,
        locator: nameOf(decode),
        layout: decode.versions ? ", layout" : "",
      })),
    };
  });
  const declarations = views.map(({ type, hook, signature }) =>
    [
      `typedef void (*${hook})(${type} *link, const ${prefix}_link_refusal_t *refusal);`,
      documented(
        `${signature};`,
        "Has `hook` hear of each arrival that is refused, on the handlers' task. NULL ends that.",
      ),
    ].join("\n"),
  );
  return {
    [`include/${prefix}_link_hooks.h`]: header([], declarations),
    [`src/${prefix}_link_refusals.h`]: copied("runtime/c/src/wp_link_refusals.h", names.c),
    [`src/${prefix}_link_refusals.c`]: source(
      [`"${prefix}.h"`, `"${prefix}_link_refusals.h"`],
      [...blocks, ...views.map((view) => fill("refusals.c", context, view))],
    ),
  };
}

/** Notes set the offset as the bytes are read. The path is put together only on the way out of a failure. */
class LocatorPrinter extends CPrinter {
  protected override ownStatement(s: OwnStatement): void {
    if (s.op === "note") this.code.line(`${this.use("wire_fault")}->offset = ${this.expr(byteOf(s))};`);
    else super.ownStatement(s);
  }

  protected override argumentsFor(): string[] {
    return [this.use("wire_fault")];
  }

  protected override get valueParameters(): string[] {
    return ["wire_fault"];
  }

  protected override failure(error: string, place?: Place): string {
    const indexes: string[] = [];
    const path = place && this.path(place, (index) => (indexes.push(`, ${index}`), ""));
    return super.failure(
      path ? `wire_blame(${this.use("wire_fault")}, ${error}, "${path}"${indexes.join("")})` : error,
    );
  }
}

/** The static functions that locate the faults of some decoders, and the name of each decoder's. */
function locators(decoders: Routine[], names: CNames): { blocks: string[]; nameOf(decoder: Routine): string } {
  const all = locatorsOf(decoders);
  const [functions, taken] = [new Map<Routine, string>(), new Set<string>()];
  for (const locator of all.values()) {
    functions.set(
      locator,
      avoiding(`wire_locate_${snakeCase(locator.name)}`, (name) => taken.has(name)),
    );
    taken.add(functions.get(locator)!);
  }
  // A link has no external format, and so no envelope.
  const symbols: Symbols = { names, functionOf: (locator) => functions.get(locator)!, envelopeOf: () => "" };
  const blocks = [...functions].map(([locator, name]) => {
    const parameters = locator.entry
      ? ["const uint8_t *buf", "size_t len", ...(locator.versions ? ["unsigned layout"] : [])]
      : ["wire_reader_t *in", ...(locator.parameters ?? []).map((parameter) => `size_t ${parameter.name}`)];
    const signature = `static ${names.errorType} ${name}(${names.prefix}_link_refusal_t *wire_fault, ${parameters.join(", ")})`;
    return new LocatorPrinter(locator, symbols).print(signature);
  });
  return { blocks, nameOf: (decoder) => functions.get(all.get(decoder)!)! };
}
