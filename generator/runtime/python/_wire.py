"""What generated codecs share."""

import math
import operator
import struct
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

Bytes: TypeAlias = bytes | bytearray | memoryview
Order: TypeAlias = Literal["little", "big"]

_F32 = struct.Struct("<f")
_F64 = struct.Struct("<d")


class WireError(Exception):
    """A value, bytes or a call on a link that was refused."""

    code: str
    """Such as "OUT_OF_RANGE". C and TypeScript have the same codes."""
    path: str
    """Where the fault lies, in the declaration's names, such as "cells[3].state". Empty for the whole."""
    reason: str | None
    """What was expected, or which limit was passed."""
    detail: Any
    """With the code FAILED: the value of the declared error."""

    def __init__(self, code: str, path: str = "", reason: str | None = None, detail: Any = None) -> None:
        super().__init__(code, path, reason, detail)
        self.code, self.path, self.reason, self.detail = code, path, reason, detail

    def __str__(self) -> str:
        text = f"{self.path}: " * bool(self.path) + self.code.lower().replace("_", " ")
        if self.reason:
            text += f" ({self.reason})"
        return text if self.detail is None else f"{text}: {self.detail!r}"

    def within(self, path: str) -> "WireError":
        """The same fault, seen from a value further out. Bytes that end too early are a fault of the whole."""
        if self.code == "TRUNCATED":
            return self
        dot = "." if path and self.path and not self.path.startswith("[") else ""
        return WireError(self.code, path + dot + self.path, self.reason)


def out_of_range(path: str, least: float, most: float) -> WireError:
    return WireError("OUT_OF_RANGE", path, f"expected {least} to {most}")


def too_long(path: str, most: int) -> WireError:
    return WireError("TOO_LONG", path, f"the limit is {most}")


def wrong_type(path: str, expected: str) -> WireError:
    return WireError("WRONG_TYPE", path, f"expected {expected}")


def refusal(data: bytes, message_id: int, size: int) -> WireError:
    """Why a decoder's first check failed, when it needed this id and `size` bytes."""
    if data and data[0] != message_id:
        return WireError("WRONG_ID")
    return WireError("TRUNCATED" if len(data) < size else "EXTRA_BYTES")


def as_bytes(data: object) -> bytes:
    if type(data) is bytes:
        return data
    if isinstance(data, Bytes):
        return bytes(data)
    raise wrong_type("", "bytes")


def version_of(layout: int, versions: Sequence[int]) -> int:
    if not 0 <= layout < len(versions):
        raise WireError("UNKNOWN_LAYOUT")
    return versions[layout]


def integer(value: Any, least: int, most: int, path: str) -> int:
    """Takes whatever can be an index, such as NumPy's integers, except a bool."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise WireError("OUT_OF_RANGE", path, f"expected an int from {least} to {most}")
    number = operator.index(value)
    if not least <= number <= most:
        raise out_of_range(path, least, most)
    return number


def unnamed(value: object, least: int, most: int) -> int:
    """What an open enum holds in place of a member: a number in this range, or else one that is too large."""
    return value if type(value) is int and least <= value <= most else most - least + 1


def f64(value: Any) -> float | None:
    """A number as a float, unless it is none or is too large."""
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        return None
    try:
        return float(value)
    except (OverflowError, TypeError, ValueError):
        return None


def f32(value: object) -> float | None:
    """The same, rounded to 32 bits."""
    number = f64(value)
    try:
        return None if number is None else f32_of(f32_bits(number))
    except OverflowError:
        return None


def f32_bits(value: float) -> int:
    return int.from_bytes(_F32.pack(value), "little")


def f64_bits(value: float) -> int:
    return int.from_bytes(_F64.pack(value), "little")


def f32_of(bits: int) -> float:
    value: float = _F32.unpack(bits.to_bytes(4, "little"))[0]
    return value


def f64_of(bits: int) -> float:
    value: float = _F64.unpack(bits.to_bytes(8, "little"))[0]
    return value


def steps(value: object, step: float, offset: float) -> int | None:
    """The raw number for a scaled one. Ties go away from zero, where `round` would go to the even one."""
    number = f64(value)
    if number is None or not math.isfinite(exact := (number - offset) / step):
        return None
    rest, whole = math.modf(exact)
    return int(whole) + (rest >= 0.5) - (rest <= -0.5)


def signed(raw: int, bits: int) -> int:
    """Reads two's complement."""
    return raw - (raw >> (bits - 1) << bits)


def utf8(text: str) -> bytes | None:
    """The bytes of text, unless it holds U+0000 or a surrogate."""
    try:
        return None if "\0" in text else text.encode()
    except UnicodeEncodeError:
        return None


def text_of(data: bytes) -> str | None:
    """The text, unless the bytes are not UTF-8 or hold U+0000."""
    try:
        return None if 0 in data else data.decode()
    except UnicodeDecodeError:
        return None


def join(items: Sequence[str], between: str, last: str, pair: str) -> str:
    """A list, as a locale writes it."""
    return pair.join(items) if len(items) <= 2 else between.join(items[:-1]) + last + items[-1]


class Reader:
    """The bytes and the position in them, which a decoder shares with the functions that it calls."""

    __slots__ = ("bit", "data", "version")

    def __init__(self, data: bytes, version: int = 0) -> None:
        self.data, self.bit, self.version = data, 0, version

    def read(self, count: int, order: Order = "little") -> int:
        start = self.bit
        self.bit = end = start + count
        raw = int.from_bytes(self.data[start >> 3 : (end + 7) >> 3], order)
        return raw >> (start & 7 if order == "little" else -end & 7) & ((1 << count) - 1)

    def padding(self, order: Order = "little") -> int:
        """The bits from the position to the next byte boundary."""
        used = self.bit & 7
        if not used:
            return 0
        byte = self.data[self.bit >> 3]
        return byte >> used if order == "little" else byte & (0xFF >> used)


class Writer:
    """The same for an encoder."""

    __slots__ = ("bit", "data", "version")

    def __init__(self, data: bytearray, version: int = 0) -> None:
        self.data, self.bit, self.version = data, 0, version

    def write(self, count: int, value: int, order: Order = "little") -> None:
        """Keeps the earlier bits of the first byte, and clears the later bits of the last."""
        at, used = self.bit >> 3, self.bit & 7
        self.bit += count
        size = (used + count + 7) >> 3
        kept = self.data[at] if used else 0
        value &= (1 << count) - 1
        if order == "little":
            value = kept | value << used
        else:
            value = kept << 8 * size >> 8 | value << (-self.bit & 7)
        self.data[at : at + size] = value.to_bytes(size, order)
