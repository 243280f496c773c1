"""One connection: its handshake, its requests and what arrives on it. It does no I/O, and reads no clock."""

import enum
import logging
import struct
import zlib
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ._spec import FAILURE_KEY, WRITE_KEY, Definition, Message, Spec, Synced, Transfer
from ._wire import WireError

Phase: TypeAlias = Literal["down", "up", "mismatch"]

logger = logging.getLogger(__package__)


class Type(enum.IntEnum):
    """A packet that starts with 0 is the link's own. Its second byte is one of these."""

    HEARTBEAT = 0
    HELLO = 1
    OFFER = 2
    OFFERS_END = 3
    ROLE = 4
    REQUEST = 5
    REPLY = 6
    REFUSAL = 7
    MISSED = 8
    FAILURE = 9
    ACCEPTED = 10
    SEEN = 11
    CREDIT = 12
    DATA = 13
    FINISH = 14
    CANCEL = 15


_REASONS = (
    *("UNSUPPORTED", "WRONG_ROLE", "MISMATCH", "DECLINED", "NO_HANDLER", "MALFORMED"),
    *("BUSY", "STALE", "DAMAGED", "TOO_LONG", "TIMEOUT"),
)
_COUNTERS = {"WRONG_ROLE": "wrong_role", "MISMATCH": "mismatched", "UNSUPPORTED": "unknown", "NO_HANDLER": "unhandled"}
_HELLO = struct.Struct("<IIHBII")
_ENTRY = struct.Struct("<BII")
_ENTRIES_PER_OFFER = 6
_TABLE, _CURRENT = 1, 2
_LEAST_EVERY_MS = 10


@dataclass(eq=False)
class Pending:
    """A request that waits for its answer."""

    message: Message
    tag: int
    is_answered: bool = False
    reply: Any = None
    error: WireError | None = None
    granted: int = -1
    """For a transfer, the bytes that may have been sent."""
    taken: int = 0


@dataclass(eq=False)
class Incoming:
    """A transfer that the peer has begun."""

    tag: int
    size: int
    header: Any
    chunks: deque[bytes] = field(default_factory=deque)
    granted: int = -1
    received: int = 0
    crc: int = 0
    is_claimed: bool = False
    is_whole: bool = False
    error: WireError | None = None


@dataclass(eq=False)
class Replica:
    """A reader's copy of synced state. The state is replaced, and never changed in place."""

    state: Any = None
    is_edited: bool = False
    held: Any = None
    """An update that came during an edit. It is not seen before the write leaves, so the owner can judge that."""


class Session:
    """All that is forgotten when a link goes down."""

    def __init__(
        self,
        spec: Spec,
        role: str | None,
        counters: Counter[str],
        deliver: Callable[["Session", Message, Any, int | None], None],
    ) -> None:
        """Without a `role`, this is a WebSocket's client, and is given one. `deliver` may raise a request's refusal."""
        self.spec, self.role, self.counters, self._deliver = spec, role, counters, deliver
        self._is_given_role = role is None
        self.peer_role: str | None = None
        self.phase: Phase = "down"
        self.differing: list[str] = []
        self.every = spec.every_ms / 1000
        self.timeout = self.every * spec.missed
        self.queue: deque[bytes] = deque()
        self.missed: set[Message] = set()
        """Those that the peer could not put in this release's layout, until they next get through."""
        self.pending: dict[int, Pending] = {}
        self.incoming: dict[Message, Incoming] = {}
        self.replicas = {each: Replica() for each in spec.messages.values() if issubclass(each.make, Synced)}
        self._is_greeted = self._is_foreign = False
        self._offers: dict[Definition, list[tuple[int, bool]]] | None = None
        self._layouts: dict[Definition, int | None] = {}
        """For each definition that both sides know, the layout to speak, or None if neither can bridge."""
        self._withheld: set[Message] = set()
        self._next_tag = 0
        own = spec.roles.get(role or "", 0)
        self.push(Type.HELLO, _HELLO.pack(spec.key, spec.digest, spec.every_ms, spec.missed, own, 0))

    def error(self, code: str, message: Message, detail: object = None) -> WireError:
        reason = self.spec.messages[message.key & 0xFF].name
        if code == "MISMATCH":
            reason += f": the two sides differ in {', '.join(self.differing)}"
        return WireError(code, "", reason, detail)

    def check(self, message: Message, *, outgoing: bool) -> None:
        """Raises the reason why a message, or the reply that it calls for, cannot cross in one direction."""
        if self._is_foreign or (self.phase == "mismatch" and not message.even_on_mismatch):
            raise self.error("MISMATCH", message)
        sender, receiver = (self.role, self.peer_role) if outgoing else (self.peer_role, self.role)
        if sender not in message.senders or receiver not in message.receivers:
            raise self.error("WRONG_ROLE", message)
        for each in [message] if message.reply is None else [message, self.spec.messages[message.reply]]:
            if self._layouts.get(each) is None:
                raise self.error("MISMATCH" if each in self._layouts else "UNSUPPORTED", message)

    def push(self, kind: Type, content: bytes = b"", tag: int | None = None) -> None:
        self.queue.append(bytes([0, kind]) + (b"" if tag is None else tag.to_bytes(2, "little")) + content)

    def send(self, message: Message, value: object) -> None:
        self.check(message, outgoing=True)
        self.queue.append(self._encode(message, value))

    def request(self, message: Message, value: object) -> Pending:
        self.check(message, outgoing=True)
        data = self._encode(message, value)
        while (tag := self._next_tag % 0x10000) in self.pending:
            self._next_tag += 1
        self._next_tag += 1
        self.push(Type.REQUEST, data, tag)
        return self.pending.setdefault(tag, Pending(message, tag))

    def reply(self, request: Message, tag: int, value: object) -> None:
        self.push(Type.REPLY, self._encode(self.spec.messages[request.reply or 0], value), tag)

    def fail(self, request: Message, tag: int, detail: object) -> None:
        """A release that lacks the declared error hears DECLINED."""
        failure = self.spec.messages.get(request.key + FAILURE_KEY)
        if failure and self._layouts.get(failure) is not None:
            self.push(Type.FAILURE, self._encode(failure, failure.make(detail=detail)), tag)
        else:
            self.refuse(tag, "DECLINED")

    def refuse(self, tag: int, code: str) -> None:
        self.push(Type.REFUSAL, bytes([_REASONS.index(code if code in _REASONS else "MALFORMED")]), tag)

    def release(self, message: Message) -> None:
        """Ends an edit."""
        replica = self.replicas[message]
        held, replica.held, replica.is_edited = replica.held, None, False
        if held:
            self._update(message, held)

    def take(self, packet: bytes) -> None:
        """Takes one whole packet. One that is refused is counted, and the connection goes on."""
        try:
            self._take(packet)
        except WireError as error:
            self.counters[_COUNTERS.get(error.code, "malformed")] += 1
            logger.warning("Refused a packet: %s", error)

    def _take(self, packet: bytes) -> None:
        if len(packet) < (1 if packet[:1] != b"\0" else 2):
            raise WireError("TRUNCATED")
        kind, rest = packet[1] if packet[0] == 0 else None, packet[2:]
        if kind is not None and kind < Type.REQUEST:
            return self._negotiate(kind, rest)
        if self.phase == "down":
            raise WireError("LINK_DOWN")
        if kind is None:
            return self._take_message(packet, None)
        if kind == Type.SEEN or kind > Type.CANCEL:
            raise WireError("UNSUPPORTED", "", f"a packet of type {kind}")
        if kind == Type.MISSED and rest and rest[0] in self.spec.messages:
            self.counters["missed"] += 1
            return self.missed.add(self.spec.messages[rest[0]])
        if len(rest) < (2 if kind in (Type.ACCEPTED, Type.CANCEL) else 3):
            raise WireError("TRUNCATED")
        tag, body = int.from_bytes(rest[:2], "little"), rest[2:]
        if kind >= Type.DATA:
            return self._take_bytes(kind, tag, body)
        if kind != Type.REQUEST:
            return self._take_answer(kind, tag, body)
        try:
            return self._take_message(body, tag)
        except WireError as error:
            self.refuse(tag, error.code)
            raise

    def _negotiate(self, kind: int, rest: bytes) -> None:
        if kind == Type.HELLO and not self._is_greeted and len(rest) >= _HELLO.size:
            self._take_hello(*_HELLO.unpack_from(rest))
        elif kind == Type.OFFER and self._offers is not None and len(rest) % _ENTRY.size == 0:
            for flags, key, fingerprint in _ENTRY.iter_unpack(rest):
                if definition := (self.spec.tables.get(key) if flags & _TABLE else self.spec.messages.get(key)):
                    self._offers.setdefault(definition, []).append((fingerprint, bool(flags & _CURRENT)))
        elif kind == Type.OFFERS_END and self._offers is not None:
            for definition, offers in self._offers.items():
                self._decide(definition, offers)
            self._offers = None
            self._settle([each.name for each in self.spec.definitions if self._layouts.get(each, 0) is None])
        elif kind == Type.ROLE and self._is_greeted and self._is_given_role and len(rest) >= 4:
            self.role = self.spec.role_of(int.from_bytes(rest[:4], "little"))
            for message, replica in self.replicas.items():
                if self.role not in message.receivers:
                    replica.state = None
        elif kind != Type.HEARTBEAT:
            raise WireError("WRONG_ID", "", "a packet of the handshake is out of place")

    def _take_hello(self, key: int, digest: int, every_ms: int, missed: int, peer_role: int, given_role: int) -> None:
        spec = self.spec
        self._is_greeted = True
        slower = max(spec.every_ms, every_ms)
        self.timeout = slower * max(spec.missed, missed) / 1000
        self.every = (max(every_ms, _LEAST_EVERY_MS) if self._is_given_role else slower) / 1000
        if key != spec.key:
            self._is_foreign = True
            return self._settle(["the protocol's name"])
        self.peer_role = spec.role_of(peer_role)
        if self._is_given_role:
            self.role = spec.role_of(given_role)
        if digest == spec.digest:
            self._layouts = dict.fromkeys(spec.definitions, 0)
            return self._settle([])
        self._offers = {}
        entries = [
            _ENTRY.pack(
                (0 if isinstance(each, Message) else _TABLE) | (0 if layout or each.is_former else _CURRENT),
                each.key,
                fingerprint,
            )
            for each in spec.definitions
            for layout, fingerprint in enumerate(each.fingerprints)
        ]
        for at in range(0, len(entries), _ENTRIES_PER_OFFER):
            self.push(Type.OFFER, b"".join(entries[at : at + _ENTRIES_PER_OFFER]))
        return self.push(Type.OFFERS_END)

    def _decide(self, definition: Definition, offers: list[tuple[int, bool]]) -> None:
        mine = definition.fingerprints
        theirs = next((fingerprint for fingerprint, is_current in offers if is_current), None)
        knows_mine = not definition.is_former and any(fingerprint == mine[0] for fingerprint, _ in offers)
        if theirs is not None and theirs in mine and (not knows_mine or theirs < mine[0]):
            self._layouts[definition] = mine.index(theirs)
        elif theirs is not None or not definition.is_former:
            self._layouts[definition] = 0 if knows_mine else None

    def _settle(self, differing: list[str]) -> None:
        self.differing = differing
        self.phase = "mismatch" if differing else "up"

    def _encode(self, message: Message, value: object) -> bytes:
        layout = self._layouts[message]
        try:
            data = message.encode(value, layout) if layout else message.encode(value)
        except WireError as error:
            # Once is enough until one gets through.
            if error.code == "UNSUPPORTED" and message not in self._withheld and message.key >> 8 != FAILURE_KEY >> 8:
                self._withheld.add(message)
                self.push(Type.MISSED, bytes([message.key & 0xFF]))
            raise
        self._withheld.discard(message)
        logger.debug("Sent %r", value)
        return data

    def _decode(self, message: Message, data: bytes) -> Any:
        layout = self._layouts.get(message)
        if layout is None:
            raise self.error("UNSUPPORTED", message)
        try:
            value = message.decode(data, layout) if layout else message.decode(data)
        except WireError as error:
            raise WireError("MALFORMED", error.path, f"{message.name}: {error}") from error
        self.missed.discard(message)
        logger.debug("Received %r", value)
        return value

    def _take_message(self, data: bytes, tag: int | None) -> None:
        message = self.spec.messages.get(data[0])
        if message in self.replicas and tag is not None:
            message = self.spec.messages.get(data[0] + WRITE_KEY)
        if not message:
            raise WireError("UNSUPPORTED", "", f"no message has the id {data[0]}")
        self.check(message, outgoing=False)
        if message.key >= WRITE_KEY:
            raise self.error("NO_HANDLER", message)
        value = self._decode(message, data)
        if (tag is None) == (message.reply is not None or issubclass(message.make, Transfer)):
            raise self.error("MALFORMED", message)
        if message in self.replicas:
            self._update(message, value.update)
        elif message.reply is not None or tag is None:
            self._deliver(self, message, value, tag)
        elif value.size > message.max_bytes or message in self.incoming:
            raise self.error("TOO_LONG" if value.size > message.max_bytes else "BUSY", message)
        else:
            self.incoming[message] = Incoming(tag, value.size, value.header)

    def _update(self, message: Message, update: Any) -> None:
        replica = self.replicas[message]
        if replica.is_edited:
            replica.held = update
            return
        if type(update) is message.whole:
            replica.state = update.value
        elif replica.state is not None:
            try:
                replica.state = message.shape.apply(replica.state, update.value)
            except WireError:
                # A bridge may have given this side a fallback in place of a list. It asks for the whole state.
                replica.state = None
        self.push(Type.SEEN, bytes([message.key, replica.state is None]))

    def _take_answer(self, kind: int, tag: int, body: bytes) -> None:
        """An answer needs no check of roles: its request had one, and may itself have changed them."""
        pending = self.pending.get(tag)
        if not pending:
            raise WireError("NO_HANDLER", "", "an answer that nothing waits for")
        request = pending.message
        if kind == Type.CREDIT and len(body) >= 8:
            pending.granted, pending.taken = struct.unpack_from("<II", body)
            return
        try:
            if kind == Type.REFUSAL:
                pending.error = self.error(_REASONS[body[0] if body[0] < len(_REASONS) else 0], request)
            elif kind == Type.FAILURE and (failure := self.spec.messages.get((request.key & 0xFF) + FAILURE_KEY)):
                pending.error = self.error("FAILED", request, self._decode(failure, body).detail)
            elif kind == Type.REPLY and request.reply is not None:
                pending.reply = self._decode(self.spec.messages[request.reply], body)
            elif kind != Type.ACCEPTED or request.reply is not None:
                raise self.error("MALFORMED", request)
        except WireError as error:
            pending.error = error.__cause__ if isinstance(error.__cause__, WireError) else error
            raise
        finally:
            pending.is_answered = True
            del self.pending[tag]

    def _take_bytes(self, kind: int, tag: int, body: bytes) -> None:
        found = [(message, each) for message, each in self.incoming.items() if each.tag == tag]
        if not found:
            # What was under way when a transfer ended.
            return
        ((message, incoming),) = found
        code = "MALFORMED"
        if kind == Type.CANCEL:
            code = "ABORTED"
        elif kind == Type.DATA and not incoming.is_whole and incoming.received + len(body) <= incoming.granted:
            incoming.chunks.append(body)
            incoming.received += len(body)
            incoming.crc = zlib.crc32(body, incoming.crc)
            return
        elif kind == Type.FINISH and len(body) >= 4:
            incoming.is_whole = (incoming.received, incoming.crc) == (incoming.size, int.from_bytes(body[:4], "little"))
            if incoming.is_whole:
                return
            code = "DAMAGED"
        incoming.error = self.error(code, message)
        del self.incoming[message]
        if code != "ABORTED":
            self.refuse(tag, code)
