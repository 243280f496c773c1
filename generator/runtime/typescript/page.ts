import type { WireStore } from "./store.ts";

/** What it needs of a browser. */
interface WireWindow {
  location: { href: string };
  fetch(url: string, options: object): Promise<{ ok: boolean; headers: { get(name: string): string | null } }>;
}

/**
 * Calls `listener` if a link connects, and the device then serves another page than the one that is open, as after an
 * update. Call it as the page starts. It goes by the page's ETag, and returns its remover.
 */
export function onNewerPage(link: { status: WireStore<{ phase: string }> }, listener: () => void): () => void {
  const host = globalThis as unknown as WireWindow;
  const address = host.location.href;
  const tagOf = (options: object): Promise<string | null> =>
    host.fetch(address, options).then(
      ({ ok, headers }) => (ok ? headers.get("etag") : null),
      () => null,
    );
  // A restored tab comes from the cache, without a word to the device.
  const loaded = tagOf({ cache: "force-cache" });
  return link.status.subscribe(({ phase }) => {
    if (phase === "down") return;
    void Promise.all([loaded, tagOf({ method: "HEAD", cache: "no-store" })]).then(
      ([own, served]) => own && served && own !== served && listener(),
    );
  });
}
