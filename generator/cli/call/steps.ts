// What the command line asks of a device. All of it is checked before anything is sent.
import { createWriteStream, existsSync, openAsBlob, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { isCompanion, stateOf, type Message, type Protocol } from "../../model/protocol.ts";
import type { Type } from "../../model/types.ts";
import { misfitOf } from "../../model/values.ts";
import type { WireLink, WireWritable } from "../../runtime/typescript/link.ts";
import type { WireBody, WireSource, WireTransferOptions } from "../../runtime/typescript/options.ts";
import type { WireRole } from "../../runtime/typescript/roles.ts";
import type { WireStore } from "../../runtime/typescript/store.ts";
import { isFile } from "../paths.ts";
import { noSuch, Refused, WrongUse } from "../report.ts";
import { readEdit, readValue, textOf } from "../values.ts";

/** A link of a protocol that is known only at run time. */
export type AnyLink = Omit<WireLink<WireRole>, "send" | "synced" | "transfer" | "on"> & {
  send: Record<string, (value: unknown) => unknown>;
  synced: Record<string, WireStore<unknown> & WireWritable<unknown>>;
  transfer: Record<string, (header: unknown, source: WireSource, options: WireTransferOptions) => Promise<void>>;
  on(name: string, listener: (header: unknown, body: WireBody) => Promise<unknown>): () => void;
};

export interface Step {
  message: Message;
  /** The roles that may take it. */
  roles: string[];
  /** Runs as soon as there is a link. */
  prepare?(link: AnyLink): void;
  /** Gives what to print, if anything. `started` lifts the time limit, for a transfer, which has its own. */
  run(link: AnyLink, started: () => void): Promise<unknown>;
}

export async function stepsOf(
  words: string[],
  protocol: Protocol,
  files: { file?: string; out?: string },
): Promise<Step[]> {
  const known = protocol.messages.filter((message) => !isCompanion(message));
  const names = known.map(({ name }) => name);
  const steps: Step[] = [];
  for (const rest = [...words]; rest.length > 0;) {
    const name = rest.shift()!;
    const message = known[names.indexOf(name)];
    if (!message) throw noSuch("message", name, names);
    const json = rest.length > 0 && !/^[a-z]\w*$/i.test(rest[0]!) ? await textOf(rest.shift()!) : undefined;
    if (message.kind === "synced") steps.push(stateStep(message, json, protocol));
    else if (message.kind === "transfer") steps.push(await transferStep(message, json, files));
    else {
      const value = checked(name, message.type, json);
      steps.push({ message, roles: message.from, run: async (link) => link.send[name]!(value) });
    }
  }
  const transfers = steps.filter(({ message }) => message.kind === "transfer").length;
  if (transfers !== [files.file, files.out].filter((path) => path !== undefined).length || transfers > 1)
    throw new WrongUse("a call takes one transfer, with either --file to send or --out to receive.");
  return steps;
}

function checked(name: string, type: Type, json = "{}"): unknown {
  const value = readValue(type, json);
  const misfit = misfitOf(type, value);
  if (misfit) throw new Refused(name, { code: "WRONG_TYPE", path: misfit.path }, misfit.reason);
  return value;
}

function stateStep(message: Message, json: string | undefined, { messages }: Protocol): Step {
  const { name, id } = message;
  const edit = json === undefined ? undefined : readEdit(name, stateOf(message).state, json);
  const writers = messages.find((each) => each.kind === "write" && (each.id & 0xff) === id)?.from ?? [];
  return {
    message,
    roles: edit ? writers : message.to,
    async run(link) {
      const store = link.synced[name]!;
      await new Promise((resolve) => store.subscribe((state) => state !== undefined && resolve(state)));
      if (edit) await store.update(edit);
      return store.get();
    },
  };
}

async function transferStep(
  message: Message,
  json: string | undefined,
  { file, out }: { file?: string; out?: string },
): Promise<Step> {
  const { name } = message;
  if (file === undefined) {
    if (out === undefined) throw new WrongUse(`${name} is a transfer. Give --file to send it, or --out to receive it.`);
    if (existsSync(out)) throw new WrongUse(`${out} is already there. Move it, or name another file.`);
    if (!existsSync(dirname(out))) throw new WrongUse(`there is no folder at ${dirname(out)}.`);
    return receiving(message, out);
  }
  if (!isFile(file)) throw new WrongUse(`there is no file at ${file}.`);
  const header = checked(name, message.type.fields[1]!.type, json);
  const source = await openAsBlob(file);
  return {
    message,
    roles: message.from,
    run: (link, started) => (started(), link.transfer[name]!(header, source, { onProgress })),
  };
}

/** It takes the transfer from the start, since an earlier step may be what asks for it. */
function receiving(message: Message, out: string): Step {
  const draft = `${out}.${process.pid}.tmp`;
  let begin: (transfer: { header: unknown; saved: Promise<void> }) => void;
  const begun = new Promise<Parameters<typeof begin>[0]>((resolve) => (begin = resolve));
  const save = async (body: WireBody): Promise<void> => {
    const file = createWriteStream(draft);
    try {
      await pipeline(
        body,
        file.on("drain", () => onProgress(file.bytesWritten, body.size)),
      );
      renameSync(draft, out);
      onProgress(body.size, body.size);
    } finally {
      rmSync(draft, { force: true });
    }
  };
  return {
    message,
    roles: message.to,
    prepare(link) {
      const remove = link.on(message.name, (header, body) => {
        const saved = save(body);
        remove();
        begin({ header, saved });
        return saved;
      });
    },
    async run(_link, started) {
      const { header, saved } = await begun;
      started();
      await saved;
      // The link answers the sender once the listener's promise has settled.
      await new Promise(setImmediate);
      return header;
    },
  };
}

function onProgress(done: number, size: number): void {
  if (process.stderr.isTTY) process.stderr.write(done < size ? `${done} of ${size} bytes\r` : "\x1b[K");
}
