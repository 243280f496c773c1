import type { Catalogue } from "./index.ts";

interface Obstacle {
  name: string;
  path: string;
  releases: string[];
  what: string;
  waysOut: string[];
}

/** In place of a label, for an older side of `diff` that no release holds. */
export const OLDER_SIDE = "";

const releaseText = (label: string): string => (label === OLDER_SIDE ? "the older side" : `release ${label}`);

/** What stands between the current declaration and a release. */
export const BRIDGES = {
  "no-bridge": {
    about: "A message, record or table has changed in a way that no bridge to a release can carry.",
    say: ({ name, path, releases, what, waysOut }: Obstacle) => ({
      cause: `${path ? `${name}.${path}` : name} cannot be bridged to release ${releases.join(", ")}. ${what}`,
      fix: waysOut.join("\nOr: "),
    }),
  },
  "name-reused": {
    about: "A name is used again, after an earlier release had it for something that was since removed or renamed.",
    say: (d: { subject: string; name: string; first: string; later?: string; renamed?: string | undefined }) => {
      const had = `The name ${d.name} had a meaning in ${releaseText(d.first)}`;
      if (d.later === undefined) {
        return {
          cause: `${had}, which is now called ${d.renamed}. In a record, ${d.subject} cannot take that name.`,
          fix: `Choose a name that ${releaseText(d.first)} does not have. Devices may be rolled back to it.`,
        };
      }
      const fate = d.renamed
        ? `which ${releaseText(d.later)} calls ${d.renamed}`
        : `which ${releaseText(d.later)} removed`;
      return {
        cause: `${had}, ${fate}. Its old values would be read as ${d.subject}.`,
        fix: d.renamed
          ? `Keep ${d.name} among the former names of ${d.renamed}, and of nothing else. Or retire ${releaseText(d.first)}.`
          : `Choose another name, and list ${d.name} as removed. If it is back with the same meaning, say so: give it ${d.name} as its former name, with .formerly().`,
      };
    },
  },
  "ambiguous-rename": {
    about: "A release has two names of one field, member or arm, as when names are swapped or merged.",
    say: (d: { subject: string; ignored: string; taken: string; release: string }) => ({
      cause: `${d.subject} is said to have been ${d.ignored}, but ${releaseText(d.release)} has both ${d.ignored} and ${d.taken}, and ${d.taken} would be read.`,
      fix: "Names cannot be swapped: choose new ones. Nor can two be merged: list one as removed. If both were its own names, put the newer first.",
    }),
  },
  "not-removed": {
    about: "A name is listed as removed, and yet its old values would be read.",
    say: (d: { subject: string; name: string; release: string }) => ({
      cause: `${d.name} is listed as removed, but it had a meaning in ${releaseText(d.release)}, and its values would be read as ${d.subject}.`,
      fix: `If the meaning is new, choose a name that no release has. If it is the same, take ${d.name} out of removed.`,
    }),
  },
  "no-common-transport": {
    about: "A release whose messages are still supported has none of the current transports.",
    say: (d: { release: string; transports: string[] }) => ({
      cause: `Release ${d.release} speaks only ${d.transports.join(" and ")}, so its peers could no longer connect.`,
      fix: `Keep ${d.transports[0]} among the transports, or give those peers up with \`wirepact retire ${d.release}\`.`,
    }),
  },
  "protocol-renamed": {
    about: "A protocol has a new name, and would leave its releases and its stored records behind.",
    say: (d: { name: string; former: string; releases: string[]; from: string; to: string }) => ({
      cause: `${d.name} seems to be the protocol whose releases (${d.releases.join(", ")}) are in ${d.from}. It would lose them, its peers and what devices have stored.`,
      fix: `To keep them, give protocol() the option formerly: "${d.former}". To give them up, delete ${d.from}. If this is another protocol, make the folder ${d.to}.`,
    }),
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
