import { messageSize } from "../../codec/frame.ts";
import type { Message, Protocol } from "../../model/protocol.ts";
import { candidate, STYLES } from "./candidates.ts";
import { bytesOf } from "./exchange.ts";
import type { Side, Witness } from "./witness.ts";

/** A list of more items than this makes no readable witness. */
const MOST_ITEMS = 4096;

/** A frame that its writer sends, and that has more than `limit` bytes. The other side's parser skips it. */
export function oversizeWitness(
  protocol: Protocol,
  message: Message,
  writer: Side,
  limit: number,
): Witness | undefined {
  let witness: Witness | undefined;
  for (let [low, high] = [0, Math.min(messageSize(message).max, MOST_ITEMS)]; low <= high;) {
    const items = Math.min((low + high) >> 1, 2 * low + 1);
    const value = candidate(message.type, { ...STYLES[0]!, items });
    const bytes = bytesOf(protocol, message, value);
    if (bytes && bytes.length <= limit) low = items + 1;
    else high = items - 1;
    if (bytes && bytes.length > limit) {
      witness = {
        writer,
        name: message.name,
        value,
        bytes,
        reading: { outcome: "refused", code: "TOO_LONG", path: "" },
      };
    }
  }
  return witness;
}
