import { InvalidArgumentError, type Command } from "commander";
import type { CallOptions } from "../call/session.ts";
import { WrongUse } from "../report.ts";

const EXAMPLES = `
Examples:
  wirepact call lamp.ts 192.168.4.1 Light                      read a state
  wirepact call lamp.ts 192.168.4.1 Light '{"on": true}'       change it
  wirepact call lamp.ts /dev/ttyUSB0 --listen
  wirepact call led.ts led.local SignIn '{"password": "x"}' Firmware --file build/led.bin`;

export function addCall(program: Command): void {
  program
    .command("call")
    .description("send to a device, and print its replies as JSON")
    .argument("<entry>", "the declaration, or a snapshot")
    .argument("<address>", "a host, a ws:// or wss:// URL, a serial port, or tcp://host:port for a serial bridge")
    .argument("[Message [json]...]", "messages, states and transfers, in order; - reads the JSON from standard input")
    .option("--as <role>", "the role to take on a serial line, or to expect from a WebSocket's server")
    .option("--listen", "print what arrives, a JSON line each, until Ctrl-C")
    .option("--file <path>", "the bytes of a transfer to send")
    .option("--out <path>", "a new file for the bytes of a transfer to receive")
    .option(
      "--header <line>",
      "a header for the upgrade; may be repeated",
      (line, all) => [...all, line],
      [] as string[],
    )
    .option("--baud <rate>", "a serial port's speed", upTo(1e8), 115200)
    .option("--timeout <seconds>", "how long to wait for the handshake, and for each answer", upTo(86400), 10)
    .addHelpText("after", EXAMPLES)
    .action(async (entry: string, address: string, words: string[], options: CallOptions) => {
      if (words.length === 0 && !options.listen) throw new WrongUse("name a message, or give --listen.");
      await (await import("../call/session.ts")).call(entry, address, words, options);
    });
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (Number(text) > 0 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It takes a number above 0, and up to ${most}.`);
  };
}
