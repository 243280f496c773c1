import { generate } from "../../../../testing/generated.ts";
import { endsOf } from "./ends.ts";

/** One version of a small protocol, which knows the `frozen` ones by their labels. */
export async function release(
  { name = "rel", formerly = name, state = "{ a: u8 }", more = "", heartbeat = "{}" },
  frozen = {},
) {
  const source = `
    const both = { from: ["device", "page"], to: ["device", "page"] } as const;
    const up = { from: "page", to: "device" } as const;
    export const State = message({ id: 1, ...both, fields: ${state} });
    export const Get = message({ id: 2, ...up, fields: {}, reply: State });
    export const Ping = message({ id: 3, ...up, fields: {} });
    export const Stored = message({ id: 5, from: "device", to: "page", fields: { size: u8 } });
    export const Upload = message({ id: 4, ...up, fields: { data: bytes(9) }, reply: Stored, evenOnMismatch: true });
    ${more}
    export default protocol({
      name: "${name}", formerly: "${formerly}", roles: ["device", "page"], transports: ["serial", "websocket", "packet"], heartbeat: ${heartbeat},
    });`;
  return endsOf(
    await generate(
      source,
      Object.entries(frozen).map(([label, { protocol }]) => ({ label, protocol })),
    ),
  );
}

export const first = await release({});

export const EXTRA = "export const Extra = message({ id: 6, ...both, fields: {} });";
export const SECOND = { state: "{ a: u8, b: u16.default(7) }", more: EXTRA };
