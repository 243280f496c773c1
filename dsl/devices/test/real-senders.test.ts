// Frames as Improv's SDKs, EdgeTX and ESPHome's LD2410 driver make them.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sealFrame } from "../../../generator/runtime/typescript/envelope.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { TwoParsers } from "../../../testing/parsers.ts";
import { bytesOf, generateDevice } from "./load.ts";

const hex = (bytes) => Buffer.from(bytes).toString("hex");

function sealed({ compiled }, text) {
  const frame = bytesOf(text);
  sealFrame(frame, compiled.messages[0].decode.frame.envelope);
  return frame;
}

test("Improv's results may end in the SDK's spare byte, and every state and command is known", async () => {
  const generated = await generateDevice("improv");
  const improv = await importGenerated(generated);
  const frame = (id, data) => sealed(generated, `494d50524f5601${id}00${data}00`);
  const parse = (bytes) => improv.createParser().feed(bytes)[0];
  const result = { message: "Result", value: { command: "SendWifiSettings", strings: ["http://a"] } };
  assert.equal(parse(bytesOf("494d50524f5601040c010908687474703a2f2f6100b9")), result);
  assert.equal(parse(frame("04", "010908687474703a2f2f61")), result);
  assert.equal(parse(frame("01", "00")).value, { state: "Stopped" });
  assert.equal(
    ["05", "06", "07"].map((command) => parse(frame("04", `${command}02016100`)).value.command),
    ["HostName", "DeviceName", "RequestNetworkState"],
  );
  assert.equal(improv.encodeHostName({ name: "ab" }), frame("03", "05026162"));
  assert.equal(parse(frame("03", "0600")), { message: "DeviceName", value: { name: "" } });
});

test("CRSF's frames may have more fields, and start with any device's address", async () => {
  const generated = await generateDevice("crsf");
  const channels = (address, payload) => sealed(generated, `${address}0016${"a5".repeat(payload)}00`);
  const addresses = ["00", "0e", "10", "20", "7f", "80", "97", "c2", "ce", "eb", "ee"];
  const streams = [
    ...addresses.map((address) => [channels(address, 23)]),
    [channels("c8", 60)],
    [channels("c8", 21), "silence"],
  ];
  assert.equal(
    (await TwoParsers.of(generated)).parse(streams).map(({ frames }) => frames),
    [...[...addresses, "c8"].map((address) => [`RcChannels:${hex(channels(address, 22))}`]), []],
  );
});

test("a decoder takes no more extra bytes than the envelope holds", async () => {
  const generated = await generateDevice("crsf");
  const jobs = [60, 61].map((size) => ({
    message: "RcChannels",
    bytes: sealed(generated, `c80016${"a5".repeat(size)}00`),
  }));
  const results = (await ThreeCodecs.of(generated)).run(jobs);
  assert.equal(
    results.map(({ value }) => value !== undefined),
    [true, false],
  );
});

test("the LD2410 can leave its configuration", async () => {
  const radar = await importGenerated(await generateDevice("ld2410"));
  assert.is(hex(radar.encodeLeaveConfiguration({})), "fdfcfbfa0200fe0004030201");
  assert.equal(radar.createParser("radar").feed(bytesOf("fdfcfbfa0400fe01000004030201")), [
    { message: "LeaveConfigurationAck", value: { status: 0 } },
  ]);
});

const declaring = (options, more = "") => `
  export const Bits = message({ id: 1, fields: { n: uint(3) } });
  export const Text = message({ id: 2, fields: { text: text(4, { count: u8 }), on: bool } });
  export const Rest = message({ id: 3, fields: { rest: bytes(2, { toEnd: true }) } });
  ${more}
  export default protocol({ name: "p", format: { envelope: envelope({ id: u8, ${options}, ignoresExtraBytes: true }) } });`;

test("extra bytes are skipped after any kind of payload, by every decoder, and never sent", async () => {
  const generated = await generate(declaring("footer: [0xee], endsAtSilence: true"));
  const codecs = await ThreeCodecs.of(generated);
  const decode = (message, text) => codecs.run([{ message, bytes: bytesOf(text) }])[0].value;
  assert.equal(decode("Bits", "0105ffffee"), { n: 5 });
  assert.equal(decode("Text", "0201610199ee"), { text: "a", on: true });
  assert.equal([decode("Rest", "030102ee"), decode("Rest", "03010203ee")], [{ rest: bytesOf("0102") }, undefined]);
  assert.is(hex(codecs.run([{ message: "Bits", value: { n: 5 } }])[0].bytes), "0105ee");
});

test("extra bytes need an end, and leave no size to tell messages apart by", async () => {
  const refusal = (source) => generate(source).catch(({ message }) => message);
  assert.match(await refusal(declaring("maxSize: 9")), "Nothing says where a frame's extra bytes end.");
  const longer = "export const Longer = message({ id: 1, fields: { n: u32 } });";
  assert.match(await refusal(declaring("length: u8", longer)), "ambiguous-frame");
});

test.run();
