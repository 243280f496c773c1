import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, sep } from "node:path";
import ts from "typescript";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { contentsOf, succeedIn, wirepact, writesOf } from "../../../../testing/cli.ts";
import { scratch, writeFiles } from "../../../../testing/scratch.ts";
import { packagePath } from "../../../package-root.ts";

const FOLDER = "My 2nd app (é)";
const first = scratch();
const made = wirepact(first, "init", FOLDER);

/** The project as another machine would have it: in another place, with nothing of this one's. */
function cloned() {
  const root = scratch();
  cpSync(join(first, FOLDER), root, { recursive: true });
  return root;
}

/** What an editor runs, set up by the project's own tsconfig.json. */
function editorIn(root) {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options, fileNames, errors } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  assert.equal(errors, []);
  return ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCurrentDirectory: () => root,
    getCompilationSettings: () => options,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => fileNames,
    getScriptVersion: () => "",
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(readFileSync(file, "utf8")),
  });
}

test("a folder of any name gets a project that is up to date, also in another place", () => {
  assert.is(made.status, 0, made.output);
  const root = cloned();
  assert.ok(existsSync(join(root, ".gitignore")));
  const before = writesOf(root);
  assert.match(wirepact(root, "generate").output, "(up to date)");
  assert.is(wirepact(join(root, "main"), "check").status, 0);
  assert.equal(writesOf(root), before);
});

const PRETTIER = [process.execPath, packagePath("node_modules/prettier/bin/prettier.cjs")];

test("Prettier finds nothing to change in a new project", () => {
  succeedIn(cloned(), [...PRETTIER, "--check", "."]);
});

test("formatters with other settings and no list to ignore leave check passing, and generate leaves theirs", () => {
  const root = cloned();
  for (const path of [".prettierignore", ".wirepact", "web"]) rmSync(join(root, path), { recursive: true });
  writeFiles(root, { ".prettierrc": '{ "useTabs": true }', ".clang-format": "BasedOnStyle: GNU" });
  succeedIn(root, [...PRETTIER, "--write", "generated", "schemas"]);
  succeedIn(root, ["clang-format", "-i", "generated/lamp/include/lamp.h", "generated/lamp/esp/lamp_nvs.c"]);
  const before = contentsOf(root);
  assert.match(before["schemas/lamp/current.json"], "\t");
  assert.is(wirepact(root, "check").status, 0);
  wirepact(root, "generate");
  assert.equal(contentsOf(root), before);
});

test("sdkconfig.defaults sets each option once", () => {
  const options = readFileSync(join(first, FOLDER, "sdkconfig.defaults"), "utf8").match(/^\w+/gm);
  assert.equal(options, [...new Set(options)]);
});

test("with no node_modules, an editor finds no mistake, reads only the project, and completes fields", () => {
  const root = cloned();
  const editor = editorIn(root);
  const program = editor.getProgram();
  assert.equal(
    ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText),
    [],
  );
  const files = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
  assert.ok(files.every(({ fileName }) => fileName.startsWith(root.replaceAll(sep, "/"))));

  const offeredAfter = (path, text) => {
    const at = readFileSync(join(root, path), "utf8").indexOf(text) + text.length;
    return editor.getCompletionsAtPosition(join(root, path), at).entries.map(({ name }) => name);
  };
  assert.ok(offeredAfter("lamp.ts", "level: Level.").includes("fallback"));
  assert.ok(offeredAfter("lamp.ts", "synced({ id: 1, ").includes("readers"));
  assert.equal(offeredAfter("web/page.ts", "textContent = settings."), ["level", "on"]);
});

test("files, a broken link and a file in a folder's place are all named, and nothing is written", () => {
  const root = scratch({ "CMakeLists.txt": "mine", web: "mine", "generated/lamp/README.md": "mine", "notes.txt": "" });
  symlinkSync(join(root, "nowhere"), join(root, "lamp.ts"));
  const { status, stderr } = wirepact(root, "init");
  assert.is(status, 1);
  assert.equal(stderr.replaceAll(sep, "/").match(/(?<=^ {4}).*/gm), [
    "CMakeLists.txt",
    "generated/lamp/README.md",
    "lamp.ts",
    "web",
  ]);
  rmSync(join(root, "lamp.ts"));
  assert.equal(Object.values(contentsOf(root)), ["mine", "mine", "", "mine"]);
});

test("--types writes the language again and nothing else, but not over a copy that is there", () => {
  const root = cloned();
  const before = contentsOf(root);
  assert.is(wirepact(root, "init", "--types").status, 1);
  rmSync(join(root, ".wirepact"), { recursive: true });
  assert.is(wirepact(root, "init", "--types").status, 0);
  assert.equal(contentsOf(root), before);
});

test("a bundle follows its imports, is written only when it changes, and survives a mistake", () => {
  const root = scratch({
    "page.ts": 'import { n } from "./n.ts";\nreport(n as number);',
    "n.ts": "export const n = 1;",
  });
  const bundle = () => wirepact(root, "bundle", "page.ts", "--out", "build/page.js");
  const reported = () => {
    const seen = [];
    new Function("report", readFileSync(join(root, "build/page.js"), "utf8"))((value) => seen.push(value));
    return seen;
  };
  bundle();
  const before = writesOf(root);
  bundle();
  assert.equal(writesOf(root), before);

  writeFiles(root, { "n.ts": "export const m = 2;" });
  const { status, stderr } = bundle();
  assert.is(status, 1);
  assert.match(stderr, /^page\.ts:1:10: error bundle-error: /);
  assert.equal(reported(), [1]);

  writeFiles(root, { "n.ts": "export const n = 2;" });
  bundle();
  assert.equal(reported(), [2]);
});

test("bundle does not replace a file that it did not write", () => {
  const root = scratch({ "page.ts": "alert(1);" });
  assert.is(wirepact(root, "bundle", "page.ts", "--out", "page.ts").status, 2);
  assert.equal(contentsOf(root), { "page.ts": "alert(1);" });
});

test.run();
