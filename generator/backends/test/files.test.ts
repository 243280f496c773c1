import { readdirSync, readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { AVR, NATIVE, programFor, runC } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { packagePath } from "../../package-root.ts";
import { wrapped } from "../c/lines.ts";

const withField = (type) =>
  generate(`export const M = message({ id: 1, fields: { x: ${type} } }); export default protocol({ name: "app" });`);
const cFilesIn = (folder) => readdirSync(folder, { recursive: true }).filter((path) => /\.[ch]$/.test(path));

test("a protocol of one message has seven C files, and each documented header stands alone", async () => {
  const generated = await withField("u8.default(7)");
  assert.is(cFilesIn(generated.folder).length, 7);
  const main = "#include \"app_error.h\"\nint main(void) { return *app_err_name(APP_OK) != 'O'; }";
  assert.is(programFor(NATIVE, generated, main)(), "");
  assert.is(runC(generated, 'app_m_t m; app_m_set_defaults(&m); printf("%d", m.x);'), "7");
});

test("the games' generated C fits in 120 columns", () => {
  const lines = cFilesIn(packagePath("generated")).flatMap((path) =>
    readFileSync(packagePath("generated", path), "utf8").split("\n"),
  );
  assert.ok(lines.length > 1000);
  assert.equal(
    lines.filter((line) => line.length > 120),
    [],
  );
});

test("breaking a long line leaves literals, comments and macros as they were", async () => {
  const many = (text) => Array(40).fill(text).join(" ");
  const before = `#define SUM \\\n${many("1 +")} ${many("1 +")} 0
    static const char s_chars[] = { ${many("' ', '\"',")} 0 }; // ${many("a comment")}
    static const char s_text[] = ${many('"a b"')}; /* ${many("x")} */`;
  const body = 'printf("%d %zu %zu", SUM, strlen(s_chars), strlen(s_text));';
  assert.ok(wrapped(before).split("\n").length > 6);
  assert.is(runC(await withField("u8"), body, wrapped(before)), "80 80 120");
});

test("an f64 does not compile where a double has 32 bits", async () => {
  const generated = await withField("list(f64, 2)");
  assert.throws(() => runC(generated, "", "", AVR), /Declare an f32 instead/);
});

test.run();
