// What CI holds, since a size is the same on every run. It needs no peer.
import { compileSmall, linkedSize } from "./c/build.ts";
import * as c from "./c/subjects.ts";
import { atMost, type Findings } from "./report.ts";
import { bundleSize } from "./typescript/bundle.ts";
import * as typescript from "./typescript/subjects.ts";
import { poses, workload, type Workload } from "./workloads/index.ts";

function linked(load: Workload): (messages?: string[]) => { flash: number; ram: number } {
  const { sources, flags, symbols } = c.wirepact(load);
  const objects = compileSmall(sources, flags);
  return (messages = load.messages) => linkedSize(objects, messages.flatMap(symbols));
}

/** A role holds the codecs of every release, and their fingerprints. */
function roleBundle(load: Workload): number {
  const subject = typescript.wirepact(load);
  return bundleSize({ ...subject, source: `export { peerRole as default } from "generated/ts/index.ts";` });
}

export async function benchSizes(): Promise<Findings> {
  const [lights, five] = [await workload("lights"), await workload("five")];
  const [inLights, inFive] = [linked(lights), linked(five)];
  const [ten, twenty, released] = [await poses(10, 0), await poses(20, 0), await poses(10, 30)];
  const [unreleased, bridged] = [linked(ten)().flash, linked(released)().flash];
  const targets = [
    atMost("lights: flash", inLights().flash, 5200),
    atMost("lights: static RAM", inLights().ram, 0),
    atMost("lights: gzipped bundle", bundleSize(typescript.wirepact(lights)), 4300),
    atMost("five: flash", inFive().flash, 2240),
    atMost("five: flash for Fire alone", inFive(["Fire"]).flash, 150),
    atMost("five: gzipped bundle", bundleSize(typescript.wirepact(five)), 3200),
    atMost("poses: flash for each further message", (linked(twenty)().flash - unreleased) / 10, 250),
    atMost("poses: flash that 30 releases add", bridged - unreleased, 24_000),
    atMost("poses: gzipped bundle that 30 releases add", roleBundle(released) - roleBundle(ten), 10_000),
  ];
  return { targets };
}
