import { storedKey, storedNames, storedRecord, storedSize } from "../codec/stored.ts";
import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import type { Protocol } from "../model/protocol.ts";
import { LIMITS } from "../model/sizes.ts";
import type { Described } from "../model/types.ts";
import { own } from "../model/values.ts";
import { CNames } from "../naming/c.ts";
import { GLOBAL, type Claim } from "../naming/claim.ts";
import { TsNames } from "../naming/typescript.ts";
import IDF_PREFIXES from "./esp-idf-prefixes.json" with { type: "json" };
import { repeats, usesOfTypes } from "./walk.ts";

/** ESP-IDF's symbols that alone start with their first word. That makes it no prefix, so a protocol may have it. */
const IDF_SYMBOLS: Claim[] = `anar_reg_t aner_reg_t anlpar_reg_t bmcr_reg_t bmsr_reg_t bridgeif_config_t ethip6_output
  filter_cb_t gai_strerror gethostbyname_r glitch_filter_clock_source_t init_fn_t
  input_fn_t mmdad_reg_t mmdctrl_reg_t mwdt_clock_source_t phy_802_3_t phyidr1_reg_t
  phyidr2_reg_t psk_hint_key_t sa_family_t sample_to_rmt_t shutdown_handler_t
  tcpwnd_size_t tls_keep_alive_cfg_t transaction_cb_t ts_target_exceed_cb_from_isr_t
  vad_unit_handle_t vprintf_like_t wpa_crypto_funcs_t`
  .split(/\s+/)
  .map((symbol) => ({ scope: GLOBAL, symbol, owner: "a name in ESP-IDF", at: undefined }));

/** Names that differ in the declaration must still differ in both languages. */
export function checkNames(protocol: Protocol): Diagnostic[] {
  const found: Diagnostic[] = [];
  const reported = new Set<string>();
  const report = (claims: Claim[], language: string): void => {
    const first = new Map<string, Claim>();
    for (const claim of claims) {
      const key = `${claim.scope} ${claim.symbol}`;
      const other = first.get(key);
      if (!other) first.set(key, claim);
      // Two clashing types also clash in their sizes and their codecs. One report for each place is enough.
      const position = JSON.stringify(claim.at ?? claim.owner);
      if (!other || reported.has(position)) continue;
      reported.add(position);
      const details = { first: other.owner, second: claim.owner, symbol: claim.symbol, language };
      found.push(diagnostic("name-clash", claim.at, details));
    }
  };
  report([...IDF_SYMBOLS, ...new CNames(protocol).claims], "C");
  report(new TsNames(protocol).claims, "TypeScript");
  return found;
}

/** Every name must be an identifier in both languages. C reserves many that start with an underscore. */
export function* checkIdentifiers(protocol: Protocol): Iterable<Diagnostic> {
  const { roles, at, constants, types, tables } = protocol;
  yield* check(
    "role",
    roles.map((name) => ({ name, at })),
  );
  yield* check("export", [...constants, ...types, ...tables]);
  for (const type of types) {
    if (type.kind === "struct") yield* check("field", type.fields);
    if (type.kind === "union") yield* check("arm", type.arms);
    if (type.kind === "enum") yield* check("member", type.members);
  }
}

function check(what: string, items: (Described & { name: string })[]): Diagnostic[] {
  return items
    .filter(({ name }) => !/^[A-Za-z][A-Za-z0-9_]*$/.test(name))
    .map(({ name, at }) =>
      diagnostic(what !== "role" && /^\d+$/.test(name) ? "integer-key" : "bad-name", at, { what, name }),
    );
}

/** A record's name is the key that it is stored under, so saving a new record would overwrite a renamed one. */
export function* checkRecordNames({ records }: Protocol): Iterable<Diagnostic> {
  const names = new Set(records.map(({ name }) => name));
  for (const { name: renamed, formerly = [], at } of records) {
    for (const name of formerly)
      if (name !== renamed && names.has(name)) yield diagnostic("record-name-reused", at, { name, renamed });
  }
}

/** A record's names must have different keys, and its size must fit in a value's head. */
export function* checkStoredForms(protocol: Protocol): Iterable<Diagnostic> {
  for (const record of protocol.records) {
    const [size, limit] = [storedSize(storedRecord(record)).max, LIMITS.storedBytes];
    if (size > limit)
      yield diagnostic("too-large", record.at, { what: record.name, size, limit, where: "when stored" });
  }
  for (const type of usesOfTypes({ ...protocol, types: protocol.records.map((record) => record.type), tables: [] })) {
    const { members, removed } = storedNames(type);
    for (const { first, again } of repeats([...members.flat(), ...removed], storedKey))
      yield diagnostic("key-collision", type.at, { first, second: again });
  }
}

/** The name becomes a folder, a component and a header on the include path, where it would hide these. */
const TAKEN: [string, RegExp][] = [
  ["the name of a device on Windows", /^(con|prn|aux|nul|com\d|lpt\d)$/],
  [
    "the name of a header of the C library",
    /^(assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|std(align|arg|atomic|bool|def|int|io|lib)|strings?|threads|time|wchar|alloca|endian|fcntl|features|malloc|pthread|sched|unistd|reent|poll)$/,
  ],
  [
    "the name of a component or header of ESP-IDF",
    /^(main|sdkconfig|app_(trace|update)|bootloader(_support)?|cmock|console|cxx|driver|espcoredump|esptool_py|fatfs|freertos|hal|idf_test|json|linux|mqtt|newlib|openthread|partition_table|perfmon|riscv|rt|tcp_transport|touch_element|unity|vfs|wear_levelling|wifi_provisioning|wpa_supplicant|xtensa|esp_((driver|hal)_.*|adc|common|gdbstub|hw_support|libc|mm|phy|ringbuf|rom|security|tee))$/,
  ],
];

/**
 * The file has the words that start types and functions, or eight or more macros, in the public headers of ESP-IDF 6.0
 * and of 5's legacy drivers. Under each are the words that come second, in names of three words or more.
 */
function isIdfPrefix(name: string): boolean {
  const [first, second] = name.split("_");
  const seconds = own<string>(IDF_PREFIXES, first!);
  return seconds !== undefined && (second === undefined || seconds.split(" ").includes(second));
}

const isSafe = (name: string): boolean => name.length <= 64 && /^[a-z][a-z0-9]*(_[a-z0-9]+)*$/.test(name);

export function checkProtocolName({ name, formerly, at }: Protocol): Diagnostic[] {
  // A former name starts no symbol, so it may be one that is taken.
  if (formerly !== undefined && !isSafe(formerly)) return [diagnostic("bad-protocol-name", at, { name: formerly })];
  const takenBy = isIdfPrefix(name)
    ? "how names in ESP-IDF's headers start"
    : TAKEN.find(([, pattern]) => pattern.test(name))?.[0];
  return isSafe(name) && !takenBy ? [] : [diagnostic("bad-protocol-name", at, { name, takenBy })];
}
