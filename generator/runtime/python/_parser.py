"""Finds an external format's frames in a stream of bytes."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from ._envelope import Envelope
from ._wire import Bytes, WireError, as_bytes

M = TypeVar("M")


@dataclass(eq=False)
class Row:
    """One message, as a parser looks for it."""

    envelope: Envelope
    id: int
    senders: tuple[str, ...]
    min_size: int
    max_size: int
    is_open_ended: bool
    """A part of it runs to the end, so only the envelope or silence can end it."""
    decode: Callable[[bytes], Any]
    """Leaves the envelope unchecked."""

    @property
    def ends_by_itself(self) -> bool:
        checksum, footer = self.envelope.checksum, self.envelope.footer
        return bool((footer or not self.is_open_ended) and (checksum or footer or not self.envelope.ends_at_silence))

    def fields_end(self, held: bytes, least: int = 0) -> int:
        """The least size from `least` on at which its fields are not cut short, or one past those that could be tried."""

        def is_enough(size: int) -> bool:
            try:
                self.decode(held[:size])
            except WireError as error:
                return error.code != "TRUNCATED"
            return True

        low = max(least, self.min_size)
        if self.min_size == self.max_size:
            return low
        return low + bisect.bisect_left(range(low, min(len(held), self.max_size) + 1), True, key=is_enough)


@dataclass
class Counters:
    frames: int = 0
    """Messages delivered."""
    skipped: int = 0
    """Bytes that were part of no frame."""
    damaged: int = 0
    """Frames whose checksum was wrong. Their bytes also count as skipped."""
    unknown: int = 0
    """Well-formed frames that have no declared id."""
    refused: int = 0
    """Well-formed frames of a declared message, whose fields were refused."""


class _Span(NamedTuple):
    kind: Literal["frames", "skipped", "damaged", "unknown", "refused"]
    size: int
    row: Row | None = None
    message: Any = None


_Finding: TypeAlias = _Span | Literal["more", "undecided"] | None
"""A frame that the next bytes may turn into a longer one is "undecided"."""


def _decoded(frame: bytes, rows: Sequence[Row]) -> _Span | None:
    for row in rows:
        if row.min_size <= len(frame) <= row.max_size:
            try:
                return _Span("frames", len(frame), row, row.decode(frame))
            except WireError:
                continue
    return None


def _with_id(frame: bytes, rows: Sequence[Row]) -> list[Row]:
    found = rows[0].envelope.id.read(frame)
    return [row for row in rows if row.id == found]


class Parser(Generic[M]):
    """It reads no clock: call `silence` when the line goes quiet."""

    def __init__(self, rows: Sequence[Row], capacity: int, sender: str | None = None) -> None:
        self.counters = Counters()
        self._capacity = capacity
        self._held = b""
        self._rows: dict[Envelope, list[Row]] = {}
        for row in rows:
            if sender is None or sender in row.senders:
                self._rows.setdefault(row.envelope, []).append(row)

    def feed(self, data: Bytes) -> list[M]:
        """Takes the next bytes, cut anywhere, and gives the messages that they complete."""
        raise NotImplementedError

    def silence(self) -> list[M]:
        """Ends the frame that was under way, and gives the messages that were waiting behind it or for this."""
        raise NotImplementedError

    def _count(self, kind: str) -> None:
        setattr(self.counters, kind, getattr(self.counters, kind) + 1)


class StuffedParser(Parser[M]):
    """What lies between two delimiters is one frame, or is damaged."""

    _lost = 0
    """The bytes of a run that is longer than any frame."""

    def feed(self, data: Bytes) -> list[M]:
        found: list[M] = []
        stuffing = next((envelope.stuffing for envelope in self._rows), None)
        for index, part in enumerate(as_bytes(data).split(bytes([stuffing.delimiter])) if stuffing else []):
            if index > 0 and stuffing:
                run, self._held, self._lost = self._held, b"", 0
                span = self._judge(stuffing.unstuff(run)) if run else None
                if span:
                    self._count(span.kind)
                    self.counters.skipped += len(run) * (span.kind == "damaged")
                    found += [span.message] * (span.kind == "frames")
            self._held += part
            if self._lost or len(self._held) > self._capacity:
                self._lost += len(self._held)
                self._drop()
        return found

    def silence(self) -> list[M]:
        self._drop()
        self._lost = 0
        return []

    def _drop(self) -> None:
        self.counters.skipped += len(self._held)
        self._held = b""

    def _judge(self, frame: bytes | None) -> _Span:
        span = _Span("damaged", 0)
        for envelope, all_rows in self._rows.items():
            if frame is None or envelope.fault(frame):
                continue
            rows = _with_id(frame, all_rows)
            if decoded := _decoded(frame, rows):
                return decoded
            if span.kind != "refused":
                span = _Span("refused" if rows else "unknown", len(frame))
        return span


class StreamParser(Parser[M]):
    """A frame may start at any byte."""

    _tried = 0
    """Without a length, no frame up to this size starts at the first byte held."""
    _last: tuple[Row, bytes] | None = None
    """The last message without a length, and its frame."""

    def feed(self, data: Bytes) -> list[M]:
        data, at = as_bytes(data), 0
        found: list[M] = []
        while at < len(data):
            end = at + self._capacity - len(self._held)
            self._held += data[at:end]
            found += self._scan(quiet=False)
            at = end
        return found

    def silence(self) -> list[M]:
        return self._scan(quiet=True)

    def _scan(self, *, quiet: bool) -> list[M]:
        found = []
        while held := self._held:
            findings = [self._probe(held, envelope, rows, quiet) for envelope, rows in self._rows.items()]
            kinds = [each.kind if isinstance(each, _Span) else each for each in findings]
            if next((kind for kind in kinds if kind in ("frames", "undecided")), None) == "undecided":
                break
            spans = [each for each in findings if isinstance(each, _Span)]
            whole = [each for kind in ("frames", "refused", "unknown") for each in spans if each.kind == kind]
            if not whole and not quiet and "more" in kinds:
                self._tried = len(held)
                break
            if spans and not whole:
                self._count(spans[0].kind)
            span = whole[0] if whole else _Span("skipped", 1)
            if span.row and not span.row.envelope.length:
                self._last = span.row, held[: span.size]
            if span.kind == "frames":
                found.append(span.message)
            self._held, self._tried = held[span.size :], 0
            self._count(span.kind)
        return found

    def _probe(self, held: bytes, envelope: Envelope, all_rows: list[Row], quiet: bool) -> _Finding:
        """Whether a frame in this envelope starts at the first byte held."""
        if not held.startswith(envelope.sync[: len(held)]):
            return None
        if envelope.address and held[envelope.address[0] : envelope.address[0] + 1] not in envelope.address[1]:
            return None
        if len(held) < envelope.header_size:
            return "more"
        rows = _with_id(held, all_rows)
        if envelope.length:
            size = envelope.length.read(held) + envelope.length.uncovered
            if not envelope.header_size + envelope.trailer_size <= size <= envelope.max_size:
                return None
            return "more" if len(held) < size else _judged(held[:size], envelope, rows)

        self_ending = [row for row in rows if row.ends_by_itself]
        longest = max((row.max_size for row in self_ending), default=0)
        if finding := self._ended(held, longest, self_ending, all_rows, quiet):
            return finding
        if not envelope.ends_at_silence and len(self_ending) == len(rows):
            return "more" if len(held) < longest else None
        if len(held) > envelope.max_size:
            return None
        if not quiet:
            return "more"
        # Only the first try at these bytes can be a frame that was damaged. The later ones start inside it.
        span = _judged(held, envelope, rows)
        return None if span and span.kind == "damaged" and self._tried == 0 else span

    def _ended(self, held: bytes, longest: int, rows: list[Row], all_rows: list[Row], quiet: bool) -> _Finding:
        """A message ends by itself when its fields, and then its envelope, are right at some size."""
        envelope = all_rows[0].envelope
        ends = {row: row.fields_end(held, self._tried + 1) for row in rows}
        for size in range(min(ends.values(), default=1), min(len(held), longest) + 1):
            first = _decoded(held[:size], [row for row in rows if row.is_open_ended or ends[row] == size])
            if not first or envelope.fault(held[:size]):
                continue
            is_final = quiet or len(held) > envelope.max_size
            end = (
                _settled(held[: envelope.max_size + 1], first, all_rows, is_final) if envelope.ends_at_silence else size
            )
            if end is None:
                return "undecided"
            due = [row for row in rows if self._is_due(row, held[:end])]
            return first if end == size and not due else _decoded(held[:end], due + rows)
        return None

    def _is_due(self, row: Row, frame: bytes) -> bool:
        """Whether a message answers the last one. The same frame again is a retry, unless an answer could be its echo."""
        if not self._last:
            return False
        last, last_frame = self._last
        if last_frame[: last.envelope.header_size] != frame[: row.envelope.header_size]:
            return False
        is_retry = last_frame == frame and (row.min_size != row.max_size or last.min_size != last.max_size)
        return (not row.senders or any(role in last.senders for role in row.senders)) == is_retry


def _frame_end(held: bytes, rows: list[Row], is_final: bool, but: Row | None = None) -> int | None:
    """The size of a frame of any message `but` one at the start of `held`, 0 for none, or None if one may yet come."""
    envelope = rows[0].envelope
    if len(held) < envelope.header_size:
        return 0 if is_final else None
    end = 0
    for row in _with_id(held, rows):
        if row is but or not row.ends_by_itself:
            continue
        size = row.fields_end(held)
        if len(held) < size <= row.max_size and not is_final:
            return None
        if size <= len(held) and not envelope.fault(held[:size]) and _decoded(held[:size], [row]):
            end = max(end, size)
    return end


def _settled(held: bytes, first: _Span, rows: list[Row], is_final: bool) -> int | None:
    """A frame can be the start of a longer one: many a CRC is still right when a zero follows it.

    The longer one wins, unless another frame starts where the shorter one ends.
    """
    longer = _frame_end(held, rows, is_final, first.row)
    if longer is None or longer <= first.size:
        return None if longer is None else first.size
    following = _frame_end(held[first.size :], rows, is_final)
    return None if following is None else first.size if following else longer


def _judged(frame: bytes, envelope: Envelope, rows: list[Row]) -> _Span | None:
    """Judges bytes that are one frame or none. `rows` are the messages with its id."""
    if fault := envelope.fault(frame):
        return _Span("damaged", len(frame)) if fault == "DAMAGED" else None
    if decoded := _decoded(frame, rows):
        return decoded
    # With nothing to vouch for it, such a frame is more likely noise, which may have real frames inside it.
    if not envelope.checksum and not envelope.footer and len(envelope.sync) < 2:
        return None
    return _Span("refused" if rows else "unknown", len(frame))
