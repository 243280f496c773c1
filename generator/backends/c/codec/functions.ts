import type { Layout } from "../../../compile.ts";
import type { CNames } from "../../../naming/c.ts";
import { definition } from "../context.ts";
import { CDecoder } from "./decoder.ts";
import { CEncoder } from "./encoder.ts";
import type { CodecOptions } from "./printer.ts";

export function encoderSignature(name: string, type: string, names: CNames): string {
  return `${names.errorType} ${name}(const ${names.type(type)} *msg, uint8_t *buf, size_t cap, size_t *len)`;
}

export function decoderSignature(name: string, type: string, names: CNames): string {
  return `${names.errorType} ${name}(${names.type(type)} *msg, const uint8_t *buf, size_t len)`;
}

export function encoder(signature: string, layout: Layout, options: CodecOptions): string {
  return definition(signature, new CEncoder(layout.encode, options).print());
}

export function decoder(signature: string, layout: Layout, options: CodecOptions): string {
  return definition(signature, new CDecoder(layout.decode, options).print());
}
