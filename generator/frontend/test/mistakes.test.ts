import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare, IMPORT_ALL } from "../../../testing/declare.ts";
import { refuses, withProtocol } from "../../../testing/mistakes.ts";

const entry = (source) => ({ "protocol.ts": IMPORT_ALL + withProtocol(source) });

refuses("a missing comma, once", `export const A = struct({ a: u8 ▸b: u8 c: u8 });`, "syntax-error", /',' expected/);
refuses("broken JSON", { ...entry(`import "./a.json";`), "a.json": `{ "a": 1 ▸"b": 2 }` }, "syntax-error");
refuses("await", `export const A = ▸await int(0, 1);`, "syntax-error", /cannot use await/);
refuses("a missing file", `import { A } from ▸"./gone.ts"; export const B = array(A, 2);`, "missing-import", /gone/);
refuses("a missing file that only runs", `import ▸"./gone.ts";`, "missing-import");
refuses("Node's modules", `import { readFileSync } from ▸"node:fs";`, "missing-import", /\.json/);
refuses("the environment", `export const N = Number(▸process.env.N);`, "type-error", /cannot use process/);
refuses("a const declared twice", `const ▸A = 1; const A = 2;`, "type-error");

refuses(
  "a builder that is not imported, once",
  { "protocol.ts": withProtocol(`import { protocol } from "wirepact"; const A = ▸int(0, 1);\nconst B = int(0, 2);`) },
  "type-error",
  /import \{ int \} from "wirepact"/,
);
refuses(
  "a builder that does not exist",
  `import { ▸string } from "wirepact";\nexport const A = string(4);`,
  "type-error",
);
refuses(
  "a type that does not exist",
  `import { ▸u12 } from "wirepact";\nexport const A = struct({ a: u12 });`,
  "type-error",
);
refuses(
  "a number as a field",
  `export const A = struct({ ▸a: 5 });`,
  "type-error",
  /Expected a type such as u8.*a number/,
);
refuses("a builder that is not called", `export const A = struct({ a: ▸text });`, "type-error", /Call it/);
refuses("a type that is called", `export const A = struct({ a: ▸u8() });`, "type-error", /Remove the \(\)/);
refuses("nested fields with no struct", `export const A = struct({ a: { ▸b: u8 } });`, "type-error", /struct\(/);
refuses("a message as an item", `export const A = array(▸message({ id: 1 }), 2);`, "type-error", /a message/);
refuses(
  "a struct as the fields",
  `export const A = message({ id: 1, ▸fields: struct({}) });`,
  "type-error",
  /\.fields/,
);
refuses("brackets as an array", `export const A = struct({ ▸a: [u8] });`, "type-error", /array\(type, length\)/);
refuses("TypeScript's number as a field", `export const A = struct({ a: ▸number });`, "type-error", /Use a builder/);
refuses("a partial of a number", `export const A = partial(▸u8);`, "type-error", /Expected a struct/);
refuses("a missing argument", `export const A = ▸list(u8);`, "type-error", /2-3 arguments/);
refuses("a message with no id", `export const A = message(▸{ fields: {} });`, "type-error", /lacks id/);
refuses("a misspelt option", `export const A = message({ id: 1, ▸feilds: {} });`, "type-error", /fields/);
refuses("a default of the wrong kind", `export const A = u8.default(▸"1");`, "type-error", /a number/);
refuses(
  "a default that is no member",
  `export const A = enumeration(["X", "Y"]).default(▸"Z");`,
  "type-error",
  /"X" \| "Y"/,
);
refuses("a number for a bigint", `export const A = u64.default(▸5);`, "type-error", /5n/);
refuses("a scaled bigint", `export const A = scaled(▸u64, { step: 1 });`, "type-error", /53 bits/);
refuses(
  "an incomplete table",
  `export const T = table(enumeration(["X", "Y"]), u8, ▸{ X: 1 });`,
  "type-error",
  /lacks Y/,
);
refuses(
  "an unknown transport",
  `export default protocol({ name: "a", transports: [▸"can"] });`,
  "type-error",
  /"serial"/,
);
refuses("a parameter with no type", `const below = (▸n) => int(0, n - 1);`, "type-error", /n: number/);

refuses(
  "an Error, at the user's line",
  `const a = [1, 2];\nif (a) throw ▸new Error("too many");`,
  "declaration-threw",
  /too many/,
);
refuses("a thrown string", `if (u8) ▸throw "no";`, "declaration-threw", /error: no\./);
refuses(
  "a TypeError in an imported helper",
  {
    ...entry(`import { pick } from "./helper.ts"; export const A = pick(3);`),
    "helper.ts": `interface Row { n: number }\nconst é = [{ n: 1 }];\nexport const pick = (i: number) => Math.abs(é[i].▸n);`,
  },
  "declaration-threw",
);
refuses(
  "a helper that never returns",
  `function f(): number { return f() + 1; }\ntry { f(); } catch (error) { ▸throw (error as Error).message; }`,
  "declaration-threw",
  /stack/,
);

refuses("a type that holds itself", `export const A = struct({ next: optional(▸A) });`, "recursive-type", /A contains/);
refuses("two types that hold each other", `const A = list(▸B, 2);\nconst B = struct({ a: A });`, "recursive-type");
refuses(
  "a const that is used too early",
  `export const A = list(▸B, 2);\nconst B = int(0, 1);`,
  "used-too-early",
  /Move B/,
);
refuses(
  "a recursive type across circular imports",
  {
    ...entry(`import { B } from "./b.ts"; export const A = struct({ b: B });`),
    "b.ts": `import { list } from "wirepact"; import { A } from "./protocol.ts";\nexport const B = list(▸A, 2);`,
  },
  "recursive-type",
);
refuses(
  "a const that a circular import has yet to define",
  {
    ...entry(`export * from "./b.ts"; export const N = 3;`),
    "b.ts": `import { text } from "wirepact"; import { N } from "./protocol.ts";\nexport const B = text(▸N);`,
  },
  "used-too-early",
  /import each other/,
);

refuses("a file with no protocol", { "protocol.ts": "▸export const N = 1;" }, "no-protocol");
refuses("an empty file", { "protocol.ts": "▸" }, "no-protocol");
refuses(
  "a protocol that is not the default export",
  { "protocol.ts": `${IMPORT_ALL}export const ▸p = protocol({ name: "a" });` },
  "no-protocol",
  /export default p;/,
);
refuses("a reply with no name", `export const A = message({ id: 1, reply: ▸message({ id: 2 }) });`, "unnamed");
refuses("a message in an exported array", `export const all = [1].map((id) => ▸message({ id }));`, "unnamed");
refuses(
  "a computed width above 53 bits",
  `const n = 6 * 10; export const A = ▸uint(n);`,
  "computed-width",
  /uint\(60\)/,
);
refuses(
  "a helper that hides a wide width",
  `const f = (n: number) => ▸sint(n); export const A = f(54);`,
  "computed-width",
);
refuses("the field __proto__", `export const A = struct({ ▸__proto__: u8 });`, "bad-name");
refuses("the member __proto__", `export const A = enumeration({ X: 0, ▸__proto__: 1 });`, "bad-name");
refuses(
  "a heartbeat with no transport",
  `export default protocol({ name: "a", ▸heartbeat: { missed: 2 } });`,
  "bad-link",
);
refuses(
  "a misspelt option in a variable",
  `const o = { id: 1, ▸form: "a" }; export const A = message(o);`,
  "unknown-option",
);
refuses(
  "a missing type that the compiler trusts",
  `export const A = struct({ ▸a: [u8][1] }).default({ a: 1 });`,
  "bad-argument",
);
refuses("a missing number that the compiler trusts", `export const A = ▸int(0, [1][1]);`, "bad-argument", /maximum/);
refuses(
  "a circular default",
  `const a: any = []; a.push(a); export const A = ▸list(u8, 1).default(a);`,
  "bad-argument",
);

test("no builder throws, whatever it is given", async () => {
  const junk = `[undefined, null, NaN, "x", 1n, Symbol(), [], [null], {}, { a: null }, () => 1, u8, u64, new Map()]`;
  const builders =
    "array bytes enumeration int list message optional partial record scaled sint struct table text union";
  const calls = builders.split(" ").map(
    (name) => `export const ${name}s = junk.flatMap((a) => junk.map((b) => {
      const made = (${name} as any)(a, b, a);
      return made.default ? message({ id: 1, fields: { made, more: made.default(b).formerly(a) } }) : made.formerly(a);
    }));`,
  );
  const { protocol, diagnostics } = await declare(withProtocol(`const junk: any[] = ${junk};\n${calls.join("\n")}`));
  assert.ok(protocol, diagnostics[0].cause);
  assert.ok(diagnostics.every(({ at }) => at));
});

test("one run reports type errors and model errors together", async () => {
  const { diagnostics } = await declare(
    withProtocol(`
      export const A = message({ id: 1, fields: { a: 5, b: int(3, 1), c: u8.default(256), d: bool.default(1) } });
      export const B = message({ id: 1, from: "nobody" });`),
  );
  assert.equal(diagnostics.map(({ code }) => code).sort(), [
    "bad-value",
    "duplicate-id",
    "empty-range",
    "type-error",
    "type-error",
    "unknown-role",
  ]);
});

test.run();
