import { Dice } from "../../../../testing/dice.ts";

const NAMES = `Speed speed SPEED_RAW speed_raw Mode mode_t class int default constructor toString __proto__ _1st value
  Object Map Promise NaN Infinity WireError CanFrame AnyMessage Can MaxSize Max Size Into Err Ok Id Count Name errno
  Gear_1_2 Gear_12 protocol message u8 x`.split(/\s+/);
const LABELS = [
  "Off",
  "off",
  "Not available",
  "10%",
  "-1",
  "",
  "Max size",
  "Count",
  "*/ @ts-expect-error",
  '\\"a\\"',
  "ü",
];
const SCALES = [
  [1, 0],
  [1, 0],
  [1, 0],
  [0.1, 0],
  [1, -40],
  [0.125, -273.15],
  [-0.5, 0],
  [-3, 7.5],
  [1e-7, -210],
  [250, 0],
];

/** The frame's bits that a signal takes, walked as the DBC format describes them. */
function bitsOf(start, length, isIntel) {
  const bits = [start];
  while (bits.length < length)
    bits.push(isIntel ? bits.at(-1) + 1 : bits.at(-1) % 8 === 0 ? bits.at(-1) + 15 : bits.at(-1) - 1);
  return bits;
}

/** A well-formed DBC file. The first `full` messages have signals of every kind, and `empty` more have none. */
export function drawnDbc(seed, full, empty = 0) {
  const dice = new Dice(seed);
  const [head, tail] = [['VERSION ""', "NS_ :", "BS_:", "BU_: A B"], []];
  for (let index = 0; index < full + empty; index++) {
    // Neighbours have the same number in both widths.
    const id = index % 2 === 0 ? index / 2 : 2 ** 31 + (dice.chance(50) ? (index - 1) / 2 : 2 ** 29 - index);
    const size = dice.pick([1, 3, 8, 8, 8, 12, 64]);
    const names = new Set();
    const multiplexing = [];
    let multiplexers = 0;
    head.push(`BO_ ${id} ${index < full ? dice.pick(NAMES) + "_".repeat(index % 3) : `Empty${index}`}: ${size} A`);

    /** Adds signals on bits that are not `taken`. A multiplexer's branches then take what is left. */
    const fill = (taken, parent, depth) => {
      const selectors = [];
      for (let tries = dice.below(size + 6) + 1; tries > 0; tries--) {
        // A wide signal seldom finds room later.
        const isWide = size > 8 && taken.size === 0;
        const selects = !isWide && depth < 3 && selectors.length === 0 && dice.chance(25);
        const length = selects
          ? dice.pick([1, 2, 4, 9])
          : isWide
            ? 64
            : dice.pick([1, 1, 2, 3, 8, 12, 16, 31, 32, 32, 33, 53, 54, 64, dice.below(64) + 1]);
        const [start, isIntel] = [dice.below(size * 8), dice.chance(50)];
        const bits = bitsOf(start, length, isIntel);
        if (bits.some((bit) => bit >= size * 8 || taken.has(bit))) continue;
        for (const bit of bits) taken.add(bit);
        let name = dice.pick(NAMES);
        while (names.has(name)) name += dice.pick(["_", "X", "2"]);
        names.add(name);
        const isFloat = length % 32 === 0 && dice.chance(50);
        const isSigned = (!selects || length > 4) && dice.chance(40);
        const [factor, offset] = selects || isFloat || length > 48 ? [1, 0] : dice.pick(SCALES);
        const mux = (parent ? `m${parent.ranges[0][0]}` : "") + (selects ? "M" : "");
        const range = dice.pick(["0|0", "0|1", "-5|5"]);
        head.push(
          ` SG_ ${name} ${mux} : ${start}|${length}@${+isIntel}${isSigned ? "-" : "+"} (${factor},${offset}) [${range}] "°C" B`,
        );
        if (parent)
          multiplexing.push({
            line: `SG_MUL_VAL_ ${id} ${name} ${parent.name} ${parent.ranges.map((each) => each.join("-")).join(", ")};`,
            isPlain: parent.ranges.flat().every((n) => n === parent.ranges[0][0]),
          });
        if (isFloat) tail.push(`SIG_VALTYPE_ ${id} ${name} : ${length / 32};`);
        else if (dice.chance(40)) {
          const raws = (selects ? [0, 1] : isSigned ? [-2, -1, 0, 1] : [0, 1, 2, 3]).filter(() => dice.chance(80));
          // cantools finds a multiplexer's number by its label, so those must differ.
          tail.push(
            `VAL_ ${id} ${name} ${raws.map((raw) => `${raw} "${selects ? `Page ${raw}` : dice.pick(LABELS)}"`).join(" ")};`,
          );
        }
        if (dice.chance(20)) tail.push(`CM_ SG_ ${id} ${name} "${dice.pick(LABELS)}\n${dice.pick(LABELS)}.";`);
        if (selects) selectors.push({ name, length });
      }
      for (const { name, length } of selectors) {
        multiplexers++;
        const branches =
          length < 4
            ? [[[0, 0]], [[1, 1]]]
            : [
                [[0, 0]],
                dice.pick([
                  [[1, 1]],
                  [
                    [1, 3],
                    [9, 9],
                  ],
                ]),
                [[14, dice.pick([14, 15])]],
              ];
        for (const ranges of branches) fill(new Set(taken), { name, ranges }, depth + 1);
      }
    };
    if (index < full) fill(new Set(), undefined, 0);
    if (multiplexers > 1 || multiplexing.some(({ isPlain }) => !isPlain))
      tail.push(...multiplexing.map(({ line }) => line));
  }
  return `${[...head, ...tail].join("\n")}\n`;
}
