"""What an external format puts around a message's fields."""

import functools
import operator
from dataclasses import dataclass
from typing import Literal

from ._wire import Order, WireError


@dataclass(frozen=True, kw_only=True)
class Slot:
    """A number of `size` bytes. `at` counts from the start of the frame or, below 0, from its end."""

    at: int
    size: int
    order: Order

    def read(self, frame: bytes) -> int:
        return int.from_bytes(frame[self.at :][: self.size], self.order)

    def write(self, frame: bytearray, value: int) -> None:
        frame[self.at : self.at + self.size or None] = value.to_bytes(self.size, self.order)


@dataclass(frozen=True, kw_only=True)
class Length(Slot):
    uncovered: int
    """A frame's size is its length plus this."""


def _reflected(value: int, width: int) -> int:
    return int(f"{value:0{width}b}"[::-1], 2)


@dataclass(frozen=True, kw_only=True)
class Checksum(Slot):
    """A sum starts at `init` and ends xored with `xorout`, as a CRC does."""

    kind: Literal["crc", "sum", "xor", "running-sum"]
    leading: int
    trailing: int
    """It covers all but the first `leading` and the last `trailing` bytes."""
    width: int
    poly: int
    init: int
    xorout: int
    refin: bool
    refout: bool

    def of(self, frame: bytes | bytearray) -> int:
        covered = frame[self.leading : len(frame) - self.trailing]
        value = self.init
        if self.kind == "crc":
            value = self._crc(covered)
        elif self.kind == "sum":
            value += sum(covered)
        elif self.kind == "xor":
            value = functools.reduce(operator.xor, covered, value)
        else:
            # The first sum is the low byte, and the sum of those sums is the high byte.
            for byte in covered:
                value = (value + byte) & 0xFF | ((value >> 8) + value + byte & 0xFF) << 8
        return (value ^ self.xorout) & ((1 << self.width) - 1)

    @functools.cached_property
    def _table(self) -> list[int]:
        """For a register that is kept reflected, so that one loop serves every width."""
        table, divisor = [], _reflected(self.poly, self.width)
        for byte in range(256):
            crc = byte
            for _ in range(8):
                crc = crc >> 1 ^ divisor * (crc & 1)
            table.append(crc)
        return table

    def _crc(self, covered: bytes | bytearray) -> int:
        crc, table = _reflected(self.init, self.width), self._table
        for byte in covered if self.refin else covered.translate(_REFLECTED_BYTES):
            crc = crc >> 8 ^ table[(crc ^ byte) & 0xFF]
        return crc if self.refout else _reflected(crc, self.width)


_REFLECTED_BYTES = bytes(_reflected(byte, 8) for byte in range(256))


@dataclass(frozen=True, kw_only=True)
class Stuffing:
    """How the delimiter is kept out of a frame."""

    kind: Literal["slip", "hdlc", "cobs"]
    delimiter: int
    escape: int
    escaped: bytes
    """All the bytes that travel behind `escape`."""

    def stuff(self, frame: bytes) -> bytes:
        """A frame as it is on the line, with its delimiters."""
        line = bytearray()
        if self.kind == "cobs":
            runs = frame.split(b"\0")
            for index, run in enumerate(runs):
                # A full block stands for no zero, so another follows it unless the frame ends there.
                for at in range(0, max(1, len(run) + (index + 1 < len(runs))), 254):
                    block = run[at : at + 254]
                    line += bytes([len(block) + 1]) + block
        else:
            line.append(self.delimiter)
            for byte in frame:
                line.extend([self.escape, self._code(byte)] if byte in self.escaped else [byte])
        return bytes([*line, self.delimiter])

    def unstuff(self, run: bytes) -> bytes | None:
        """What the bytes between two delimiters stand for, unless their stuffing has a fault."""
        frame, at = bytearray(), 0
        while at < len(run):
            byte = run[at]
            if self.kind == "cobs":
                frame += run[at + 1 : at + byte] + b"\0" * (byte < 255 and at + byte < len(run))
                at += byte
                continue
            if byte == self.escape:
                at += 1
                if at == len(run) or (byte := self._byte(run[at])) < 0:
                    return None
            frame.append(byte)
            at += 1
        return bytes(frame) if at == len(run) else None

    def _code(self, byte: int) -> int:
        return byte ^ 0x20 if self.kind == "hdlc" else 0xDC if byte == self.delimiter else 0xDD

    def _byte(self, code: int) -> int:
        """Or -1. An HDLC sender may escape any byte."""
        return code ^ 0x20 if self.kind == "hdlc" else {0xDC: self.delimiter, 0xDD: self.escape}.get(code, -1)


@dataclass(eq=False, kw_only=True)
class Envelope:
    """Where the parts lie, before any stuffing."""

    sync: bytes
    header_size: int
    trailer_size: int
    max_size: int
    ends_at_silence: bool
    id: Slot
    address: tuple[int, bytes] | None = None
    """Where the address starts, and the values that its first byte can have."""
    length: Length | None = None
    checksum: Checksum | None = None
    footer: tuple[int, bytes] | None = None
    """Where it starts, from the end."""
    stuffing: Stuffing | None = None

    def seal(self, data: bytearray, size: int) -> None:
        """Cuts a buffer to its frame, and fills in the length and the checksum."""
        del data[size:]
        if self.length:
            self.length.write(data, size - self.length.uncovered)
        if self.checksum:
            self.checksum.write(data, self.checksum.of(data))

    def stuff(self, data: bytearray, size: int) -> int:
        """Stuffs the first `size` bytes where they are, and gives their new size."""
        if self.stuffing:
            data[:] = self.stuffing.stuff(bytes(data[:size]))
        return len(data)

    def unstuff(self, line: bytes, message_id: int, most: int) -> bytes:
        """The frame that some bytes of the line stand for. A delimiter in front is optional."""
        if not self.stuffing:
            return line
        delimiter = bytes([self.stuffing.delimiter])
        run, closing, extra = line.removeprefix(delimiter).partition(delimiter)
        if extra or not closing:
            raise WireError("EXTRA_BYTES" if extra else "TRUNCATED")
        frame = self.stuffing.unstuff(run)
        if frame is None:
            raise WireError("DAMAGED")
        # As in C, which has no room for it, a frame of more than `most` bytes is not looked at past its id.
        if len(frame) > most:
            raise WireError("EXTRA_BYTES" if self.id.read(frame) == message_id else "WRONG_ID")
        return frame

    def check(self, frame: bytes, message_id: int) -> None:
        if code := self.fault(frame) or (self.id.read(frame) != message_id and "WRONG_ID"):
            raise WireError(code)

    def fault(self, frame: bytes) -> str | None:
        """What is wrong with the envelope of one whole frame."""
        if len(frame) < self.header_size + self.trailer_size:
            return "TRUNCATED"
        if not frame.startswith(self.sync):
            return "WRONG_CONSTANT"
        size = self.length.read(frame) + self.length.uncovered if self.length else len(frame)
        if size != len(frame):
            return "TRUNCATED" if len(frame) < size else "EXTRA_BYTES"
        if self.footer and not frame.startswith(self.footer[1], self.footer[0]):
            return "WRONG_CONSTANT"
        if self.checksum and self.checksum.read(frame) != self.checksum.of(frame):
            return "DAMAGED"
        return "TOO_LONG" if size > self.max_size else None
