import type { Span } from "../../../generator/codec/trace.ts";
import { placementOf, placementText } from "../../../generator/model/can.ts";
import type { Field as Declared } from "../../../generator/model/types.ts";
import { explain } from "../explain.ts";
import type { Entry } from "../log.ts";
import { nameOf } from "../subject.ts";
import { clockText, counted, hexOf, valueText } from "../text.ts";
import { byId, make, rove } from "./dom.ts";

/** Of a longer frame, this many bytes are drawn: the first, or those around the fault. */
const MOST_BYTES = 1024;
const MOST_FIELDS = 2048;
const BITS = [0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01];
const HUES = 4;

/** Shows one entry's bytes and fields, and lights each from the other. `reading` picks among the messages that it can be. */
export function showDetail(entry: Entry | undefined, reading = 0): void {
  byId("detail").hidden = !entry;
  byId("no-detail").hidden = Boolean(entry);
  if (!entry) return;
  const knowns = entry.readings?.map(({ known }) => known) ?? [];
  const { spans, words, blamed } = explain({ ...entry, candidates: entry.candidates.slice(reading) });
  const choices = knowns.map((known, index) => {
    const button = make("button", "", nameOf(known));
    button.ariaPressed = String(index === reading);
    button.onclick = () => {
      showDetail(entry, index);
      (byId("readings").children[index] as HTMLElement).focus();
    };
    return button;
  });
  byId("readings").replaceChildren(...choices);
  byId("readings").hidden = choices.length < 2;
  const [faultAt = 0] = blamed?.masks.keys() ?? [];
  const from = faultAt < MOST_BYTES - 16 ? 0 : faultAt - MOST_BYTES / 2;
  const to = Math.min(entry.bytes.length, from + MOST_BYTES);
  const part = to - from < entry.bytes.length ? `, of which ${from} to ${to - 1} are shown` : "";
  byId("detail").className = entry.kind;
  byId("title").textContent = entry.name;
  const size = entry.kind === "gap" ? [] : [entry.kind, counted(entry.bytes.length, "byte") + part];
  const time = entry.time === undefined ? [] : [clockText(entry.time)];
  byId("facts").textContent = [`#${entry.number}`, ...size, ...(entry.bus ? [entry.bus] : []), ...time].join(" · ");
  byId("words").textContent = words;

  const cells = Array.from(entry.bytes.subarray(from, to), (byte, index) => cellOf(byte, from + index));
  const isInView = ({ masks }: Span): boolean =>
    masks.size === 0 || [...masks.keys()].some((at) => at >= from && at < to);
  const declared = new Map(entry.candidates[reading]?.message.type.fields.map((field) => [field.name, field]));
  const rows = spans
    .filter(isInView)
    .slice(0, MOST_FIELDS)
    .map((span, index) => {
      const tint = span === blamed ? "blamed" : span.is === "value" ? `hue${index % HUES}` : "plain";
      const bits = [...span.masks].flatMap(([at, mask]) => {
        const inByte = cells[at - from]?.lastElementChild!.children;
        return BITS.flatMap((bit, i) => (inByte && mask & bit ? inByte[i]! : []));
      });
      for (const bit of bits) bit.className = tint;
      return { row: rowOf(span, tint, declared.get(span.path)), bits };
    });
  byId("bytes").replaceChildren(...cells);
  byId("fields").replaceChildren(...rows.map(({ row }) => row));
  byId("field-table").hidden = rows.length === 0;
  lightTogether(cells, rows);
  reveal(rows.find(({ row }) => row.classList.contains("blamed"))?.row, byId("field-table"));
}

/** Scrolls one pane. `scrollIntoView` would also move the page, on a phone. */
function reveal(element: Element | null | undefined, pane: HTMLElement): void {
  if (!element) return;
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  const head = pane.querySelector("thead")?.offsetHeight ?? 0;
  pane.scrollTop += Math.min(inner.top - outer.top - head, Math.max(0, inner.bottom - outer.bottom));
}

function cellOf(byte: number, at: number): HTMLElement {
  const bits = BITS.map((bit) => make("i", "", byte & bit ? "1" : "0"));
  const cell = make(
    "div",
    "byte",
    make("small", "", String(at)),
    make("b", "", hexOf(byte)),
    make("span", "", ...bits),
  );
  cell.role = "img";
  cell.ariaLabel = `Byte ${at}: ${hexOf(byte)}`;
  return cell;
}

function rowOf(span: Span, tint: string, field: Declared | undefined): HTMLElement {
  const { path, is, masks, value, raw } = span;
  const width = [...masks.values()].reduce((sum, mask) => sum + BITS.filter((bit) => mask & bit).length, 0);
  const positions = [...masks.keys()].sort((a, b) => a - b);
  const placement = field && placementOf(field.type);
  const note = placement ? placementText(placement) : is === "value" || path.startsWith("(") ? "" : is;
  const text = is === "envelope" && typeof value === "string" ? value : "value" in span ? valueText(value, 4096) : "?";
  // A signal's unit is in its comment.
  const comment = placement && field.doc ? [Object.assign(make("small", "", field.doc), { title: field.doc })] : [];
  return make(
    "tr",
    tint,
    make("th", "", path, make("em", "", note)),
    make("td", "value", text, ...comment),
    make("td", "", raw === undefined ? "" : `0x${hexOf(raw, Math.ceil(width / 4))}`),
    make("td", "", [...new Set([positions[0], positions.at(-1)])].join("–")),
    make("td", "", String(width)),
  );
}

interface Field {
  row: HTMLElement;
  bits: Element[];
}

function lightTogether(cells: HTMLElement[], fields: Field[]): void {
  const fieldOf = new Map(fields.flatMap((field) => [field.row, ...field.bits].map((each) => [each, field] as const)));
  let lit: Element[] = [];
  const light = (target: Element | null): void => {
    const cell = target?.closest(".byte");
    const own = target && fieldOf.get(target.closest("tr") ?? target);
    const found = own ? [own] : [...(cell?.querySelectorAll("i") ?? [])].flatMap((bit) => fieldOf.get(bit) ?? []);
    for (const element of lit) element.classList.remove("lit");
    lit = found.flatMap(({ row, bits }) => [row, ...bits, ...bits.map((bit) => bit.closest(".byte")!)]);
    for (const element of lit) element.classList.add("lit");
    // The two panes scroll by themselves, so this never moves what is under the pointer.
    if (cell) reveal(found[0]?.row, byId("field-table"));
    else reveal(found[0]?.bits[0]?.closest(".byte"), byId("bytes"));
  };
  const detail = byId("detail");
  detail.onpointerover = ({ target }) => light(target as Element);
  // A finger leaves as soon as it is lifted.
  detail.onpointerleave = ({ pointerType }) => (pointerType === "touch" ? undefined : light(null));
  for (const element of [...cells, ...fields.map(({ row }) => row)]) element.onfocus = () => light(element);

  const across = (): number => cells.filter(({ offsetTop }) => offsetTop === cells[0]!.offsetTop).length;
  rove(byId("bytes"), cells, () => ({ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across(), ArrowDown: across() }));
  rove(
    byId("fields"),
    fields.map(({ row }) => row),
    () => ({ ArrowUp: -1, ArrowDown: 1 }),
  );
}
