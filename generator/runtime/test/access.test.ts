// The recipe of docs/guides/access.md, on a FAKE of ESP-IDF whose TLS encrypts nothing.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocket } from "ws";
import { typeErrors } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { blocksOf } from "../../../testing/manual.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { buildOnFake } from "./support/fake-idf/build.ts";

const [declaration, recipe, page] = blocksOf("docs/guides/access.md").map(({ code }) => code);
const generated = await generate(await protocolOf({ "protocol.ts": declaration }));
const lamp = await importGenerated(generated);
const program = buildOnFake(
  generated,
  `${recipe}
  int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    start_link(argv[1], "", "");
    for (unsigned ticks; scanf("%u", &ticks) == 1;) fake_advance(ticks);
    lamp_link_httpd_stop(&s_httpd);
  }`,
);

async function withDevice(password, body) {
  const firmware = spawn(program, [password], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(firmware.stdout)[Symbol.asyncIterator]();
  const printed = async () => (await lines.next()).value;
  const url = `ws://127.0.0.1:${await printed()}/ws`;
  /** Runs `use` on a new connection. The page's clock stands still. */
  const visit = async (use, headers = {}) => {
    const socket = new WebSocket(url, { headers });
    const link = lamp.createLink([lamp.guestRole, lamp.adminRole]);
    const side = new lamp.WireWebSocket(link, 0);
    socket.on("message", (bytes) => side.receive(bytes, 0)).on("close", () => side.closed());
    // The last connection may not have freed its link yet.
    if (
      await once(socket, "open").then(
        () => false,
        () => true,
      )
    )
      return visit(use, headers);
    link.core.wake = () => {
      for (let packet = side.next(); packet; packet = side.next()) socket.send(packet);
    };
    link.core.wake();
    try {
      await link.whenUp();
      return await use(link);
    } finally {
      socket.terminate();
    }
  };
  const attempt = (guess) =>
    visit((link) =>
      link.send.SignIn({ password: guess }).then(
        () => link.role,
        (error) => error.detail,
      ),
    );
  try {
    await body({ visit, attempt, printed, advance: (ms) => firmware.stdin.write(`${ms}\n`) });
  } finally {
    firmware.stdin.end();
    assert.equal(await once(firmware, "exit"), [0, null]);
  }
}

test("the manual's sign-in limits attempts across connections", () =>
  withDevice("sesame", async ({ attempt, advance }) => {
    for (const guess of ["", "sesam", "sesame!", "Sesame"]) assert.is(await attempt(guess), "WrongPassword");
    assert.equal([await attempt("sesame"), await attempt("x")], ["admin", "WrongPassword"]);
    assert.equal([await attempt("x"), await attempt("sesame")], ["TooManyAttempts", "TooManyAttempts"]);
    // In steps that no connection's timeout notices. The device reads them in its own time.
    let [waited, answer] = [0, "TooManyAttempts"];
    for (; answer === "TooManyAttempts"; waited += 1000) answer = (advance(1000), await attempt("x"));
    assert.equal([answer, waited >= 30_000, await attempt("sesame")], ["WrongPassword", true, "TooManyAttempts"]);
  }));

test("its token makes the next connection an admin, and no other cookie does", () =>
  withDevice("sesame", async ({ visit, printed }) => {
    const { token } = await visit((link) => link.send.SignIn({ password: "sesame" }));
    for (const wrong of ["", token.slice(1), `${token}0`, "0".repeat(32)]) {
      assert.is(await visit((link) => link.role, { Cookie: `token=${wrong}` }), "guest");
    }
    const switchOn = (link) => (link.send.Switch({ on: true }), printed());
    assert.is(await visit(switchOn, { Cookie: `token=${token}` }), "on");
  }));

test("a device without a password lets nobody in", () =>
  withDevice("", async ({ attempt }) => assert.is(await attempt(""), "WrongPassword")));

test("its page has no type error", () => {
  writeFiles(generated.folder, { "page.ts": page.replace("./generated/lamp/", "./") });
  assert.equal(typeErrors([join(generated.folder, "page.ts")], { lib: ["lib.es2020.d.ts", "lib.dom.d.ts"] }), []);
});

test.run();
