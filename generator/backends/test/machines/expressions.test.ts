import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript, AVR, NATIVE, runC } from "../../../../testing/compilers.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { Dice, Expressions } from "./dice.ts";
import { soundPart } from "./unchecked.ts";

const ROUNDS = process.env.THOROUGH ? 8 : 1;
const SAFE = Number.MAX_SAFE_INTEGER;
const COLORS = ["Red", "Green", "Blue"];

interface Scale {
  name: string;
  /** For x, y and z: the type, and the values to try. */
  inputs: [string, number[]][];
  result: [number, number];
  constants?: number[];
}

const all = (min, max) => Array.from({ length: max - min + 1 }, (_, index) => min + index);
const SCALES: Scale[] = [
  {
    name: "every value of small ranges",
    inputs: [
      ["int(-4, 4)", all(-4, 4)],
      ["int(0, 5)", all(0, 5)],
      ["int(-3, 1)", all(-3, 1)],
    ],
    result: [-4, 4],
  },
  {
    name: "the ends of 8 and 16 bits",
    inputs: [
      ["i16", [-32_768, -32_767, -1, 182, 32_767]],
      ["u16", [0, 1, 32_768, 65_535]],
      ["u8", [0, 120, 255]],
    ],
    result: [-(2 ** 40), 2 ** 40],
    constants: [-32_768, -1, 2, 255, 1000, 32_767, 32_768, 65_535, 65_536],
  },
  {
    name: "the ends of 16, 32 and 53 bits",
    inputs: [
      ["i32", [-(2 ** 31), 1 - 2 ** 31, -65_537, -1, 0, 1, 2 ** 31 - 1]],
      ["u32", [0, 1, 65_536, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1]],
      ["u16", [0, 1, 7, 46_341, 65_535]],
    ],
    result: [-(2 ** 52), 2 ** 52 - 1],
    constants: [-(2 ** 31), -1, 0, 2, 65_535, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 40, SAFE],
  },
];

/** Two guarded assignments and a last one, so that both guards that hold and guards that fail narrow a range. */
function randomTransitions(seed: number, { constants }: Scale): string {
  const terms = new Expressions(new Dice(seed * 104_729), ["event.x", "event.y", "event.z"], constants);
  const fn = (body) => `({ context, event }) => ${body}`;
  const assign = () => `assign: ${fn(`({ result: ${terms.integer(terms.dice.between(0, 2), true)} })`)}`;
  return `[{ guard: ${fn(terms.test(2))}, ${assign()} }, { guard: ${fn(terms.test(1))}, ${assign()} }, { ${assign()} }]`;
}

function machineOf(name: string, { result }: Scale, lists: string[]): string {
  return `export const ${name} = machine({
    context: { result: int(${result}).default(0), flag: bool.default(false), color: Color.default("Red") },
    events: { Set: { flag: bool, color: Color }, ${lists.map((_, index) => `E${index}: Inputs`)} },
    initial: "Only",
    states: { Only: { on: { Set: { assign: ({ event }) => ({ flag: event.flag, color: event.color }) }, ${lists.map((list, index) => `E${index}: ${list}`).join(",\n")} } } },
  });`;
}

for (const scale of SCALES) {
  for (let round = 0; round < ROUNDS; round++) {
    test(`an accepted expression stays in range and means what its source means, for ${scale.name} (${round})`, async () => {
      const [[x, xs], [y, ys], [z, zs]] = scale.inputs;
      const prelude = `const Color = enumeration(${JSON.stringify(COLORS)}); const Inputs = struct({ x: ${x}, y: ${y}, z: ${z} });\n`;
      const drawn = all(1, 150).map((index) => randomTransitions(round * 150 + index, scale));
      const apart = drawn.map((list, index) => machineOf(`M${index}`, scale, [list]));
      const { machines } = await soundPart(prelude + apart.join("\n"), [
        "could-leave-range",
        "division-by-zero",
        "unsupported-code",
      ]);
      const lists = machines.map(({ name }) => drawn[Number(name.slice(1))]);
      assert.ok(lists.length >= 15 && lists.length < drawn.length, `${lists.length} were accepted`);

      const generated = await generate(await soundPart(prelude + machineOf("Sums", scale, lists), []));
      const machine = (await importGenerated(generated)).startSums({}, 0);
      const sources = lists.map((list) => new Function(`return ${list}`)());
      const results = [];
      for (const context of [false, true].flatMap((flag) => COLORS.map((color) => ({ flag, color })))) {
        machine.send({ kind: "Set", value: context }, 0);
        for (const event of xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => ({ x, y, z }))))) {
          for (const [index, source] of sources.entries()) {
            const { result } = source
              .find(({ guard }) => guard?.({ context, event }) ?? true)
              .assign({ context, event });
            machine.send({ kind: `E${index}`, value: event }, 0);
            const fits = result >= scale.result[0] && result <= scale.result[1];
            if (!fits || !Object.is(machine.context.result, result + 0)) {
              assert.unreachable(
                `${lists[index]} gives ${result}, not ${machine.context.result}, for ${JSON.stringify([context, event])}`,
              );
            }
            results.push(result + 0);
          }
        }
      }

      const each = (name, values) =>
        `static const long long ${name}s[] = {${values}}; for (int ${name} = 0; ${name} < ${values.length}; ${name}++) {`;
      const body = (sets) => `drawn_sums_t m;
        drawn_sums_start(&m, NULL, NULL, 0);
        for (int set = 0; set < ${sets}; set++) {
          drawn_sums_send_set(&m, &(drawn_sums_set_event_t){set / 3, set % 3}, 0);
          ${each("x", xs)} ${each("y", ys)} ${each("z", zs)}
            for (int kind = 1; kind <= ${lists.length}; kind++) {
              assert(drawn_sums_send(&m, &(drawn_sums_event_t){kind, .value.e0 = {xs[x], ys[y], zs[z]}}, 0) == DRAWN_OK);
              const int64_t result = m.context.result;
              if (result < 0) putchar('-');
              const uint64_t size = result < 0 ? -result : result;
              if (size >> 32) printf("%" PRIx32 "%08" PRIx32 "\\n", (uint32_t)(size >> 32), (uint32_t)size);
              else printf("%" PRIx32 "\\n", (uint32_t)size);
            }
          }}}
        }`;
      // The emulator is slow, and neither the flag nor the colour depends on the width of `int`.
      for (const processor of [NATIVE, AVR]) {
        const sets = processor === AVR ? 1 : 6;
        const lines = runC(generated, body(sets), "", processor).trim().split("\n");
        const differing = lines.findIndex((line, index) => parseInt(line, 16) !== results[index]);
        assert.is(differing, -1, `${processor.compiler} differs on ${lists[differing % lists.length]}`);
        assert.is(lines.length, (results.length / 6) * sets);
      }
      assertCleanC(generated);
      assertCleanTypeScript(generated);
    });
  }
}

test("a product is right where `int` has 16 bits", async () => {
  const generated = await generate(`
    export const Timer = machine({
      context: { ms: u32.default(0) },
      events: { Set: { s: int(0, 300) } },
      initial: "Idle",
      states: { Idle: { on: { Set: { assign: ({ event }) => ({ ms: event.s * 1000 }) } } } },
    });
    export default protocol({ name: "app" });`);
  const body = `app_timer_t m;
    app_timer_start(&m, NULL, NULL, 0);
    app_timer_send_set(&m, &(app_timer_set_event_t){120}, 0);
    printf("%d %" PRIu32, (int)sizeof(int), m.context.ms);`;
  assert.is(runC(generated, body, "", AVR), "2 120000");
});

test.run();
