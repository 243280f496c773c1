import { NOTHING, shapesIn, type Shape } from "./shape.ts";

/** A position within a byte, 0 to 7, or undefined where it depends on the value. */
export type Phase = number | undefined;

export function memoized<T>(compute: (shape: Shape) => T): (shape: Shape) => T {
  const known = new WeakMap<Shape, T>();
  return (shape) => {
    if (!known.has(shape)) known.set(shape, compute(shape));
    return known.get(shape) as T;
  };
}

/** The size of a shape that has no choice, list or padding in it. */
export const fixedBits: (shape: Shape) => number | undefined = memoized((shape) => {
  switch (shape.kind) {
    case "scalar":
    case "constant":
    case "length":
    case "tag":
    case "placed":
      return shape.bits;
    case "implied":
      return 0;
    case "within":
    case "ordered":
    case "skip":
    case "sentinel":
    case "call":
      return fixedBits(shapesIn(shape)[0]!);
    case "list":
      return shape.until === "fixed" ? shape.max * 8 : undefined;
    case "sequence":
    case "struct": {
      const parts = shape.parts.map(fixedBits);
      return parts.includes(undefined) ? undefined : (parts as number[]).reduce((a, b) => a + b, 0);
    }
    case "array": {
      const item = fixedBits(shape.item);
      return item === undefined ? undefined : item * shape.length;
    }
    case "pad":
    case "optional":
    case "union":
    case "versions":
      return undefined;
  }
});

/** Whether a shape is plain fields, with no branch, loop or call between them. */
export const isFlat: (shape: Shape) => boolean = memoized((shape) => {
  const plain = ["scalar", "constant", "implied", "within", "skip", "sequence", "struct", "call"];
  return plain.includes(shape.kind) && !isCalled(shape) && shapesIn(shape).every(isFlat);
});

export const isCalled = (shape: Shape): boolean => shape.kind === "call" && shape.callee.uses > 1;

export const hasCall: (shape: Shape) => boolean = memoized((shape) => isCalled(shape) || shapesIn(shape).some(hasCall));

export function shift(phase: Phase, bits: number): Phase {
  return phase === undefined ? undefined : (phase + bits) % 8;
}

/** The phase at which all of several choices end, if there is one. */
export function commonPhase(choices: Shape[], phase: Phase): Phase {
  const ends = new Set(choices.map((choice) => phaseAfter(choice, phase)));
  return ends.size === 1 ? [...ends][0] : undefined;
}

const phasesAfter = memoized(() => new Map<Phase, Phase>());

export function phaseAfter(shape: Shape, phase: Phase): Phase {
  const bits = fixedBits(shape);
  if (bits !== undefined) return shift(phase, bits);
  const known = phasesAfter(shape);
  if (!known.has(phase)) known.set(phase, computePhase(shape, phase));
  return known.get(phase);
}

function computePhase(shape: Shape, phase: Phase): Phase {
  switch (shape.kind) {
    case "pad":
    case "list":
      return 0;
    case "within":
    case "ordered":
    case "skip":
    case "call":
      return phaseAfter(shapesIn(shape)[0]!, phase);
    case "versions":
      return commonPhase(shapesIn(shape), phase);
    case "sequence":
    case "struct":
      return shape.parts.reduce<Phase>((before, part) => phaseAfter(part, before), phase);
    case "array":
      // A loop keeps its phase, or runs at any phase. Then its end is known if no start can change it.
      return phaseAfter(shape.item, phase) === phase ? phase : phaseAfter(shape.item, undefined);
    case "optional":
      return commonPhase([shape.value, NOTHING], shift(phase, 1));
    case "union":
      return commonPhase(
        shape.arms.map((arm) => arm.shape ?? NOTHING),
        phaseAfter(shape.tag ?? NOTHING, phase),
      );
    case "scalar":
    case "constant":
    case "length":
    case "tag":
    case "sentinel":
    case "placed":
    case "implied":
      throw new Error("These have a fixed size.");
  }
}
