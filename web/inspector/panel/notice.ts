// Runs in the user's page while it is developed. It shows mistakes over the page, and reloads it after a change.
import { make } from "../view/dom.ts";
import type { Report } from "./talk.ts";

const RETRY_MS = 1000;
const STYLE = `
  div { position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 60vh; overflow: auto; padding: 14px 16px;
    border-top: 3px solid #ff6b6b; background: #1d2128; color: #f1f3f6; text-align: left; }
  pre { margin: 0; font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
  span { display: block; white-space: pre; overflow-x: auto; color: #ffd84d; }
  button { float: right; margin: 0 0 8px 12px; padding: 6px 12px; border: 1px solid #5c6673; border-radius: 6px;
    background: none; color: inherit; font: 14px system-ui, sans-serif; cursor: pointer; }`;

const script = new URL(import.meta.url);
const host = document.createElement("wirepact-notice");
const [text, close] = [make("pre", ""), make("button", "", "Hide")];
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE);
const shadow = host.attachShadow({ mode: "open" });
shadow.adoptedStyleSheets = [sheet];
shadow.append(make("div", "", close, text));
text.role = "alert";
close.onclick = () => host.remove();

function show(problem: string | undefined): void {
  // A line of source and the mark under it must not wrap.
  const parts = (problem ?? "").split(/\n(^ +\d+ \| .*\n +\| .*$)\n?/m);
  text.replaceChildren(...parts.map((part, index) => (index % 2 ? make("span", "", part) : part)));
  if (problem) document.documentElement.append(host);
  else host.remove();
}

function listen(): void {
  const socket = new WebSocket(new URL("page", script).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const { edition, problem } = JSON.parse(data) as Report;
    if (edition && edition !== script.search.slice(1)) location.reload();
    else show(problem);
  };
  socket.onclose = () => setTimeout(listen, RETRY_MS);
}

listen();
