import { CATALOGUE } from "../../generator/model/diagnostics/index.ts";
import { packagePath } from "../../generator/package-root.ts";

export const DIAGNOSTICS_PAGE = packagePath("docs/reference/diagnostics.md");
export const COMMAND = "node --import tsx scripts/diagnostics-page.ts";

export function diagnosticsPage(): string {
  const rows = Object.entries(CATALOGUE)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([code, { about }]) => `| \`${code}\` | ${about.replaceAll("|", "\\|")} |`);
  return `<!-- Written from generator/model/diagnostics/ by: ${COMMAND} -->

# Diagnostics

A mistake in a declaration, the config file, a snapshot or the output folder is reported with its place, a code, the
cause and a fix. One run reports all that it finds, writes nothing, and exits with 1.

\`\`\`
wirepact.config.json:2:3: error bad-config: protocol is not a known key.
  Fix: Did you mean "protocols"?
\`\`\`

| Code | Means |
|---|---|
${rows.join("\n")}
`;
}
