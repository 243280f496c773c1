import { FRAMINGS, framingsOf, type Framing, type SourceName } from "./read/framings.ts";
import type { Served } from "./served.ts";
import { startSession, type Session } from "./session.ts";
import { fileSource, hexSource } from "./sources/recorded.ts";
import { serialSource } from "./sources/serial.ts";
import type { Source } from "./sources/source.ts";
import { webSocketSource } from "./sources/websocket.ts";
import { subjectOf } from "./subject.ts";
import { byId } from "./view/dom.ts";
import { Traffic } from "./view/traffic.ts";

const served = (await (await fetch("/protocols.json")).json()) as Served[];
const subjects = await Promise.all(served.map(subjectOf));

const input = (id: string): HTMLInputElement => byId(id);
const select = (id: string): HTMLSelectElement => byId(id);
const traffic = new Traffic();
let subject = subjects[0]!;
let sourceName: SourceName = "hex";
let session: Session | undefined;

const isLive = (): boolean => sourceName === "websocket" || sourceName === "serial";
const framing = (): Framing => select("framing").value as Framing;

function say(text: string, isError = false): void {
  byId("status").textContent = text;
  byId("status").classList.toggle("error", isError);
}

function showRunning(running: boolean): void {
  byId("connect").textContent = running ? "Disconnect" : "Connect";
}

function chosenSource(): Source | undefined {
  const file = input("file").files?.[0];
  switch (sourceName) {
    case "hex":
      return hexSource(input("hex").value);
    case "file":
      return file && fileSource(file);
    case "websocket":
      return webSocketSource(input("url").value.trim(), framing() === "websocket" ? subject.spec : undefined);
    case "serial":
      return serialSource(input("baud").valueAsNumber, input("signals").checked);
  }
}

function reset(): void {
  session?.stop();
  say("");
  traffic.restart(isLive(), Boolean(subject.protocol.format));
}

function start(): void {
  reset();
  const source = chosenSource();
  if (!source) return;
  showRunning(true);
  session = startSession(source, {
    reader: (found) => FRAMINGS[framing()].reader({ subject, from: select("sender").value || undefined, found }),
    silenceMs: isLive() ? () => input("silence").valueAsNumber || 100 : undefined,
    found: (finding, time) => traffic.add(finding, time),
    say,
    ended: () => {
      session = undefined;
      showRunning(false);
    },
  });
}

function chooseSource(): void {
  session?.stop();
  sourceName = document.querySelector<HTMLInputElement>("[name=source]:checked")!.value as SourceName;
  for (const element of document.querySelectorAll<HTMLElement>("[data-for]")) {
    element.hidden = !element.dataset.for!.split(" ").includes(sourceName);
    // A hidden field that is empty must not keep the form from being sent.
    element.querySelector("input")?.toggleAttribute("disabled", element.hidden);
  }
  const framings = framingsOf(subject, sourceName).map((name) => new Option(FRAMINGS[name].label, name));
  select("framing").replaceChildren(...framings);
  if (isLive()) reset();
  else start();
}

function chooseProtocol(): void {
  session?.stop();
  subject = subjects[select("protocol").selectedIndex]!;
  const { name, roles } = subject.protocol;
  document.title = `${name} · wirepact inspector`;
  select("sender").replaceChildren(new Option("anyone", ""), ...roles.map((role) => new Option(role, role)));
  select("sender").parentElement!.hidden = roles.length === 0;
  chooseSource();
}

select("protocol").append(...subjects.map(({ protocol }) => new Option(protocol.name)));
select("protocol").addEventListener("change", chooseProtocol);
byId("sources").addEventListener("change", chooseSource);
input("hex").addEventListener("input", start);
input("file").addEventListener("change", start);
for (const id of ["framing", "sender"])
  select(id).addEventListener("change", () => (isLive() ? session?.reread() : start()));
byId("input").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!session) return start();
  session.stop();
  say("Disconnected.");
});
chooseProtocol();
