import type { Catalogue } from "./index.ts";

/** Mistakes in the config file, in snapshots and in the output folder. */
export const PROJECT = {
  "json-syntax": {
    about: "The config file or a snapshot is not JSON, or gives one key twice.",
    say: (d: { problem: string }) => ({
      cause: `This is not valid JSON: ${d.problem}.`,
      fix: "Correct it here. The file must be JSON in UTF-8, with double quotes, no comments and no trailing commas.",
    }),
  },
  "bad-config": {
    about: "`wirepact.config.json` has an unknown key, lacks one, or has a value of the wrong kind.",
    say: (d: { path: string; problem: string; meant?: string }) => ({
      cause: `${d.path} ${d.problem}.`,
      fix: d.meant
        ? `Did you mean "${d.meant}"?`
        : 'Write it like { "protocols": ["a.ts", { "entry": "b.ts", "out": "components/b" }] }.',
    }),
  },
  "no-such-entry": {
    about: "The config file names an entry file that does not exist.",
    say: (d: { entry: string }) => ({
      cause: `There is no file at ${d.entry}.`,
      fix: "Give the path of the declaration, relative to the config file.",
    }),
  },
  "init-conflict": {
    about: "`init` would have to overwrite a file.",
    say: (d: { files: string[] }) => ({
      cause: ["Nothing was written, since these are in the way:", ...d.files.map((file) => `  ${file}`)].join("\n"),
      fix: "Name a new folder, as in `wirepact init app`, or move them away.",
    }),
  },
  "bundle-error": {
    about: "`bundle` cannot parse a page's script, or cannot find what it imports.",
    say: (d: { reason: string }) => ({
      cause: d.reason,
      fix: "Correct the script. If it imports generated code that is missing or old, run `wirepact generate`.",
    }),
  },
  "same-protocol-name": {
    about: "Two protocols in the config file have one name, so they would share a snapshot and their C symbols.",
    say: (d: { name: string; first: string; second: string }) => ({
      cause: `${d.first} and ${d.second} both declare a protocol named ${d.name}.`,
      fix: "Give one of them another name, or list only one in the config file.",
    }),
  },
  "same-output-folder": {
    about: "Two protocols in the config file would be written to one folder.",
    say: (d: { folder: string; first: string; second: string }) => ({
      cause: `${d.first} and ${d.second} would both be written to ${d.folder}.`,
      fix: 'Give each its own "out" in the config file.',
    }),
  },
  "bad-snapshot": {
    about: "A snapshot is damaged: it breaks its JSON Schema, or a name in it leads nowhere or in a circle.",
    say: (d: { path: string; problem: string }) => ({
      cause: `The snapshot is damaged: ${d.path} ${d.problem}.`,
      fix: "Restore the file from version control. If it is current.json, wirepact generate writes it again.",
    }),
  },
  "newer-snapshot": {
    about: "A snapshot was written by a newer wirepact.",
    say: (d: { found: number; known: number }) => ({
      cause: `The snapshot is in format ${d.found}, and this wirepact reads up to format ${d.known}.`,
      fix: "Upgrade wirepact.",
    }),
  },
  "stale-output": {
    about: "A generated file or the snapshot is missing, differs from what the declaration gives, or is left over.",
    say: (d: { name: string; files: string[]; command: string }) => ({
      cause: `The output of ${d.name} does not match its declaration:${d.files.map((file) => `\n  ${file}`).join("")}`,
      fix: `Run ${d.command}`,
    }),
  },
  "foreign-file": {
    about: "A file that wirepact did not write lies where output must go.",
    say: () => ({
      cause: "Output must go here, but wirepact did not write this, and will not overwrite it.",
      fix: "Move or delete it, or choose another folder with --out.",
    }),
  },
  "file-error": {
    about: "A file cannot be read or written, as when the disk is full or a permission is missing.",
    say: (d: { reason: string }) => ({
      cause: `${d.reason}. Earlier output is as it was.`,
      fix: "Check the path, its permissions and the free space on the disk, then run the command again.",
    }),
  },
} satisfies Catalogue;
