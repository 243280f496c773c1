// Three ways to play the same script on a random machine. Each gives a log, with a line for each action and each move.
import { assign, createActor, createMachine } from "xstate";
import { ACTIONS } from "./random-machine.ts";

/** A tick if it has no event. Times grow without wrapping; the players wrap them. */
export interface Move {
  now: number;
  event?: { kind: string; value?: { by?: number; to?: number } };
}

/** How many times in one move the action `echo` sends Pong. It fits the queue. */
const ECHOES = 3;
const shown = ({ a, b, flag, color }) => `${Object.is(a, -0) ? "-0" : a} ${b} ${Number(flag)} ${color}`;

export function playXState(text: string, start: number, moves: Move[]): string[] {
  const log: string[] = [];
  let [now, echoes, serial] = [start, ECHOES, 0];
  const timers = new Map<number, { deadline: number; fire: () => void }>();
  const clock = {
    setTimeout: (fire, delay) => (timers.set(++serial, { deadline: now + delay, fire }), serial),
    clearTimeout: (id) => timers.delete(id),
  };
  const earliest = () => [...timers].sort(([, a], [, b]) => a.deadline - b.deadline)[0];

  const withoutMinusZero = (values) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value === 0 ? 0 : value]));
  const actionsOf = (effects) => [
    ...(effects?.assign ? [assign((args) => withoutMinusZero(effects.assign(args)))] : []),
    ...(effects?.actions ?? []),
  ];
  const mapValues = (object, map) =>
    object && Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
  const transitions = (list) => list?.map((transition) => ({ ...transition, actions: actionsOf(transition) }));
  const translate = (state) => ({
    ...state,
    entry: actionsOf(state.entry),
    exit: actionsOf(state.exit),
    on: mapValues(state.on, transitions),
    after: mapValues(state.after, transitions),
    always: transitions(state.always),
    states: mapValues(state.states, translate),
  });
  const action =
    (name) =>
    ({ context, event, self }) => {
      log.push(`${name} ${event.type.startsWith("xstate") ? "-" : event.type} ${shown(context)} @${now >>> 0}`);
      if (name === "echo" && echoes-- > 0) self.send({ type: "Pong" });
    };

  const { delays, ...config } = new Function(`return ${text}`)();
  const machine = createMachine(
    { ...translate(config), context: { a: 0, b: 3, flag: false, color: "Red" } },
    {
      delays,
      guards: { isEven: ({ context }) => context.b % 2 === 0 },
      actions: Object.fromEntries(ACTIONS.map((name) => [name, action(name)])),
    },
  );
  const actor = createActor(machine, { clock }).start();
  const leafOf = (value) => (typeof value === "string" ? value : leafOf(Object.values(value)[0]));
  for (const move of moves) {
    echoes = ECHOES;
    while (timers.size > 0 && earliest()[1].deadline <= move.now - (move.event ? 1 : 0)) {
      const [id, { deadline, fire }] = earliest();
      timers.delete(id);
      now = deadline;
      fire();
    }
    now = move.now;
    if (move.event) actor.send({ type: move.event.kind, ...move.event.value });
    const { value, context } = actor.getSnapshot();
    log.push(`= ${leafOf(value)} ${shown(context)} next ${timers.size > 0 ? earliest()[1].deadline >>> 0 : -1}`);
  }
  return log;
}

export function playTypeScript(startMachine, start: number, moves: Move[]): string[] {
  const log: string[] = [];
  let echoes = ECHOES;
  const action = (name) => (machine, event) => {
    log.push(`${name} ${event?.kind ?? "-"} ${shown(machine.context)} @${machine.now}`);
    if (name === "echo" && echoes-- > 0) machine.send({ kind: "Pong" }, machine.now);
  };
  const hooks = {
    ...Object.fromEntries(ACTIONS.map((name) => [name, action(name)])),
    isEven: ({ context }) => context.b % 2 === 0,
    onTransition: (_, from, to, event) => log.push(`> ${from} ${to} ${event?.kind ?? "-"}`),
  };
  const machine = startMachine(hooks, start);
  for (const { now, event } of moves) {
    echoes = ECHOES;
    if (event) machine.send(event, now);
    else machine.tick(now);
    log.push(`= ${machine.state} ${shown(machine.context)} next ${machine.nextDeadline() ?? -1}`);
  }
  return log;
}

/** The C for `void play_<name>(void)`, which prints the log. `name` is the machine's, in lower case. */
export function playerInC(name: string, start: number, moves: Move[]): string {
  const kinds = ["Ping", "Pong", "Turn", "Jump"];
  const rows = moves.map(
    ({ now, event }) => `{${now >>> 0}u, ${kinds.indexOf(event?.kind)}, ${event?.value?.by ?? event?.value?.to ?? 0}}`,
  );
  return `
    static void X_show(const drawn_X_t *m) { printf("%d %d %d %s", m->context.a, m->context.b, m->context.flag, drawn_color_name(m->context.color)); }
    static const char *X_cause(const drawn_X_event_t *event) { return event ? drawn_X_event_name(event->kind) : "-"; }
    ${ACTIONS.map(
      (action) => `static void X_${action}(drawn_X_t *m, const drawn_X_event_t *event) {
        printf("${action} %s ", X_cause(event)); X_show(m); printf(" @%" PRIu32 "\\n", m->now);
        ${action === "echo" ? "if ((*(int *)m->user)-- > 0) assert(drawn_X_send_pong(m, m->now) == DRAWN_OK);" : ""}
      }`,
    ).join("\n")}
    static bool X_even(const drawn_X_t *m, const drawn_X_event_t *event) { return m->context.b % 2 == 0; }
    static void X_log(const drawn_X_t *m, drawn_X_state_t from, drawn_X_state_t to, const drawn_X_event_t *event) {
      printf("> %s %s %s\\n", drawn_X_state_name(from), drawn_X_state_name(to), X_cause(event));
    }
    static void play_X(void) {
      static const struct { uint32_t now; int kind, value; } moves[] = {${rows}};
      int echoes = ${ECHOES};
      drawn_X_t m;
      drawn_X_hooks_t hooks = {${ACTIONS.map((action) => `X_${action}`)}, X_even, X_log};
      assert(drawn_X_start(&m, &hooks, &echoes, ${start >>> 0}u) == DRAWN_OK);
      for (size_t i = 0; i < ${moves.length}; i++) {
        drawn_X_event_t event = {.kind = moves[i].kind};
        uint32_t deadline;
        if (moves[i].kind == 2) event.value.turn.by = moves[i].value; else event.value.jump.to = moves[i].value;
        echoes = ${ECHOES};
        assert((moves[i].kind < 0 ? drawn_X_tick(&m, moves[i].now) : drawn_X_send(&m, &event, moves[i].now)) == DRAWN_OK);
        printf("= %s ", drawn_X_state_name(m.state)); X_show(&m);
        if (drawn_X_next_deadline(&m, &deadline)) printf(" next %" PRIu32 "\\n", deadline); else puts(" next -1");
      }
      puts("end");
    }`.replaceAll("X", name);
}
