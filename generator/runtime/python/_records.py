"""Loads and saves records. A save keeps whatever is stored that the value does not change."""

import enum
import struct
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from . import _wire
from ._wire import WireError

_VERSION_2 = b"WPR2"
_MORE_KEYS = 0x80000000
# The kinds that are stored. A negative number has the kind after its own.
_ABSENT, _BOOL, _INT, _SCALED, _FLOAT, _TEXT, _BYTES, _LIST, _STRUCT, _CHOICE = 0, 1, 2, 4, 6, 7, 8, 9, 10, 11
_MISFIT = object()
"""Stands for a stored value that its slot cannot hold."""


class _Stored(NamedTuple):
    keys: list[int]
    kind: int
    body: bytes
    whole: bytes


@dataclass
class _Findings:
    is_constant: bool = False
    """Inside a constant, an empty array stands for its items' defaults."""
    is_stale: bool = False
    """A field or a name is not stored yet, or a removed field still is."""
    is_foreign: bool = False
    """Something is stored that this build cannot read."""
    unread: list[str] = field(default_factory=list)


def _split(data: bytes, *, named: bool) -> list[_Stored] | None:
    """The values that some bytes hold, unless one of them is not whole."""
    values = []
    at = 0
    while at < len(data):
        start, keys, more = at, [], named
        while more:
            key = int.from_bytes(data[at : at + 4], "little")
            keys.append(key & ~_MORE_KEYS)
            at, more = at + 4, key >= _MORE_KEYS
        head, shift, more = 0, 0, True
        while more:
            if at >= len(data) or shift > 21:
                return None
            head |= (data[at] & 0x7F) << shift
            at, shift, more = at + 1, shift + 7, data[at] >= 0x80
        end = at + (head >> 4)
        if end > len(data):
            return None
        values.append(_Stored(keys, head & 15, data[at:end], data[start:end]))
        at = end
    return values


def _parts(stored: _Stored | None, *, named: bool) -> list[_Stored]:
    return (stored and _split(stored.body, named=named)) or []


def _headed(kind: int, body: bytes) -> bytes:
    head, rest = bytearray(), len(body) * 16 + kind
    while rest > 0x7F:
        head.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*head, rest]) + body


@dataclass(kw_only=True)
class Slot:
    """A field, an arm, an item or an optional's value."""

    lacking: Literal["required", "default"] | None = None
    """Set if a load puts something in place of a value that it cannot use. If not, it gives up the value around it."""
    initial: bytes = b""
    """The stored value that stands in for a missing one."""
    fallback: bytes = b""
    """The same for one that does not fit."""

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        """What is stored, or `_MISFIT`."""
        raise NotImplementedError

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        """`stored` fits this slot, and `found` is what its load found."""
        raise NotImplementedError

    def load(self, stored: _Stored | None, path: str, found: _Findings) -> Any:
        if not stored:
            found.is_stale = True
            if self.lacking != "default":
                found.unread.append(path)
            return self._substitute(self.initial)
        was_stale, count = found.is_stale, len(found.unread)
        value = self.fit(stored, path, found)
        if value is not _MISFIT or not self.lacking:
            return value
        found.is_stale, found.is_foreign = was_stale, True
        found.unread[count:] = [path]
        return self._substitute(self.fallback or self.initial)

    def save(self, value: object, stored: _Stored | None = None, path: str = "") -> bytes:
        found = _Findings()
        try:
            if stored:
                # Two values are the same if they would be stored alike.
                loaded = self.load(stored, "", found)
                if loaded is not _MISFIT and not found.is_stale and self.save(loaded) == self.save(value):
                    return _headed(stored.kind, stored.body)
                if stored.kind == _ABSENT or self.fit(stored, "", _Findings()) is _MISFIT:
                    stored = None
            return self.write(value, stored, found)
        except WireError as error:
            raise error.within(path) from None

    def _substitute(self, constant: bytes) -> Any:
        (stored,) = _split(constant, named=False) or []
        return self.fit(stored, "", _Findings(is_constant=True))


def _digits(number: int) -> bytes:
    size = (max(number, ~number).bit_length() + 7) // 8
    return (number % (1 << 8 * size)).to_bytes(size, "little")


@dataclass
class Int(Slot):
    min: int
    max: int

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        return self._number(stored.kind - _INT, stored.body)

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        number = _wire.integer(value, self.min, self.max, "")
        return _headed(_INT + (number < 0), _digits(number))

    def _number(self, sign: int, digits: bytes) -> Any:
        if sign not in (0, 1) or len(digits) > 8:
            return _MISFIT
        number = int.from_bytes(digits, "little") - (sign << 8 * len(digits))
        return number if self.min <= number <= self.max else _MISFIT


@dataclass
class Bool(Int):
    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        number = self._number(0, stored.body)
        return bool(number) if stored.kind == _BOOL and number is not _MISFIT else _MISFIT

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        if not isinstance(value, bool):
            raise _wire.wrong_type("", "a bool")
        return _headed(_BOOL, _digits(value))


@dataclass
class Scaled(Int):
    key: int
    step: float
    offset: float
    exact: tuple[float, float, float]
    """The step, the offset and their unit as whole numbers, so that a value is rounded once."""

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        raw = self._number(stored.kind - _SCALED, stored.body[4:])
        return _MISFIT if raw is _MISFIT or stored.body[:4] != self.key.to_bytes(4, "little") else self._value(raw)

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        raw = _wire.steps(value, self.step, self.offset)
        if raw is None or not self.min <= raw <= self.max:
            raise _wire.out_of_range("", *sorted([self._value(self.min), self._value(self.max)]))
        return _headed(_SCALED + (raw < 0), self.key.to_bytes(4, "little") + _digits(raw))

    def _value(self, raw: int) -> float:
        step, offset, unit = self.exact
        return (raw * step + offset) / unit


@dataclass
class Float(Slot):
    size: int

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        if stored.kind != _FLOAT or len(stored.body) not in (4, 8):
            return _MISFIT
        number = self._held(struct.unpack("<f" if len(stored.body) == 4 else "<d", stored.body)[0])
        return _MISFIT if number is None else number

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        number = self._held(value)
        if number is None:
            raise WireError("OUT_OF_RANGE")
        return _headed(_FLOAT, struct.pack("<f" if self.size == 4 else "<d", number))

    def _held(self, value: object) -> float | None:
        return _wire.f32(value) if self.size == 4 else _wire.f64(value)


@dataclass
class Text(Slot):
    max: int

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        text = _wire.text_of(stored.body) if stored.kind == _TEXT and len(stored.body) <= self.max else None
        return _MISFIT if text is None else text

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        if not isinstance(value, str):
            raise _wire.wrong_type("", "a str")
        body = _wire.utf8(value)
        if body is None:
            raise WireError("BAD_TEXT")
        if len(body) > self.max:
            raise _wire.too_long("", self.max)
        return _headed(_TEXT, body)


@dataclass
class Bytes(Slot):
    max: int

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        return stored.body if stored.kind == _BYTES and len(stored.body) <= self.max else _MISFIT

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        body = _wire.as_bytes(value)
        if len(body) > self.max:
            raise _wire.too_long("", self.max)
        return _headed(_BYTES, body)


@dataclass
class Optional(Slot):
    item: Slot

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        return None if stored.kind == _ABSENT else self.item.load(stored, path, found)

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        return bytes([_ABSENT]) if value is None else self.item.save(value, stored)


@dataclass
class List(Slot):
    max: int
    item: Slot

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        items = _split(stored.body, named=False) if stored.kind == _LIST else None
        if items is None or (len(items) != self._length(items) and not found.is_constant):
            return _MISFIT
        values = [
            self.item.load(items[i] if i < len(items) else None, f"{path}[{i}]", found)
            for i in range(self._length(items))
        ]
        return _MISFIT if any(value is _MISFIT for value in values) else values

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        if not isinstance(value, list | tuple):
            raise _wire.wrong_type("", "a list")
        if len(value) > self.max:
            raise _wire.too_long("", self.max)
        items = _parts(stored, named=False)
        sources = self._follow(value, items) if found.is_foreign else dict(enumerate(items))
        return _headed(_LIST, b"".join(self.item.save(item, sources.get(i), f"[{i}]") for i, item in enumerate(value)))

    def _length(self, items: list[_Stored]) -> int:
        return min(self.max, len(items))

    def _follow(self, values: Sequence[object], items: list[_Stored]) -> dict[int, _Stored]:
        """For each item that is not new, what is stored of it. It may have moved."""
        now = dict(enumerate(self.item.save(value) for value in values))
        was = dict(enumerate(self.item.save(self.item.load(item, "", _Findings())) for item in items))
        moved = {look for i, look in now.items() if look != was.get(i)}
        free: defaultdict[bytes, deque[_Stored]] = defaultdict(deque)
        for i, look in was.items():
            if look != now.get(i):
                free[look].append(items[i])
        sources = {}
        for i, look in now.items():
            if look != was.get(i) and free[look]:
                sources[i] = free[look].popleft()
            elif look == was.get(i) or (len(now) == len(was) and was[i] not in moved):
                sources[i] = items[i]
        return sources


class Array(List):
    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        if not isinstance(value, list | tuple) or len(value) != self.max:
            raise _wire.wrong_type("", f"{self.max} items")
        return super().write(value, stored, found)

    def _length(self, items: list[_Stored]) -> int:
        return self.max

    def _follow(self, values: Sequence[object], items: list[_Stored]) -> dict[int, _Stored]:
        return dict(enumerate(items))


@dataclass(eq=False)
class Member:
    """A field, an enum's member or an arm."""

    name: str
    own: Any
    """What Python has for it: the name of an attribute, an enum's member, or an arm's class."""
    keys: tuple[int, ...]
    """Those of its name and of its former names."""
    slot: Slot | None = None


@dataclass
class _Members(Slot):
    members: Sequence[Member]
    removed: tuple[int, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        self._by_key = {key: member for member in self.members for key in member.keys}

    def _sort(self, values: list[_Stored], found: _Findings) -> tuple[dict[Member, _Stored], list[_Stored]]:
        """What is stored of each member, and the values that are neither a member's nor removed."""
        owned: dict[Member, _Stored] = {}
        unknown = []
        for value in values:
            member = next((self._by_key[key] for key in value.keys if key in self._by_key), None)
            if member:
                owned.setdefault(member, value)
            elif any(key in self.removed for key in value.keys):
                found.is_stale = True
            else:
                found.is_foreign = True
                unknown.append(value)
        return owned, unknown

    def _load(self, member: Member, stored: _Stored | None, path: str, name: str, found: _Findings) -> Any:
        if not stored or any(key not in stored.keys for key in member.keys):
            found.is_stale = True
        if member.slot:
            return member.slot.load(stored, f"{path}.{name}" if path else name, found)
        if stored and stored.kind != _ABSENT:
            found.is_foreign = True
        return None

    def _save(self, member: Member, value: object, stored: _Stored | None, path: str) -> bytes:
        # It keeps the names that only other builds know it by.
        others = [key for key in stored.keys if key not in self._by_key and key not in self.removed] if stored else []
        *firsts, last = [*member.keys, *others]
        keys = b"".join(key.to_bytes(4, "little") for key in [*(key | _MORE_KEYS for key in firsts), last])
        if member.slot:
            return keys + member.slot.save(value, stored, path)
        return keys + (_headed(stored.kind, stored.body) if stored else bytes([_ABSENT]))


@dataclass
class Struct(_Members):
    make: type

    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        values = _split(stored.body, named=True) if stored.kind == _STRUCT else None
        if values is None:
            return _MISFIT
        owned, _ = self._sort(values, found)
        return self.make(
            **{each.own: self._load(each, owned.get(each), path, each.name, found) for each in self.members}
        )

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        if not isinstance(value, self.make):
            raise _wire.wrong_type("", self.make.__name__)
        owned, unknown = self._sort(_parts(stored, named=True), _Findings())
        fields = [self._save(each, getattr(value, each.own), owned.get(each), each.name) for each in self.members]
        return _headed(_STRUCT, b"".join(fields + [each.whole for each in unknown]))


class Union(_Members):
    def fit(self, stored: _Stored, path: str, found: _Findings) -> Any:
        values = _parts(stored, named=True) if stored.kind == _CHOICE else []
        owned, _ = self._sort(values, found)
        if len(values) != 1 or not owned:
            return _MISFIT
        (member,) = owned
        value = self._load(member, values[0], path, "value", found)
        if isinstance(member.own, enum.Enum):
            return member.own
        return value if value is _MISFIT else member.own(value) if member.slot else member.own()

    def write(self, value: Any, stored: _Stored | None, found: _Findings) -> bytes:
        member = self._member_of(value)
        owned, _ = self._sort(_parts(stored, named=True), _Findings())
        return _headed(_CHOICE, self._save(member, value.value if member.slot else None, owned.get(member), "value"))

    def _member_of(self, value: object) -> Member:
        for member in self.members:
            if type(value) is member.own:
                return member
        raise _wire.wrong_type("", "an arm") if value is None else WireError("UNKNOWN_ARM", "kind")


class Enum(Union):
    def _member_of(self, value: object) -> Member:
        for member in self.members:
            if value is member.own:
                return member
        raise WireError("UNKNOWN_MEMBER")


class _Whole(NamedTuple):
    value: Any


def _is_intact(data: bytes) -> bool:
    return len(data) >= 8 and int.from_bytes(data[-4:], "little") == zlib.crc32(data[:-4])


def _unwrap(data: bytes) -> _Stored | None:
    values = _split(data[4:-4], named=False) if data.startswith(_VERSION_2) else None
    return values[0] if values and len(values) == 1 else None


def checked_fingerprint(data: bytes) -> int:
    """The first 4 bytes of a record, once its checksum has proved right. In version 1 they tell its layout."""
    if not _is_intact(data):
        raise WireError("DAMAGED")
    return int.from_bytes(data[:4], "little")


class Record:
    """It is stored as a union with one arm, which has the record's names."""

    def __init__(self, keys: tuple[int, ...], slot: Slot) -> None:
        self._slot = slot
        self._root = Union([Member("", _Whole, keys, slot)])

    def load(self, data: bytes, on_unread: Callable[[str], object] | None) -> Any:
        """The bytes must be intact."""
        stored, found = _unwrap(data), _Findings()
        whole = self._root.fit(stored, "", found) if stored else _MISFIT
        if not isinstance(whole, _Whole):
            raise WireError("UNKNOWN_LAYOUT")
        if on_unread:
            for path in found.unread:
                on_unread(path.removeprefix("value."))
        return whole.value

    def save(self, value: object, stored: _wire.Bytes | None) -> bytes:
        """Bytes that are damaged, or are not this record in version 2, are replaced."""
        # This finds a fault in the value first, so that its path starts at the record.
        self._slot.save(value)
        before = b"" if stored is None else _wire.as_bytes(stored)
        data = _VERSION_2 + self._root.save(_Whole(value), _unwrap(before) if _is_intact(before) else None)
        return data + zlib.crc32(data).to_bytes(4, "little")
