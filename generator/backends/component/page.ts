// A page's files as C for esp_http_server.
import { createHash } from "node:crypto";
import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import { template } from "../shared/templates.ts";

/** Marks the files that a later run may replace. */
export const PAGE_BANNER = "/* Embedded by wirepact. Do not edit. */";

const EXTENSIONS = {
  "text/html; charset=utf-8": "html htm",
  "text/javascript; charset=utf-8": "js mjs cjs ts mts tsx jsx",
  "text/css; charset=utf-8": "css",
  "text/plain; charset=utf-8": "txt md",
  "text/csv; charset=utf-8": "csv",
  "application/json": "json",
  "application/manifest+json": "webmanifest",
  "application/pdf": "pdf",
  "application/wasm": "wasm",
  "application/xml": "xml",
  "audio/mpeg": "mp3",
  "audio/ogg": "ogg opus",
  "audio/wav": "wav",
  "font/otf": "otf",
  "font/ttf": "ttf",
  "font/woff": "woff",
  "font/woff2": "woff2",
  "image/avif": "avif",
  "image/gif": "gif",
  "image/jpeg": "jpg jpeg",
  "image/png": "png",
  "image/svg+xml": "svg",
  "image/webp": "webp",
  "image/x-icon": "ico",
  "video/mp4": "mp4",
  "video/webm": "webm",
};

export function typeOf(path: string): string {
  const extension = posix.extname(path).slice(1).toLowerCase();
  const known = Object.entries(EXTENSIONS).find(([, extensions]) => extensions.split(" ").includes(extension));
  return known?.[0] ?? "application/octet-stream";
}

/** `files` are by their path on the server, such as "/index.html". `size` is what they take in flash. */
export function renderPage(
  files: Map<string, Buffer>,
  options: { name: string; spa: boolean },
): { source: string; header: string; size: number } {
  const stored = [...files].map(([path, plain], body) => {
    const gzipped = gzipSync(plain, { level: 9 });
    const bytes = gzipped.length < plain.length ? gzipped : plain;
    return { path, body, bytes, size: bytes.length, isGzipped: bytes === gzipped, etag: hashOf(bytes) };
  });
  // An HTML file's tag covers every file, so that an open page needs to ask only about itself.
  const whole = hashOf(JSON.stringify(stored.map(({ path, etag }) => [path, etag])));
  const routes = stored.flatMap((file) => {
    const type = typeOf(file.path);
    const isHtml = type.startsWith("text/html");
    const short = file.path.replace(/(?<=\/)index\.html$|\.html$/, "");
    const paths = files.has(short) ? [file.path] : [file.path, short];
    return paths.map((path) => ({ ...file, path: literal(path), type, etag: isHtml ? whole : file.etag }));
  });
  const bodies = stored.map(({ bytes }) => (bytes.join() || "0").replace(/(\d+,){30}/g, "$&\n"));
  const view = { ...options, banner: PAGE_BANNER, routes, bodies };
  return {
    source: template("component", "page.c", view),
    header: template("component", "page.h", view),
    size: stored.reduce((sum, { size }) => sum + size, 0),
  };
}

function hashOf(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 16);
}

function literal(text: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = Buffer.from(text).toString("latin1");
  return `"${bytes.replace(/[^\w./-]/g, octal)}"`;
}
