import { execFile } from "node:child_process";
import { pythonWith } from "../../../../scripts/lib/python-tools.js";

/** Runs a tool such as pytest, and rejects with its output if it fails. TEST_PYTHON names another interpreter that has the tools. */
export function runTool(cwd: string, args: string[], env: Record<string, string> = {}): Promise<string> {
  const options = { cwd, env: { ...process.env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1", ...env } };
  return new Promise((resolve, reject) =>
    execFile(process.env.TEST_PYTHON ?? pythonWith(), ["-m", ...args], options, (error, stdout, stderr) =>
      error ? reject(new Error(`${args.join(" ")}\n${stdout.slice(-8000)}${stderr.slice(-2000)}`)) : resolve(stdout),
    ),
  );
}

export const PYTEST = ["pytest", "-q", "-W", "error", "-p", "no:cacheprovider", "--tb=short"];
