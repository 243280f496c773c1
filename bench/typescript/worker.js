// Holds one subject, so that no other subject's objects reach its inline caches. It times each cell once when asked.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const BATCH_NS = 1e6;
const WARM_UP_NS = 100e6;

const [file, json] = process.argv.slice(2);
const { default: codecs, prepare = (_name, value) => value } = createRequire(import.meta.url)(file);

/** A library may add members of its own, and leave a default on the prototype. */
function assertHolds(actual, expected) {
  if (typeof expected !== "object") return assert.equal(actual, expected);
  if (Array.isArray(expected)) assert.equal(actual.length, expected.length);
  for (const [key, value] of Object.entries(expected)) assertHolds(actual[key], value);
}

/** Gives a function that times one batch of calls, and gives the nanoseconds of a call. */
function timer(label, call, input) {
  // Each loop is its own function, with one callee. Results escape, so that the compiler cannot drop their making.
  const source = `/* ${label} */ for (let i = 0; i < count; i++) kept[i & 7] = call(inputs[i & 1]);`;
  const loop = new Function("call", "inputs", "kept", "count", source);
  const [inputs, kept] = [[input(), input()], new Array(8).fill(null)];
  const time = (count) => {
    const start = process.hrtime.bigint();
    loop(call, inputs, kept, count);
    return Number(process.hrtime.bigint() - start);
  };
  let best = Infinity;
  const start = process.cpuUsage();
  for (let rounds = 0; rounds < 200 || process.cpuUsage(start).user * 1e3 < WARM_UP_NS; rounds++)
    best = Math.min(best, time(100) / 100);
  const count = Math.ceil(BATCH_NS / best);
  return () => time(count) / count;
}

const wire = [];
const timers = Object.entries(JSON.parse(json)).flatMap(([name, value]) => {
  const [encode, decode] = codecs[name];
  const bytes = value.data && { data: Buffer.from(value.data) };
  const fresh = () => prepare(name, Object.assign(JSON.parse(JSON.stringify(value)), bytes));
  const encoded = encode(fresh());
  assertHolds(decode(encoded), value);
  wire.push(encoded.length);
  return [timer(`encode ${name}`, encode, fresh), timer(`decode ${name}`, decode, () => encode(fresh()))];
});

process.on("message", () => process.send(timers.map((time) => time())));
process.send(wire);
