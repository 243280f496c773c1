const IMPORTS =
  'import { array, bool, enumeration, int, list, machine, message, optional, protocol, struct, text, u8, u16 } from "wirepact";';

const declaration = (lines: string[]): string =>
  [IMPORTS, ...lines, 'export default protocol({ name: "grown" });'].join("\n");

const numbers = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

/** Messages with types of their own. In the `next` version each has a new field and member, so diff needs witnesses. */
export function withMessages(count: number, next: boolean): string {
  return declaration(
    numbers(count).map(
      (n) => `
export const Mode${n} = enumeration(["Off", "Low", "High"${next ? ', "Max"' : ""}]);
export const Entry${n} = struct({ mode: Mode${n}, level: int(0, ${100 + n}) });
export const Report${n} = message({
  id: ${n},
  fields: { on: bool, name: text(12), entries: list(Entry${n}, 8), extra: optional(u16)${next ? ", added: u8.default(0)" : ""} },
});`,
    ),
  );
}

/** A ring of states with guards, assignments and timers. In the `next` version every timer differs. */
export function withStates(count: number, next: boolean): string {
  const states = numbers(count).map(
    (n) => `
    S${n}: {
      after: { ${n + (next ? 2000 : 1000)}: "S1" },
      on: {
        Go: { guard: ({ context }) => context.steps < ${n}, target: "S${(n % count) + 1}", assign: ({ context }) => ({ steps: context.steps + 1 }) },
        Stop: { target: "S1", actions: ["halt"] },
      },
    },`,
  );
  return declaration([
    `export const Ring = machine({
  context: { steps: u16.default(0) },
  events: { Go: {}, Stop: {} },
  actions: ["halt"],
  initial: "S1",
  states: {${states.join("")}
  },
});`,
    "export const Where = message({ id: 1, fields: { state: Ring.state } });",
  ]);
}

export function withArrays(length: number): string {
  return declaration([
    'export const Cell = struct({ level: int(0, 200), mode: enumeration(["Off", "Low", "High"]) });',
    `export const Grid = message({ id: 1, fields: { small: array(int(0, 10), ${length}), cells: array(Cell, ${length}) } });`,
  ]);
}
