// Finds the text that a device prints between its frames.
import type { WireHandle } from "./core.ts";
import { WIRE_CALL, WIRE_FRAME_SIZE, wireFrameReader } from "./framing.ts";
import { lenientUtf8Decoder } from "./support/codec.ts";

const WIRE_LONGEST_LINE = 4096;
/** Among bytes that are no text, fewer characters than this before a newline are likelier to be chance. */
const WIRE_SHORTEST_SALVAGE = 8;
// eslint-disable-next-line no-control-regex -- they are what it finds
const WIRE_TERMINAL_COMMANDS = /\x1b\[[0-?]*[ -/]*[@-~]|[\r\x1b\x80-\x9f]/g;

/** Text has a tab, a line end or the escape of a colour, and no other control character. */
function wireIsText(byte: number): boolean {
  return byte >= 32 ? byte !== 127 : [9, 10, 13, 27].includes(byte);
}

/** A frame starts with a COBS code, and then its flags unless those are 0. */
function wireMayBeFrame(run: number[]): boolean {
  const [code = 1, flags = 1] = run;
  return Math.max(code, run.length) <= WIRE_FRAME_SIZE && (code === 1 || flags < 32 || flags === WIRE_CALL);
}

/**
 * Calls `onLine` with each line of text that arrives on a serial link outside its frames: logs, a boot banner, a crash.
 * A line comes without its line end and colours, whether or not the link is up. `undefined` ends the watch.
 */
export function watchLog(link: WireHandle, onLine: ((line: string) => void) | undefined): void {
  const core = link.core.itself();
  let line: number[] = [];
  let isSalvage = false;
  /** What has come since the last zero, for as long as it may be a frame. */
  let held: number[] | undefined = [];

  const endLine = (): void => {
    let text = lenientUtf8Decoder.decode(Uint8Array.from(line)).replace(WIRE_TERMINAL_COMMANDS, "");
    if (isSalvage) text = text.slice(text.lastIndexOf("\ufffd") + 1);
    if (text.length >= (isSalvage ? WIRE_SHORTEST_SALVAGE : 1)) core.tell(() => onLine?.(text));
    [line, isSalvage] = [[], false];
  };
  const take = (byte: number): void => {
    if (!wireIsText(byte)) [line, isSalvage] = [[], true];
    else if (byte === 10 || line.push(byte) === WIRE_LONGEST_LINE) endLine();
  };
  /** A frame that is damaged may hold a line. Like a whole one, it may also stand in the middle of another. */
  const takeHeld = (run: number[]): void => {
    if (run[1] !== WIRE_CALL && run.every(wireIsText)) return run.forEach(take);
    const around: [number[], boolean] = [line, isSalvage];
    line = [];
    for (const byte of run) {
      isSalvage = true;
      take(byte);
    }
    [line, isSalvage] = around;
  };
  const dropFrames = wireFrameReader((frame) => frame && (held = []));

  core.onSerialBytes =
    onLine &&
    ((bytes) =>
      bytes.forEach((byte, at) => {
        dropFrames(bytes.subarray(at, at + 1));
        if (byte === 0) {
          if (held) takeHeld(held);
          else if (isSalvage) [line, isSalvage] = [[], false];
          held = [];
        } else if (!held) take(byte);
        else if (held.push(byte) > 1 && !wireMayBeFrame(held)) {
          held.forEach(take);
          held = undefined;
        }
      }));
}
