import { once } from "node:events";
import { openAsBlob, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { blob } from "node:stream/consumers";
import { Unreadable } from "../../../web/inspector/capture/events.ts";
import { openFile } from "../../../web/inspector/capture/open.ts";
import { summaryOf } from "../../../web/inspector/explain.ts";
import type { Finding } from "../../../web/inspector/log.ts";
import { framingsOf } from "../../../web/inspector/read/framings.ts";
import { likeliestFraming, play } from "../../../web/inspector/read/play.ts";
import { counted } from "../../../web/inspector/text.ts";
import { toJson } from "../../model/values.ts";
import { loadSnapshot } from "../load.ts";
import { findProject, isSource } from "../project.ts";
import { EXIT, noSuch, WrongUse } from "../report.ts";
import { loadVersions, versionsOf } from "./versions.ts";

export interface CaptureOptions {
  capture: string;
  from?: string;
  framing?: string;
  release?: string;
}

async function blobOf(path: string): Promise<Blob> {
  if (path === "-") return (await blob(process.stdin)) as Blob;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new WrongUse(`there is no file at ${path}.`);
  // A pipe has no size, and can be read only once.
  return stats.isFile() ? openAsBlob(path) : new Blob([await readFile(path)]);
}

/** Prints a JSON line for each message, as the inspector lists them. All that is no message goes to standard error. */
export async function decodeCapture(entry: string, options: CaptureOptions): Promise<void> {
  const project = isSource(entry) ? findProject(entry) : undefined;
  const file = await blobOf(options.capture);
  const versions = project
    ? await loadVersions(project.declarations[0]!.entry, project.root)
    : versionsOf((await loadSnapshot(entry)).protocol);
  const { protocol } = versions[0]!;
  try {
    const { form, events, settings: saved = {} } = await openFile(file);
    if (saved.protocol && saved.protocol !== protocol.name)
      console.error(`The capture was made with ${saved.protocol}, and is read as ${protocol.name}.`);
    const pick = (
      what: string,
      given: string | undefined,
      stored: string | undefined,
      choices: string[],
    ): string | undefined => {
      if (given !== undefined && !choices.includes(given)) throw noSuch(what, given, choices);
      return given ?? choices.find((choice) => choice === stored);
    };
    const release = pick(
      "release",
      options.release,
      saved.release,
      versions.map((each) => each.release ?? "current"),
    );
    const version = versions.find((each) => each.release === release) ?? versions[0]!;
    const sender = pick("role", options.from, saved.sender, version.protocol.roles);
    const framings = framingsOf(version, "file");
    let framing = pick("framing", options.framing, saved.framing, framings);
    framing ??= await likeliestFraming(file, versions, { release, sender });

    let [rows, messages] = [0, 0];
    const found = (finding: Finding): void => {
      rows++;
      if (finding.readings) messages++;
      if (finding.readings) console.log(lineOf(finding));
      else if (finding.kind !== "link") console.error(`#${rows} ${complaintOf(finding)}`);
    };
    const pace = (): Promise<void> | undefined =>
      process.stdout.writableNeedDrain ? once(process.stdout, "drain").then(() => undefined) : undefined;
    // As when `head` has seen enough.
    process.stdout.on("error", () => process.exit());
    await play(events, versions, { release, sender, framing }, { found, pace });
    if (messages > 0) return;
    console.error(
      `No message was found, reading it as ${form} with the framing ${framing}. --framing takes ${framings.join(", ")}.`,
    );
    process.exitCode = EXIT.finding;
  } catch (error) {
    throw error instanceof Unreadable ? new WrongUse(`${options.capture}: ${error.message}`) : error;
  }
}

function lineOf({ readings }: Finding): string {
  const [first, ...others] = readings!.map(({ known, value }) => ({
    message: known.message.name,
    value: toJson(value),
    release: known.release,
  }));
  return JSON.stringify({ ...first, ...(others.length > 0 && { or: others }) });
}

function complaintOf(finding: Finding): string {
  const { kind, name, bytes } = finding;
  const what = kind === "gap" ? "" : kind === "skipped" ? ` ${counted(bytes.length, "byte")}` : ` ${name}`;
  return `${kind}${what}: ${summaryOf(finding)}`;
}
