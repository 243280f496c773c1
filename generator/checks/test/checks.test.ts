import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare, protocolOf } from "../../../testing/declare.ts";
import { refuses, withProtocol } from "../../../testing/mistakes.ts";

const field = (type) => `export const M = message({ id: 1, fields: { a: ${type} } });`;
const options = (text) => `export default ▸protocol({ ${text} });`;
const ROLES = `export default protocol({ name: "p", roles: ["a", "b", "c"] });`;

for (const name of [
  "",
  "Ocean",
  "my-proto",
  "../up",
  "1st",
  "a__b",
  "a_",
  "é",
  "aux",
  "string",
  "main",
  "console",
  "wifi",
  "wifi_ap",
  "uart",
  "timer",
  "tcp",
  "esp_now",
  "temperature_sensor",
  "a".repeat(65),
]) {
  refuses(`the protocol name "${name}"`, options(`name: "${name}"`), "bad-protocol-name");
}
test("a name may start with a word of ESP-IDF's, and a former name may be one", async () => {
  for (const names of ['"wifi_setup"', '"esp_lamp"', '"constructor"', '"sample"', '"my_wifi", formerly: "wifi"']) {
    assert.equal((await declare(`export default protocol({ name: ${names} });`)).diagnostics, []);
  }
});
test("a type that would become one of ESP-IDF's lone symbols is a clash", async () => {
  const source = `export const Handler = struct({ n: u8 }); export default protocol({ name: "shutdown" });`;
  assert.match((await declare(source)).diagnostics[0].cause, /ESP-IDF .* both become shutdown_handler_t/);
});
for (const link of [
  `transports: ["serial", "serial"]`,
  `transports: ["can" as never]`,
  `transports: ["serial"], heartbeat: { everyMs: 0 }`,
  `transports: ["serial"], heartbeat: { missed: 1.5 }`,
  `transports: ["serial"], maxSize: 20`,
  `transports: ["packet"], maxSize: -1`,
]) {
  refuses(link, options(`name: "p", ${link}`), "bad-link");
}

refuses(
  "a duplicate id",
  `export const A = message({ id: 1 }), ▸B = message({ id: 1 });`,
  "duplicate-id",
  /B.*A.*such as 2/,
);
for (const id of [0, 256, 1.5, NaN]) refuses(`the id ${id}`, `export const ▸A = message({ id: ${id} });`, "bad-id");
refuses("an unknown role", `export const ▸A = message({ id: 1, to: "d" }); ${ROLES}`, "unknown-role", /a, b, c/);
refuses(
  "a role where there are none",
  `export const ▸A = message({ id: 1, from: "a" });`,
  "unknown-role",
  /List the roles/,
);
refuses(
  "a role listed twice",
  `export const A = message({ id: 1 }); ${options(`name: "p", roles: ["a", "a"]`)}`,
  "duplicate-role",
);
refuses("a sender listed twice", `export const ▸A = message({ id: 1, from: ["a", "a"] }); ${ROLES}`, "duplicate-role");
refuses("a message that nobody receives", `export const ▸A = message({ id: 1, to: [] }); ${ROLES}`, "no-role");
const request = (reply) =>
  `const R = message({ id: 2, ${reply} }); export const ▸A = message({ id: 1, from: ["a", "c"], to: "b", reply: R }); ${ROLES}`;
refuses("a reply that the receiver may not send", request(`from: "a"`), "reply-roles", /b receives A/);
refuses("a reply that a sender may not receive", request(`from: "b", to: "a"`), "reply-roles", /c sends A/);

refuses("a role that is no identifier", options(`name: "p", roles: ["web page"]`), "bad-name");
refuses("a field that is not ASCII", `export const A = struct({ ▸größe: u8 });`, "bad-name");
refuses("a field with a leading underscore", `export const A = struct({ ▸_a: u8 });`, "bad-name");
refuses("a computed __proto__", `export const A = ▸struct({ ["__proto__"]: u8 });`, "bad-name");
refuses("a member that is no identifier", `export const A = enumeration(["X", ▸"*/ Y"]);`, "bad-name");
refuses("an arm that is no identifier", `export const A = union({ ▸"a-b": null });`, "bad-name");
refuses("a message with a dollar sign", `export const ▸$A = message({ id: 1 });`, "bad-name");
refuses("a constant with a leading underscore", `export const ▸_N = 1;`, "bad-name");
refuses("a field named like an integer", `export const A = struct({ b: u8, ▸1: u8 });`, "integer-key");
refuses("a member named like an integer", `export const A = enumeration({ ▸9600: 0 });`, "integer-key");
refuses("an infinite constant", `export const ▸N = 1 / 0;`, "bad-constant");

const TYPES = {
  "empty-range": ["▸int(5, 4)", "▸int(5, 4).default(5)"],
  "bad-bound": ["▸int(0, 1.5)", "▸int(NaN, 1)", "▸int(0, 2 ** 53)", "scaled(▸int(0, 0.5), { step: 1 })"],
  "range-too-wide": ["▸int(-1, 2 ** 53 - 1)"],
  "bad-width": ["▸uint(0)", "▸sint(65)", "▸uint(1.5)", "▸uint(1e12)", `▸enumeration(["X"], { bits: 33 })`],
  "bad-length": ["▸array(u8, 0)", "▸list(u8, -1)", "▸text(NaN)", "▸bytes(2.5)", "▸array(u8, Infinity)"],
  "bad-scale": [
    ...["0", "NaN", "1, offset: Infinity", "1e308", "1e-9, offset: 1e12"].map(
      (step) => `▸scaled(u8, { step: ${step} })`,
    ),
    "▸scaled(u64 as never, { step: 1 })",
  ],
  "empty-choice": ["▸enumeration([])", "▸enumeration({})", "▸union({})"],
  "duplicate-member": [`enumeration(["X", ▸"X"])`],
  "duplicate-value": ["enumeration({ X: 1, ▸Y: 1 })"],
  "bad-member-value": ["enumeration({ ▸X: -1 })", "enumeration({ ▸X: 0.5 })", "enumeration({ ▸X: 2 ** 31 })"],
  "member-too-wide": [`enumeration(["X", "Y", ▸"Z"], { bits: 1 })`],
  "nested-optional": ["▸optional(optional(u8))"],
  "unknown-member": [`▸enumeration(["X"]).formerly({ Y: "Z" } as never)`],
  "bad-value": [
    "▸int(0, 3).default(4)",
    "▸u8.fallback(0.5)",
    "▸u64.default(-1n)",
    "▸f32.default(1e39)",
    "▸scaled(u8, { step: 0.1 }).default(26)",
    `▸text(4).default("abcé")`,
    "▸array(u8, 2).default([1])",
    "list(▸u8.default(256), 2)",
    "▸struct({ b: list(u8, 2) }).default({ b: [1, 256] })",
  ],
};
for (const [code, types] of Object.entries(TYPES)) {
  for (const type of types) refuses(type.replace("▸", ""), field(type), code);
}

refuses("a bad default that nothing uses", `export const A = ▸int(0, 3).default(4);`, "bad-value");
refuses(
  "a bad type once, however it is used",
  `const T = ▸int(1, 0); export const A = struct({ a: T, b: T.default(1), c: list(T, 2) }), B = partial(A);`,
  "empty-range",
);
refuses(
  "a bad default once, however it is used",
  `const T = ▸i8.default(200); ${field("T.ignorable(), b: T")}`,
  "bad-value",
);
refuses("a helper's mistake once", `const f = () => ▸text(0); ${field("f(), b: f()")}`, "bad-length");

const tableOf = (rows) => `const E = enumeration(["X", "Y"] as string[]); export const ▸T = table(E, u8, ${rows});`;
refuses("a table that lacks a row", tableOf("{ X: 1 }"), "incomplete-table", /for Y/);
refuses("a row for no member", tableOf("{ X: 1, Y: 1, Z: 1 }"), "unknown-member");
refuses("a row out of range", tableOf("{ X: 1, Y: 256 }"), "bad-value", /row Y of T/);

test("accepts what lies just inside each rule", () =>
  protocolOf(
    withProtocol(`
      const Answer = message({ id: 2, from: "b" });
      export const Ask = message({ id: 255, to: "b", reply: Answer });
      ${field(`int(0, 2 ** 53 - 1), b: int(7, 7), c: sint(1), d: enumeration(["X"]), e: enumeration({ X: 2 ** 31 - 1 }, { bits: 32 }),
        f: optional(list(optional(u8), 1)), g: scaled(uint(53), { step: 1e-7 }), constructor: text(4).default("😀")`)}
      ${ROLES}`),
  ));

test("a new record cannot take the key of a renamed one", async () => {
  const { diagnostics } = await declare(`
    export const Prefs = record({ volume: u8 }).formerly("Settings");
    export const Settings = record({ other: u8 });
    export default protocol({ name: "app" });`);
  assert.equal(
    diagnostics.map(({ code }) => code),
    ["record-name-reused"],
  );
});

test.run();
