"""Changes to synced state: finding and applying them. A shape is a type, with the classes of its change."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from ._wire import WireError

Origins: TypeAlias = Mapping[int, object]
"""The memo of the `deepcopy` that made a draft: by the id of a part of the state, that part's copy."""


def _same(a: Any, b: Any) -> bool:
    """Unlike `==`, this holds NaN to be itself, and -0.0 not to be 0.0."""
    if isinstance(a, float) and isinstance(b, float):
        return (a == b and math.copysign(1, a) == math.copysign(1, b)) or (math.isnan(a) and math.isnan(b))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if dataclasses.is_dataclass(a) and type(a) is type(b):
        return all(_same(getattr(a, field.name), getattr(b, field.name)) for field in dataclasses.fields(a))
    return bool(a == b)


def _fits(condition: bool) -> None:
    if not condition:
        raise WireError("STALE")


class Shape:
    """This one is a leaf, which is replaced whole."""

    def change(self, base: Any, draft: Any, origins: Origins) -> Any:
        """What turns `base` into `draft`, or None if they are equal."""
        return None if _same(base, draft) else draft

    def apply(self, base: Any, change: Any) -> Any:
        """A new value, which shares what has not changed. Raises STALE if the change does not fit."""
        return change


LEAF = Shape()


class Struct(Shape):
    def __init__(self, make: type, *fields: tuple[str, Shape]) -> None:
        self._make, self._fields = make, fields

    def change(self, base: Any, draft: Any, origins: Origins) -> Any:
        parts = {name: shape.change(getattr(base, name), getattr(draft, name), origins) for name, shape in self._fields}
        return None if all(part is None for part in parts.values()) else self._make(**parts)

    def apply(self, base: Any, change: Any) -> Any:
        parts = {}
        for name, shape in self._fields:
            old, own = getattr(base, name), getattr(change, name)
            parts[name] = old if own is None else shape.apply(old, own)
        return type(base)(**parts)


class Optional(Shape):
    def __init__(self, ways: Any, value: Shape) -> None:
        self._ways, self._value = ways, value

    def change(self, base: Any, draft: Any, origins: Origins) -> Any:
        if draft is None:
            return None if base is None else self._ways.Absent()
        if base is None or self._value is LEAF:
            return None if _same(base, draft) else self._ways.Put(draft)
        edit = self._value.change(base, draft, origins)
        return None if edit is None else self._ways.Edit(edit)

    def apply(self, base: Any, change: Any) -> Any:
        if isinstance(change, self._ways.Absent):
            return None
        if isinstance(change, self._ways.Put):
            return change.value
        _fits(base is not None)
        return self._value.apply(base, change.value)


class Union(Shape):
    def __init__(self, ways: Any, make_edit: type, *arms: tuple[Any, str, Shape]) -> None:
        """`arms` has those with a value, each with its field in an edit."""
        self._ways, self._make_edit, self._arms = ways, make_edit, arms

    def change(self, base: Any, draft: Any, origins: Origins) -> Any:
        if type(base) is not type(draft):
            return self._ways.Put(draft)
        for arm, name, shape in self._arms:
            if type(base) is arm and (edit := shape.change(base.value, draft.value, origins)) is not None:
                return self._ways.Edit(self._make_edit(**{name: edit}))
        return None

    def apply(self, base: Any, change: Any) -> Any:
        if isinstance(change, self._ways.Put):
            return change.value
        for arm, name, shape in self._arms:
            if (edit := getattr(change.value, name)) is not None:
                _fits(type(base) is arm)
                base = arm(shape.apply(base.value, edit))
        return base


class Leaves(Shape):
    """A list or an array of leaves."""

    def __init__(self, make: type, make_entry: type) -> None:
        self._make, self._make_entry = make, make_entry

    def change(self, base: Any, draft: Any, origins: Origins) -> Any:
        changed = [at for at, item in enumerate(draft) if at >= len(base) or not _same(base[at], item)]
        return self._change(base, draft, [self._make_entry(at=at, value=draft[at]) for at in changed], moved=False)

    def apply(self, base: Any, change: Any) -> Any:
        # A bridge may have given a reader a list of another length, so `was` counts only without a new length.
        _fits(change.count is not None or change.was == len(base))
        count = len(base) if change.count is None else change.count
        items, last = base[:count], -1
        for entry in change.entries:
            _fits(last < entry.at <= len(items) and entry.at < count)
            last = entry.at
            items[last : last + 1] = [self._item(base, entry)]
        _fits(len(items) == count)
        return items

    def _item(self, base: Sequence[Any], entry: Any) -> Any:
        return entry.value

    def _change(self, base: Any, draft: Any, entries: list[Any], *, moved: bool) -> Any:
        count = len(draft) if moved or len(base) != len(draft) else None
        return self._make(was=len(base), count=count, entries=entries) if entries or count is not None else None


class Items(Leaves):
    """Any other list or array. A change carries its items' moves, so that what this release cannot see moves along."""

    def __init__(self, make: type, make_entry: type, actions: Any, item: Shape) -> None:
        super().__init__(make, make_entry)
        self._actions, self._shape = actions, item

    def change(self, base: Any, draft: Any, origins: Origins) -> Any:
        sources = _sources(base, draft, origins)
        entries = []
        for at, source in enumerate(sources):
            if source is None:
                entries.append(self._make_entry(at=at, change=self._actions.Put(draft[at])))
            elif (edit := self._shape.change(base[source], draft[at], origins)) is not None or source != at:
                action = self._actions.Keep() if edit is None else self._actions.Edit(edit)
                entries.append(self._make_entry(at=at, from_=None if source == at else source, change=action))
        return self._change(base, draft, entries, moved=sources != list(range(len(sources))))

    def _item(self, base: Sequence[Any], entry: Any) -> Any:
        if isinstance(entry.change, self._actions.Put):
            return entry.change.value
        source = entry.at if entry.from_ is None else entry.from_
        _fits(source < len(base))
        if isinstance(entry.change, self._actions.Keep):
            return base[source]
        return self._shape.apply(base[source], entry.change.value)


def _sources(base: Sequence[Any], draft: Sequence[Any], origins: Origins) -> list[int | None]:
    """For each item of an edited list, its index in the list that it was made from, unless it is new."""
    indexes = {id(origins[id(item)]): at for at, item in enumerate(base) if id(item) in origins}
    sources = [indexes.get(id(item)) for item in draft]
    free = dict.fromkeys(sorted(set(range(len(base))) - set(sources)))

    def settle(find: Callable[[int], int | None]) -> None:
        for at, source in enumerate(sources):
            if source is None and (found := find(at)) is not None:
                sources[at] = found
                del free[found]

    # Items that were made anew, as by `dataclasses.replace`, are known by their values, or else by their places.
    settle(lambda at: at if at in free and _same(base[at], draft[at]) else None)
    settle(lambda at: next((each for each in free if _same(base[each], draft[at])), None))
    if len(base) == len(draft) and all(source in (None, at) for at, source in enumerate(sources)):
        settle(lambda at: at)
    return sources
