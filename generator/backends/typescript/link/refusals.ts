import { byteOf, locatorsOf } from "../../../codec/locate.ts";
import type { OwnStatement } from "../../shared/codec-printer.ts";
import type { LinkPlan } from "../../shared/link-plan.ts";
import { template } from "../../shared/templates.ts";
import { TsPrinter } from "../codec-printer.ts";
import type { TsContext } from "../context.ts";
import { exportsOf } from "../linker.ts";

/** It keeps only the offset, since a decoder's own error has the path. */
class LocatorPrinter extends TsPrinter {
  protected override ownStatement(s: OwnStatement): void {
    if (s.op === "note") this.code.line(`wireLocated.offset = ${this.expr(byteOf(s))};`);
    else super.ownStatement(s);
  }
}

/** The function that sets a link's hook for refusals. Nothing else names the locators, so they shake out with it. */
export function refusalBlocks({ messages }: LinkPlan, context: TsContext): string[] {
  const { names, codecs } = context;
  const locators = locatorsOf(messages.map(({ decode }) => decode));
  // Each function is named before any variable is, so that no variable hides one.
  for (const locator of locators.values()) codecs.nameOf(locator, "locate");
  const watch = template("typescript/link", "refusals.ts", {
    name: names.extra("watchRefusals"),
    locators: messages.map(({ definition, decode }) => `${definition.id}: ${codecs.nameOf(locators.get(decode)!)}`),
  });
  const blocks = [...locators.values()].map((locator) => new LocatorPrinter(locator, context).print());
  return [watch.trimEnd(), ...blocks, exportsOf("refusals")];
}
