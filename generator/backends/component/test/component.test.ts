import { chmodSync, cpSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import PACKAGE from "../../../../package.json" with { type: "json" };
import { runIn, succeedIn, writesOf } from "../../../../testing/cli.ts";
import { linkModules } from "../../../../testing/installed.ts";
import { scratch, writeFiles } from "../../../../testing/scratch.ts";
import { packagePath } from "../../../package-root.ts";
import { generate } from "./stand-in.ts";

const APP = {
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.16)
project(app C)
add_subdirectory(generated/demo)
add_executable(app main.c)
target_link_libraries(app demo)
`,
  "main.c": '#include <stdio.h>\n#include "demo.h"\nint main(void) { DEMO_PRINT }\n',
};
const LONG_AGO = new Date("2001-01-01");
const NO_TOOL = { WIREPACT: "/nowhere/wirepact" };

// Bundled once, since each build starts it anew.
const STAND_IN = join(scratch(), "stand-in.mjs");
linkModules(dirname(STAND_IN), Object.keys(PACKAGE.dependencies));
buildSync({
  entryPoints: [join(import.meta.dirname, "stand-in.ts")],
  outfile: STAND_IN,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  define: { "import.meta.url": JSON.stringify(pathToFileURL(packagePath("generator", "package-root.ts"))) },
});

function project({ files = {}, entry = "demo.txt", folder = "my app" } = {}) {
  const base = scratch({ log: "" });
  const root = join(base, folder);
  const tool = `#!/usr/bin/env node
import(${JSON.stringify(pathToFileURL(STAND_IN))}).then(({ main }) => main(${JSON.stringify(join(base, "log"))}));`;
  const install = (path) => {
    writeFiles(base, { [path]: tool });
    chmodSync(join(base, path), 0o755);
    return join(base, path);
  };
  const WIREPACT = install("tool.js");
  const component = join(root, "generated/demo");
  writeFiles(root, { ...APP, [entry]: "alpha\n@more.txt\n", "more.txt": "beta\n", ...files });
  generate(root, join(root, entry), component);

  const options = (env) => ({ env: { ...process.env, WIREPACT, ...env } });
  return {
    root,
    component,
    install,
    runs: () => readFileSync(join(base, "log"), "utf8").split("\n").length - 1,
    edit(changed) {
      writeFiles(root, changed);
      for (const path of Object.keys(changed)) utimesSync(join(root, path), LONG_AGO, LONG_AGO);
    },
    configure: (args, env = {}) => succeedIn(root, ["cmake", "-S", ".", "-B", "build", ...args], options(env)),
    tryBuild: (env = {}) => runIn(root, ["cmake", "--build", "build", "-j", "4"], options(env)),
    /** Builds, and gives the words that the program prints. */
    build(env = {}) {
      succeedIn(root, ["cmake", "--build", "build", "-j", "4"], options(env));
      return succeedIn(root, [join(root, "build/app")])
        .stdout.trim()
        .replaceAll("\n", " ");
    },
    script: (env = {}, ...args) =>
      runIn(base, ["cmake", ...args, "-P", join(component, "cmake/regenerate.cmake")], options(env)),
  };
}

for (const generator of ["Ninja", "Unix Makefiles"]) {
  test(`${generator}: a build follows changes to files and imports, though their times are old`, () => {
    const app = project();
    app.configure(["-G", generator]);
    assert.is(app.build(), "alpha beta");
    assert.is(app.runs(), 1, "a new build folder does not know which tool wrote the output");

    app.edit({ "more.txt": "omega\n@third.txt\n", "third.txt": "delta\n" });
    assert.is(app.build(), "alpha omega delta");
    app.edit({ "third.txt": "" });
    assert.is(app.build(), "alpha omega");
    assert.is(app.runs(), 3);

    const writes = () => [writesOf(app.component), writesOf(app.root)["build/app"]];
    const before = writes();
    assert.is(app.build(), "alpha omega");
    assert.equal([writes(), app.runs()], [before, 3]);
  });

  test(`${generator}: without the tool, current output builds and stale output fails with the command`, () => {
    const app = project();
    app.configure(["-G", generator], NO_TOOL);
    assert.is(app.build(NO_TOOL), "alpha beta");

    app.edit({ "more.txt": "omega\n" });
    for (const { status, output } of [app.tryBuild(NO_TOOL), app.tryBuild(NO_TOOL)]) {
      assert.is.not(status, 0);
      assert.match(output, "more.txt has changed");
      assert.match(output, `cd '${app.root}'`);
      assert.match(output, "wirepact generate demo.txt --out generated/demo");
    }
    assert.is(app.build(), "alpha omega");
  });
}

test("configuring regenerates, with the tool that a CMake variable names", () => {
  const app = project();
  app.edit({ "more.txt": "omega\n" });
  app.configure(["-G", "Ninja", `-DWIREPACT=${app.install("other tool")}`], NO_TOOL);
  assert.is(app.runs(), 1);
  app.edit({ "more.txt": "delta\n" });
  assert.is(app.build(NO_TOOL), "alpha delta");
});

test("a component that was copied away from its sources builds by itself", () => {
  const copy = join(scratch(), "vendor/demo");
  cpSync(project().component, copy, { recursive: true });
  const options = { env: { ...process.env, ...NO_TOOL } };
  succeedIn(copy, ["cmake", "-S", ".", "-B", "build", "-G", "Ninja"], options);
  assert.match(succeedIn(copy, ["cmake", "--build", "build"], options).output, "libdemo.a");
});

test("line endings, a byte-order mark and a new file time are no change", () => {
  const text = 'beta\n# é; [ ${x} \\ "\n\n# no last line end';
  const app = project({ files: { "more.txt": text } });
  writeFiles(app.root, { "more.txt": `\uFEFF${text.replaceAll("\n", "\r\n")}` });
  assert.equal([app.script().status, app.runs()], [0, 0]);
});

test("a wrong declaration fails with what the tool said", () => {
  const app = project();
  app.edit({ "more.txt": "wrong\n" });
  const { status, output } = app.script();
  assert.is(status, 1);
  assert.match(output, "the declaration is wrong");
  assert.not.match(output, "wirepact generate", "that command has just refused");
});

const INSTALLS = {
  "a checkout": ["wirepact/bin/wirepact.js", "wirepact"],
  "a project's shim": ["node_modules/.bin/wirepact", "node_modules/wirepact"],
  "a shim on PATH": ["global/wirepact", "global/node_modules/wirepact"],
};
for (const [name, [program, home]] of Object.entries(INSTALLS)) {
  test(`an upgrade of ${name} regenerates once, though no source has changed`, () => {
    const app = project();
    const folder = join(dirname(app.root), home);
    writeFiles(folder, { "bin/wirepact.js": "", "generator/deep/printer.ts": "1" });
    const tool = app.install(program);
    const env = name.includes("PATH")
      ? { WIREPACT: "", PATH: dirname(tool) + delimiter + process.env.PATH }
      : { WIREPACT: tool };
    const build = () => app.script(env, `-DTOOL_STAMP=${join(app.root, "tool")}`).status;
    assert.equal([build(), build(), app.runs()], [0, 0, 1]);

    writeFiles(app.component, { "src/beta.c": "the output of the older tool" });
    writeFiles(folder, { "generator/deep/printer.ts": "2" });
    assert.equal([build(), build(), app.runs()], [0, 0, 2]);
    assert.match(readFileSync(join(app.component, "src/beta.c"), "utf8"), 'return "beta"');
  });
}

test("a new tool that refuses the declaration fails the build, and one that cannot start does not", () => {
  const app = project();
  const build = (status) => {
    writeFiles(app.root, { "tool.js": `process.exit(${status});` });
    return app.script({ WIREPACT: join(app.root, "tool.js") }, `-DTOOL_STAMP=${join(app.root, "stamp")}`).status;
  };
  assert.equal([build(1), build(1), build(2)], [1, 1, 0]);
});

test("a tool that succeeds without regenerating does not let stale output pass", () => {
  const app = project();
  app.edit({ "more.txt": "omega\n" });
  assert.is(app.script({ WIREPACT: "true" }).status, 1);
});

test("a deleted output file comes back", () => {
  const app = project();
  rmSync(join(app.component, "src/beta.c"));
  assert.equal([app.script().status, app.runs()], [0, 1]);
});

for (const place of ["node_modules/.bin/wirepact", "bin/wirepact.js", "on path/wirepact"]) {
  test(`the tool is found at ${place}`, () => {
    const app = project();
    const folder = dirname(app.install(place));
    const PATH = place.startsWith("on path") ? folder + delimiter + process.env.PATH : process.env.PATH;
    app.edit({ "more.txt": "omega\n" });
    assert.equal([app.script({ WIREPACT: "", PATH }).status, app.runs()], [0, 1]);
  });
}

test("odd characters in paths stay text", () => {
  const odd = `a "b' \${c} $ENV{PATH} @d@ [ # (é`;
  const app = project({ folder: odd, entry: `-${odd}`, files: { "more.txt": `@x${odd}\n`, [`x${odd}`]: "beta\n" } });
  assert.equal([app.script().status, app.runs()], [0, 0]);
  app.edit({ [`x${odd}`]: "omega\n" });
  const { status, output } = app.script();
  assert.equal([status, app.runs()], [0, 1], output);
  assert.match(readFileSync(join(app.component, "CMakeLists.txt"), "utf8"), "src/omega.c");
});

test("for the linux target, a g++ that cannot compile nvs_flash as C++20 gets C++17 for it alone", () => {
  const app = project({
    files: {
      "lib.cpp": "",
      "CMakeLists.txt": `cmake_minimum_required(VERSION 3.16)
project(app C CXX)
set(IDF_TARGET linux)
set(CMAKE_CXX_COMPILER_ID GNU)
set(CMAKE_CXX_COMPILER_VERSION 12.2.0)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-std=gnu++2b>")
add_subdirectory(generated/demo)
add_library(__idf_nvs_flash lib.cpp)
add_library(other lib.cpp)
`,
    },
  });
  app.configure(["-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=1"], NO_TOOL);
  const commands = JSON.parse(readFileSync(join(app.root, "build/compile_commands.json"), "utf8"));
  const standardOf = (target) =>
    commands
      .find(({ command }) => command.includes(`/${target}.dir/`))
      .command.match(/-std=\S+/g)
      .at(-1);
  assert.equal(["__idf_nvs_flash", "other"].map(standardOf), ["-std=gnu++17", "-std=gnu++2b"]);
});

/** What the component registers when it is read as a script, as in ESP-IDF's first pass. */
function firstPass(app, target) {
  const script = `function(idf_build_get_property result name)
    set(\${result} ${target} PARENT_SCOPE)
endfunction()
macro(idf_component_register)
    cmake_parse_arguments(_ "" "" "SRCS;INCLUDE_DIRS;PRIV_INCLUDE_DIRS;REQUIRES" "\${ARGN}")
    message("\${__SRCS} needs \${__REQUIRES}")
    return()
endmacro()
function(read_component)
    include("\${CMAKE_CURRENT_LIST_DIR}/generated/demo/CMakeLists.txt")
endfunction()
read_component()`;
  writeFiles(app.root, { "first-pass.cmake": script });
  return succeedIn(app.root, ["cmake", "-DESP_PLATFORM=1", "-P", "first-pass.cmake"]).stderr.trim();
}

test("in script mode the component names its requirements, and leaves out what the linux target lacks", () => {
  const app = project({ files: { "demo.txt": "adapters\n" } });
  assert.is(firstPass(app, "linux"), "src/adapters.c;esp/store.c needs nvs_flash");
  assert.is(
    firstPass(app, "esp32c6"),
    "src/adapters.c;esp/store.c;esp/uart.c needs nvs_flash;esp_driver_uart;esp_timer",
  );
});

test.run();
