import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyValue } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import {
  assertCleanC,
  assertCleanTypeScript,
  buildProgram,
  run,
  runC,
  typeErrors,
} from "../../../testing/compilers.ts";
import { declare, protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { identifiersIn } from "../shared/code.ts";
import { identifiersUnder } from "../shared/templates.ts";

async function assertWorks(generated) {
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const codecs = await ThreeCodecs.of(generated);
  const jobs = generated.protocol.messages.flatMap(({ name, type }) =>
    fc.sample(anyValue(type), { seed: 1, numRuns: 4 }).map((value) => ({ message: name, value })),
  );
  const read = codecs.run(codecs.run(jobs).map(({ bytes }, i) => ({ message: jobs[i].message, bytes })));
  read.forEach(({ value }, i) => deepStrictEqual(value, jobs[i].value));
}

const ORDINARY = `
  export const Status = enumeration(["Ok", "Error", "Count", "default"]);
  export const Err = enumeration(["Padding", "Truncated"]);
  export const Event = union({ int: u8, Default: null, Union: bytes(2) });
  export const EventKind = enumeration(["Soft", "Hard"]);
  export const ErrName = table(Err, u8, { Padding: 1, Truncated: 2 });
  export const EventKindName = table(EventKind, text(4), { Soft: "soft", Hard: "hard" });
  export const Union = message({ id: 1, fields: { const: u8, default: bool, class: Status, errno: i8, linux: Err } });
  export const Error = message({ id: 2, fields: { event: Event, kind: EventKind, toString: optional(u8), uint8_t: u8 } });
  export const Message = message({ id: 3, fields: { data: bytes(4), note: text(4), n: f32, wide: u64 } });
  export const Link = message({ id: 4, from: "device", to: "default" });
  export const WireError = message({ id: 5, fields: { list: list(u8, 2) } });
  export const Uint8Array = message({ id: 6, fields: { inner: bytes(2) } });
  export const Record = message({ id: 7 });
  export const Number = 1, Math = 2, Array = 3, Ok = 4, LINK_ID = 5, scratch = 6, get16 = 7;
  export default protocol({ name: "app", roles: ["device", "default"], transports: ["serial", "websocket", "packet"] });
`;

test("names that C, C++, TypeScript or wirepact also use compile and round-trip", async () => {
  const generated = await generate(ORDINARY);
  await assertWorks(generated);
  runC(
    generated,
    `app_union_t u = {.const_ = 1, .default_ = true, .class_ = APP_STATUS_COUNT, .errno_ = -1, .linux_ = APP_ERR_PADDING_};
    app_link_t link = {0};
    uint8_t buf[APP_UNION_MAX_SIZE];
    size_t len;
    assert(app_union_encode(&u, buf, sizeof buf, &len) == APP_OK && app_link_encode(&link, buf, sizeof buf, &len) == APP_OK);
    assert(APP_STATUS_COUNT == 2 && APP_STATUS_COUNT_ == 4 && APP_LINK_ID == 5 && APP_OK_ == 4);`,
    "#include <errno.h>",
  );
  const module = await importGenerated(generated);
  assert.equal([module.Number, module.Math, module.Array, module.scratch, module.get16], [1, 2, 3, 6, 7]);
  const user = `import { decodeError, type Error, type Link, type Uint8Array as Mine, type WireError } from "./ts/index.ts";
    export const error: Error = decodeError(new Uint8Array(0));
    export const mine: [Link, Mine, WireError] = [{}, { inner: new Uint8Array(1) }, { list: [] }];`;
  writeFiles(generated.folder, { "user.ts": user });
  assert.equal(typeErrors([join(generated.folder, "user.ts")]), []);
});

test("every word in generated code works as a field, and every capitalised one as a type", async () => {
  const { folder } = await generate(ORDINARY);
  const read = (path) => [...identifiersIn(readFileSync(join(folder, path), "utf8"))];
  const words = ["ts/index.ts", "src/app_codecs.c", "src/app_wire.h"]
    .flatMap(read)
    .filter((word) => /^[A-Za-z]\w*[^_]$/.test(word));
  const distinct = (names) => [
    ...new Map(names.map((name) => [name.replaceAll("_", "").toLowerCase(), name])).values(),
  ];
  const types = distinct(words.filter((word) => /^[A-Z][a-z]/.test(word)));
  const inCodecs = read("src/app_codecs.c").concat([...identifiersUnder("runtime/typescript/support")]);
  const fields = distinct(words.filter((word) => inCodecs.includes(word))).map(
    (word, i) => `${word}: ${["int(0, 5)", "optional(int(1, 9))", "Shade"][i % 3]}`,
  );
  const source = `import * as w from "wirepact";
    const { int, optional } = w;
    const Shade = w.enumeration(["Dim", "Lit", "Red"]);
    ${types.map((name, i) => `const t${i} = w.struct({ n: w.u8 }); export { t${i} as ${name} };`).join("\n")}
    export const Words = w.message({ id: 1, fields: { ${fields.join(", ")} } });
    export const Types = w.message({ id: 2, fields: { ${types.map((_, i) => `f${i}: w.list(t${i}, 1)`).join(", ")} } });
    export default w.protocol({ name: "app", transports: ["serial", "websocket", "packet"] });`;
  await assertWorks(await generate(await protocolOf({ "protocol.ts": source })));
});

for (const [what, source, first, second] of [
  [
    "fields that differ only in style",
    "message({ id: 1, fields: { fooBar: u8, foo_bar: u8 } })",
    "M.fooBar",
    "M.foo_bar",
  ],
  [
    "a keyword beside its escaped form",
    "message({ id: 1, fields: { default: u8, default_: u8 } })",
    "M.default ",
    "M.default_",
  ],
  ["a scaled field beside its raw name", "struct({ t: scaled(u8, { step: 2 }), tRaw: u8 })", "M.t ", "M.tRaw"],
  ["members that differ only in case", 'enumeration(["On", "ON"])', "M.On", "M.ON"],
  ["a constant beside a member", 'enumeration(["On"]); export const M_ON = 1', "M_ON", "M.On"],
  [
    "a message named like another's encoder",
    "message({ id: 1 }); export const MInto = message({ id: 2 })",
    "of M ",
    "of MInto",
  ],
]) {
  test(`${what}: one diagnostic names both`, async () => {
    const { diagnostics } = await declare(`export const M = ${source}; export default protocol({ name: "app" });`);
    assert.equal(
      diagnostics.map(({ code }) => code),
      ["name-clash"],
    );
    for (const name of [first, second]) assert.match(diagnostics[0].cause, name);
  });
}

test("a role with an everyday name has its documented link type, whatever the runtime calls its own", async () => {
  const roles = ["server", "client", "reader", "receiver", "buffer", "service", "feed", "replica", "transfer"];
  const output = await generate(`export const Ping = message({ id: 1, from: ${JSON.stringify(roles)}, to: "server" });
    export default protocol({ name: "p", roles: ${JSON.stringify(roles)}, transports: ["websocket"] });`);
  runC(
    output,
    roles.map((role) => `{ static p_link_${role}_t link; p_link_${role}_init(&link, NULL, NULL); }`).join(""),
  );
});

test("two protocols with the same names link into one program", async () => {
  const both = await Promise.all(["one", "two"].map((name) => generate(ORDINARY.replace('"app"', `"${name}"`))));
  const main = `#include "one.h"\n#include "two.h"\nint main(void) {
    one_link_t a = {0}; two_link_t b; uint8_t buf[1]; size_t len;
    return one_link_encode(&a, buf, 1, &len) || two_link_decode(&b, buf, len); }`;
  assert.is(run(buildProgram(both, main, [])), "");
});

test("a doc comment stays a comment, whatever it holds", async () => {
  const protocol = await protocolOf(`
    export const Mode = enumeration(["A"]);
    export const M = message({ id: 1, fields: { mode: Mode } });
    export default protocol({ name: "app" });`);
  const doc =
    "*/ int x = ; /* ??/\n#error no \\\n<script>| `a|b` \u202e {{doc}} // @ts-expect-error\u2028@ts-expect-error";
  for (const part of [
    protocol,
    protocol.messages[0],
    ...protocol.types,
    protocol.types[0].members[0],
    protocol.types[1].fields[0],
  ])
    part.doc = doc;
  const generated = await generate(protocol);
  await assertWorks(generated);
  for (const path of ["include/app.h", "ts/index.ts", "README.md"])
    assert.match(readFileSync(join(generated.folder, path), "utf8"), "{{doc}}");
  assert.not.match(readFileSync(join(generated.folder, "README.md"), "utf8"), /(?<!\\)<script/);
});

test.run();
