import { run } from "../../testing/compilers.ts";
import { needPrograms } from "../peers.ts";
import { atMost, meanRatio, printComparison, times, type Findings, type Measured } from "../report.ts";
import { workload, type Workload } from "../workloads/index.ts";
import { compileSmall, linkedSize } from "./build.ts";
import { countInstructions } from "./instructions.ts";
import { baseline, bitproto, nanopb, wirepact, type Subject } from "./subjects.ts";

export function measure(subject: Subject, load: Workload): Measured {
  const objects = compileSmall(subject.sources, subject.flags);
  const { flash } = linkedSize(objects, load.messages.flatMap(subject.symbols));
  return { name: subject.name, ...countInstructions(subject, objects, load), size: flash };
}

export async function benchC(): Promise<Findings> {
  needPrograms({ "qemu-user": "qemu-riscv32", "gcc-riscv64-unknown-elf": "riscv64-unknown-elf-gcc" });
  console.log(`riscv64-unknown-elf-gcc ${run("riscv64-unknown-elf-gcc", ["-dumpfullversion"]).trim()}\n`);
  const compare = (load: Workload, more: Subject[]): Measured[] => {
    const subjects = [wirepact(load), ...more, bitproto(load), nanopb(load)];
    console.log(`${subjects.flatMap(({ name, version }) => (version ? `${name} ${version}` : [])).join(", ")}\n`);
    const rows = subjects.map((subject) => measure(subject, load));
    printComparison(load, "instructions", "Flash", rows);
    return rows;
  };
  const lights = compare(await workload("lights"), []);
  const five = compare(await workload("five"), [baseline()]);
  const overNanopb = meanRatio(lights.at(-1)!, lights[0]!);
  const targets = [
    { what: "lights: nanopb takes at least 10× the instructions", found: times(overNanopb), met: overNanopb >= 10 },
    atMost("five: instructions, over the baseline's", meanRatio(five[0]!, five[1]!), 1, times),
  ];
  return { targets, chart: { title: "C: instructions", rows: lights } };
}
