import type { Catalogue } from "./index.ts";

/** What stands in the way of `release`, `retire` or `diff`. */
export const RELEASES = {
  "release-exists": {
    about: "`release` was given a label that is taken, in the same or another letter case.",
    say: (d: { name: string; label: string }) => ({
      cause: `${d.name} has already had a release ${d.label}, and a release is never overwritten.`,
      fix: "Choose another label.",
    }),
  },
  "bad-release-file": {
    about: "A file among the releases is not named by a label, repeats another's label, or holds another protocol.",
    say: (d: { problem: string }) => ({
      cause: `This file cannot be a release: ${d.problem}.`,
      fix: "Rename it, or move it out of this folder. A renamed protocol keeps its first folder, with the option formerly.",
    }),
  },
  "invalid-snapshot": {
    about: "A snapshot has the right shape, but says something that a declaration may not.",
    say: (d: { cause: string }) => ({
      cause: `The snapshot is damaged. ${d.cause}`,
      fix: "Restore the file from version control.",
    }),
  },
  "bad-retirement": {
    about:
      "`retired.json` is damaged, is in a newer format, or names a message, record or table that its release lacks.",
    say: (d: { path: string; problem: string; isNewer?: boolean }) => ({
      cause: `The list of retirements cannot be used: ${d.path} ${d.problem}.`,
      fix: d.isNewer ? "Upgrade wirepact." : "Correct it here, or restore the file from version control.",
    }),
  },
} satisfies Catalogue;
