import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import PACKAGE from "../package.json" with { type: "json" };
import { packagePath } from "../generator/package-root.ts";
import { succeedIn } from "./cli.ts";
import { scratch } from "./scratch.ts";

let installed: { folder: string; files: string[] } | undefined;

/** The tarball, unpacked in a node_modules that has only its declared dependencies. */
export function installedPackage(): NonNullable<typeof installed> {
  if (installed) return installed;
  const root = scratch();
  const { stdout } = succeedIn(packagePath(), ["npm", "pack", "--json", "--pack-destination", root]);
  const [{ filename, files }] = JSON.parse(stdout) as [{ filename: string; files: { path: string }[] }];
  const folder = join(root, "node_modules", "wirepact");
  mkdirSync(folder, { recursive: true });
  succeedIn(folder, ["tar", "xzf", join(root, filename), "--strip-components=1"]);
  linkModules(root, Object.keys(PACKAGE.dependencies));
  return (installed = { folder, files: files.map(({ path }) => path) });
}

/** Gives a folder some of this checkout's packages. */
export function linkModules(root: string, names: string[]): void {
  for (const name of names) {
    mkdirSync(dirname(join(root, "node_modules", name)), { recursive: true });
    symlinkSync(packagePath("node_modules", name), join(root, "node_modules", name));
  }
}
