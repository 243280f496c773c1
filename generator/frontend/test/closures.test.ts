import { join } from "node:path";
import { SyntaxKind } from "ts-morph";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "../../../testing/scratch.ts";
import { run } from "../run.ts";
import { Workspace } from "../sources.ts";
import { Trace } from "../trace.ts";

const workspace = new Workspace();

async function closuresOf(source) {
  const folder = scratch({ "protocol.ts": source, "limits.ts": "export const MAX = 9; export type T = number;" });
  const trace = new Trace(workspace.project);
  const { exports } = await run(workspace.open(join(folder, "protocol.ts")).files, trace, 600);
  return exports.default.map((value) => trace.closureOf(value));
}

function capturedBy({ node, captured }) {
  const identifiers = node.getBody().getDescendantsOfKind(SyntaxKind.Identifier);
  return Object.fromEntries(
    identifiers.flatMap((name) => (captured(name) ? [[name.getText(), captured(name).value]] : [])),
  );
}

test("two functions from one helper share their syntax, but not their values", async () => {
  const [three, seven] = await closuresOf(`
    const below = (limit: number) => ({ n }: { n: number }) => n < limit;
    export default [below(3), below(7)];`);
  assert.is(three.node, seven.node);
  assert.is(three.node.getText(), "({ n }: { n: number }) => n < limit");
  assert.equal([capturedBy(three), capturedBy(seven)], [{ limit: 3 }, { limit: 7 }]);
});

test("a function captures imports, shorthands and later consts, but not its parameters or properties", async () => {
  const [closure] = await closuresOf(`
    import { MAX, T } from "./limits.ts";
    const event = 1, step = 2;
    export default [(event: { step: T }) => ({ later, n: (event.step as T) + MAX + step })];
    const later = 5;`);
  assert.equal(capturedBy(closure), { later: 5, MAX: 9, step: 2 });
  const property = closure.node.getFirstDescendantByKind(SyntaxKind.PropertyAccessExpression).getNameNode();
  assert.is(closure.captured(property), undefined);
});

test("other values have no closure", async () => {
  assert.equal(await closuresOf("export default [Math.abs, 3];"), [undefined, undefined]);
});

test.run();
