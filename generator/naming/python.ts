import { snakeCase, upperFirst } from "../model/names.ts";
import type { Protocol } from "../model/protocol.ts";
import type { EnumType, StructType, UnionType } from "../model/types.ts";
import { avoiding, words } from "./claim.ts";

const KEYWORDS = words(`
  False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`);

/** What the body of a dataclass uses besides its fields, and what every class seems to have as a default. */
const NOT_FIELDS = ["builtins", "dataclasses", "math", "mro"];

/** The built-ins and modules that generated functions use, and their own variables. */
const NOT_VARIABLES = words(`
  abs bool bytearray bytes dict float int isinstance len list map range str tuple type math typing
  data error layout pos stream value version l`);

/** The standard library would hide a package of such a name, and the package would hide what its tests import. */
const MODULES = words(`
  abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2
  calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression concurrent configparser
  contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest
  email encodings ensurepip enum faulthandler filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt
  getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io
  ipaddress itertools keyword linecache logging lzma mailbox mailcap marshal mimetypes mmap modulefinder msilib msvcrt
  multiprocessing netrc nis nntplib nt ntpath numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools
  pipes pkgutil platform plistlib poplib posix posixpath pprint profile profiling pstats pty pwd py_compile pyclbr pydoc
  pyexpat queue quopri random re readline reprlib resource rlcompleter runpy secrets select selectors shelve shlex shutil
  site smtpd smtplib sndhdr socket socketserver spwd sqlite3 ssl stat statistics stringprep struct subprocess sunau symtable
  sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios test textwrap this threading timeit tkinter token
  tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uu uuid venv warnings
  wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
  annotationlib binhex lib2to3 nturl2path pydoc_data sre_compile sre_constants sre_parse turtledemo
  can cantools numpy pip pytest serial setuptools websockets`);

export const upperSnake = (name: string): string => snakeCase(name).toUpperCase();

/** Names that must differ. One that is taken gets underscores, so a clash is never the user's to mend. */
export class PyScope {
  private readonly taken: Set<string>;

  constructor(reserved: string[] = []) {
    this.taken = new Set([...KEYWORDS, ...reserved]);
  }

  claim(wanted: string): string {
    const name = avoiding(wanted, (each) => this.taken.has(each));
    this.taken.add(name);
    return name;
  }

  /** `base`, or `base2` and so on. */
  numbered(base: string): string {
    let name = base;
    for (let count = 2; this.taken.has(name); count++) name = base + count;
    return this.claim(name);
  }

  /** A name that is spelled as it was declared comes first, so `from_` stays itself beside `from`. */
  claimAll(declared: string[], spell: (name: string) => string): Map<string, string> {
    const exact = declared.filter((name) => spell(name) === name && !this.taken.has(name));
    return new Map([...new Set([...exact, ...declared])].map((name) => [name, this.claim(spell(name))]));
  }
}

/**
 * Every name in generated Python is made here. Classes and constants start with a capital, and the module's own names
 * with an underscore, so neither hides a built-in, and no field or variable hides them.
 */
export class PyNames {
  /** The name to import. */
  readonly package: string;
  /** What `__all__` lists. */
  readonly exports: string[];
  private readonly scope = new PyScope();
  private readonly declared: Map<string, string>;
  private readonly given = new Map<string, string>();
  private readonly parts = new WeakMap<object, Map<string, string>>();

  constructor({ name, types, constants, tables }: Protocol) {
    const namesOf = (items: { name: string }[]): string[] => items.map((item) => item.name);
    this.package = new PyScope(MODULES).claim(name);
    this.declared = new Map([
      ...this.scope.claimAll(namesOf(types), upperFirst),
      ...this.scope.claimAll(namesOf([...constants, ...tables]), upperSnake),
    ]);
    this.exports = [...this.declared.values()];
  }

  /** A type, a constant or a table. */
  of(declared: string): string {
    return this.declared.get(declared)!;
  }

  /** A name that is derived from the user's, or is wirepact's own. It is the same for the same words. */
  derived(spell: (name: string) => string, ...parts: string[]): string {
    const key = `${spell.name} ${parts.join(" ")}`;
    if (!this.given.has(key)) {
      const name = this.scope.claim(parts.map(spell).join(spell === upperFirst ? "" : "_"));
      this.given.set(key, name);
      if (!name.startsWith("_")) this.exports.push(name);
    }
    return this.given.get(key)!;
  }

  /** ("encode", "SignIn") gives `encode_sign_in`. */
  function(...parts: string[]): string {
    return this.derived(snakeCase, ...parts);
  }

  constant(...parts: string[]): string {
    return this.derived(upperSnake, ...parts);
  }

  class(...parts: string[]): string {
    return this.derived(upperFirst, ...parts);
  }

  /** A new name for something that the module keeps to itself. */
  internal(base: string): string {
    return this.scope.numbered(`_${base}`);
  }

  field({ fields }: StructType, name: string): string {
    return this.part(fields, name, snakeCase, NOT_FIELDS);
  }

  member({ members }: EnumType, name: string): string {
    return this.part(members, name, upperSnake);
  }

  arm({ arms }: UnionType, name: string): string {
    return this.part(arms, name, upperFirst);
  }

  /** The variables of one function. */
  variables(parameters: string[]): PyScope {
    return new PyScope([...NOT_VARIABLES, ...parameters]);
  }

  private part(all: { name: string }[], name: string, spell: (name: string) => string, reserved?: string[]): string {
    const declared = (): string[] => all.map((each) => each.name);
    if (!this.parts.has(all)) this.parts.set(all, new PyScope(reserved).claimAll(declared(), spell));
    return this.parts.get(all)!.get(name)!;
  }
}
