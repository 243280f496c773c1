"""The link over a serial port."""

import contextlib
import os
import re
import secrets
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._cable import CALL, Pieces, Splitter, frame_of
from ._link import CHUNK_SIZE, KEPT, POLL, Carrier, Link
from ._session import logger

_BLOCK_SIZE = 4096
# The bootloader of an Arduino Mega stays for as long as bytes arrive. A device that runs calls by itself.
_QUIET_AFTER_OPENING = 1.5
_QUIET_AFTER_CALL = 8


class SerialLink(Link):
    _lead = 4 * CHUNK_SIZE

    def __init__(
        self,
        port: str | os.PathLike[str],
        *,
        role: str | None = None,
        baudrate: int = 115200,
        keep_signals: bool = False,
        timeout: float = 10,
        handlers: Mapping[type, Callable[[Any], object]] | None = None,
    ) -> None:
        """Opens a port such as "/dev/ttyUSB0" or "COM3", or any of pyserial's URLs, and returns once the link is up.

        `role` is this side's. A protocol without roles needs none. `keep_signals` leaves DTR and RTS asserted, for a
        USB device that is silent without them.
        """
        roles = list(self._spec.roles)
        self._role = roles[0] if role is None and len(roles) == 1 else role
        if self._role not in roles:
            raise ValueError(f"The role must be one of {', '.join(roles)}.")
        self._baudrate, self._keeps_signals = baudrate, keep_signals
        self._log: deque[str] = deque(maxlen=KEPT)
        self._unsearched = 0
        self._splitter = Splitter(self._take_line)
        self._nonce = 0
        self._peer_nonce: int | None = None
        self._pieces: Pieces | None = None
        self._owes_call = True
        self._quiet_until = 0.0
        super().__init__(os.fspath(port), timeout, handlers)

    @property
    def log(self) -> list[str]:
        """The latest lines of text that the device has printed on this port, without their colours."""
        with self._changed:
            return list(self._log)

    def wait_for_log(self, pattern: str | re.Pattern[str], *, timeout: float | None = None) -> re.Match[str]:
        """The next line with a match, which may have arrived already. It does not need the link to be up."""
        expression = re.compile(pattern)

        def find() -> re.Match[str] | None:
            while self._unsearched:
                self._unsearched -= 1
                if match := expression.search(self._log[-1 - self._unsearched]):
                    return match
            return None

        with self._changed:
            return self._wait(find, self._deadline(timeout), f"a line with {expression.pattern}")

    def _take_line(self, line: str) -> None:
        self._log.append(line)
        self._unsearched = min(self._unsearched + 1, KEPT)
        logger.getChild("device").info("%s", line)

    @contextlib.contextmanager
    def _open(self) -> Iterator[Carrier]:
        try:
            from serial import serial_for_url
        except ImportError as error:
            raise ImportError("SerialLink needs pyserial: install this package with its extra [serial].") from error

        def read() -> bytes:
            data: bytes = port.read(1)
            while data and len(data) < _BLOCK_SIZE and (waiting := port.in_waiting):
                data += port.read(waiting)
            return data

        with serial_for_url(self._address, self._baudrate, timeout=POLL) as port:
            # Opening asserts both lines, and RTS without DTR resets an ESP32, so RTS goes first. A pty has neither.
            with contextlib.suppress(OSError):
                port.rts = self._keeps_signals
                port.dtr = self._keeps_signals
            yield Carrier(read, port.write, getattr(port, "cancel_write", port.close))

    def _start(self, now: float) -> None:
        # A socket has no DTR, so opening it resets nothing.
        self._quiet_until = 0 if self._address.startswith("socket://") else now + _QUIET_AFTER_OPENING
        self._end()

    def _end(self) -> None:
        """A new nonce keeps the frames of this connection out of the next."""
        super()._end()
        self._nonce, self._peer_nonce, self._pieces, self._owes_call = secrets.randbits(32), None, None, True

    def _receive(self, data: bytes | None, now: float) -> None:
        if data:
            self._quiet_until = 0
        for frame in self._splitter.split(data or b""):
            if not frame:
                self.counters["damaged"] += 1
            elif frame[0] & CALL:
                self._take_call(frame, now)
            elif self._pieces and self._pieces.take(frame):
                self._heard_at = now
            else:
                self.counters["stale"] += 1
        if self._session and now - self._heard_at >= self._session.timeout:
            self._end()

    def _take_call(self, frame: bytes, now: float) -> None:
        caller = int.from_bytes(frame[1:5], "little")
        echoes = frame[5:9] == self._nonce.to_bytes(4, "little")
        if caller == self._nonce or (self._pieces and echoes and caller == self._peer_nonce):
            return
        if self._pieces:
            self._end()
        elif echoes:
            self._pieces = Pieces(self._begin(self._role, now), self._nonce, caller)
        self._peer_nonce, self._owes_call = caller, True

    def _transmit(self, now: float) -> list[bytes]:
        if not self._session and now < self._quiet_until:
            return []
        pieces, idle, frames = self._pieces, now - self._sent_at, []
        every = self._session.every if self._session else self._spec.every_ms / 1000
        if self._owes_call or (idle >= every and not (pieces and pieces.is_confirmed)):
            nonces = [self._nonce] if self._peer_nonce is None else [self._nonce, self._peer_nonce]
            frames.append(bytes([CALL]) + b"".join(nonce.to_bytes(4, "little") for nonce in nonces))
            self._owes_call = False
            if pieces:
                pieces.owes_ack = True
        while pieces and (frame := pieces.due(0 if frames else idle)):
            frames.append(frame)
        if frames:
            self._quiet_until = now + _QUIET_AFTER_CALL
        return [b"".join(map(frame_of, frames))] if frames else []
