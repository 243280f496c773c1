// For the type check alone: in generated code, these are in the same module as the link.
export { checkBytes, WireError, type OwnBytes } from "./support/codec.ts";
export { crc32 } from "./support/records.ts";
