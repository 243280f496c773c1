import { readdirSync } from "node:fs";
import { posix } from "node:path";
// eslint-disable-next-line no-restricted-imports -- it parses generated code and the runtime, never a declaration
import { ts } from "ts-morph";
import { packagePath } from "../../package-root.ts";
import { readSource } from "../shared/templates.ts";

/** A top-level statement of the runtime. */
interface Declaration {
  statement: ts.Statement;
  name: string;
  /** Whether the generated module exports it. */
  isPublic: boolean;
  /** The names that it uses, of those that its file declares or imports. */
  uses: string[];
}

interface RuntimeFile {
  imports: string[];
  declarations: Declaration[];
}

const ROOT = "runtime/typescript";

/** Of all that the files in support/ export, the generated module exports this alone. */
const ERROR_CLASS = "WireError";

const PARSING = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };

const parse = (text: string): ts.SourceFile => ts.createSourceFile("module.ts", text, PARSING, true);

const isLinkage = (node: ts.Node): node is ts.ImportDeclaration | ts.ExportDeclaration =>
  ts.isImportDeclaration(node) || ts.isExportDeclaration(node);

const exportKeyword = (statement: ts.Statement): ts.Node | undefined =>
  (statement as ts.FunctionDeclaration).modifiers?.find(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);

function nameOf(statement: ts.Statement): string | undefined {
  const declared = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0]! : statement;
  return (declared as ts.NamedDeclaration).name?.getText();
}

/** The identifiers that refer to something. Those that name a property or a new variable do not. */
function referencesIn(node: ts.Node, found = new Set<string>()): Set<string> {
  const isLabel = (node.parent as ts.NamedDeclaration)?.name === node && !ts.isShorthandPropertyAssignment(node.parent);
  if (ts.isIdentifier(node) && !isLabel) found.add(node.text);
  node.forEachChild((child) => void referencesIn(child, found));
  return found;
}

/** The paths, within the runtime, of the files that a module in `folder` imports. */
function importsOf({ statements }: ts.SourceFile, folder: string): string[] {
  return statements
    .filter(isLinkage)
    .flatMap(({ moduleSpecifier: from }) => (from ? posix.join(folder, (from as ts.StringLiteral).text) : []))
    .filter((path) => !path.startsWith("../"));
}

function importedNames(statement: ts.Statement): string[] {
  const bindings = ts.isImportDeclaration(statement) ? statement.importClause?.namedBindings : undefined;
  return bindings && ts.isNamedImports(bindings) ? bindings.elements.map(({ name }) => name.text) : [];
}

const parsed = new Map<string, RuntimeFile>();

/** Outside support/, `export` on a declaration makes it public. A list of exports serves only the file's neighbours. */
function runtimeFile(path: string): RuntimeFile {
  if (parsed.has(path)) return parsed.get(path)!;
  const source = parse(readSource(`${ROOT}/${path}`));
  const statements = source.statements.filter((statement) => !isLinkage(statement));
  const inScope = new Set([...statements.map(nameOf), ...source.statements.flatMap(importedNames)]);
  const declarations = statements.map((statement) => {
    const name = nameOf(statement);
    if (!name) throw new Error(`${path} has a statement that declares nothing, which no page could shake out.`);
    const isPublic = path.startsWith("support/") ? name === ERROR_CLASS : exportKeyword(statement) !== undefined;
    return { statement, name, isPublic, uses: [...referencesIn(statement)].filter((used) => inScope.has(used)) };
  });
  parsed.set(path, { imports: importsOf(source, posix.dirname(path)), declarations });
  return parsed.get(path)!;
}

/** The declarations of some files and of all that they import, in the order in which modules would run. */
function declarationsFrom(paths: string[], seen = new Set<string>()): Declaration[] {
  return paths.flatMap((path) => {
    if (seen.has(path)) return [];
    seen.add(path);
    const { imports, declarations } = runtimeFile(path);
    return [...declarationsFrom(imports, seen), ...declarations];
  });
}

/** Links generated code with the runtime, into one module that imports nothing. */
export class Linker {
  /** Generated code calls what these declare without importing it. */
  private readonly paths = readdirSync(packagePath("generator", ROOT, "support"))
    .sort()
    .map((file) => `support/${file}`);
  private readonly names = new Set(declarationsFrom(this.paths).map(({ name }) => name));

  has(name: string): boolean {
    return this.names.has(name);
  }

  /**
   * Replaces each `export * from` in `code` by what that file and its imports make public, and adds every declaration
   * that is then in use. A name in `aliases` is exported under its alias.
   */
  link(code: string, aliases: Map<string, string>): string {
    const source = parse(code);
    const available = declarationsFrom([...this.paths, ...importsOf(source, ".")]);
    const needed = referencesIn(source);
    for (const { name, isPublic } of available) if (isPublic) needed.add(name);
    const uses = new Map<string, string[]>();
    for (const each of available) {
      if (uses.has(each.name)) throw new Error(`The runtime declares ${each.name} twice, and it becomes one module.`);
      uses.set(each.name, each.uses);
    }
    // A set's loop also visits what is added on the way.
    for (const name of needed) for (const used of uses.get(name) ?? []) needed.add(used);

    const renamed: string[] = [];
    const print = (statement: ts.Statement, isPublic: boolean): string => {
      const [text, keyword, name] = [statement.getFullText(), exportKeyword(statement), nameOf(statement)!];
      if (!keyword || (isPublic && !aliases.has(name))) return text;
      const isType = ts.isTypeAliasDeclaration(statement) || ts.isInterfaceDeclaration(statement);
      if (isPublic) renamed.push(`\nexport ${isType ? "type " : ""}{ ${name} as ${aliases.get(name)} };`);
      return text.slice(0, keyword.getStart() - statement.pos) + text.slice(keyword.end - statement.pos).trimStart();
    };
    const own = source.statements
      .filter((each) => !(isLinkage(each) && each.moduleSpecifier))
      .map((each) => print(each, true));
    const linked = available
      .filter(({ name }) => needed.has(name))
      .map(({ statement, isPublic }, index, all) => {
        const followsOn =
          all[index - 1]?.statement.parent === statement.parent && all[index - 1]!.statement.end === statement.pos;
        const text = print(statement, isPublic);
        if (followsOn) return text;
        // A comment that a blank line parts from a declaration is about the file.
        const comments = statement.getFullText().slice(0, statement.getLeadingTriviaWidth());
        return `\n\n${text.slice(comments.lastIndexOf("\n\n") + 1).trimStart()}`;
      });
    return [...own, ...linked, renamed.length > 0 ? "\n" : "", ...renamed, "\n"].join("");
  }
}

/** Has the generated module export what a file of runtime/typescript makes public. */
export function exportsOf(name: string): string {
  return `export * from "./${name}.ts";`;
}
