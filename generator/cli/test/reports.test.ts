import { test } from "uvu";
import * as assert from "uvu/assert";
import { diffProtocols } from "../../evolution/diff/index.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { asAnnotations } from "../diff/github.ts";
import { asJson } from "../diff/json.ts";
import { asMarkdown } from "../diff/markdown.ts";

const reportOn = async (declare, before, after) => {
  const of = (given) => protocolOf(`${declare(given)}\nexport default protocol({ name: "p" });`);
  return [diffProtocols(await of(before), await of(after))];
};

const HOSTILE = "@all #1 <img src=x> [a](http://b.c) *b* `c` ``` |\n::error::x 100% :tada:";

test("a user's text makes no markup, mention or workflow command", async () => {
  // The first text is cut short in its sentence, which leaves its quote open.
  const reports = await reportOn(
    (text) => `export const Key = enumeration(["A"]);
    export const Names = table(Key, text(200), { A: ${JSON.stringify(text)} });
    export const M = message({ id: 1, fields: { name: text(200).default(${JSON.stringify(text)}) } });`,
    HOSTILE.repeat(2),
    HOSTILE,
  );
  const markdown = asMarkdown(reports);
  assert.match(markdown, "<img src=x>");
  assert.is(markdown.match(/^ {0,3}```/gm).length, 2, "one fence, around the witness");
  const outsideCode = markdown.replace(/^```text$[^]*?^```$/gm, "").replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  for (const markup of ["@all", "#1", "<img", "](", "http://", "*b*", "`", ":tada"])
    assert.not.match(outsideCode, markup);

  const [error, notice, summary, ...more] = asAnnotations(reports).split("\n");
  assert.match(error, /^::error file=[^,]*protocol\.ts,line=3,col=\d+,title=breaking%3A table Names::Names: The row A/);
  assert.match(notice, /^::notice /);
  assert.equal([summary.startsWith("p: breaking"), more], [true, []]);
  assert.not.match(error + notice, /%(?!25|0A|3A|2C)/);
});

test("250 changed messages fit in a comment, which keeps the worst; the JSON keeps all", async () => {
  const reports = await reportOn(
    ([members, last]) =>
      `export const Mode = enumeration(${members});\n` +
      Array.from({ length: 250 }, (_, i) => {
        const fields = `mode: Mode, cells: array(u8, 200), n: ${i === 249 ? last : "u8"}`;
        return `export const M${i + 1} = message({ id: ${i + 1}, fields: { ${fields} } });`;
      }).join("\n"),
    ['["Off", "On"]', "u8"],
    ['["Eco", "Off", "On"]', "int(0, 9)"],
  );
  const markdown = asMarkdown(reports);
  assert.ok(markdown.length < 65_536);
  assert.match(markdown, "#### message M250: breaking");
  const left = Number(/Left out for length, (\d+) sections/.exec(markdown)[1]);
  assert.is(markdown.match(/^#### message/gm).length + left, 250);
  assert.is(asAnnotations(reports).match(/^::/gm).length, 4, "one for each change, and one for the missing release");

  const { verdict, protocols } = JSON.parse(asJson(reports));
  assert.equal([verdict, protocols[0].parts.length], ["breaking", 250]);
  const { witness, unsendable, frozenIn, size } = protocols[0].parts[1];
  assert.equal([witness.value.cells.length, witness.bytes.split(" ").length], [200, size.new.max]);
  assert.equal([unsendable, frozenIn], [["mode: Eco"], []]);
});

test.run();
