import { test } from "uvu";
import * as assert from "uvu/assert";
import { compile } from "../../compile.ts";
import { declare, protocolOf } from "../../../testing/declare.ts";

const source = (options, messages = "export const A = message({ id: 1, fields: {} });") =>
  `${messages}\nexport default protocol({ name: "p", transports: ["packet", "serial"], ${options} });`;
const found = async (...args) =>
  (await declare(source(...args))).diagnostics.map(({ code, cause }) => `${code}: ${cause}`);

test("maxSize counts the id and the fingerprint, and the tag of a request or a reply", async () => {
  const messages = `
    export const Bare = message({ id: 1, fields: { a: array(u8, 15) } });
    export const Reply = message({ id: 2, fields: { a: array(u8, 9) } });
    export const Ask = message({ id: 3, fields: { a: bytes(8) }, reply: Reply });`;
  assert.equal(await found("maxSize: 20", messages), []);
  assert.equal(await found("maxSize: 19", messages), [
    "packet-too-large: Bare takes up to 16 bytes and the link adds 4, but maxSize is 19.",
    "packet-too-large: Reply takes up to 10 bytes and the link adds 10, but maxSize is 19.",
    "packet-too-large: Ask takes up to 10 bytes and the link adds 10, but maxSize is 19.",
  ]);
});

test("maxSize holds for the layouts of frozen releases too", async () => {
  const old = await protocolOf(source("", "export const A = message({ id: 1, fields: { a: u64.default(0n) } });"));
  const { diagnostics } = compile(await protocolOf(source("maxSize: 12")), [{ label: "1.0", protocol: old }]);
  assert.equal(
    diagnostics.map(({ cause }) => cause),
    ["A, as release 1.0 has it, takes up to 9 bytes and the link adds 4, but maxSize is 12."],
  );
});

test("a heartbeat that cannot be kept is refused", async () => {
  assert.equal(await found("heartbeat: { everyMs: 10, missed: 2 }"), []);
  assert.match(
    (await found("heartbeat: { everyMs: 9, missed: 1 }")).join(),
    /^hasty-heartbeat.*everyMs.*hasty-heartbeat.*missed/,
  );
});

test("roles that the handshake cannot tell apart are refused", async () => {
  const roles = (count) => `roles: ${JSON.stringify(Array.from({ length: count }, (_, at) => `r${at}`))}`;
  assert.equal(await found(roles(32), ""), []);
  assert.match((await found(roles(33), "")).join(), /^too-many-roles/);
  assert.match((await found('roles: ["plumless", "buckeroo"]', "")).join(), /^same-key.*plumless and buckeroo/);
});

test.run();
