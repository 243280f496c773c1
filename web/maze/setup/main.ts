import { connectWebSocket, createLink, guestRole, installerRole } from "../../../generated/maze/ts/index.ts";
import type { Network, Notice, WirePhase } from "../../../generated/maze/ts/index.ts";
import { find, setText } from "../common/dom.ts";
import { Rail } from "../common/rail.ts";
import { refusalOf, SOCKET_URL } from "../common/requests.ts";
import { renderNetworks, renderWifiStatus } from "./panels.ts";

const rail = new Rail();
const ssid = find<HTMLInputElement>("#ssid");
const password = find<HTMLInputElement>("#password");
const reveal = find<HTMLInputElement>("#reveal");
const scanButton = find("#scan");
let halted = false;
let scanned = false;

const link = createLink([guestRole, installerRole], {
  onPhase,
  onOutdated: () => halt({ kind: "OutOfDate" }),
  on: {
    WifiStatus: renderWifiStatus,
    Networks({ networks }) {
      renderNetworks(networks, choose);
      setText(scanButton, "Поискать ещё");
    },
    Dismissed: ({ reason }) => halt({ kind: reason }),
  },
});

/** Shuts the form for a reason, or opens it without one. */
function block(notice: Notice | undefined): void {
  rail.pin(notice && { notice, tone: "warning" });
  for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = notice !== undefined;
}

function halt(notice: Notice): void {
  halted = true;
  link.close();
  block(notice);
  addEventListener("pointerup", () => location.reload());
}

async function onPhase(phase: WirePhase): Promise<void> {
  if (halted) return;
  if (phase === "mismatch") return halt({ kind: "OutOfDate" });
  if (phase === "down") return block({ kind: "ConnectionLost" });
  const refusal = await refusalOf(link.send.BeginSetup({}));
  if (refusal?.kind === "NoAnswer") return link.hangUp();
  block(refusal);
  rail.rest("Выберите сеть, в которой поселится лабиринт");
  // Joining a network can cut this page off for a moment, and a scan on its return would get in the way.
  if (!refusal && !scanned) await scan();
}

async function scan(): Promise<void> {
  scanned = true;
  setText(scanButton, "Ищем…");
  const refusal = await refusalOf(link.send.ScanWifi({}));
  if (!refusal) return;
  setText(scanButton, "Поискать ещё");
  rail.say(refusal, "warning");
}

function choose(network: Network): void {
  ssid.value = network.ssid;
  password.value = "";
  find("#save").scrollIntoView({ block: "nearest" });
  if (network.secured) password.focus();
}

scanButton.onclick = scan;
reveal.onchange = () => (password.type = reveal.checked ? "text" : "password");
find("form").onsubmit = async (event) => {
  event.preventDefault();
  const refusal = await refusalOf(link.send.SaveWifi({ ssid: ssid.value, password: password.value }), {
    ssid: { kind: "LongNetworkName" },
    password: { kind: "BadPassword" },
  });
  if (refusal) return rail.say(refusal, "warning");
  rail.clearWarning();
  // A phone's keyboard would hide how the attempt goes.
  for (const field of [ssid, password]) field.blur();
};
connectWebSocket(link, SOCKET_URL);
