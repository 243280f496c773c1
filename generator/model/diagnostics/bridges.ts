import type { Catalogue } from "./index.ts";

interface Obstacle {
  kind: string;
  name: string;
  path: string;
  releases: string[];
  what: string;
  waysOut: string[];
}

/** What stands between the current declaration and a release. */
export const BRIDGES = {
  "no-bridge": {
    about: "A message, record or table has changed in a way that no bridge to a release can carry.",
    say: ({ kind, name, path, releases, what, waysOut }: Obstacle) => {
      const commands = releases.map((label) => `\`wirepact retire ${label} --only ${name}\``).join(" and ");
      const loss = kind === "record" ? "give up what devices have stored in it" : `end support for that ${kind}`;
      return {
        cause: `${path ? `${name}.${path}` : name} cannot be bridged to release ${releases.join(", ")}. ${what}`,
        fix: [...waysOut, `Or ${loss}, with ${commands}.`].join(" "),
      };
    },
  },
  "unclear-default": {
    about: "A removed field had different defaults in releases whose peers cannot be told apart.",
    say: ({ name, field, releases }: { name: string; field: string; releases: string[] }) => ({
      cause: `The releases ${releases.join(", ")} have the same layout of ${name}, but different defaults for the removed field ${field}.`,
      fix: `Add removed: { ${field}: value }, with the value that all of them should get.`,
    }),
  },
  "other-root": {
    about: "The output has bridges to releases that cannot be seen from the current folder.",
    say: ({ folder, root, lost }: { folder: string; root: string; lost: string[] }) => ({
      cause: `${folder} was generated from ${root}, with the releases ${lost.join(", ")}. From here their bridges would be lost.`,
      fix: "Run wirepact in that folder. If the project has moved, bring its schemas folder along.",
    }),
  },
  "fingerprint-collision": {
    about: "Two different layouts have the same fingerprint, by a chance of one in four billion.",
    say: ({ first, second }: { first: string; second: string }) => ({
      cause: `A layout of ${first} and another layout of ${second} have the same fingerprint.`,
      fix: `Change anything in ${first} that its fingerprint covers, such as a field's name.`,
    }),
  },
} satisfies Catalogue;
