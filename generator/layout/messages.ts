import type { Message, Protocol } from "../model/protocol.ts";
import { wireSize, type Extent } from "../model/sizes.ts";
import { frameShape, frameSize, framesOf } from "./frame.ts";
import type { Direction, Plan } from "./plan.ts";
import { planOf } from "./planner.ts";
import { shapeOf } from "./shape-of.ts";

/** The size of a message with its id, or in its envelope. */
export function messageSize(message: Message): Extent {
  if (message.envelope) return frameSize(message);
  const { min, max } = wireSize(message.type);
  return { min: min + 1, max: max + 1 };
}

/** Gives the function that plans a protocol's own messages. */
export function planMessages({ format, messages }: Protocol): (message: Message, direction: Direction) => Plan {
  if (!format) return ({ type, id }, direction) => planOf(type, shapeOf(type), direction, { id });
  const frames = framesOf(messages);
  return (message, direction) => ({
    ...planOf(message.type, frameShape(message, format, direction === "decode"), direction, {}),
    frame: frames.get(message)!,
  });
}
