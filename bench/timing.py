"""Times one codec of `lights` for python.ts. It takes the values as JSON, and prints the microseconds of each call."""

import functools
import importlib
import json
import os
import re
import sys
import timeit
from collections.abc import Callable
from typing import Any

from python_driver import value_of

BATCH_SECONDS = 0.001
BATCHES = 40

Codec = tuple[Any, Callable[[Any], bytes], Callable[[bytes], Any]]


def wirepact(name: str, given: Any) -> Codec:
    lights = importlib.import_module("lights")
    snake = re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()
    return value_of(given, lights), getattr(lights, f"encode_{snake}"), getattr(lights, f"decode_{snake}")


def plain(message: Any) -> dict[str, Any]:
    """Reads every field, as a caller would. The native core makes a Python object of a field only then."""
    fields = {}
    for field, value in message.ListFields():
        if field.message_type:
            fields[field.name] = [plain(item) for item in value] if field.is_repeated else plain(value)
        else:
            fields[field.name] = list(value) if field.is_repeated else value
    return fields


def protobuf(name: str, given: Any) -> Codec:
    os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = core.split(",")[0]
    kind = getattr(importlib.import_module("lights_pb2"), name)
    message = kind(**{key: bytes(value) if key == "data" else value for key, value in given.items()})
    if core.endswith("plain"):
        return (
            plain(message),
            lambda value: kind(**value).SerializeToString(),
            lambda data: plain(kind.FromString(data)),
        )
    return message, kind.SerializeToString, kind.FromString


def microseconds(call: Callable[[], object]) -> float:
    timer = timeit.Timer(call)
    count = max(1, round(BATCH_SECONDS / (min(timer.repeat(5, 20)) / 20)))
    return min(timer.repeat(BATCHES, count)) / count * 1e6


core = sys.argv[1]
cells, wire = [], []
for message_name, json_value in json.load(sys.stdin).items():
    value, encode, decode = (wirepact if core == "wirepact" else protobuf)(message_name, json_value)
    data = encode(value)
    assert decode(data) == value
    cells += [microseconds(functools.partial(encode, value)), microseconds(functools.partial(decode, data))]
    wire.append(len(data))
print(json.dumps({"cells": cells, "wire": wire}))
