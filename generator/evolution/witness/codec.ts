import { decode, encode, Refusal } from "../../codec/interpreter.ts";
import type { Routine } from "../../codec/ir.ts";
import { lowerAlone } from "../../codec/lower.ts";
import { shapeOf } from "../../codec/shape-of.ts";
import type { Shape } from "../../codec/shape.ts";
import type { Type } from "../../model/types.ts";
import type { Reading } from "./witness.ts";

export type Refused = Reading & { outcome: "refused" };

/** Runs the routines that generated code is printed from. Each is lowered when it is first needed. */
export class Codec {
  private readonly type: Type;
  private readonly id: number | undefined;
  private readonly shapes: { read: Shape; write: Shape };
  private encoder?: Routine;
  private decoder?: Routine;

  constructor(type: Type, id?: number, shapes = { read: shapeOf(type), write: shapeOf(type) }) {
    this.type = type;
    this.id = id;
    this.shapes = shapes;
  }

  encode(value: unknown): Uint8Array {
    return encode((this.encoder ??= lowerAlone(this.type, this.shapes.write, "encode", this.id)), value);
  }

  decode(bytes: Uint8Array): unknown {
    return decode((this.decoder ??= lowerAlone(this.type, this.shapes.read, "decode", this.id)), bytes);
  }
}

export function orRefused<T>(action: () => T): T | Refused {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) return { outcome: "refused", code: error.code, path: error.path };
    throw error;
  }
}
