import * as assert from "uvu/assert";
import { checkMachines } from "../../../checks/machines/index.ts";
import { declare, IMPORT_ALL } from "../../../../testing/declare.ts";

/**
 * A protocol called "drawn" with those of its machines that pass the checks. The rest may fail only in the `allowed` ways.
 * TypeScript does not check it, since it objects to comparisons such as `1 === 2`.
 */
export async function soundPart(source: string, allowed: string[]) {
  const { protocol, diagnostics } = await declare({
    "protocol.ts": `// @ts-nocheck\n${IMPORT_ALL}${source}\nexport default protocol({ name: "drawn" });`,
  });
  assert.equal(
    diagnostics.filter(({ code }) => !allowed.includes(code)),
    [],
  );
  const machines = protocol.machines.filter(
    (machine) => checkMachines({ ...protocol, machines: [machine] }).length === 0,
  );
  return { ...protocol, machines };
}
