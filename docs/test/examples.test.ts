import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runC, typeErrors } from "../../testing/compilers.ts";
import { IMPORT_ALL, protocolOf } from "../../testing/declare.ts";
import { generate, importGenerated } from "../../testing/generated.ts";
import { blocksOf, PAGES } from "../../testing/manual.ts";
import { scratch, writeFiles } from "../../testing/scratch.ts";
import { assertCompiles } from "./compile.ts";

/** The tests of their features run these pages' examples. */
const RUN_ELSEWHERE = /(language|machines|releases|strings|tables)\.md/;

const examples = (page, wanted) => blocksOf(page).flatMap(({ language, code }) => (language === wanted ? code : []));
const isDeclaration = (code) => code.includes("export default protocol(");
const outputOf = async (code) =>
  generate(await protocolOf({ "protocol.ts": code.includes('from "wirepact"') ? code : IMPORT_ALL + code }));
const compiles = ({ folder }, code) => assertCompiles(folder, join(scratch({ "example.c": code }), "example.c"));

/** Type-checks an example with each export of the output in scope. */
async function assertTypes(output, code) {
  const names = Object.keys(await importGenerated(output)).filter((name) => new RegExp(`\\b${name}\\b`).test(code));
  const console = "declare const console: { log(...values: unknown[]): void }; void console;";
  writeFiles(output.folder, { "example.ts": `import { ${names} } from "./ts/index.ts"; ${console}\n${code}` });
  assert.equal(typeErrors([join(output.folder, "example.ts")]), []);
}

test("every whole declaration in the manual loads with no diagnostic", async () => {
  const declarations = PAGES.filter((page) => !RUN_ELSEWHERE.test(page)).flatMap((page) =>
    examples(page, "ts").filter(isDeclaration),
  );
  assert.ok(declarations.length >= 4);
  for (const code of declarations) await outputOf(code);
});

test("the README's page and firmware compile against its declaration", async () => {
  const [declaration, page] = examples("README.md", "ts");
  const output = await outputOf(declaration);
  compiles(
    output,
    `#include "lamp.h"\n#include "lamp_link_httpd.h"\nvoid set_led(int);\n${examples("README.md", "c")[0]}`,
  );
  await assertTypes(output, `declare const button: { onclick: unknown };\n${page}`);
});

test("the C of docs/guides/records.md compiles, and its prototypes are the generated ones", async () => {
  const output = await outputOf(examples("docs/guides/records.md", "ts")[0]);
  compiles(output, examples("docs/guides/records.md", "c").join("\n"));
});

test("the C of docs/guides/link.md and docs/reference/adapters.md compiles", async () => {
  const [declaration] = examples("docs/guides/link.md", "ts");
  const output = await outputOf(declaration.replace('["websocket"]', '["websocket", "serial"]'));
  const [firmware, assigning] = examples("docs/guides/link.md", "c");
  const [uart, usb, driver] = examples("docs/reference/adapters.md", "c");
  const [include, start] = [(uart + usb).match(/#include.*\n/g).join(""), (uart + usb).replace(/#include.*/g, "")];
  compiles(
    output,
    `${firmware}${include}
    void assign(lamp_link_device_t *link) { ${assigning} }
    void start(lamp_link_device_t s_link) { ${start} }
    size_t drive(lamp_link_serial_t serial, lamp_link_device_t link, uint32_t random_number, uint32_t now,
      const uint8_t *in, size_t in_len, uint8_t *out, size_t room_in_the_uart) { ${driver} return out_len; }`,
  );
});

test("the examples of docs/guides/synced.md and docs/guides/transfers.md compile", async () => {
  for (const page of ["docs/guides/synced.md", "docs/guides/transfers.md"]) {
    const [declaration, script] = examples(page, "ts");
    const output = await outputOf(declaration);
    compiles(output, examples(page, "c")[0]);
    await assertTypes(output, script);
  }
});

test("the UART example of docs/reference/adapters.md takes no pin of a chip's flash, console or USB", () => {
  const span = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
  // From ESP-IDF's GPIO summaries and uart_pins.h.
  const taken = {
    esp32: [1, 3, ...span(6, 11), 16, 17],
    esp32s3: [19, 20, ...span(26, 37), 43, 44],
    esp32c3: span(12, 21),
    esp32c6: [12, 13, 16, 17, ...span(24, 30)],
  };
  const [, tx, rx] = /tx_pin = (\d+), .rx_pin = (\d+)/
    .exec(examples("docs/reference/adapters.md", "c").join())
    .map(Number);
  for (const [chip, pins] of Object.entries(taken)) assert.not.ok(pins.includes(tx) || pins.includes(rx), chip);
});

test("the parsers of docs/guides/external-formats.md compile", async () => {
  const [declaration, ...others] = examples("docs/guides/external-formats.md", "ts");
  const reader = others.find((code) => code.includes("chunk"));
  const output = await outputOf(declaration);
  const [definitions, calls] = examples("docs/guides/external-formats.md", "c")[0].split("\n\n");
  compiles(output, `#include "plc.h"\n${definitions}\nvoid feed(const uint8_t *bytes, size_t len) { ${calls} }`);
  await assertTypes(output, `declare const chunk: Uint8Array;\n${reader}`);
});

test("the page of docs/guides/can.md compiles", async () => {
  const [declaration, script] = examples("docs/guides/can.md", "ts");
  await assertTypes(await outputOf(declaration), `declare const data: Uint8Array;\n${script}`);
});

test("the calls of docs/reference/generated-code.md work", async () => {
  const output = await generate(`export const Fire = message({ id: 1, fields: { cell: int(0, 143) } });
    export default protocol({ name: "ocean" });`);
  assert.is(runC(output, examples("docs/reference/generated-code.md", "c").join("")), 'OK\n{"cell":17}\n');
  const calls = examples("docs/reference/generated-code.md", "ts").join("");
  await assertTypes(
    output,
    `declare const buffer: Uint8Array, offset: number;\n${calls}console.log(size, fire.cell, again);`,
  );
});

test.run();
