"""The link over a WebSocket."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping
from socket import SHUT_RDWR
from typing import Any

from ._link import CHUNK_SIZE, POLL, Carrier, Link
from ._session import Type

_HANDSHAKE = 5.0


class WebSocketLink(Link):
    _lead = 128 * CHUNK_SIZE

    def __init__(
        self,
        url: str,
        *,
        timeout: float = 10,
        handlers: Mapping[type, Callable[[Any], object]] | None = None,
        **options: Any,
    ) -> None:
        """Connects to an address such as "ws://192.168.4.1/ws", and returns once the link is up.

        The server gives the role. `options` go to `websockets.sync.client.connect`, as `additional_headers` and `ssl` do.
        """
        # The link has its own heartbeat, and a device is seldom behind the proxy that the environment names.
        self._options = {"compression": None, "ping_interval": None, "proxy": None, "close_timeout": 1, **options}
        self._url, self._begun_at = url, 0.0
        # An error shows the address, without any password or token in it.
        super().__init__(re.sub(r"(?<=//)[^/]*@|\?.*", "", url), timeout, handlers)

    @contextlib.contextmanager
    def _open(self) -> Iterator[Carrier]:
        try:
            from websockets.exceptions import ConnectionClosed, InvalidHandshake
            from websockets.sync.client import connect
        except ImportError as error:
            raise ImportError(
                "WebSocketLink needs websockets: install this package with its extra [websocket]."
            ) from error

        def read() -> bytes | None:
            try:
                data = socket.recv(POLL)
            except TimeoutError:
                return None
            # Text is counted as malformed, as an empty packet is.
            return data if isinstance(data, bytes) else b""

        def write(data: bytes) -> None:
            # The next read reports it.
            with contextlib.suppress(ConnectionClosed):
                socket.send(data)

        try:
            with connect(self._url, **{"open_timeout": min(self.timeout, _HANDSHAKE), **self._options}) as socket:
                yield Carrier(read, write, lambda: socket.socket.shutdown(SHUT_RDWR))
        except (ConnectionClosed, InvalidHandshake) as error:
            raise ConnectionError(str(error)) from error

    def _start(self, now: float) -> None:
        self._begun_at = now
        self._begin(None, now)

    def _receive(self, data: bytes | None, now: float) -> None:
        if not (session := self._session):
            return
        if data is not None:
            self._heard_at = now
            session.take(data)
        if now - self._begun_at >= _HANDSHAKE if session.phase == "down" else now - self._heard_at >= session.timeout:
            raise TimeoutError("the device does not answer")

    def _transmit(self, now: float) -> list[bytes]:
        if not (session := self._session):
            return []
        if not session.queue and now - self._sent_at >= session.every * 3 / 4:
            session.push(Type.HEARTBEAT)
        return [session.queue.popleft() for _ in range(len(session.queue))]
