import { deepStrictEqual } from "node:assert";
import { join } from "node:path";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { toJson } from "../../model/values.ts";
import { anyType, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { assertCleanC, assertCleanTypeScript, runC, typeErrors } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { sourceOf } from "../../../testing/source.ts";
import { cNames } from "../c/index.ts";

const KEYS = ["A", "B", "C"];

test("a table's row or an `as const` literal can be encoded, sent, and given as a reply", async () => {
  const { folder } = await generate(`
    export const Scene = struct({ hues: list(u8, 3), key: bytes(2) });
    export const Scenes = table(enumeration(["Dusk"]), Scene, { Dusk: { hues: [1], key: new Uint8Array(1) } });
    export const Shown = message({ id: 2, from: "lamp", fields: { scene: Scene } });
    export const Show = message({ id: 1, from: "page", fields: { scene: Scene }, reply: Shown });
    export const Saved = record({ scene: Scene });
    export default protocol({ name: "app", roles: ["page", "lamp"], transports: ["websocket"] });`);
  writeFiles(folder, {
    "use.ts": `import * as app from "./ts/index.ts";
      const [row, literal] = [{ scene: app.Scenes.Dusk }, { scene: { hues: [1, 2], key: new Uint8Array(2) } }] as const;
      const link = app.createLink(app.pageRole, { on: {} });
      for (const value of [row, literal]) {
        app.encodeShow(value);
        app.encodeShowInto(value, app.encodeSaved(value));
        app.createSender(app.pageRole, () => 0).Show(value);
        void link.send.Show(value).then((reply) => reply.scene.hues.push(3));
        app.createLink(app.lampRole, { on: { Show: ({ scene }) => (scene.hues.push(3), value) } });
      }`,
  });
  assert.equal(typeErrors([join(folder, "use.ts")]), []);
});

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`rows of drawn types are the same in C and TypeScript, in protocol ${seed}`, async () => {
    const types = fc.sample(fc.noBias(anyType(3)), { seed, numRuns: 40 });
    const lines = types.map(
      (type, n) => `export const M${n} = message({ id: ${n + 1}, fields: { row: ${sourceOf(type)} } });`,
    );
    const protocol = await protocolOf(`
      export const Dense = enumeration({ A: 2, B: 0, C: 1 }), Sparse = enumeration({ A: 7, B: 2147483647, C: 1 });
      ${lines.join("\n")}
      export default protocol({ name: "drawn" });`);
    const keys = protocol.types.filter(({ name }) => name === "Dense" || name === "Sparse");
    const given = protocol.messages.map(({ type }) => fc.sample(anyValue(type.fields[0].type), { seed, numRuns: 3 }));
    protocol.tables = protocol.messages.map(({ type }, n) => ({
      name: `T${n}`,
      key: keys[n % 2],
      value: type.fields[0].type,
      rows: Object.fromEntries(KEYS.map((key, row) => [key, toJson(given[n][row])])),
    }));
    const generated = await generate(protocol);
    assertCleanC(generated);
    assertCleanTypeScript(generated);

    // Each side's row goes through its encoder, and must give the value that was declared.
    const names = cNames(generated.compiled);
    const statements = protocol.tables.flatMap(({ name, key, value }, n) =>
      [...KEYS.map((member) => names.macro(key.name, member)), "99"].map((member) => {
        const [field, row] = [`m.${names.member("row", value)}`, `${names.symbol(name)}(${member})`];
        const isScalar = ["bool", "int", "uint", "sint", "float", "scaled", "enum"].includes(value.kind);
        const copy = value.kind === "text" ? `strcpy(${field}, ${row})` : `memcpy(&${field}, ${row}, sizeof ${field})`;
        const encode = member === "99" ? "" : `assert(drawn_m${n}_encode(&m, buf, sizeof buf, &len) == 0); show();`;
        return `{ static drawn_m${n}_t m; ${isScalar ? `${field} = ${row}` : copy}; ${encode} }`;
      }),
    );
    const show =
      'static uint8_t buf[65536]; static size_t len;\nstatic void show(void) { for (size_t i = 0; i < len; i++) printf("%02x", buf[i]); puts(""); }';
    const fromC = runC(generated, statements.join("\n"), show).split("\n");
    const module = await importGenerated(generated);
    protocol.tables.forEach(({ name }, n) =>
      KEYS.forEach((key, row) => {
        const [encode, decode] = [module[`encodeM${n}`], module[`decodeM${n}`]];
        const declared = decode(encode({ row: given[n][row] }));
        deepStrictEqual(decode(Buffer.from(fromC[3 * n + row], "hex")), declared);
        deepStrictEqual(module[name][key], declared.row);
      }),
    );
  });
}

const awkward = await generate(String.raw`
  const Key = enumeration({ A: 0, B: 9 });
  const Byte = enumeration(Array.from({ length: 256 }, (_, n) => "M" + n));
  export const Odd = table(Key, struct({ a: f32, b: f64, c: i64 }), {
    A: { a: NaN, b: -Infinity, c: -(2n ** 63n) }, B: { a: Infinity, b: NaN, c: 0n } });
  export const Move = table(Key, union({ Pass: null, Go: u8, Say: struct({ words: optional(text(9)) }) }), {
    A: { kind: "Say", value: { words: "ё*/" } }, B: { kind: "Pass" } });
  export const Long = table(Key, text(5000), { A: "é".repeat(2500), B: "" });
  export const Names = table(Key, array(text(3), 3), { A: ["zzz", "zzz", "zzz"], B: ["a", "b", "c"] });
  export const Blob = table(Key, bytes(2), { A: new Uint8Array([1, 201]), B: new Uint8Array() });
  export const Square = table(Byte, u16, Object.fromEntries(Byte.members.map((name, n) => [name, n * n])));
  export default protocol({ name: "odd" });`);

test("NaN, unions, long text and full enums are clean constants, and a bad key gives zeros", () => {
  assertCleanC(awkward);
  assertCleanTypeScript(awkward);
  const output = runC(
    awkward,
    `printf("%f %f %f %s %zu %s %d %d|", odd_odd(ODD_KEY_A)->a, odd_odd(ODD_KEY_A)->b, odd_odd(ODD_KEY_B)->a,
       odd_move(ODD_KEY_A)->value.say.words.value, strlen(odd_long(ODD_KEY_A)), odd_names(ODD_KEY_B)[2],
       odd_blob(ODD_KEY_A)->items[1], odd_square(ODD_BYTE_M255));
     printf("%g %d [%s] %d", odd_odd(5)->a, odd_move(200)->kind, odd_long(1), odd_blob(255)->count);`,
  );
  assert.is(output, "nan -inf inf ё*/ 5000 c 201 65025|0 0 [] 0");
});

test("TypeScript cannot change a row at any depth", () => {
  const writes = ["Square.M1 = 2", "Odd.A.a = 1", 'Names.A[0] = ""', 'Names.A.push("")', "Blob.A[0] = 1"];
  const lines = writes.map((write) => `// @ts-expect-error\n${write};`);
  writeFiles(awkward.folder, {
    "use.ts": `import { Blob, Names, Odd, Square } from "./ts/index.ts";\n${lines.join("\n")}`,
  });
  assert.equal(typeErrors([join(awkward.folder, "use.ts")]), []);
});

test("a bundler drops unused tables of any type", () => {
  const stdin = { contents: 'export { Square } from "./index.ts";', resolveDir: join(awkward.folder, "ts") };
  const { text } = buildSync({ stdin, bundle: true, write: false, format: "esm", tsconfigRaw: {} }).outputFiles[0];
  assert.match(text, "65025");
  assert.not.match(text, /zzz|201\]|Infinity|Say/);
});

test.run();
