import type { Network, WifiState, WifiStatus } from "../../../generated/maze/ts/index.ts";
import { fillIcons } from "../art/icons.ts";
import { find, instantiate, setText } from "../common/dom.ts";

const STATES: Record<WifiState, (ssid: string) => string> = {
  Unconfigured: () => "",
  Connecting: (ssid) => `Стучимся в «${ssid}»…`,
  Connected: (ssid) => `Готово! Перейдите в сеть «${ssid}» и откройте:`,
  WrongPassword: (ssid) => `Сеть «${ssid}» не приняла пароль.`,
  NotFound: (ssid) => `Сеть «${ssid}» не найдена. Нужна сеть 2,4 ГГц.`,
  Failed: (ssid) => `Не удалось подключиться к «${ssid}».`,
};

/** The signal's wedge is empty at the first and full at the second. */
const [WEAK_DBM, STRONG_DBM] = [-95, -45];

export function renderWifiStatus({ state, ssid, address }: WifiStatus): void {
  const panel = find("#state");
  const link = find<HTMLAnchorElement>("a", panel);
  panel.hidden = state === "Unconfigured";
  panel.dataset.state = state;
  setText(find("span", panel), STATES[state](ssid));
  link.hidden = !address;
  if (address) setText(link, (link.href = `http://${address.join(".")}/`));
}

export function renderNetworks(networks: Network[], choose: (network: Network) => void): void {
  const items = networks.map((network) => {
    const item = instantiate("#network");
    const strength = (100 * (network.signalDbm - WEAK_DBM)) / (STRONG_DBM - WEAK_DBM);
    fillIcons(item);
    setText(find("bdi", item), network.ssid);
    find("i", item).hidden = !network.secured;
    find(".signal", item).style.setProperty("--strength", `${strength}%`);
    // Choosing scrolls the page, so the second half of a double tap would land on another network.
    find("button", item).onclick = ({ detail }) => detail > 1 || choose(network);
    return item;
  });
  find("#networks").replaceChildren(...items);
  find("#no-networks").hidden = networks.length > 0;
}
