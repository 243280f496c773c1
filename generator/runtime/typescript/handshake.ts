import { WIRE_OFFER, WIRE_OFFERS_END, wireBytes, wireRead } from "./control.ts";
import type { WireDefinition, WireSpec } from "./roles.ts";

const WIRE_ENTRY_SIZE = 9;
const WIRE_ENTRIES_PER_OFFER = 6;
const WIRE_ENTRY_TABLE = 1;
const WIRE_ENTRY_CURRENT = 2;
/** In place of a layout: both sides know the definition, and neither can bridge. */
const WIRE_DIFFERS = -1;

/** What the peer's offers have said of each definition that it lists. */
type WireOffers = Map<WireDefinition, { current?: number; knowsMine?: boolean }>;

function wireOffersOf(spec: WireSpec): number[][] {
  const entries = spec.definitions.flatMap((definition) =>
    definition.fingerprints.map((fingerprint, layout) => [
      (definition.table ? WIRE_ENTRY_TABLE : 0) | (layout === 0 && !definition.former ? WIRE_ENTRY_CURRENT : 0),
      ...wireBytes(definition.key, 4),
      ...wireBytes(fingerprint, 4),
    ]),
  );
  const packets: number[][] = [];
  while (entries.length > 0) packets.push([0, WIRE_OFFER, ...entries.splice(0, WIRE_ENTRIES_PER_OFFER).flat()]);
  return [...packets, [0, WIRE_OFFERS_END]];
}

function wireTakeOffer(spec: WireSpec, offers: WireOffers, packet: Uint8Array): void {
  for (let at = 2; at < packet.length; at += WIRE_ENTRY_SIZE) {
    const [flags, key, fingerprint] = [packet[at]!, wireRead(packet, at + 1, 4), wireRead(packet, at + 5, 4)];
    const definition = spec.definitions.find((each) => each.key === key && !each.table === !(flags & WIRE_ENTRY_TABLE));
    if (!definition) continue;
    const known = offers.get(definition) ?? {};
    offers.set(definition, known);
    if (!definition.former && fingerprint === definition.fingerprints[0]) known.knowsMine = true;
    if (flags & WIRE_ENTRY_CURRENT && known.current === undefined) known.current = fingerprint;
  }
}

/** The layout to speak for each definition that both sides know. */
function wireDecide(offers: WireOffers): Map<WireDefinition, number> {
  const layouts = new Map<WireDefinition, number>();
  offers.forEach(({ current, knowsMine }, definition) => {
    if (current === undefined && definition.former) return;
    const theirs = current === undefined ? -1 : definition.fingerprints.indexOf(current);
    if (theirs >= 0 && (!knowsMine || current! < definition.fingerprints[0]!)) layouts.set(definition, theirs);
    else layouts.set(definition, knowsMine ? 0 : WIRE_DIFFERS);
  });
  return layouts;
}

export { WIRE_DIFFERS, WIRE_ENTRY_SIZE, wireDecide, wireOffersOf, wireTakeOffer };
export type { WireOffers };
