// Runs commands for `wirepact()` in cli.ts, which sleeps until each answer is posted.
import { inspect } from "node:util";
import { workerData } from "node:worker_threads";

/** @type {{ port: import("node:worker_threads").MessagePort; answered: Int32Array }} */
const { port, answered } = workerData;
const printed = { stdout: "", stderr: "" };

for (const name of /** @type {const} */ (["stdout", "stderr"])) {
  process[name].write = (chunk) => {
    printed[name] += Buffer.from(chunk).toString();
    return true;
  };
}

/** @param {{ status: number } | { crash: string }} result */
function answer(result) {
  port.postMessage({ ...result, ...printed });
  printed.stdout = printed.stderr = "";
  process.exitCode = 0;
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

process.on("uncaughtException", (error) => answer({ crash: inspect(error) }));

const { main } = await import("../bin/load.js");
port.on("message", (args) => void main(args).then(() => answer({ status: Number(process.exitCode ?? 0) })));
answer({ status: 0 });
