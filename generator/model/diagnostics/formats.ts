import type { Catalogue } from "./index.ts";

const worded = (problem: { cause: string; fix: string }): typeof problem => problem;

/** Mistakes in declaring an external format. */
export const FORMATS = {
  "needs-format": {
    about: "A builder for external formats is used in a protocol that is not one, or outside its messages.",
    say: ({ what, record }: { what: string; record?: string }) =>
      record
        ? {
            cause: `${what} is for an external format, and ${record} is no message of one.`,
            fix: `Give ${record} a type without it.`,
          }
        : {
            cause: `${what} is for an external format.`,
            fix: "Add format: {} to the protocol's options, which then has no link and no bridges. Or remove this.",
          },
  },
  "bad-form": {
    about:
      'A constant, a length, a tag, an order, a position, a selector or a value for "not available" cannot be what it says.',
    say: worded,
  },
  "bad-envelope": {
    about: "An envelope's parts do not fit together, or a message does not fit in it.",
    say: worded,
  },
  "ambiguous-frame": {
    about: "Nothing in a frame tells two messages apart.",
    say: ({ first, second }: { first: string; second: string }) => ({
      cause: `${first} and ${second} can have the same sender, envelope, id and size.`,
      fix: "Give them different ids, senders or sizes, or a constant() at the same place with different values.",
    }),
  },
  overlap: {
    about: "Two fields of a CAN message take the same bit in the same frame.",
    say: ({ first, second, bit }: { first: string; second: string; bit: number }) => ({
      cause: `${second} takes bit ${bit}, which ${first} already has.`,
      fix: "Correct a position, an order or a width. If they take turns, give each a when() with other numbers.",
    }),
  },
  "duplicate-can-id": {
    about: "Two CAN messages have the same id, in the same width.",
    say: ({ first, second, id }: { first: string; second: string; id: string }) => ({
      cause: `${second} has the id 0x${id}, which ${first} already has.`,
      fix: "Change one id, or make them one message whose fields a selector tells apart, with when().",
    }),
  },
} satisfies Catalogue;
