#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";

/** @param {string} message */
function refuse(message) {
  console.error(`error: ${message}`);
  return process.exit(2);
}

if (parseInt(process.versions.node) < 20) refuse(`wirepact needs Node 20.19 or later, and this is ${process.version}.`);

// A command ends before deep inlining in the TypeScript compiler pays. On Node 20 and 22, less of it saves CPU.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");

const { main } = await import("./load.js").catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  const root = fileURLToPath(new URL("..", import.meta.url));
  return refuse(`wirepact's dependencies are not installed. Run npm install in ${root}`);
});

// A reader that has seen enough, such as `head`, closes the pipe. The command still finishes its work.
process.stdout.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code !== "EPIPE") throw error;
});

void main(process.argv.slice(2));
