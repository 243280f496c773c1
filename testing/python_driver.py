"""Calls generated Python for python.ts: a line of JSON in, and a line out. That file also converts the values."""

import dataclasses
import enum
import functools
import importlib.util
import json
import sys
from types import ModuleType
from typing import Any

Json = Any
NOT_JSON = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity", "-0.0": "-0"}


@functools.cache
def package(path: str) -> ModuleType:
    """Under a name of its own, since many tests give their protocols the same one."""
    spec = importlib.util.spec_from_file_location(f"generated{len(sys.modules)}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def value_of(given: Json, module: ModuleType) -> Any:
    if isinstance(given, list):
        return [value_of(item, module) for item in given]
    if not isinstance(given, dict):
        return given
    if "name" in given:
        named: Any = functools.reduce(getattr, given["name"].split("."), module)
        if "fields" not in given:
            return named
        return named(**{key: value_of(item, module) for key, item in given["fields"].items()})
    if "int" in given:
        return int(given["int"])
    return (
        float(given["float"]) if "float" in given else bytes.fromhex(given["bytes"]) if "bytes" in given else object()
    )


def json_of(value: Any) -> Json:
    kind = type(value)
    if kind is int:
        return {"int": str(value)}
    if kind is float:
        return {"float": NOT_JSON.get(repr(value), value)}
    if kind is bytes:
        return {"bytes": value.hex()}
    if kind is list:
        return [json_of(item) for item in value]
    if isinstance(value, enum.Enum):
        return {"name": f"{kind.__name__}.{value.name}"}
    if dataclasses.is_dataclass(value):
        return {
            "name": kind.__qualname__,
            "fields": {key: json_of(getattr(value, key)) for key in kind.__annotations__},
        }
    return value


def run(module: ModuleType, function: str, args: list[Any], mode: str) -> Any:
    call = getattr(module, function)
    if mode == "load":
        unread: list[str] = []
        return [call(*args, unread.append), unread]
    if mode == "parse":
        parser = call(*args[1:])
        found = [each for step in args[0] for each in (parser.silence() if step == "silence" else parser.feed(step))]
        return [found, list(dataclasses.astuple(parser.counters))]
    return call(*args)


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        job = json.loads(line)
        generated = package(job["path"])
        try:
            answer = {"value": json_of(run(generated, job["name"], value_of(job["args"], generated), job["mode"]))}
        except generated._wire.WireError as error:
            answer = {"code": error.code, "path": error.path}
        print(json.dumps(answer), flush=True)
