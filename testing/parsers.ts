import { isDeepStrictEqual, inspect } from "node:util";
import { cNames } from "../generator/backends/c/index.ts";
import { snakeCase } from "../generator/model/names.ts";
import { buildProgram, run } from "./compilers.ts";
import { importGenerated, type Generated, type GeneratedModule } from "./generated.ts";
import { plain, Python } from "./python.ts";

/** Chunks of a stream, and the moments at which the line goes quiet. */
export type Step = Uint8Array | "silence";

export interface Parsed {
  /** Each message that was delivered: its name, and its frame in hex. */
  frames: string[];
  counters: Record<"frames" | "skipped" | "damaged" | "unknown" | "refused", number>;
}

/** Runs streams through a format's C, TypeScript and Python parsers, and throws unless they agree. */
export class TwoParsers {
  private readonly generated: Generated;
  private readonly module: GeneratedModule;
  private readonly program: string;
  private readonly python: Python;

  private constructor(generated: Generated, module: GeneratedModule) {
    this.generated = generated;
    this.module = module;
    this.python = new Python(generated.compiled);
    this.program = buildProgram(generated, driver(generated));
  }

  static async of(generated: Generated): Promise<TwoParsers> {
    return new TwoParsers(generated, await importGenerated(generated));
  }

  /** Each stream gets a new parser. */
  parse(streams: Step[][], from?: string): Parsed[] {
    const sender = from === undefined ? 0 : this.generated.protocol.roles.indexOf(from) + 1;
    const text = (step: Step): string => (step === "silence" ? "-1" : [step.length, ...step].join(" "));
    const input = streams.map((steps) => `${steps.map(text).join(" ")} -2`).join("\n");
    const inC = run(this.program, [String(sender)], { input }).split("\n");
    return streams.map((steps, index) => {
      const parser = this.module.createParser(from);
      const found: { message: string; value: unknown }[] = steps.flatMap((step) =>
        step === "silence" ? parser.silence() : parser.feed(step),
      );
      const frames = found.map(
        ({ message, value }) => `${message}:${Buffer.from(this.module[`encode${message}`](value)).toString("hex")}`,
      );
      const expected = [...frames, ...Object.values(parser.counters)].join(" ");
      if (!isDeepStrictEqual(inC[index], expected))
        throw new Error(`The parsers disagree: ${inspect({ steps, inC: inC[index], expected })}`);
      const { messages } = this.generated.protocol;
      const values = found.map(({ message, value }) =>
        this.python.value(messages.find(({ name }) => name === message)!.type, value),
      );
      const counters = plain(Object.values(parser.counters));
      this.python.expect(
        "create_parser",
        () => [plain(steps), ...(from ? [from] : [])],
        { value: [values, counters] },
        "parse",
      );
      return { frames, counters: { ...parser.counters } };
    });
  }
}

function driver({ compiled, protocol }: Generated): string {
  const names = cNames(compiled);
  const { prefix: wp, PREFIX: WP } = names;
  const handlers = protocol.messages.map(
    ({ name }) => `static void on_${name}(void *context, const ${names.type(name)} *msg) {
      static uint8_t buf[${WP}_MAX_MESSAGE_SIZE];
      size_t len;
      assert(context == &s_parser && ${names.codec(name, "encode")}(msg, buf, sizeof buf, &len) == ${WP}_OK);
      printf("${name}:");
      for (size_t i = 0; i < len; i++) printf("%02x", buf[i]);
      printf(" ");
    }`,
  );
  return `#include <assert.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include "${wp}.h"
    static ${wp}_parser_t s_parser;
    static unsigned s_passed;
    ${handlers.join("\n")}
    static void passed_over(void *context, const uint8_t *frame, size_t len) { s_passed += len > 0; }
    static const ${wp}_parser_handlers_t s_handlers = {
      ${protocol.messages.map(({ name }) => `.on_${snakeCase(name)} = on_${name},`).join(" ")} .passed_over = passed_over,
    };
    int main(int argc, char **argv) {
      ${wp}_parser_init(&s_parser, atoi(argv[1]), &s_handlers, &s_parser);
      for (int size; scanf("%d", &size) == 1;) {
        const ${wp}_parser_counters_t *n = &s_parser.counters;
        uint8_t *chunk = malloc(size > 0 ? size : 1);
        for (int i = 0; i < size; i++) assert(scanf("%hhu", &chunk[i]) == 1);
        if (size >= 0) ${wp}_parser_feed(&s_parser, chunk, size);
        if (size == -1) ${wp}_parser_silence(&s_parser);
        free(chunk);
        if (size != -2) continue;
        assert(s_passed == n->unknown + n->refused);
        printf("%u %u %u %u %u\\n", n->frames, n->skipped, n->damaged, n->unknown, n->refused);
        s_passed = 0;
        ${wp}_parser_init(&s_parser, atoi(argv[1]), &s_handlers, &s_parser);
      }
    }`;
}
