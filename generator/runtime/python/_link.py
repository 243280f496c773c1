"""The client's side of the link, as blocking calls. Threads of its own keep it alive between them."""

import contextlib
import copy
import io
import logging
import struct
import threading
import time
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, ClassVar, NamedTuple, TypeVar

from ._session import Pending, Phase, Session, Type
from ._spec import WRITE_KEY, Message, Request, Spec, Synced, Transfer
from ._wire import Bytes, WireError, too_long

logger = logging.getLogger(__package__)

T = TypeVar("T")
L = TypeVar("L", bound="Link")

POLL = 0.05
"""The longest that a carrier's read may wait, in seconds."""
KEPT = 10_000
"""How many messages of each type wait to be asked for. After that, the oldest goes."""
CHUNK_SIZE = 384
_RETRY = 0.25
_STALL = 30.0
"""A transfer is given up after this long without progress. Flash can take many seconds to erase or to verify."""
_MOST_QUEUED = 256


class Carrier(NamedTuple):
    """An open port or socket. A read or a write raises an OSError once it is lost."""

    read: Callable[[], bytes | None]
    write: Callable[[bytes], object]
    abort: Callable[[], object]
    """Ends a write that is blocked."""


class Link:
    """A connection to a device. It comes back by itself when it is lost, and any thread may use it.

    A call first waits for the link to be up. It raises a WireError when its `timeout`, or else the link's, has passed.
    """

    _spec: ClassVar[Spec]
    _lead: ClassVar[int]
    """How many bytes the sender of a transfer may be ahead."""

    def __init__(self, address: str, timeout: float, handlers: Mapping[type, Callable[[Any], object]] | None) -> None:
        self.timeout = timeout
        """In seconds."""
        self.handlers = dict(handlers or {})
        """By a message's class, a function that gets each one. That of a request returns the reply."""
        self.counters: Counter[str] = Counter()
        """What has gone wrong since the link was made."""
        self._address = address
        self._changed = threading.Condition()
        self._session: Session | None = None
        self._heard_at = self._sent_at = 0.0
        self._is_closed = False
        self._cause: Exception | None = None
        self._inbox = {each: deque[Any](maxlen=KEPT) for each in self._spec.messages.values()}
        self._writing = {each: threading.Lock() for each in self._spec.messages.values()}
        self._handling = ThreadPoolExecutor(1)
        self._unhandled = threading.Semaphore(KEPT)
        self._reader = threading.Thread(target=self._run, name=f"{__package__} link", daemon=True)
        self._reader.start()
        try:
            self._connected(self._deadline(None))
        except BaseException:
            self.close()
            raise

    def __enter__(self: L) -> L:  # noqa: PYI019 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Waits until what was sent has left, and lets go of the port or socket."""
        with self._changed:
            self._changed.wait_for(
                lambda: not (self._session and self.phase != "down" and self._session.queue), self.timeout
            )
            self._is_closed = True
            self._changed.notify_all()
        self._reader.join()
        self._handling.shutdown(wait=False, cancel_futures=True)

    @property
    def phase(self) -> Phase:
        """On "mismatch" the two sides are connected, but only `evenOnMismatch` messages pass."""
        return session.phase if (session := self._session) else "down"

    @property
    def role(self) -> str | None:
        return session.role if (session := self._session) else None

    @property
    def differing(self) -> list[str]:
        """On a mismatch, the messages and tables at fault."""
        return list(session.differing) if (session := self._session) else []

    def wait_until(self, condition: Callable[[], object], *, timeout: float | None = None) -> None:
        """Waits for a quick test of the link itself, such as of its `role`."""
        with self._changed:
            self._wait(condition, self._deadline(timeout), "the condition")

    @contextlib.contextmanager
    def expect_restart(self, *, timeout: float | None = None) -> Iterator[None]:
        """Around code that resets the device. The block ends once the link has come up anew."""
        before = self._connected(self._deadline(timeout))
        yield
        with self._changed:
            self._wait(
                lambda: self._session is not before and self.phase != "down", self._deadline(timeout), "a restart"
            )

    def send(self, message: object, *, timeout: float | None = None) -> None:
        """Sends a message that has no reply."""
        definition = self._definition(type(message), None)
        with self._changed:
            self._with_room(definition, self._deadline(timeout)).send(definition, message)
            self._changed.notify_all()

    def request(self, message: Request[T], *, timeout: float | None = None) -> T:
        """Sends a request, and returns its reply. If it fails with its declared error, that is the error's `detail`."""
        definition, deadline = self._definition(type(message), Request), self._deadline(timeout)
        with self._changed:
            session = self._with_room(definition, deadline)
            reply: T = self._answer(session, session.request(definition, message), deadline)
            return reply

    def wait_for(self, kind: type[T], where: Callable[[T], object] | None = None, *, timeout: float | None = None) -> T:
        """The next message of a class, which may have arrived already. Those that `where` rejects are dropped."""
        definition, deadline = self._definition(kind, None), self._deadline(timeout)
        inbox = self._inbox[definition]

        def has_arrived() -> bool:
            if not inbox and self._session and self.phase != "down":
                self._session.check(definition, outgoing=False)
                if definition in self._session.missed and time.monotonic() >= deadline:
                    raise self._session.error("UNSUPPORTED", definition)
            return bool(inbox)

        while True:
            with self._changed:
                self._wait(has_arrived, deadline, definition.name)
                # Those that arrive too late are left, or a flood of them would outlast any timeout.
                batch = len(inbox)
            for message in _taken(inbox, batch):
                if not where or where(message):
                    found: T = message
                    return found
            if time.monotonic() >= deadline:
                raise WireError("TIMEOUT", "", definition.name)

    def received(self, kind: type[T]) -> list[T]:
        """Takes all the messages of a class that have arrived, without waiting."""
        inbox = self._inbox[self._definition(kind, None)]
        return list(_taken(inbox, len(inbox)))

    def read(
        self, synced: type[Synced[T]], where: Callable[[T], object] | None = None, *, timeout: float | None = None
    ) -> T:
        """A copy of synced state, as soon as there is one that `where` accepts."""
        definition, deadline = self._definition(synced, Synced), self._deadline(timeout)
        state = None
        while True:
            with self._changed:
                state = self._with_state(definition, deadline, state).replicas[definition].state
            own: T = copy.deepcopy(state)
            if not where or where(own):
                return own
            if time.monotonic() >= deadline:
                raise WireError("TIMEOUT", "", definition.name)

    @contextlib.contextmanager
    def edit(self, synced: type[Synced[T]], *, timeout: float | None = None) -> Iterator[T]:
        """Gives a copy of synced state, and writes what the block has changed in it. No update is seen meanwhile."""
        with self._drafting(synced, timeout) as drafts:
            yield drafts[0]

    def write(self, synced: type[Synced[T]], state: T, *, timeout: float | None = None) -> None:
        """Writes whatever differs between `state` and the latest one."""
        with self._drafting(synced, timeout) as drafts:
            drafts[0] = state

    def transfer(
        self,
        kind: type[Transfer[T]],
        header: T,
        source: Bytes | IO[bytes],
        *,
        on_progress: Callable[[int, int], object] | None = None,
        timeout: float = _STALL,
    ) -> None:
        """Sends bytes, or the rest of a file, and returns once they are accepted. `timeout` is for each step."""
        definition = self._definition(kind, Transfer)
        file = io.BytesIO(source) if isinstance(source, Bytes) else source
        start = file.tell()
        size = file.seek(0, io.SEEK_END) - file.seek(start)
        if size > definition.max_bytes:
            raise too_long("", definition.max_bytes)
        with self._changed:
            session = self._with_room(definition, self._deadline(timeout))
            pending = session.request(definition, definition.make(size=size, header=header))
        try:
            self._pump(session, pending, file, size, on_progress, timeout)
        except BaseException:
            with self._changed:
                session.pending.pop(pending.tag, None)
                session.push(Type.CANCEL, tag=pending.tag)
                self._changed.notify_all()
            raise

    def receive(self, kind: type[Transfer[T]], into: IO[bytes], *, timeout: float = _STALL) -> T:
        """Writes the bytes of the next transfer to a file, and returns its header once they have proved whole."""
        definition = self._definition(kind, Transfer)

        def offered() -> Session | None:
            if not (session := self._session) or session.phase == "down":
                return None
            session.check(definition, outgoing=False)
            return session if definition in session.incoming and not session.incoming[definition].is_claimed else None

        with self._changed:
            session = self._wait(offered, self._deadline(timeout), definition.name)
            incoming = session.incoming[definition]
            incoming.is_claimed = True
        taken, outcome = 0, "DECLINED"
        try:
            while taken < incoming.size or not incoming.is_whole:
                with self._changed:
                    total = min(incoming.size, taken + self._lead)
                    if total > incoming.granted and (
                        total == incoming.size or total - incoming.granted >= self._lead / 2
                    ):
                        incoming.granted = total
                        session.push(Type.CREDIT, struct.pack("<II", total, taken), incoming.tag)
                    self._during(
                        session,
                        lambda: incoming.chunks or incoming.is_whole or incoming.error,
                        self._deadline(timeout),
                        definition,
                    )
                    if incoming.error:
                        raise incoming.error
                for chunk in _taken(incoming.chunks, len(incoming.chunks)):
                    into.write(chunk)
                    taken += len(chunk)
            outcome = ""
        except WireError as error:
            outcome = error.code
            raise
        finally:
            with self._changed:
                if session.incoming.get(definition) is incoming:
                    del session.incoming[definition]
                    if outcome:
                        session.refuse(incoming.tag, outcome)
                    else:
                        session.push(Type.ACCEPTED, tag=incoming.tag)
                self._changed.notify_all()
        header: T = incoming.header
        return header

    def _pump(
        self,
        session: Session,
        pending: Pending,
        file: IO[bytes],
        size: int,
        on_progress: Callable[[int, int], object] | None,
        timeout: float,
    ) -> None:
        sent, crc, shown = 0, 0, -1

        def may_go_on() -> bool:
            return pending.is_answered or (
                pending.granted >= min(sent + 1, size) and len(session.queue) < _MOST_QUEUED / 2
            )

        while True:
            with self._changed:
                self._during(session, may_go_on, self._deadline(timeout), pending.message)
                if sent == size or pending.is_answered:
                    if not pending.is_answered:
                        session.push(Type.FINISH, crc.to_bytes(4, "little"), pending.tag)
                    self._answer(session, pending, self._deadline(timeout))
                    break
                count, taken = min(CHUNK_SIZE, min(pending.granted, size) - sent), pending.taken
            if on_progress and shown < taken < size:
                on_progress(shown := taken, size)
            chunk = file.read(count)
            if not chunk:
                raise WireError("TRUNCATED", "", "the source is shorter than its size")
            sent, crc = sent + len(chunk), zlib.crc32(chunk, crc)
            with self._changed:
                session.push(Type.DATA, chunk, pending.tag)
        if on_progress:
            on_progress(size, size)

    @contextlib.contextmanager
    def _drafting(self, synced: type, timeout: float | None) -> Iterator[list[Any]]:
        """The block may change the one draft in the list, or replace it."""
        definition, deadline = self._definition(synced, Synced), self._deadline(timeout)
        write = self._spec.messages.get(definition.key + WRITE_KEY)
        if not write:
            raise WireError("WRONG_ROLE", "", definition.name)
        with contextlib.ExitStack() as stack:
            if not self._writing[definition].acquire(
                timeout=min(max(0, deadline - time.monotonic()), threading.TIMEOUT_MAX)
            ):
                raise WireError("BUSY", "", definition.name)
            stack.callback(self._writing[definition].release)
            with self._changed:
                session = self._with_state(definition, deadline)
                session.check(write, outgoing=True)
                base, session.replicas[definition].is_edited = session.replicas[definition].state, True
            try:
                origins: dict[int, Any] = {}
                drafts = [copy.deepcopy(base, origins)]
                yield drafts
                _check_state(definition, drafts[0])
                change = write.shape.change(base, drafts[0], origins)
                if change is None:
                    return
                with self._changed:
                    pending = session.request(write, write.make(by_position=False, change=change))
            finally:
                with self._changed:
                    session.release(definition)
                    self._changed.notify_all()
            with self._changed:
                self._answer(session, pending, self._deadline(timeout))

    def _definition(self, kind: type, base: type | None) -> Message:
        if kind is type:
            raise TypeError("This call needs a message, and not its class.")
        if not isinstance(kind, type):
            raise TypeError(f"This call needs the class {type(kind).__name__}, and not a value.")
        definition = self._spec.classes.get(kind)
        if not definition or definition.key > 0xFF:
            raise TypeError(f"{kind!r} is no message of this protocol.")
        for each, use in (
            (Request, "request() or a handler"),
            (Synced, "read(), edit() or write()"),
            (Transfer, "transfer() or receive()"),
        ):
            if issubclass(kind, each) and base is not each:
                raise TypeError(f"{definition.name} needs {use}.")
        if base and not issubclass(kind, base):
            raise TypeError(f"{definition.name} needs send() or wait_for().")
        return definition

    def _deadline(self, timeout: float | None) -> float:
        return time.monotonic() + (self.timeout if timeout is None else timeout)

    def _wait(self, find: Callable[[], T | None], deadline: float, subject: str) -> T:
        """Waits until `find` gives something. The caller holds the lock, and may have queued packets."""
        self._changed.notify_all()
        while True:
            left = deadline - time.monotonic()
            if found := find():
                return found
            if self._is_closed and self._cause and not isinstance(self._cause, OSError):
                raise self._cause
            if self._is_closed:
                raise WireError("LINK_DOWN", "", "the link is closed")
            if left <= 0 and self.phase == "down":
                cause = self._cause or "the device does not answer"
                raise WireError("LINK_DOWN", "", f"{self._address}: {cause}") from self._cause
            if left <= 0:
                self.counters["timeouts"] += 1
                raise WireError("TIMEOUT", "", subject)
            self._changed.wait(min(left, 1))

    def _during(self, session: Session, find: Callable[[], object], deadline: float, subject: Message) -> None:
        """The same for what only one connection can bring."""
        self._wait(lambda: find() or self._session is not session, deadline, subject.name)
        if self._session is not session and not find():
            raise session.error("LINK_DOWN", subject)

    def _connected(self, deadline: float) -> Session:
        with self._changed:
            return self._wait(lambda: self._session if self.phase != "down" else None, deadline, "the link")

    def _with_room(self, definition: Message, deadline: float) -> Session:
        session = self._connected(deadline)
        self._during(session, lambda: len(session.queue) < _MOST_QUEUED, deadline, definition)
        return session

    def _with_state(self, definition: Message, deadline: float, known: object = None) -> Session:
        def find() -> Session | None:
            if not (session := self._session) or session.phase == "down":
                return None
            session.check(definition, outgoing=False)
            if definition in session.missed:
                raise session.error("UNSUPPORTED", definition)
            state = session.replicas[definition].state
            return None if state is None or state is known else session

        return self._wait(find, deadline, definition.name)

    def _answer(self, session: Session, pending: Pending, deadline: float) -> Any:
        try:
            self._during(session, lambda: pending.is_answered, deadline, pending.message)
        finally:
            session.pending.pop(pending.tag, None)
        if pending.error:
            raise pending.error
        return pending.reply

    def _deliver(self, session: Session, message: Message, value: object, tag: int | None) -> None:
        if tag is None:
            self.counters["dropped"] += len(self._inbox[message]) == KEPT
            self._inbox[message].append(value)
        if handler := self.handlers.get(message.make):
            if not self._unhandled.acquire(blocking=False):
                raise session.error("BUSY", message)
            self._handling.submit(self._handle, session, message, lambda: handler(value), tag)
        elif tag is not None:
            raise session.error("NO_HANDLER", message)

    def _handle(self, session: Session, message: Message, handler: Callable[[], object], tag: int | None) -> None:
        """It has a thread of its own, so a handler may take its time, and use the link."""
        try:
            try:
                reply = handler()
            except WireError as error:
                # An error with a reason is that of another request, which the handler has made.
                if error.code != "FAILED" or error.reason or tag is None:
                    raise
                with self._changed:
                    session.fail(message, tag, error.detail)
            else:
                if tag is not None:
                    with self._changed:
                        session.reply(message, tag, reply)
        except BaseException as error:  # What pytest.fail raises is no Exception.
            logger.exception("The handler of %s failed.", message.name)
            if tag is not None:
                with self._changed:
                    session.refuse(tag, "UNSUPPORTED" if getattr(error, "code", "") == "UNSUPPORTED" else "DECLINED")
        self._unhandled.release()
        with self._changed:
            self._changed.notify_all()

    def _open(self) -> contextlib.AbstractContextManager[Carrier]:
        raise NotImplementedError

    def _start(self, now: float) -> None:
        """A carrier has opened. This and the next two run under the lock."""
        raise NotImplementedError

    def _receive(self, data: bytes | None, now: float) -> None:
        """Takes what was read, and lets time pass. Raises an OSError to give up the carrier."""
        raise NotImplementedError

    def _transmit(self, now: float) -> list[bytes]:
        """What is due to be written."""
        raise NotImplementedError

    def _begin(self, role: str | None, now: float) -> Session:
        self._session = Session(self._spec, role, self.counters, self._deliver)
        self._heard_at, self._cause = now, None
        return self._session

    def _end(self) -> None:
        self.counters["downs"] += self.phase != "down"
        self._session = None

    def _run(self) -> None:
        while not self._is_closed:
            try:
                with self._open() as carrier:
                    self._carry(carrier)
            except Exception as error:  # noqa: BLE001 (the next call raises it)
                with self._changed:
                    self._cause = error
                    self._is_closed |= not isinstance(error, OSError)
                    self._changed.notify_all()
                    self._changed.wait_for(lambda: self._is_closed, _RETRY)

    def _carry(self, carrier: Carrier) -> None:
        """Time is judged only after a read, so a pause of this process is not taken for the peer's silence."""
        has_ended = threading.Event()
        writer = threading.Thread(target=self._write, args=(carrier, has_ended), daemon=True)
        with self._changed:
            self._start(time.monotonic())
        writer.start()
        try:
            while not self._is_closed and not has_ended.is_set():
                data = carrier.read()
                with self._changed:
                    self._receive(data, time.monotonic())
                    self._changed.notify_all()
        finally:
            with self._changed:
                is_orderly = self._is_closed and self.phase != "down"
                has_ended.set()
                self._end()
                self._changed.notify_all()
            writer.join(min(self.timeout, _STALL) if is_orderly else POLL)
            if writer.is_alive():
                carrier.abort()
                writer.join(_RETRY)

    def _write(self, carrier: Carrier, has_ended: threading.Event) -> None:
        try:
            while True:
                with self._changed:
                    while not has_ended.is_set() and not (due := self._transmit(time.monotonic())):
                        self._changed.wait(min(POLL, self._session.every / 4 if self._session else POLL))
                    if has_ended.is_set():
                        return
                    self._sent_at = time.monotonic()
                    self._changed.notify_all()
                for data in due:
                    carrier.write(data)
        except OSError as error:
            self._cause = error
        finally:
            has_ended.set()


def _taken(queue: deque[T], count: int) -> Iterator[T]:
    """Takes up to `count` items, one at a time. Another thread may take some too."""
    with contextlib.suppress(IndexError):
        for _ in range(count):
            yield queue.popleft()


def _check_state(definition: Message, state: object) -> None:
    """A fault's path starts at the state."""
    try:
        definition.encode(definition.make(update=definition.whole(state)))
    except WireError as error:
        raise WireError(error.code, error.path.removeprefix("update.value").removeprefix("."), error.reason) from None
