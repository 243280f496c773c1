// Writes docs/reference/diagnostics.md from the catalogue: node --import tsx scripts/diagnostics-page.ts
import { writeFileSync } from "node:fs";
import { DIAGNOSTICS_PAGE, diagnosticsPage } from "./lib/diagnostics-page.ts";

writeFileSync(DIAGNOSTICS_PAGE, diagnosticsPage());
