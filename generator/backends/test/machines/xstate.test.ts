import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript, AVR, runC } from "../../../../testing/compilers.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { Dice } from "./dice.ts";
import { type Move, playerInC, playTypeScript, playXState } from "./players.ts";
import { DECLARATIONS, PRELUDE, randomMachine } from "./random-machine.ts";
import { soundPart } from "./unchecked.ts";

const BATCHES = process.env.THOROUGH ? 10 : 1;
const MACHINES = 15;
const MOVES = 300;
/** As many as fit its memory. */
const ON_AVR = 8;

function randomCase(seed: number) {
  const dice = new Dice(seed * 7919);
  const { text, stateCount } = randomMachine(dice);
  const start = dice.pick([0, 2 ** 31 - 2000, 2 ** 32 - 2000]);
  let now = start;
  const moves = dice.times(MOVES, MOVES, (): Move => {
    now += dice.pick([0, 0, 10, 10, 30, 30, 60, 1, 250]);
    const turn = { kind: "Turn", value: { by: dice.between(-5, 5) } };
    const jump = { kind: "Jump", value: { to: dice.between(0, stateCount) } };
    return { now, event: dice.pick([undefined, undefined, { kind: "Ping" }, { kind: "Pong" }, turn, turn, jump]) };
  });
  return { name: `M${seed}`, text, start, moves };
}

function assertSameLog(actual: string[], expected: string[], about: string) {
  const at = expected.findIndex((line, index) => line !== actual[index]);
  const near = (log: string[]) => log.slice(Math.max(0, at - 8), at + 3).join("\n");
  if (at >= 0) throw new Error(`${about}\n\nExpected:\n${near(expected)}\n\nBut got:\n${near(actual)}`);
  assert.is(actual.length, expected.length, about);
}

for (let batch = 0; batch < BATCHES; batch++) {
  test(`C, C on an AVR, TypeScript and XState agree on the states, context and actions of random machines (${batch})`, async () => {
    const drawn = Array.from({ length: MACHINES }, (_, index) => randomCase(batch * MACHINES + index + 1));
    const source = drawn.map(({ name, text }) => `export const ${name} = machine({${DECLARATIONS}\n${text.slice(1)});`);
    const protocol = await soundPart(PRELUDE + source.join("\n"), ["endless-steps"]);
    const cases = drawn.filter(({ name }) => protocol.machines.some((machine) => machine.name === name));
    assert.ok(cases.length >= MACHINES / 2, `only ${cases.length} machines are sound`);

    const generated = await generate(protocol);
    const module = await importGenerated(generated);
    const players = cases.map(({ name, start, moves }) => playerInC(name.toLowerCase(), start, moves));
    const calls = cases.map(({ name }) => `play_${name.toLowerCase()}();`);
    const inC = runC(generated, calls.join("\n"), players.join("\n")).split("\nend\n");
    const onAvr = runC(generated, calls.slice(0, ON_AVR).join("\n"), players.slice(0, ON_AVR).join("\n"), AVR);
    assertSameLog(
      onAvr.trim().split("\n"),
      `${inC.slice(0, ON_AVR).join("\nend\n")}\nend`.split("\n"),
      "An AVR differs",
    );
    for (const [index, { name, text, start, moves }] of cases.entries()) {
      const inTypeScript = playTypeScript(module[`start${name}`], start, moves);
      const withoutTransitions = inTypeScript.filter((line) => !line.startsWith(">"));
      assertSameLog(
        withoutTransitions,
        playXState(text, start, moves),
        `TypeScript differs from XState on ${name}: ${text}`,
      );
      assertSameLog(inC[index].split("\n"), inTypeScript, `C differs from TypeScript on ${name}: ${text}`);
    }
    assertCleanTypeScript(generated);
    assertCleanC(
      process.env.THOROUGH ? generated : await generate({ ...protocol, machines: protocol.machines.slice(0, 6) }),
    );
  });
}

test.run();
