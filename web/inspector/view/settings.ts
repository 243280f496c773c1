import { SETTINGS, type Settings } from "../capture/events.ts";
import { FRAMINGS, framingsOf, type SourceName } from "../read/framings.ts";
import type { News, Served, Version } from "../served.ts";
import { EARLIER } from "../subject.ts";
import { byId } from "./dom.ts";

const POLL_MS = 1000;
const MOST_EARLIER = 20;

const fetched = async <T>(path: string): Promise<T> => (await fetch(path)).json() as Promise<T>;
const select = (id: string): HTMLSelectElement => byId(id);
const nameOf = ([current]: Version[]): string => current!.protocol.name;

let served = await fetched<Served>("/protocols.json");
/** What the declarations were before their edits. A device that was built then still speaks that. */
let earlier: Version[] = [];

/** The versions of the chosen protocol, with the declaration first. */
export function chosenVersions(): Version[] {
  const versions = served.protocols.find((each) => nameOf(each) === select("protocol").value)!;
  return [...versions, ...earlier.filter(({ protocol }) => versions[0]!.spec && protocol.name === nameOf(versions))];
}

export function chosenSettings(): Settings {
  return Object.fromEntries(SETTINGS.map((name) => [name, select(name).value]));
}

/** Fills the four menus. Each takes what is wanted if it has that, and else its first choice. */
export function offerSettings(source: SourceName, wanted: Settings): void {
  const fill = (name: keyof Settings, choices: [value: string, label?: string][]): void => {
    const options = choices.map(([value, label = value]) => new Option(label, value, false, value === wanted[name]));
    select(name).replaceChildren(...options);
    select(name).parentElement!.hidden = choices.length < 2 && (name === "release" || name === "sender");
  };
  fill(
    "protocol",
    served.protocols.map((versions) => [nameOf(versions)]),
  );
  const [current, ...others] = chosenVersions() as [Version, ...Version[]];
  const releases = others.flatMap(({ release }): [string][] => (release === EARLIER ? [] : [[release!]]));
  const usual: [string, string?][] =
    current.spec && releases.length > 0 ? [["", "any"], ["current"]] : [["", "current"]];
  fill("release", [...usual, ...releases]);
  const version = others.find(({ release }) => release === select("release").value) ?? current;
  fill(
    "framing",
    framingsOf(version, source).map((name) => [name, FRAMINGS[name].label]),
  );
  fill("sender", [["", "anyone"], ...version.protocol.roles.map((role): [string] => [role])]);
  document.title = `${current.protocol.name} · wirepact inspector`;
}

/** Calls `changed` whenever a declaration or its releases have. */
export function followDeclarations(changed: () => void): void {
  const poll = async (): Promise<void> => {
    let problem: string | undefined;
    const before = served;
    try {
      const news = await fetched<News>("/news.json");
      problem =
        news.problem &&
        `The declaration has a mistake, so the page reads with the last one that loaded.\n${news.problem}`;
      if (news.edition !== served.edition) served = await fetched<Served>("/protocols.json");
    } catch {
      problem = "wirepact inspect has stopped, so the page no longer follows the declaration. All else works.";
    }
    byId("problem").hidden = !problem;
    if (byId("problem").textContent !== (problem ?? "")) byId("problem").textContent = problem ?? "";
    setTimeout(poll, POLL_MS);
    if (served === before) return;
    const former = before.protocols.flatMap(([current]) => (current!.spec ? { ...current!, release: EARLIER } : []));
    const all = [...former, ...earlier];
    const distinct = all.filter(
      ({ spec }, index) => all.findIndex((each) => each.spec!.digest === spec!.digest) === index,
    );
    // The oldest are kept, since a running device is likeliest to have those.
    earlier = distinct.slice(-MOST_EARLIER);
    changed();
  };
  setTimeout(poll, POLL_MS);
}
