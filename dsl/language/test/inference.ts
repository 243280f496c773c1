// Nothing here runs: language.test.ts type-checks it.
import { array, bool, bytes, enumeration, f32, i24, i64, int, list, message, optional, partial } from "wirepact";
import { protocol, record, scaled, sint, struct, table, text, u8, u32, u64, uint, union } from "wirepact";
import type { AnyMessage, AnyType, Infer, StoredRecord, WireType } from "wirepact";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function infers<Expected>(): <T extends AnyType | AnyMessage | StoredRecord>(
  type: T,
  ...exact: Same<Infer<T>, Expected> extends true ? [] : [never]
) => void;

const Mode = enumeration(["Off", "Heat"]);
const Point = struct({ x: u8, label: optional(text(4)) });
const Move = union({ To: Point, Pass: null });

infers<boolean>()(bool);
infers<number>()(int(0, 3));
infers<number>()(u32);
infers<number>()(i24);
infers<number>()(uint(53));
infers<bigint>()(sint(54));
infers<bigint>()(u64);
infers<bigint>()(i64.default(1n));
infers<number>()(f32);
infers<number>()(scaled(u8, { step: 0.5 }));
infers<"Off" | "Heat">()(Mode);
infers<"Off" | "Heat">()(Mode.default("Off").formerly({ Heat: "On" }).ignorable());
infers<"A" | "B">()(enumeration({ A: 1, B: 4 }, { bits: 3 }));
infers<boolean[][]>()(array(list(bool, 2), 2));
infers<Uint8Array>()(bytes(2));
infers<string | undefined>()(optional(text(2)));
infers<{ x: number; label?: string }>()(Point);
infers<{ x?: number }>()(struct({ x: optional(u8).default(1) }));
infers<{ kind: "To"; value: { x: number; label?: string } } | { kind: "Pass" }>()(Move);
infers<{ x?: number; mode?: "Off" | "Heat" }>()(partial(struct({ x: u8, mode: Mode })));
infers<{ x: number; label?: string; on: boolean }>()(message({ id: 1, fields: { ...Point.fields, on: bool } }));
infers<{ x: number }>()(record({ x: u8 }).formerly("Old"));
infers<{ all: { x: number }[] }>()(struct({ all: list(record({ x: u8 }).default({ x: 1 }), 2) }));
infers<{ x?: number | undefined; clearX?: boolean | undefined }>()(partial(record({ x: optional(u8) })));

const pairOf = <T extends AnyType>(type: T) => struct({ both: array(type, 2) });
infers<{ both: bigint[] }>()(pairOf(u64));
const zeroed = (type: WireType<number>) => type.default(0);
zeroed(int(0, 1));
const ORIGIN = [{ x: 0 }] as const;
list(Point, 2).default(ORIGIN);
Move.fallback({ kind: "Pass" });
table(Mode, Point, { Off: { x: 0 }, Heat: { x: Mode.values.Heat } })
  .cosmetic()
  .rows.Off.x.toFixed();

// @ts-expect-error the check itself can fail
infers<number>()(u64);
// @ts-expect-error a bigint is no number
zeroed(u64);
// @ts-expect-error wrong kind of default
bool.default(0);
// @ts-expect-error above 53 bits
u64.default(1);
// @ts-expect-error no such member
Mode.default("Cool");
// @ts-expect-error no such member
Mode.formerly({ Cool: "Cold" });
// @ts-expect-error only enums and unions have members
u8.formerly({ A: "B" });
// @ts-expect-error a field is missing
Point.default({ label: "a" });
// @ts-expect-error no such field
Point.default({ x: 1, y: 2 });
// @ts-expect-error the arm needs a value
Move.default({ kind: "To" });
// @ts-expect-error a scale needs an integer
scaled(f32, { step: 1 });
// @ts-expect-error a double cannot hold it
scaled(u64, { step: 1 });
// @ts-expect-error a field needs a type
struct({ a: null });
// @ts-expect-error a message is no type
list(message({ id: 1 }), 2);
// @ts-expect-error a reply is a message
message({ id: 1, reply: Point });
// @ts-expect-error a message needs an id
message({});
// @ts-expect-error only a struct can be partial
partial(Move);
// @ts-expect-error a row is missing
table(Mode, u8, { Off: 0 });
// @ts-expect-error no such member
table(Mode, u8, { Off: 0, Heat: 1, Cool: 2 });
// @ts-expect-error wrong kind of row
table(Mode, u8, { Off: 0, Heat: "1" });
// @ts-expect-error no such transport
protocol({ name: "p", transports: ["can"] });
// @ts-expect-error what is read back is frozen
Point.fields.x = u8;
