import type { Plugin } from "vite";

export interface Options {
  /** The declaration. By default, each one in wirepact.config.json. */
  entry?: string | undefined;
  /** The address of a real device, to use in place of the stand-in. */
  device?: string | undefined;
  /** Where the page opens its WebSocket: "/ws" by default. */
  path?: string | undefined;
}

/** Keeps the generated code current and, in Vite's server, runs a stand-in for the device and the panel. */
export default function wirepact(options?: Options): Plugin;
