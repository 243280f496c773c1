import type { Phrase } from "../../../lower/strings/index.ts";
import type { Piece } from "../../../lower/strings/pieces.ts";
import { docComment } from "../../shared/code.ts";
import { stringLiteral } from "../literals.ts";
import type { EntrySteps } from "./steps.ts";

const LITERAL_WIDTH = 88;

/** A text as a comment on one line. */
const quotedComment = (text: string): string =>
  docComment(text.replace(/[\u2028\u2029]/g, " "))
    .replace(/^\/\*\*\s+(\* )?/, "/* ")
    .replace(/\s+\*\/$/, " */");

/** A comment that shows some texts as they read, if their literals hide any of it behind escapes. */
export function reading(texts: string[]): string {
  if (!texts.some((text) => /\P{ASCII}/u.test(text))) return "";
  return quotedComment(texts.map((text) => JSON.stringify(text)).join(", "));
}

/** A text as literals that each fit a line. It is split between characters. */
export function literals(text: string): string {
  const chunks = [""];
  for (const char of text) {
    if (stringLiteral(chunks.at(-1) + char).length > LITERAL_WIDTH) chunks.push("");
    chunks[chunks.length - 1] += char;
  }
  return chunks.map(stringLiteral).join(" ");
}

/** A phrase as it was written, in a comment, and as wp_text.h reads it: literals, and macros for the bytes between them. */
export function phraseLines({ arm, text, pieces }: Phrase, steps: EntrySteps): string {
  const wordsOf = (within: Piece[]): string[] =>
    within.flatMap((piece) => {
      if (piece.is === "text") return literals(piece.text);
      const step = steps.macroOf(piece);
      if (piece.is !== "select" && piece.is !== "plural") return step!;
      if (!step) return wordsOf(piece.other);
      const numbered = piece.is === "plural" ? piece.exact : piece.cases;
      const forms = piece.is === "plural" ? piece.cases : [];
      return [
        step,
        ...numbered.flatMap((branch) => ["WIRE_CASE", ...wordsOf(branch.pieces)]),
        ...forms.flatMap((branch) => [`WIRE_${branch.key.toUpperCase()}`, ...wordsOf(branch.pieces)]),
        ...["WIRE_OTHER", ...wordsOf(piece.other), "WIRE_DONE"],
      ];
    });
  const words = [...wordsOf(pieces), "WIRE_END"].join(" ");
  const isPlain = words === `"${text}" WIRE_END`;
  return isPlain ? `/* ${arm.name} */ ${words}` : `${quotedComment(`${arm.name}: ${JSON.stringify(text)}`)}\n${words}`;
}
