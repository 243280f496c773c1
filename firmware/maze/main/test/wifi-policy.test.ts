import { test } from "uvu";
import * as assert from "uvu/assert";
import { hostProgram } from "./host.ts";

// It takes the clock's start, and then times in tenths of a second, each with what happens then.
const program = hostProgram(
  "wifi_policy",
  `static const char *const actions[] = {"", "leave", "join", "scan", "open", "close"};
  static const char *const states[] = {"Unconfigured", "Connecting", "Connected", "WrongPassword", "NotFound", "Failed"};
  int main(int count, char **args) {
      static wifi_policy_t policy;
      bool guests = false;
      for (int i = 2, tenth = 0; i < count; tenth++) {
          const uint32_t now = (uint32_t)atoll(args[1]) + 100u * (uint32_t)tenth;
          for (; i < count && atoi(args[i]) == tenth; i += 2) {
              const char *event = args[i + 1];
              if (!strcmp(event, "saved")) wifi_policy_configure(&policy, now);
              if (!strcmp(event, "joined")) wifi_policy_joined(&policy);
              if (!strcmp(event, "refused")) wifi_policy_failed(&policy, MAZE_WIFI_STATE_WRONG_PASSWORD, now);
              if (!strcmp(event, "lost")) wifi_policy_failed(&policy, MAZE_WIFI_STATE_NOT_FOUND, now);
              if (!strcmp(event, "failed")) wifi_policy_failed(&policy, MAZE_WIFI_STATE_FAILED, now);
              if (!strcmp(event, "look")) wifi_policy_want_scan(&policy);
              if (!strcmp(event, "scanned")) wifi_policy_scanned(&policy);
              if (!strcmp(event, "guest")) guests = !guests;
          }
          for (wifi_policy_action_t action; (action = wifi_policy_next(&policy, guests, now)) != WIFI_POLICY_REST;) {
              printf("%g %s\\n", tenth / 10.0, action == WIFI_POLICY_REPORT ? states[policy.state] : actions[action]);
          }
      }
  }`,
);

/** What the policy does from second `from` on. It must do the same while the clock wraps. */
function story(script: string, from = 0): string {
  const events = script.split(", ").map((event) => event.split(" "));
  const args = events.flatMap(([second, event]) => [Math.round(Number(second) * 10), event]);
  const lines = program([0, ...args]);
  assert.equal(program([2 ** 32 - 4500, ...args]), lines);
  return lines.filter((line) => parseFloat(line) >= from).join(", ");
}

const THREE_MISSES = "0 saved, 2 lost, 4 lost, 6 lost";

test("with nothing stored the access point opens at once, and stays", () => {
  assert.is(story("900 end"), "0 open");
});

test("a stored network that answers keeps the access point closed, even after two misses", () => {
  assert.is(story("0 saved, 3 joined, 900 end"), "0 Connecting, 1 join, 3 Connected");
  assert.is(story("0 saved, 2 lost, 4 lost, 6 joined, 900 end", 4), "4 leave, 5 join, 6 Connected");
});

test("the third failure opens the access point and says why, and attempts go on", () => {
  const script = "0 saved, 2 refused, 4 refused, 6 refused, 22 lost, 37 end";
  assert.is(story(script, 6), "6 leave, 6 WrongPassword, 6 open, 21 join, 22 leave, 22 NotFound, 37 join");
});

test("a wrong password is not hidden by the vaguer failures that follow it, until another is saved", () => {
  const script = "0 saved, 2 refused, 4 lost, 6 failed, 22 failed, 30 saved, 32 failed, 34 failed, 36 failed";
  const states = story(script, 6).match(/\d+ [A-Z]\w+/g);
  assert.equal(states, ["6 WrongPassword", "22 WrongPassword", "30 Connecting", "36 Failed"]);
});

test("a router that gives no address counts as a failure", () => {
  assert.is(story("0 saved, 64 end", 43), "43 join, 63 leave, 63 Failed, 63 open");
});

test("a lost network is tried afresh", () => {
  const script = "0 saved, 2 lost, 4 lost, 6 joined, 50 lost, 52 lost, 54 joined, 900 end";
  assert.is(story(script, 50), "50 leave, 50 Connecting, 51 join, 52 leave, 53 join, 54 Connected");
});

test("guests make attempts rare, but do not stop them", () => {
  assert.is(story(`${THREE_MISSES}, 10 guest, 126 end`, 7), "126 join");
});

test("once the board has joined, the access point closes a minute after its last guest has gone", () => {
  assert.is(story(`${THREE_MISSES}, 22.1 joined, 900 end`, 23), "82 close");
  assert.is(story("1 guest, 5 saved, 8 joined, 500.1 guest, 900 end", 9), "560 close");
});

test("a new network ends the attempt under way, whose late news then counts for nothing", () => {
  const script = `${THREE_MISSES}, 22 saved, 22.2 joined, 22.4 lost, 24 joined`;
  assert.is(story(script, 21), "21 join, 22 leave, 22 Connecting, 23 join, 24 Connected");
});

test("a scan and an attempt wait for each other", () => {
  const script = "0 saved, 1.5 look, 2 lost, 3 look, 6 scanned, 7 joined, 30 end";
  assert.is(story(script, 1), "1 join, 2 leave, 2.5 scan, 6 join, 7 Connected");
});

test("a scan that never ends holds up joining for ten seconds only", () => {
  assert.is(story("1 look, 2 saved, 12 end", 1), "1 scan, 2 Connecting, 11 join");
});

test.run();
