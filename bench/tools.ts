import { packagePath } from "../generator/package-root.ts";

export const benchPath = (...parts: string[]): string => packagePath("bench", ...parts);

export const WIREPACT = packagePath("bin", "wirepact.js");
