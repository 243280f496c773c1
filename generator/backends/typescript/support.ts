import { readdirSync } from "node:fs";
import { packagePath } from "../../package-root.ts";
import { identifiersIn } from "../shared/identifiers.ts";
import { readSource } from "../shared/templates.ts";

interface Declaration {
  name: string;
  text: string;
}

const FOLDER = "runtime/typescript/support";

/** A name after a dot or in front of a colon, which may be a user's field and is no use of support code. */
const PROPERTY = /(?<!\.)\.\w+|(?<=^ *|[{,;] )\w+\??:/gm;

/** Of all that the support code exports for its own type check, the module exports this alone. */
const PUBLIC = "WireError";

/** The top-level declarations of a file in support/. */
function declarationsIn(file: string): Declaration[] {
  return readSource(`${FOLDER}/${file}`)
    .split(/\n\n(?=\S)/)
    .flatMap((text) => {
      const name = /^(?:export|declare) (?:class|const|function|type|interface) (\w+)/m.exec(text)?.[1];
      return name ? { name, text: (name === PUBLIC ? text : text.replace(/^export /m, "")).trimEnd() } : [];
    });
}

/** The fixed code that generated code calls. */
export class Support {
  private readonly declarations: Declaration[];
  private readonly names: Set<string>;

  constructor() {
    this.declarations = readdirSync(packagePath("generator", FOLDER)).sort().flatMap(declarationsIn);
    this.names = new Set(this.declarations.map(({ name }) => name));
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  /** The declarations that some code needs, directly or through each other. */
  neededBy(code: string): string[] {
    const needed = identifiersIn(code.replace(PROPERTY, "")).add(PUBLIC);
    // A set's loop also visits what is added on the way.
    for (const name of needed) {
      if (!this.has(name)) continue;
      for (const word of identifiersIn(this.declarations.find((each) => each.name === name)!.text)) needed.add(word);
    }
    return this.declarations.filter(({ name }) => needed.has(name)).map(({ text }) => text);
  }
}
