import { lowerStrings } from "../lower/strings/index.ts";
import { distinct, type Diagnostic } from "../model/diagnostics/index.ts";
import type { Protocol } from "../model/protocol.ts";
import { checkCan } from "./formats/can.ts";
import { checkEnvelopes } from "./formats/envelopes.ts";
import { checkForms, checkFormsAllowed } from "./formats/forms.ts";
import { checkFrames } from "./formats/frames.ts";
import { checkLink, checkLinkOptions, checkServices } from "./link.ts";
import { checkMachines } from "./machines/index.ts";
import { checkIds, checkReplies, checkRoles } from "./messages.ts";
import { checkIdentifiers, checkNames, checkProtocolName, checkRecordNames, checkStoredForms } from "./names.ts";
import { checkShapes, checkSizes } from "./shapes.ts";
import { checkConstants, checkIgnoredModifiers, checkModifiers, checkTables } from "./values.ts";

type Pass = (protocol: Protocol) => Iterable<Diagnostic>;

/** Every pass of a stage runs. The next stage runs only if they found nothing, so it may rely on a sound model. */
const STAGES: Pass[][] = [
  [
    checkProtocolName,
    checkLinkOptions,
    checkServices,
    checkIdentifiers,
    checkIds,
    checkRoles,
    checkReplies,
    checkRecordNames,
    checkConstants,
    checkShapes,
    checkFormsAllowed,
    checkForms,
    checkSizes,
    checkModifiers,
    checkIgnoredModifiers,
    checkTables,
  ],
  [checkStrings, checkMachines, checkNames, checkStoredForms, checkLink, checkEnvelopes, checkCan],
  [checkFrames],
];

/** A release cannot be changed, so it is not held to rules that may have come after it and that no bridge relies on. */
const SOURCE_ONLY: Pass[] = [checkProtocolName, checkIgnoredModifiers, checkStoredForms];

export function checkProtocol(protocol: Protocol, origin: "source" | "snapshot" = "source"): Diagnostic[] {
  const skipped = origin === "snapshot" ? SOURCE_ONLY : [];
  for (const passes of STAGES) {
    const found = passes.filter((pass) => !skipped.includes(pass)).flatMap((pass) => [...pass(protocol)]);
    if (found.length > 0) return distinct(found);
  }
  return [];
}

/** A text is sound if it can be lowered, so lowering finds the mistakes. */
export function checkStrings(protocol: Protocol): Diagnostic[] {
  return lowerStrings(protocol).diagnostics;
}
