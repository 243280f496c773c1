// The embedded page's C runs on a FAKE of the few calls of esp_http_server that it makes. It is not an ESP-IDF build.
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { launchChromium } from "../../../testing/browser.ts";
import { succeedIn, wirepact, writesOf } from "../../../testing/cli.ts";
import { SANITIZERS } from "../../../testing/compilers.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { packagePath } from "../../package-root.ts";

const FAKE = {
  "esp_http_server.h": `#include <stdio.h>
    #include <sys/types.h>
    typedef int esp_err_t, httpd_err_code_t, httpd_handle_t;
    enum { ESP_OK, ESP_ERR_NOT_FOUND, HTTP_GET, HTTP_HEAD, HTTP_POST, HTTPD_404_NOT_FOUND };
    typedef struct { int method; const char *uri, *cached; } httpd_req_t;
    typedef struct { const char *uri; int method; esp_err_t (*handler)(httpd_req_t *); } httpd_uri_t;
    extern esp_err_t (*unmatched)(httpd_req_t *, httpd_err_code_t);
    #define httpd_register_uri_handler(server, route) ((void)server, (void)(route), ESP_OK)
    #define httpd_register_err_handler(server, code, handler) (unmatched = handler, ESP_OK)
    #define httpd_req_get_hdr_value_str(r, name, value, size) (snprintf(value, size, "%s", r->cached) >= (int)size)
    #define httpd_resp_set_hdr(r, name, value) fprintf(stderr, "%s: %s\\n", name, value)
    #define httpd_resp_set_status(r, status) httpd_resp_set_hdr(r, "status", status)
    #define httpd_resp_set_type(r, type) httpd_resp_set_hdr(r, "Content-Type", type)
    esp_err_t httpd_resp_send(httpd_req_t *request, const char *bytes, ssize_t size);`,
  "main.c": `#include "page.h"
    esp_err_t (*unmatched)(httpd_req_t *, httpd_err_code_t);
    esp_err_t httpd_resp_send(httpd_req_t *r, const char *bytes, ssize_t size) {
      return r && bytes && fwrite(bytes, 1, (size_t)size, stdout) != (size_t)size;
    }
    int main(int count, char **words) {
      httpd_req_t r = {*words[1] == 'G' ? HTTP_GET : *words[1] == 'H' ? HTTP_HEAD : HTTP_POST, words[2], words[3]};
      return page_serve(count) || unmatched(&r, HTTPD_404_NOT_FOUND);
    }`,
};

/** Embeds and compiles `web/`, and gives a function that makes one request. */
function firmwareOf(root, ...options) {
  const { status, output } = wirepact(root, "embed", "web", "--out", "page.c", ...options);
  assert.is(status, 0, output);
  const strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"];
  succeedIn(root, ["gcc", ...strict, ...SANITIZERS, "-I.", "page.c", "main.c", "-o", "firmware"]);
  return (uri, cached = "", method = "GET") => {
    const { stdout: sent, stderr, status: exit } = spawnSync(join(root, "firmware"), [method, uri, cached]);
    assert.is(exit, 0, String(stderr));
    const lines = String(stderr).trim().split("\n");
    const { status: line, ...headers } = Object.fromEntries(lines.map((each) => each.split(": ")));
    const body = headers["Content-Encoding"] && sent.length > 0 ? gunzipSync(sent) : sent;
    return { status: parseInt(line), headers, sent, body };
  };
}

const STYLE = "p { color: red }\n".repeat(99);
const ODD = `é "??/ 100% */a.txt`;

test("a built folder is served whole, with types and tags, and without what is not for a browser", () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`web/assets/${at}.js`, `f(${at})`]));
  const hidden = ["web/.env", "web/node_modules/a.js", "web/a.css.map", "web/a.css.gz", "web/device.ts"];
  const root = scratch({
    ...FAKE,
    ...many,
    ...Object.fromEntries(hidden.map((path) => [path, "hidden"])),
    ...{ "web/index.html": "top", "web/help/index.html": "help", "web/setup.html": "setup", "web/a.css": STYLE },
    ...{ "web/empty": "", [`web/${ODD}`]: "odd" },
  });
  const picture = randomBytes(5000);
  writeFileSync(join(root, "web/a.PNG"), picture);
  const get = firmwareOf(root);

  const paths = ["/", "/?a=b.c", "/index.html", "/help/", "/setup", "/assets/39.js", "/empty"];
  assert.equal(
    [...paths, `/${ODD.split("/").map(encodeURIComponent).join("/")}`].map((path) => String(get(path).body)),
    ["top", "top", "top", "help", "setup", "f(39)", "", "odd"],
  );
  for (const path of [...hidden.map((each) => each.slice(3)), "/a", "/a.css%00", "/%", "/%2"])
    assert.is(get(path).status, 404, path);
  assert.is(get("/", "", "POST").status, 404);

  const { headers, sent, body } = get("/a.css");
  assert.equal([headers["Content-Type"], String(body), sent.length < 99], ["text/css; charset=utf-8", STYLE, true]);
  assert.equal([get("/a.PNG").headers["Content-Type"], get("/a.PNG").sent], ["image/png", picture]);
  const answers = [get("/a.css", `"x", W/${headers.ETag}`), get("/a.css", "", "HEAD"), get("/", headers.ETag)];
  assert.equal(
    answers.map((answer) => `${answer.status} ${answer.body}`),
    ["304 ", "200 ", "200 top"],
  );

  const before = writesOf(root);
  wirepact(root, "embed", "web", "--out", "page.c");
  assert.equal(writesOf(root), before);
  const spa = firmwareOf(root, "--spa");
  assert.equal([String(spa("/v1.0/rooms?a=b.c").body), spa("/assets/gone.js").status], ["top", 404]);
});

test("an open page and a restored one learn of a newer page, though only a script has changed", async () => {
  const script = (
    version,
  ) => `import { onNewerPage } from ${JSON.stringify(packagePath("generator/runtime/typescript/page.ts"))};
    document.title = "${version}" as string;
    const subscribe = (listener) => ((window.connect = () => listener({ phase: "up" })), () => {});
    onNewerPage({ status: { subscribe } }, () => (document.title += " is old"));`;
  const html = '<!-- <script src="gone.ts"> --><script type=module src="./page.js?1"></script>';
  const root = scratch({ ...FAKE, "web/index.html": html, "web/page.ts": script(1), "web/gone.ts": "(" });
  let get = firmwareOf(root);
  const server = createServer(({ url, headers: asked, method }, response) => {
    const { status, headers, sent } = get(url, asked["if-none-match"], method);
    response.writeHead(status, headers).end(sent);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const connect = async () => {
      await Promise.all([
        page.waitForResponse((each) => each.request().method() === "HEAD"),
        page.evaluate("connect()"),
      ]);
      await page.evaluate("fetch('/none')");
      return page.title();
    };
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    assert.is(await connect(), "1");
    writeFiles(root, { "web/page.ts": script(2) });
    get = firmwareOf(root);
    assert.is(await connect(), "1 is old");
    await page.goto("about:blank");
    await page.goBack();
    assert.is(await connect(), "1 is old");
    await page.reload();
    assert.is(await connect(), "2");
  } finally {
    await browser.close();
    server.close().closeAllConnections();
  }
});

test("embed names a page that is not built, a mistake in a script, and a file that is not its own", () => {
  const root = scratch({ "web/index.html": '<script src="a.ts"></script>', "web/a.ts": "let;let(", "mine.h": "" });
  const embed = (folder, out) => wirepact(root, "embed", folder, "--out", out).stderr;
  assert.match(embed("dist", "page.c"), "no folder at dist");
  assert.match(embed("web", "my-page.c"), "such as page.c");
  assert.match(embed("web", "page.c"), /a\.ts:1:\d+: error bundle-error/);
  rmSync(join(root, "web/a.ts"));
  assert.match(embed("web", "mine.c"), "mine.h is not wirepact's");
});

test.run();
