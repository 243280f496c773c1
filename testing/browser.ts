import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

/** The shell comes first, since the tests take half the time in it. */
const PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome.exe"];

/** Starts a headless Chromium, found on PATH. The caller closes it. */
export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`The browser tests need one of these on PATH: ${PROGRAMS.join(", ")}.`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
