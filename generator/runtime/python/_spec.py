"""A protocol as the link sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from ._changes import LEAF, Shape

T = TypeVar("T")

FAILURE_KEY = 256
"""What is added to an id for the key of its declared error."""
WRITE_KEY = 512
"""The same for a write to a state."""


class Request(Generic[T]):
    """A message whose reply is a T."""

    __slots__ = ()


class Synced(Generic[T]):
    """Stands for synced state, which is a T."""

    __slots__ = ()


class Transfer(Generic[T]):
    """Stands for a transfer, whose header is a T."""

    __slots__ = ()


@dataclass(eq=False)
class Definition:
    """A table under one of its names, or a message."""

    name: str
    key: int
    fingerprints: tuple[int, ...]
    """By layout. The first is the current one, except under a table's former name."""
    _: KW_ONLY
    is_former: bool = False


@dataclass(eq=False)
class Message(Definition):
    make: type
    encode: Callable[..., bytes]
    decode: Callable[..., Any]
    _: KW_ONLY
    senders: tuple[str, ...]
    receivers: tuple[str, ...]
    reply: int | None = None
    even_on_mismatch: bool = False
    max_bytes: int = 0
    """A transfer's limit."""
    whole: Callable[[Any], Any] = lambda state: state
    """Makes the update that holds a whole state."""
    shape: Shape = LEAF
    """That of the changes in an update or a write."""


@dataclass(kw_only=True)
class Spec:
    key: int
    digest: int
    every_ms: int
    missed: int
    roles: Mapping[str, int]
    definitions: Sequence[Definition]

    def __post_init__(self) -> None:
        self.messages = {each.key: each for each in self.definitions if isinstance(each, Message)}
        self.tables = {each.key: each for each in self.definitions if not isinstance(each, Message)}
        self.classes = {each.make: each for each in self.messages.values()}

    def role_of(self, key: int) -> str | None:
        return next((name for name, each in self.roles.items() if each == key), None)
