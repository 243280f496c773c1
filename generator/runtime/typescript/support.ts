// For the type check alone: in generated code, these are in the same module as the link.
/* eslint-disable no-restricted-imports */
export { checkBytes, WireError, type OwnBytes } from "../../backends/typescript/support/codec.ts";
export { crc32 } from "../../backends/typescript/support/records.ts";
