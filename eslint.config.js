import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** Data flows one way through the generator: each folder may import only those listed for it. */
const MAY_IMPORT = {
  model: [],
  frontend: ["model"],
  lower: ["model"],
  codec: ["model", "runtime"],
  checks: ["model", "lower", "codec", "naming"],
  naming: ["model"],
  evolution: ["model", "codec"],
  backends: ["model", "naming", "lower", "codec", "evolution", "runtime"],
  runtime: [],
};
const FOLDERS = [...Object.keys(MAY_IMPORT), "cli"];

const flow = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const forbidden = FOLDERS.filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${forbidden.join("|")})/`, message: "Data flows one way." }];
  if (folder !== "frontend") patterns.push({ regex: "^ts-morph$", message: "Only the front end knows ts-morph." });
  return {
    files: [`generator/${folder}/**/*.ts`],
    ignores: ["**/test/**"],
    rules: { "no-restricted-imports": ["error", { patterns }] },
  };
});

export default defineConfig(
  { ignores: ["**/build/"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      "no-undef": "off",
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-non-null-assertion": "off",
      "@typescript-eslint/consistent-type-imports": "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.ts"],
    ignores: ["**/test/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  // A generated codec declares its cursor before it knows whether the cursor will move.
  { files: ["generated/**"], rules: { "prefer-const": "off" } },
  flow,
);
