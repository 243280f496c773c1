import type { Catalogue } from "./index.ts";

const sentence = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);

/** Mistakes in loading and running a declaration. */
export const DECLARATION = {
  "unreadable-source": {
    about: "A file of the declaration cannot be read.",
    say: (d: { reason: string }) => ({
      cause: `This file cannot be read as a declaration: ${d.reason}.`,
      fix: "Check the path. It must lead to a TypeScript file that you may read.",
    }),
  },
  "bad-encoding": {
    about: "A file of the declaration is not UTF-8.",
    say: (d: { utf16: boolean }) => ({
      cause: d.utf16
        ? "This file is saved as UTF-16, which is what the > of Windows PowerShell writes."
        : "This character is not UTF-8. The file may be saved in a Windows code page.",
      fix: "Save the file as UTF-8.",
    }),
  },
  "syntax-error": {
    about: "A file is not valid TypeScript or JSON.",
    say: (d: { message: string }) => ({
      cause: sentence(d.message),
      fix: "Correct the syntax. A missing comma, quote or bracket often lies just before this place.",
    }),
  },
  "source-too-deep": {
    about: "The source nests too deeply for the compiler.",
    say: () => ({
      cause:
        "Expressions or types in this file nest hundreds of levels deep, which is more than the compiler can follow.",
      fix: "Split the expression into several consts, and nest types less deeply.",
    }),
  },
  "missing-import": {
    about: "An import leads to no file.",
    say: (d: { name: string; builtin: boolean }) =>
      d.builtin
        ? {
            cause: `A declaration cannot import Node's module "${d.name}": a build would not notice when what it reads changes.`,
            fix: "Put the data in a .ts or .json file, and import that.",
          }
        : {
            cause: `There is no file or package "${d.name}".`,
            fix: 'Check the spelling. A file of your own starts with ./ or ../, as in "./cells.ts".',
          },
  },
  "type-error": {
    about: "TypeScript found a mistake, which an editor also shows.",
    say: (d: { cause: string; fix?: string }) => ({
      cause: sentence(d.cause),
      fix: d.fix ?? "Correct the code here. docs/reference/language.md shows what each builder takes.",
    }),
  },
  "declaration-threw": {
    about: "The declaration threw an error while it ran.",
    say: (d: { message: string }) => ({
      cause: `The declaration stopped here with an error: ${sentence(d.message)}`,
      fix: "Correct this code, or the values that reach it.",
    }),
  },
  "never-ends": {
    about: "The declaration does not finish running.",
    say: (d: { seconds: number }) => ({
      cause: `The declaration was still running after ${d.seconds} seconds.`,
      fix: "Look for a loop that never ends.",
    }),
  },
  "recursive-type": {
    about: "A type contains itself.",
    say: (d: { name: string }) => ({
      cause: `${d.name} contains itself, directly or through others. Such a recursive type has no largest size.`,
      fix: "Keep the items in one list, and let them refer to each other by index.",
    }),
  },
  "used-too-early": {
    about: "A const is used before the line that defines it has run.",
    say: (d: { name: string }) => ({
      cause: `${d.name} is used before it is defined.`,
      fix: `Move ${d.name} above this line. If two files import each other, move it to a third.`,
    }),
  },
  "no-protocol": {
    about: "The entry file's default export is not a protocol.",
    say: (d: { exportedAs: string | undefined }) => ({
      cause: "The entry file's default export must be its protocol.",
      fix: d.exportedAs
        ? `Add: export default ${d.exportedAs};`
        : 'End the file with: export default protocol({ name: "my_protocol" });',
    }),
  },
  "bad-argument": {
    about: "A builder was given the wrong kind of value, in a way that TypeScript could not see.",
    say: (d: { what: string; wanted: string; got: string }) => ({
      cause: `${d.what} must be ${d.wanted}, but is ${d.got}.`,
      fix: "Correct the value, or the code that computes it.",
    }),
  },
  "unknown-option": {
    about: "A builder was given an option that it does not have.",
    say: (d: { key: string; keys: string[] }) => ({
      cause: `There is no option ${d.key} here.`,
      fix: `Use one of: ${d.keys.join(", ")}.`,
    }),
  },
  unnamed: {
    about: "A message, record or table has no name.",
    say: (d: { kind: string }) => ({
      cause: `This ${d.kind} has no name of its own, and generated code needs one.`,
      fix: `Export it from the entry file: export const MyName = ${d.kind}(...);`,
    }),
  },
  "computed-width": {
    about: "A width above 53 bits is computed, so the editor cannot tell that the values are bigints.",
    say: (d: { kind: string; bits: number }) => ({
      cause: `This width works out as ${d.bits} bits, which needs a bigint, but the editor cannot see that and infers a number.`,
      fix: `Write the width out: ${d.kind}(${d.bits}).`,
    }),
  },
} satisfies Catalogue;
