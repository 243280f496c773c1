import { wireRead } from "../../../generator/runtime/typescript/control.ts";
import { WIRE_ENTRY_SIZE } from "../../../generator/runtime/typescript/handshake.ts";
import { EARLIER, messagesOf, type Known } from "../subject.ts";
import type { Listener } from "./reader.ts";

const [ENTRY_TABLE, ENTRY_CURRENT] = [1, 2];

/** Which version's layout a message has, as far as the user and the handshake say. */
export class Layouts {
  private readonly listener: Listener;
  /** By id, from the newest version, and each layout once. */
  private readonly byId = new Map<number, Known[]>();
  /** By id, the fingerprints that the sender can speak, with its current one first. Absent without a Hello. */
  private offered: Map<number, number[]> | undefined;

  constructor(listener: Listener) {
    this.listener = listener;
    const { versions, chosen } = listener;
    for (const known of (chosen ? [chosen] : versions).flatMap(messagesOf)) {
      const others = this.all(known.message.id);
      if (others.every(({ fingerprint }) => fingerprint !== known.fingerprint))
        this.byId.set(known.message.id, [...others, known]);
    }
  }

  get hasHello(): boolean {
    return this.offered !== undefined;
  }

  all(id: number): Known[] {
    return this.byId.get(id) ?? [];
  }

  /** Gives words for the sender's version. */
  hello(digest: number): string {
    const version = this.listener.versions.find(({ spec }) => spec!.digest === digest);
    this.offered = new Map((version ? messagesOf(version) : []).map((each) => [each.message.id, [each.fingerprint!]]));
    if (!version) return " The sender is a version that was never released here.";
    return version.release === undefined || version.release === EARLIER
      ? ""
      : ` The sender is release ${version.release}.`;
  }

  offer(packet: Uint8Array): void {
    for (let at = 2; this.offered && at + WIRE_ENTRY_SIZE <= packet.length; at += WIRE_ENTRY_SIZE) {
      const [flags, id, fingerprint] = [packet[at]!, wireRead(packet, at + 1, 4), wireRead(packet, at + 5, 4)];
      const others = (this.offered.get(id) ?? []).filter((each) => each !== fingerprint);
      if (!(flags & ENTRY_TABLE))
        this.offered.set(id, flags & ENTRY_CURRENT ? [fingerprint, ...others] : [...others, fingerprint]);
    }
  }

  /** The layouts that a message can have, with the likeliest first. */
  possible(id: number): Known[] {
    if (!this.offered) return this.all(id).filter(({ release }) => release !== EARLIER);
    const theirs = this.offered.get(id) ?? [];
    const spoken = this.spoken(id, theirs) ?? theirs;
    return spoken.flatMap((each) => this.all(id).filter(({ fingerprint }) => fingerprint === each));
  }

  /** Where the listener was a party to the handshake, its rule leaves one layout. */
  private spoken(id: number, theirs: number[]): number[] | undefined {
    const { versions, ownDigest } = this.listener;
    const own = versions.find(({ spec }) => spec!.digest === ownDigest)?.spec;
    const mine = own?.definitions.find(({ table, key }) => !table && key === id)?.fingerprints;
    const listed = mine && [mine[0]!, theirs[0]!].filter((each) => mine.includes(each) && theirs.includes(each));
    return listed?.sort((a, b) => a - b).slice(0, 1);
  }
}
