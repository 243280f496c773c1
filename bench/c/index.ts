import { run } from "../../testing/compilers.ts";
import { needPrograms } from "../peers.ts";
import { geometricMean, least, nearHandWritten, printComparison, ratios, times, whole } from "../report.ts";
import type { Findings, Measured } from "../report.ts";
import { HAS_BASELINE } from "../tools.ts";
import { linkedSize } from "./flash.ts";
import { countInstructions } from "./instructions.ts";
import { bitproto, handWritten, nanopb } from "./peers.ts";
import { wirepact, type Subject } from "./subject.ts";

function measure(subject: Subject): Measured & { ram: number } {
  const { flash, ram } = linkedSize(subject, "gcc");
  return { name: subject.name, ...countInstructions(subject), size: flash, ram };
}

export function benchC(): Findings {
  needPrograms({ gcc: "gcc", valgrind: "valgrind", "gcc-riscv64-unknown-elf": "riscv64-unknown-elf-gcc" });
  const peers = [bitproto(), nanopb()] as const;
  const compilers = ["gcc", "riscv64-unknown-elf-gcc"].map(
    (name) => `${name} ${run(name, ["-dumpfullversion"]).trim()}`,
  );
  console.log(`${[...compilers, ...peers.map(({ name, version }) => `${name} ${version}`)].join(", ")}\n`);

  const own = measure(wirepact());
  const hand = HAS_BASELINE ? measure(handWritten()) : undefined;
  const [unchecked, general] = [measure(peers[0]), measure(peers[1])];
  const rows = [own, ...(hand ? [hand] : []), unchecked, general];
  const bars = printComparison("Instructions, encode / decode", "Flash", rows);

  const overNanopb = ratios(general.cells, own.cells);
  const overBitproto = geometricMean(ratios(unchecked.cells, own.cells));
  const fireAlone = linkedSize(wirepact(), "gcc", ["Fire"]).flash;
  const targets = [
    {
      what: "C instructions: at least 10× fewer than nanopb in all ten cells",
      found: least(overNanopb),
      met: Math.min(...overNanopb) >= 10,
    },
    {
      what: "C instructions: fewer than bitproto -O, by geometric mean",
      found: `${times(overBitproto)} fewer`,
      met: overBitproto > 1,
    },
    nearHandWritten("C instructions", 1.1, own, hand),
    {
      what: "C flash: at most half of nanopb's",
      found: `${whole(own.size)} of ${whole(general.size)} bytes`,
      met: own.size <= general.size / 2,
    },
    { what: "C: no static RAM", found: `${own.ram} bytes`, met: own.ram === 0 },
    { what: "C: unused messages link away", found: `Fire alone is ${fireAlone} bytes`, met: fireAlone < own.size / 5 },
  ];
  return { targets, chart: { title: "C: instructions", bars } };
}
