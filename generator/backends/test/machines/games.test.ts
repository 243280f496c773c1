import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript, runC } from "../../../../testing/compilers.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { type Call, inBoth } from "./both.ts";
import { GAMES } from "./games.ts";

const games = await generate(GAMES);
const press = (now, cell): Call => [now, "Press", { cell }];
const exit = (now, side): Call => [now, "Exit", { side }];

test("the cursor fires on a second press, clears on any other, and fades before it expires", async () => {
  const calls = [
    press(0, 5),
    press(10, 5),
    press(20, 5),
    press(30, 6),
    press(1000, 6),
    [4999],
    [5000],
    [6000],
  ] as Call[];
  assert.is(
    await inBoth(games, { machine: "Aim", calls }),
    "Bright fire@10 Idle Bright Idle Bright Bright Fading Idle",
  );
});

test("a named guard decides, and a field out of range is refused", async () => {
  const script = { machine: "Aim", calls: [press(0, 5), press(1, 144)], holding: ["isFired"] };
  assert.is(await inBoth(games, script), "sayAlreadyFired@0 Idle OUT_OF_RANGE");
});

test("a second exit at exactly 200 ms is in time, and one at 201 ms is not", async () => {
  const play = (late) =>
    inBoth(games, {
      machine: "Match",
      calls: [[0, "Start"], [2999], exit(3001, "Red"), exit(3201, "Red"), exit(3201 + late, "Blue")],
    });
  assert.is(await play(0), "Countdown Countdown DrawWindow DrawWindow announce@3201 Finished");
  const { startMatch } = await importGenerated(games);
  const outcomes = [200, 201].map((gap) => {
    const match = startMatch({ announce() {} }, 0);
    match.send({ kind: "Start" }, 0);
    match.send({ kind: "Exit", value: { side: "Red" } }, 4000);
    match.send({ kind: "Exit", value: { side: "Blue" } }, 4000 + gap);
    return match.context.outcome;
  });
  assert.equal(outcomes, ["Draw", "Red"]);
});

test("a match resumes where it was paused, once both players are back", async () => {
  const calls = [
    [0, "Start"],
    [3500, "Lost"],
    [3500, "Lost"],
    [3500, "Back"],
    [3500, "Back"],
    [3600, "Leave"],
  ] as Call[];
  assert.is(await inBoth(games, { machine: "Match", calls }), "Countdown Paused Paused Paused Playing Lobby");
});

test("each seat has its own reconnect clock, and its actions drive the match", () => {
  const relay = (action, event) =>
    `static void ${action}(games_seat_t *seat, const games_seat_event_t *event) { games_match_send_${event}(seat->user, seat->now); }`;
  const body = `
    void announce(games_match_t *m, const games_match_event_t *event) {}
    games_match_t match;
    games_seat_t red, blue;
    uint32_t deadline;
    games_seat_hooks_t hooks = {.lost = lost, .back = back, .expired = expired};
    games_match_start(&match, &(games_match_hooks_t){announce}, NULL, 0);
    games_seat_start(&red, &hooks, &match, 0);
    games_seat_start(&blue, &hooks, &match, 0);
    games_match_send_start(&match, 0);
    assert(games_match_is_in(&match, GAMES_MATCH_IN_RUNNING) && games_match_is_in(&match, GAMES_MATCH_IN_COUNTDOWN));
    assert(!games_seat_next_deadline(&red, &deadline));
    games_seat_send_drop(&red, 10000);
    games_seat_send_drop(&blue, 30000);
    games_seat_send_return(&red, 70000);
    assert(!games_match_is_in(&match, GAMES_MATCH_IN_RUNNING) && match.context.absent == 1);
    assert(games_seat_next_deadline(&blue, &deadline) && deadline == 90000);
    games_seat_tick(&blue, 95000);
    printf("%s %s", games_match_state_name(match.state), games_outcome_name(match.context.outcome));`;
  assert.is(
    runC(games, body, [relay("lost", "lost"), relay("back", "back"), relay("expired", "expired")].join("\n")),
    "Finished Draw",
  );
});

test("the state crosses the wire as its place among the leaf states", async () => {
  const { encodeStatus, matchStateMembers } = await importGenerated(games);
  assert.equal(matchStateMembers, ["Lobby", "Countdown", "Playing", "DrawWindow", "Paused", "Finished"]);
  assert.equal([...encodeStatus({ phase: "Paused" })], [2, 4]);
});

test("deleting the only use of an action and a guard changes the game, and the same C still builds", async () => {
  const changed = await generate(GAMES.replace(/\{ guard: "isFired".*/, "").replace(', actions: ["fire"]', ""));
  const script = { machine: "Aim", calls: [press(0, 5), press(1, 5)], holding: ["isFired"] };
  assert.is(await inBoth(changed, script), "Bright Idle");
  assertCleanC(changed);
});

test("the TypeScript passes every strict option", () => assertCleanTypeScript(games));

test.run();
