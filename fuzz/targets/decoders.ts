import type { Generated } from "../../testing/generated.ts";
import { glued, hasParser } from "../glue.ts";
import { drawnFormat, drawnWithBridges, generateDevices } from "../protocols.ts";
import { framesOf } from "../samples.ts";
import { inputOf, type Step } from "../steps.ts";
import type { Harness } from "../target.ts";

const SEALED = 1;

function decodersOf(protocols: Generated[]): Harness {
  const seeds = protocols.flatMap((generated, protocol) =>
    framesOf(generated).flatMap((frames, codec) =>
      frames.map((frame) => Uint8Array.of(protocol, codec, SEALED, ...frame)),
    ),
  );
  return { ...glued(protocols, "decoders"), seeds, maxLength: 4096 };
}

let allFormats: Promise<Generated[]> | undefined;

/** Two targets share these, and so share their object files. */
function sharedFormats(): Promise<Generated[]> {
  return (allFormats ??= generateDevices().then(async (devices) => [...devices, await drawnFormat(1, 16)]));
}

/** The decoders of messages and bridges. */
export async function codecs(): Promise<Harness> {
  return decodersOf([await drawnWithBridges(1, 32)]);
}

/** The decoders of the devices, and of a drawn format. */
export async function formats(): Promise<Harness> {
  return decodersOf(await sharedFormats());
}

/** The stream parsers of the same formats. */
export async function parsers(): Promise<Harness> {
  const protocols = (await sharedFormats()).filter(hasParser);
  const seeds = protocols.flatMap((generated, protocol) =>
    framesOf(generated).map((frames, codec) => {
      const steps = frames.flatMap((frame): Step[] => [["f", codec, ...frame], ["s"], ["b", ...frame.subarray(0, 3)]]);
      return inputOf([protocol, 0, codec % 5], steps.slice(0, 4));
    }),
  );
  return { ...glued(protocols, "parsers"), seeds, maxLength: 1024 };
}
