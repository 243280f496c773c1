import type { Output } from "../index.ts";
import { readSource, template } from "../shared/templates.ts";

/** What a component was generated from. Paths use forward slashes. */
export interface Origin {
  /** The folder that wirepact ran in, relative to the component. The other paths are relative to it. */
  root: string;
  entry: string;
  /** The folder that holds the protocol's releases and retirements. */
  schemas: string;
  inputs: { path: string; digest: string }[];
}

/**
 * The files that make the code of the other back ends an ESP-IDF component and a CMake library.
 * The origin comes last: once it is written, a build takes the component as current.
 */
export function renderComponent(name: string, code: Output, origin: Origin): Map<string, string> {
  const paths = [...code.files.keys()].sort();
  const adapters = (hostTarget: boolean): object[] =>
    code.adapters
      .filter((adapter) => adapter.hostTarget === hostTarget)
      .map(({ source, requires }) => ({ source, requires: requires.join(" ") }));
  const lists = template("component", "CMakeLists.txt", {
    name,
    hooks: readSource("backends/component/cmake/hooks.cmake").trimEnd(),
    sources: paths.filter((path) => /^src\/.*\.c$/.test(path)),
    includeDirs: paths.some((path) => path.startsWith("esp/include/")) ? "include esp/include" : "include",
    adapters: code.adapters.length > 0,
    everywhere: adapters(true),
    chipsOnly: adapters(false),
  });
  const originText = template("component", "origin.cmake", {
    root: quoted(origin.root),
    entry: quoted(origin.entry),
    schemas: quoted(origin.schemas),
    inputs: origin.inputs.map(({ path, digest }) => ({ path: quoted(path), digest })),
  });
  return new Map([
    ["CMakeLists.txt", lists],
    ["idf_component.yml", template("component", "idf_component.yml", { name })],
    ["cmake/find.cmake", readSource("backends/component/cmake/find.cmake")],
    ["cmake/regenerate.cmake", readSource("backends/component/cmake/regenerate.cmake")],
    ["cmake/origin.cmake", originText],
  ]);
}

function quoted(text: string): string {
  const escaped = text.replace(/[\\"$]/g, "\\$&");
  return `"${escaped.replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;
}
