// Tells the application of each arrival that a link refuses.
import { WireError } from "./support/codec.ts";
import type { WireHandle } from "./core.ts";

export interface WireRefusal {
  /** Its name, or "" if that is not known. */
  message: string;
  /** 0 if it has none, or none was read. */
  id: number;
  code: WireError["code"];
  /** If it did not decode: the byte of the message in which the fault starts. Otherwise 0. */
  offset: number;
  /** If it did not decode: the field, such as "cells[3].state". */
  path: string;
}

/** Where the last locator has come to. */
const wireLocated = { offset: 0 };

/** By each message's key, what reads its bytes again and throws where its decoder did. */
type WireLocators = Record<number, (bytes: Uint8Array, layout: number) => void>;

function wireWatchRefusals(
  link: WireHandle,
  hook: ((refusal: WireRefusal) => void) | undefined,
  locators: WireLocators,
): void {
  const core = link.core.itself();
  core.onRefusal =
    hook &&
    ((code, key, decoding) => {
      wireLocated.offset = 0;
      try {
        if (decoding) locators[key]!(decoding.bytes, decoding.layout);
      } catch (error) {
        if (!(error instanceof WireError)) throw error;
      }
      const id = key & 0xff;
      const message = core.spec.definitions.find((each) => each.key === id && !each.table)?.name ?? "";
      const offset = decoding && code === "TRUNCATED" ? decoding.bytes.length : wireLocated.offset;
      hook({ message, id, code, offset, path: decoding?.path ?? "" });
    });
}

export { wireLocated, wireWatchRefusals };
