// Bundles the device's thread, and starts it.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { packagePath } from "../../package-root.ts";
import { bundleWatched } from "./bundles.ts";
import type { FromThread, Setup } from "./thread/context.ts";

const START_SECONDS = 10;

export interface Launch {
  setup: Setup;
  /** The paths of the generated module and, if they are to run, of the handlers. */
  generated: string;
  handlers: string | undefined;
  /** Hears of each file that the thread was made from. */
  onInput(file: string): void;
  onMessage(message: FromThread): void;
}

/** Resolves once the thread is ready. It rejects with what the handlers threw while they started. */
export async function launch({ setup, generated, handlers, onInput, onMessage }: Launch): Promise<Worker> {
  const contents = [
    `import { run } from ${JSON.stringify(packagePath("generator", "cli", "dev", "thread", "main.ts"))};`,
    `import * as generated from ${JSON.stringify(generated)};`,
    handlers ? `import * as handlers from ${JSON.stringify(handlers)};` : "const handlers = undefined;",
    "run(generated, handlers);",
  ].join("\n");
  const outfile = join(setup.folder, "thread.mjs");
  const [bundle] = await bundleWatched(
    { stdin: { contents, resolveDir: setup.folder }, outfile, platform: "node", packages: "external", tsconfigRaw: {} },
    onInput,
  );
  mkdirSync(setup.folder, { recursive: true });
  writeFileSync(outfile, bundle!.text);

  const worker = new Worker(outfile, { workerData: setup, execArgv: ["--enable-source-maps"] });
  return new Promise((resolve, reject) => {
    let isReady = false;
    const fail = (error: unknown): void => {
      clearTimeout(timer);
      void worker.terminate();
      if (isReady) onMessage({ is: "fault", error });
      else reject(error);
    };
    const timer = setTimeout(fail, START_SECONDS * 1000, `It did not start within ${START_SECONDS} seconds.`);
    worker.on("error", fail).on("exit", () => fail("It has ended."));
    worker.on("message", (message: FromThread) => {
      onMessage(message);
      if (message.is !== "ready") return;
      isReady = true;
      clearTimeout(timer);
      resolve(worker);
    });
  });
}
