/**
 * The errors of generated code, in the order of their numbers in C. `<name>_err_name()` and a `WireError`'s `code`
 * both give these names.
 */
export const ERRORS = {
  WRONG_ID: "The bytes hold another message.",
  TRUNCATED: "The bytes end too early.",
  EXTRA_BYTES: "Bytes follow the end of the message.",
  PADDING: "A padding bit is set.",
  OUT_OF_RANGE: "A number is outside its range.",
  TOO_LONG: "A list or a text is longer than its limit.",
  UNKNOWN_MEMBER: "An enum has no such member.",
  UNKNOWN_ARM: "A union has no such arm.",
  BAD_TEXT: "Text is not UTF-8, or holds U+0000.",
  WRONG_TYPE: "A TypeScript value does not have the declared shape.",
  NO_ROOM: "The buffer is too small.",
  UNSUPPORTED: "The other side's release cannot carry this message or value.",
  UNKNOWN_LAYOUT: "The bytes carry a fingerprint that this release does not know.",
  DAMAGED: "The checksum is wrong.",
  UNKNOWN_EVENT: "A machine has no such event.",
  QUEUE_FULL: "A queue has no room left.",
  WRONG_ROLE: "The role may not send or receive this message.",
  LINK_DOWN: "The link is not up.",
  MISMATCH: "The two sides disagree on a layout that neither can bridge.",
  TIMEOUT: "No reply came in time.",
  WRONG_CONSTANT: "A constant, such as a sync byte or a footer, has another value.",
  BAD_LENGTH: "A length or a count does not agree with what it measures.",
  MISSING_HOOK: "A machine was not given an action or a guard that it uses.",
  NOT_STARTED: "The machine has not started.",
  FAILED: "The other side failed the request, with its declared error.",
  DECLINED: "The other side's handler declined the request, or could not answer.",
  NO_HANDLER: "The other side has no handler for the request.",
  MALFORMED: "The other side could not decode the request.",
  BUSY: "The other side had no room for the reply, or is still busy with another such request.",
  STALE: "The state has changed, so that the write no longer means what its author saw.",
  ABORTED: "The sender gave up the transfer.",
  WRONG_SELECTOR: "A field is absent though its selector calls for it, or present though it does not.",
} as const;

export type ErrorCode = keyof typeof ERRORS;
