export { vitePlugin as default } from "./load.js";
