import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";

/** Runs a server until it has printed an address that matches. */
export async function serving(cwd, args, announcement = /Page: +(\S+)[^]*Ctrl-C/) {
  const child = spawn(process.execPath, args, { cwd });
  const ended = once(child, "exit");
  let output = "";
  const url = await new Promise((resolve, reject) => {
    const hear = (text) => {
      output += stripVTControlCharacters(String(text));
      if (announcement.test(output)) resolve(announcement.exec(output)[1]);
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    ended.then(() => reject(new Error(output)));
  });
  return { url, output: () => output, stop: () => (child.kill(), ended) };
}

export function edit(root, path, before, after) {
  const text = readFileSync(join(root, path), "utf8");
  if (!text.includes(before)) throw new Error(`${path} does not have ${before}`);
  writeFileSync(join(root, path), text.replace(before, after));
}

export async function tabAt(browser, url) {
  const page = await browser.newPage();
  await page.goto(url);
  return page;
}

export const shows = (scope, text) => scope.getByText(text).first().waitFor();
export const holds = (page, selector, property, wanted) =>
  page.waitForFunction(([a, b, c]) => document.querySelector(a)?.[b] === c, [selector, property, wanted]);
