import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import type { Command } from "commander";
import { counted } from "../../backends/shared/describe.ts";
import { declarationOf } from "../import/declaration.ts";
import { parseDbc } from "../import/parse.ts";
import { isFile, pathWord } from "../paths.ts";
import { WrongUse } from "../report.ts";

const EXAMPLES = `
Examples:
  wirepact import car.dbc
  wirepact import car.dbc --encoding shift_jis`;

const MOST_MEGABYTES = 16;
/** TypeScript's check of one file grows with the square of its statements. Up to here, that is the lesser cost. */
const MOST_MESSAGES = 4096;

export function addImport(program: Command): void {
  program
    .command("import")
    .description("write the declaration for a DBC file, beside it")
    .argument("<file.dbc>", "the CAN database")
    .option("--encoding <name>", "such as gbk or utf-16le (default: UTF-8 or, if it is not that, windows-1252)")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

function textOf(bytes: Buffer, encoding: string): string {
  try {
    // Unless it streams, Node 20 takes windows-1252 for Latin-1.
    return new TextDecoder(encoding).decode(bytes, { stream: true });
  } catch {
    throw new WrongUse(`there is no encoding named ${encoding}. Try one such as windows-1251, gbk or shift_jis.`);
  }
}

function run(file: string, options: { encoding?: string }): void {
  if (!isFile(file)) throw new WrongUse(`there is no file at ${file}.`);
  if (statSync(file).size > MOST_MEGABYTES * 2 ** 20) throw new WrongUse(`${file} has more than ${MOST_MEGABYTES} MB.`);
  const target = `${file.slice(0, file.length - extname(file).length)}.ts`;
  if (existsSync(target)) throw new WrongUse(`${target} is there already. Move it away, to import ${file} again.`);
  const bytes = readFileSync(file);
  const isGuessed = options.encoding === undefined && !isUtf8(bytes);
  const source = textOf(bytes, options.encoding ?? (isGuessed ? "windows-1252" : "utf-8"));
  const dbc = parseDbc(source);
  if (!dbc.isDbc)
    throw new WrongUse(
      source.includes("\0")
        ? `${file} is no text, or is UTF-16. For that, add --encoding utf-16le, or else utf-16be.`
        : `${file} is no DBC file: no line starts with a keyword such as BO_.`,
    );
  if (dbc.messages.length > MOST_MESSAGES)
    throw new WrongUse(`${file} has more than ${MOST_MESSAGES} messages. Import a copy with those that you need.`);
  const { text, notes, messages, signals } = declarationOf(dbc, basename(file));
  for (const note of notes) console.error(`${file}:${note.line}: warning: ${note.text}`);
  writeFileSync(target, text, { flag: "wx" });
  const warnings = notes.length > 0 ? `, with ${counted(notes.length, "warning")}` : "";
  console.log(`Wrote ${target}: ${counted(messages, "message")} and ${counted(signals, "signal")}${warnings}.`);
  if (isGuessed)
    console.log("It is not UTF-8, and was read as windows-1252. If its texts look wrong, give --encoding.");
  console.log(`Next: wirepact generate ${pathWord(target)}`);
}
