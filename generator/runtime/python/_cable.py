"""What is on a serial cable: frames, the log between them, and numbered pieces. It does no I/O, and reads no clock."""

import re
import struct
import zlib
from collections.abc import Callable, Iterator

from ._session import Session

CALL = 0x80
_FIRST, _LAST, _ROUND, _WANTED_ROUND, _PROBE = 0x01, 0x02, 0x04, 0x08, 0x10
_CALL_SIZE = 5
_HEADER = struct.Struct("<BIHH")
_PIECE_SIZE = 64
_WINDOW = 8
_FRAME_SIZE = 78
"""The longest frame between two zeros. So a run of COBS never reaches its limit of 254 bytes."""
_LONGEST_LINE = 4096
_LONGEST_PACKET = 4 + 0xFFFF
_NOT_TEXT = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")


def frame_of(body: bytes) -> bytes:
    """The bytes for the cable. The zero in front ends whatever else was on it."""
    runs = (body + zlib.crc32(body).to_bytes(4, "little")).split(b"\0")
    return b"\0" + b"".join(bytes([len(run) + 1]) + run for run in runs) + b"\0"


def _body_of(run: bytes) -> bytes | None:
    parts, at = [], 0
    while at < len(run) <= _FRAME_SIZE:
        parts.append(run[at + 1 : at + run[at]])
        at += run[at]
    frame = b"\0".join(parts)
    body = frame[:-4]
    if at != len(run) or not body or len(body) < (_CALL_SIZE if body[0] & CALL else _HEADER.size):
        return None
    return body if zlib.crc32(body) == int.from_bytes(frame[-4:], "little") else None


class Splitter:
    """Parts the frames from the lines of text between them, such as a boot log."""

    def __init__(self, on_line: Callable[[str], None]) -> None:
        self._on_line = on_line
        self._run = self._line = b""
        # Each frame has its own zero in front, so what follows a frame's last zero is text.
        self._is_text = True

    def split(self, data: bytes) -> Iterator[bytes | None]:
        """Gives the body of each frame, and None for each run that is not one."""
        for index, part in enumerate(data.split(b"\0")):
            if index > 0:
                run, self._run = self._run, b""
                body = _body_of(run)
                if not body and not self._is_text and run.endswith(b"\n"):
                    self._take_text(run)
                self._is_text = bool(body)
                if body and self._line.endswith(run):
                    self._line = self._line.removesuffix(run)
                if run:
                    yield body
            if not self._is_text and len(self._run) + len(part) > _FRAME_SIZE:
                self._is_text = True
                self._take_text(self._run)
            if self._is_text:
                self._take_text(part)
            self._run = (self._run + part)[: _FRAME_SIZE + 1]

    def _take_text(self, data: bytes) -> None:
        *lines, self._line = (self._line + data).split(b"\n")
        if len(self._line) > _LONGEST_LINE:
            lines, self._line = [*lines, self._line], b""
        for line in lines:
            if text := _NOT_TEXT.sub("", line.decode(errors="replace")):
                self._on_line(text)


class Pieces:
    """The numbered pieces of one connection, in both directions. Numbers wrap only on the cable."""

    def __init__(self, session: Session, nonce: int, peer_nonce: int) -> None:
        self.is_confirmed = False
        self.owes_ack = True
        self._session = session
        self._seal_out = zlib.crc32(struct.pack("<II", nonce, peer_nonce))
        self._seal_in = zlib.crc32(struct.pack("<II", peer_nonce, nonce))
        self._acked = self._next = self._highest = self._expected = 0
        self._head_acked = 0
        """How many bytes of the first packet in the queue are acknowledged."""
        self._has_probed = self._round = self._wanted_round = False
        self._inbox = bytearray()

    def take(self, frame: bytes) -> bool:
        """Returns False if the frame belongs to another connection."""
        flags, seal, number, ack = _HEADER.unpack_from(frame)
        if seal != self._seal_in:
            return False
        piece, ahead = frame[_HEADER.size :], (number - self._expected) & 0xFFFF
        self.is_confirmed = True
        self._take_ack(self._acked + ((ack - self._acked) & 0xFFFF), bool(flags & _WANTED_ROUND))
        self.owes_ack |= bool(piece or flags & _PROBE)
        if ahead == 0 and piece:
            self._expected += 1
            if len(self._inbox) <= _LONGEST_PACKET:
                self._inbox += piece
            if flags & _LAST:
                packet, self._inbox = bytes(self._inbox), bytearray()
                self._session.take(packet)
        elif 0 < ahead < 0x8000 and bool(flags & _ROUND) == self._wanted_round:
            # One request covers a gap: the frames already under way still carry the old round.
            self._wanted_round = not self._wanted_round
            self.owes_ack = True
        return True

    def due(self, idle: float) -> bytes | None:
        """The frame that is due after `idle` seconds without one."""
        every, number = self._session.every, self._next
        flags, piece = self._next_piece()
        if piece:
            self._session.counters["resent"] += number < self._highest
            self._next += 1
            self._highest = max(self._highest, self._next)
        elif self.is_confirmed and number != self._acked and idle >= (every if self._has_probed else every / 4):
            # Only one comes early: the pieces may still be in a transmit buffer, where more probes would pile up.
            self._has_probed, flags = True, _PROBE
        elif not self.owes_ack and idle < every:
            return None
        self.owes_ack = False
        flags |= _ROUND * self._round | _WANTED_ROUND * self._wanted_round
        return _HEADER.pack(flags, self._seal_out, number & 0xFFFF, self._expected & 0xFFFF) + piece

    def _take_ack(self, ack: int, wanted_round: bool) -> None:
        if ack > self._highest:
            return
        if wanted_round != self._round or ack > self._next:
            self._round, self._next = wanted_round, ack
        queue = self._session.queue
        while self._acked < ack:
            self._acked += 1
            self._has_probed = False
            self._head_acked += _PIECE_SIZE
            if self._head_acked >= len(queue[0]):
                self._head_acked = 0
                queue.popleft()

    def _next_piece(self) -> tuple[int, bytes]:
        if self._next - self._acked < _WINDOW:
            at = self._head_acked + (self._next - self._acked) * _PIECE_SIZE
            for packet in self._session.queue:
                if at < len(packet):
                    end = at + _PIECE_SIZE
                    return _FIRST * (at == 0) | _LAST * (end >= len(packet)), packet[at:end]
                at -= -(-len(packet) // _PIECE_SIZE) * _PIECE_SIZE
        return 0, b""
