// Reads the statements of a DBC file. One that cannot be read costs only itself, and gets a note.
import type { Placement, Selection } from "../../model/wire-forms.ts";

/** Something in the file that the declaration does not have as it is. */
export interface Note {
  line: number;
  text: string;
}

/** The text for each raw number that has one. */
export type Labels = Map<bigint, string>;

interface Item {
  line: number;
  name: string;
  /** A name of over 32 characters, which the file holds in an attribute. */
  longName?: string;
  comment?: string;
}

export interface Signal extends Item {
  placement: Placement;
  bits: number;
  signed: boolean;
  isFloat?: boolean;
  factor: number;
  offset: number;
  min: number;
  max: number;
  unit: string;
  receivers: string[];
  isMultiplexer: boolean;
  /** The multiplexer's numbers at which it is there. Only extended multiplexing names the multiplexer. */
  when?: { field?: string; ranges: Selection["ranges"] };
  labels?: { line: number; texts: Labels };
}

export interface DbcMessage extends Item {
  /** Bit 31 says that it has 29 bits. */
  id: number;
  size: number;
  senders: string[];
  cycleMs?: number;
  signals: Signal[];
}

export interface Dbc {
  /** Whether any statement could be read. */
  isDbc?: boolean;
  version?: string;
  comments: string[];
  /** Each node that has a comment. */
  nodes: Map<string, string>;
  tables: Map<string, Labels>;
  messages: DbcMessage[];
  notes: Note[];
}

/** Kinds of statement that say nothing about a frame's bits. Each gets one note. */
const PASSED_OVER: [keywords: RegExp, what: string][] = [
  [/^BA_(?!DEF_)/, "Attributes, other than cycle times and long names,"],
  [/^(EV_|ENVVAR_DATA_)/, "Environment variables"],
  [/^SIG_GROUP_/, "Signal groups"],
  [/^(SGTYPE_|SIGTYPE_|SIG_TYPE_)/, "Signal types"],
  [/^(CAT_|FILTER|BU_\w+_REL_)/, "Categories, filters and relations"],
];

const KEYWORD = String.raw`(?:VERSION|FILTER|(?:NS|BS|BU|BO|SG|CM|BA|VAL|SIG|EV|ENVVAR|CAT|SGTYPE|SIGTYPE)_(?:[A-Z]+_)*)(?!\w)`;
const NUMBER = String.raw`([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)`;
const TEXT = String.raw`"((?:\\.|[^"\\])*)"`;
const NAME = String.raw`([^\s";:]+)(?![^\s";:])`;
const ID = String.raw`(\d+)(?!\w)`;

/** In these, a space stands for any white space, or none. */
const pattern = (source: string): RegExp => new RegExp(`^ ${source}`.replaceAll(" ", String.raw`\s*`));

const FORMS = {
  text: pattern(TEXT),
  message: pattern(String.raw`${ID}([^:\n]+): ${ID}([^\n;]*)`),
  signal: pattern(
    String.raw`([^\s:][^:\n]*): ${ID} \| ${ID} @ ([01]) ([-+]) \( ${NUMBER} , ${NUMBER} \) \[ ${NUMBER} \| ${NUMBER} \] ${TEXT}((?:,\s+(?=\S)(?!${KEYWORD})|[^\n;])*)`,
  ),
  senders: pattern(`${ID} :([^;]*)`),
  table: pattern(NAME),
  ofSignal: pattern(`${ID} ${NAME}`),
  label: pattern(String.raw`([-+]?\d+)(?:\.0*)? ${TEXT}`),
  valueType: pattern(String.raw`${ID} ${NAME} (?:: )?([0-3])`),
  multiplexing: pattern(String.raw`${ID} ${NAME} ${NAME}([^;]*)`),
  attribute: pattern(
    `"(GenMsgCycleTime|System(?:Message|Signal)LongSymbol)" (?:BO_ ${ID}|SG_ ${ID} ${NAME}) (?:${NUMBER}|${TEXT})`,
  ),
  commentHead: pattern(`(?:BO_ ${ID} |SG_ ${ID} ${NAME} |(BU|EV)_ ${NAME} )?"`),
};

const NEXT_STATEMENT = new RegExp(String.raw`^[^\S\n]*${KEYWORD}`, "gm");
/** People leave quotes in a comment unescaped, and its semicolon out. So a comment ends where a statement follows a quote. */
const COMMENT_END = new RegExp(
  String.raw`"(?=\s*(?:;\s*(?://.*(?:\n\s*|$))*)?(?:${KEYWORD}|$)|(?<!\\")[^\S\n]*;[^\S\n]*\n)`,
  "g",
);

const unescaped = (text: string): string => text.replaceAll('\\"', '"');

const nodesIn = (text: string): string[] =>
  text
    .replace(/\/\/.*/, "")
    .split(/[\s,]+/)
    .filter((node) => node !== "" && node !== "Vector__XXX");

export function parseDbc(text: string): Dbc {
  return new Parser(text.replace(/\r*\n|\r/g, "\n").replaceAll("\x1a", "")).read();
}

class Parser {
  private readonly dbc: Dbc = { comments: [], nodes: new Map(), tables: new Map(), messages: [], notes: [] };
  private readonly text: string;
  private at = 0;
  /** Where the next line that starts with a keyword is. No statement but a comment reaches past it. */
  private end = 0;
  private hasCommentEnd = true;
  /** The line of the statement that is being read, and how far lines have been counted. */
  private line = 1;
  private counted = 0;
  private message: DbcMessage | undefined;
  /** Messages by id, and signals by id and name. The first of each wins. */
  private readonly items = new Map<string, DbcMessage | Signal>();
  /** Statements about a message or a signal, which may come before it. */
  private readonly references: (() => void)[] = [];
  private readonly passedOver = new Set<string>();

  constructor(text: string) {
    this.text = text;
  }

  read(): Dbc {
    const start = new RegExp(String.raw`[\s;]*(?:(//.*)|(${KEYWORD})|(?=\S)|$)`, "y");
    for (;;) {
      start.lastIndex = this.at;
      const [, remark, keyword] = start.exec(this.text)!;
      this.at = start.lastIndex;
      if (remark !== undefined) continue;
      if (this.at === this.text.length && keyword === undefined) break;
      for (; this.counted < this.at; this.counted++) if (this.text[this.counted] === "\n") this.line++;
      NEXT_STATEMENT.lastIndex = this.at + (keyword ? 0 : 1);
      if (this.end <= this.at) this.end = NEXT_STATEMENT.exec(this.text)?.index ?? this.text.length;
      const from = this.at - (keyword?.length ?? 0);
      // A keyword alone is an entry of the list under NS_.
      if (keyword && (this.take(/^\s*(?:\/\/.*\n\s*)*$/) || this.statement(keyword))) {
        this.dbc.isDbc = true;
        continue;
      }
      const shown = this.text
        .slice(from, Math.min(from + 60, this.end))
        .split("\n")[0]!
        .trim();
      this.note(`This cannot be read, and is left out: ${shown}`);
      // The signals under a head that cannot be read are not those of the message before it.
      if (keyword === "BO_" || /^\S+\s+\w+\s+\S+\s*:/.test(shown)) this.message = undefined;
      this.at = this.end;
    }
    for (const apply of this.references) apply();
    return this.dbc;
  }

  private note(text: string, line = this.line): void {
    this.dbc.notes.push({ line, text });
  }

  private take(form: RegExp): string[] | undefined {
    const match = form.exec(this.text.slice(this.at, this.end));
    this.at += match?.[0].length ?? 0;
    return match?.slice(1);
  }

  /** Takes a form, and says whether it was there. */
  private with(form: RegExp, use: (parts: string[]) => unknown): boolean {
    const parts = this.take(form);
    return parts !== undefined && use(parts) !== false;
  }

  private about<T extends DbcMessage | Signal>(id: string, signal: string | undefined, apply: (item: T) => void): void {
    const { line } = this;
    this.references.push(() => {
      const item = this.items.get(`${Number(id)} ${signal ?? ""}`);
      if (item) apply(item as T);
      else
        this.note(
          `This is left out: there is no ${signal ? `signal ${signal} in a ` : ""}message with the id ${id}.`,
          line,
        );
    });
  }

  /** Says whether it could be read. */
  private statement(keyword: string): boolean {
    switch (keyword) {
      case "VERSION":
        return this.with(FORMS.text, ([version]) => (this.dbc.version = unescaped(version!)));
      case "BO_":
        return this.with(FORMS.message, (parts) => this.addMessage(parts));
      case "SG_":
        return this.with(FORMS.signal, (parts) => this.addSignal(parts));
      case "BO_TX_BU_":
        return this.with(FORMS.senders, ([id, nodes]) =>
          this.about<DbcMessage>(
            id!,
            undefined,
            (message) => (message.senders = message.senders.concat(nodesIn(nodes!))),
          ),
        );
      case "CM_":
        return this.with(FORMS.commentHead, (parts) => this.addComment(parts));
      case "VAL_TABLE_":
        return this.with(FORMS.table, ([name]) => {
          const texts = this.labels();
          return Boolean(texts && this.dbc.tables.set(name!, texts));
        });
      case "VAL_":
        return /^\s*\d/.test(this.text.slice(this.at, this.end))
          ? this.with(FORMS.ofSignal, (parts) => this.addLabels(parts))
          : this.passOver("EV_");
      case "SIG_VALTYPE_":
        return this.with(FORMS.valueType, ([id, name, type]) =>
          this.about<Signal>(id!, name, (signal) => (signal.isFloat = type !== "0")),
        );
      case "SG_MUL_VAL_":
        return this.with(FORMS.multiplexing, (parts) => this.addMultiplexing(parts));
      case "BA_":
        return this.with(FORMS.attribute, (parts) => this.addAttribute(parts)) || this.passOver(keyword);
      default:
        return this.passOver(keyword);
    }
  }

  private passOver(keyword: string): true {
    const what = PASSED_OVER.find(([keywords]) => keywords.test(keyword))?.[1];
    if (what && !this.passedOver.has(what)) this.note(`${what} are left out, here and below.`);
    if (what) this.passedOver.add(what);
    while (this.take(/^(?:[^";]+|"(?:\\.|[^"\\])*"?)/));
    return true;
  }

  private addMessage([id, name, size, sender]: string[]): void {
    const { line } = this;
    this.message = {
      line,
      id: Number(id),
      name: name!.trim(),
      size: Number(size),
      senders: nodesIn(sender!),
      signals: [],
    };
    this.dbc.messages.push(this.message);
    if (!this.items.has(`${Number(id)} `)) this.items.set(`${Number(id)} `, this.message);
  }

  private addSignal([head, bit, bits, order, sign, ...rest]: string[]): void {
    const [factor, offset, min, max] = rest.slice(0, 4).map(Number) as [number, number, number, number];
    // Some files mark a multiplexer with a small m.
    const [indicator = "", number, isMultiplexer] = /\s(?=\S)(?:m(\d+))?([Mm])?$/.exec(head!.trim()) ?? [];
    const name = head!
      .trim()
      .slice(0, -indicator.length || undefined)
      .trim();
    if (!this.message) return this.note(`The signal ${name} is left out: it is under no message.`);
    const signal: Signal = {
      line: this.line,
      name,
      placement: { bit: Number(bit), order: order === "1" ? "intel" : "motorola" },
      bits: Number(bits),
      signed: sign === "-",
      ...{ factor, offset, min, max },
      unit: unescaped(rest[4]!).trim().replace(/^-$/, ""),
      receivers: nodesIn(rest[5]!),
      isMultiplexer: Boolean(isMultiplexer),
      ...(number && { when: { ranges: [[Number(number), Number(number)]] } }),
    };
    this.message.signals.push(signal);
    if (!this.items.has(`${this.message.id} ${name}`)) this.items.set(`${this.message.id} ${name}`, signal);
  }

  private addComment([messageId, signalId, signal, kind, name]: string[]): boolean {
    COMMENT_END.lastIndex = this.at;
    const end = this.hasCommentEnd ? COMMENT_END.exec(this.text)?.index : undefined;
    this.hasCommentEnd = end !== undefined;
    if (end === undefined) return false;
    const comment = unescaped(this.text.slice(this.at, end));
    // Its closing quote is missing, and it would swallow what follows.
    if (/^(?:BO_ \d+ \w+ ?:|CM_ [\w ]*"|VAL_ \d+ \w+ )/m.test(comment.slice(this.end - this.at))) return false;
    this.at = end + 1;
    const id = messageId ?? signalId;
    if (id !== undefined) this.about(id, signal, (item) => (item.comment = comment));
    else if (kind === "BU") this.dbc.nodes.set(name!, comment);
    else if (kind === undefined) this.dbc.comments.push(comment);
    return true;
  }

  /** Undefined unless they fill the rest of the statement. */
  private labels(): Labels | undefined {
    const texts: Labels = new Map();
    while (this.with(FORMS.label, ([raw, text]) => texts.set(BigInt(raw!), unescaped(text!))));
    return this.take(/^\s*(?:;|$|(?=\/\/))/) && texts;
  }

  private addLabels([id, name]: string[]): boolean {
    const { line } = this;
    const [table] = this.take(/^\s*([A-Za-z_]\w*)\s*;/) ?? [];
    const texts = table === undefined ? this.labels() : this.dbc.tables.get(table);
    if (texts) this.about<Signal>(id!, name, (signal) => (signal.labels = { line, texts }));
    return texts !== undefined;
  }

  private addMultiplexing([id, name, field, list]: string[]): boolean {
    const pairs = list!.split(",").map((range) => /^(\d+)\s*-\s*(\d+)$/.exec(range.trim()));
    if (pairs.includes(null)) return false;
    const ranges = pairs.map((pair): [number, number] => [Number(pair![1]), Number(pair![2])]);
    this.about<Signal>(id!, name, (signal) => {
      signal.when = {
        field: field!,
        ranges: signal.when?.field === field ? [...signal.when!.ranges, ...ranges] : ranges,
      };
    });
    return true;
  }

  private addAttribute([attribute, messageId, signalId, signal, number, text]: string[]): void {
    this.about<DbcMessage>((messageId ?? signalId)!, signal, (item) => {
      if (attribute === "GenMsgCycleTime") item.cycleMs = Number(number ?? text);
      else if (text) item.longName = text;
    });
  }
}
