import { type Code, LINE_WIDTH } from "../shared/code.ts";
import { INDENT } from "./context.ts";

/** A case's labels, and what writes its statements. */
export type Case = [labels: string | string[], write: () => void];

export function switchOn(code: Code, subject: string, cases: Case[], otherwise: string): void {
  code.line(`switch (${subject}) {`);
  for (const [labels, write] of cases) {
    for (const label of [labels].flat()) code.line(`case ${label}:`);
    code.indented(write);
  }
  code.line("default:");
  code.indented(() => code.line(otherwise));
  code.line("}");
}

/** C with its long lines broken. A literal, a name or a directive that is too long by itself stays whole. */
export function wrapped(text: string): string {
  return text.replace(new RegExp(`^(?<!\\\\\\n)(?!#).{${LINE_WIDTH + 1},}`, "gm"), (line) => {
    const [, margin, rest] = /^( *)(.*)/.exec(line) as unknown as [string, string, string];
    if (rest.startsWith("* ") || (rest.startsWith("/*") && !rest.includes("*/")))
      return commentLines(margin, rest.startsWith("/") ? " " : "", rest).join("\n");
    const isComment = rest.startsWith("/*") && rest.indexOf("*/") === rest.length - 2;
    return (isComment ? commentLines(margin, " ", rest) : codeLines(margin, rest)).join("\n");
  });
}

function commentLines(margin: string, inset: string, text: string): string[] {
  const room = Math.max(LINE_WIDTH - margin.length - " * ".length, 40);
  // Text with no spaces, such as Chinese, breaks anywhere but inside the comment's end.
  const pieces = text.match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S.{0,${room - 1}}(?!/$)`, "gu"))!;
  return pieces.map((piece, index) => {
    const start = index === 0 ? "" : piece === "*/" ? inset : `${inset}* `;
    return margin + start + piece.trimEnd();
  });
}

/** How much a break is disliked after each token, before the depth of its brackets counts. */
const BREAK_COSTS: Record<string, number> = { ",": 0, ";": 0, "||": 0, "?": 0, ":": 0, "&&": 1, ")": 1, "=": 9 };

/** Literals and comments, in which a space is no place for a break. */
const UNBROKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\/\*.*?\*\/|\/\/.*/g;
const WORD = new RegExp(`(?:${UNBROKEN.source}|[^ ])+`, "g");

function codeLines(margin: string, text: string): string[] {
  const words = text.match(WORD)!;
  let depth = 0;
  const costs = words.map((word) => {
    const bare = word.replace(UNBROKEN, "");
    depth += bare.split("(").length - bare.split(")").length;
    return 4 * depth + (BREAK_COSTS[/(\|\||&&|.)$/.exec(bare)?.[0] ?? ","] ?? (/^\w+$/.test(bare) ? 20 : 3));
  });

  const lines: string[] = [];
  for (let first = 0; first < words.length;) {
    const start = lines.length === 0 ? margin : margin + INDENT.repeat(2);
    let [last, end, width] = [first, first + 1, start.length + words[first]!.length];
    for (; end < words.length && width + 1 + words[end]!.length <= LINE_WIDTH; end++) {
      const isTooEarly = width < LINE_WIDTH / 3 && last === end - 1;
      width += 1 + words[end]!.length;
      if (isTooEarly || costs[end]! <= costs[last]!) last = end;
    }
    if (end === words.length) last = end - 1;
    lines.push(start + words.slice(first, last + 1).join(" "));
    first = last + 1;
  }
  return lines;
}
