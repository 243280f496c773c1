"""Prints frames that cantools makes of drawn values, for each message of a DBC file: <file> <frames per message>."""

import json
import random
import struct
import sys

import cantools

dice = random.Random(1)


def draw_number(signal):
    if signal.is_float:
        value = dice.choice([0.0, -1.5, dice.uniform(-1e6, 1e6)])
        return struct.unpack("f", struct.pack("f", value))[0] if signal.length == 32 else value
    low = -(1 << signal.length - 1) if signal.is_signed else 0
    high = low + (1 << signal.length) - 1
    named = [raw for raw in signal.choices or {} if low <= raw <= high]
    return dice.choice([low, high, dice.randint(low, high), dice.randint(low, high), dice.choice(named or [0])])


def draw(message, tree, raws):
    for entry in tree:
        if isinstance(entry, str):
            raws[entry] = draw_number(message.get_signal_by_name(entry))
            continue
        for name, branches in entry.items():
            raws[name] = dice.choice(sorted(branches) or [0])
            draw(message, branches.get(raws[name], []), raws)
    return raws


def frame_of(message):
    raws = draw(message, message.signal_tree, {})
    data = message.encode(raws, scaling=False, strict=False)
    message.unused_bit_pattern = dice.randrange(256)
    noisy = message.encode(raws, scaling=False, strict=False, padding=True)
    raw, scaled, named = (
        message.decode(noisy, decode_choices=choices, scaling=scaling)
        for choices, scaling in [(False, False), (False, True), (True, True)]
    )
    signals = {
        message.get_signal_by_name(name).start: {
            "raw": repr(raw[name]),
            "scaled": repr(scaled[name]),
            "label": getattr(named[name], "name", None),
        }
        for name in raw
    }
    head = {"id": message.frame_id, "extended": message.is_extended_frame}
    return {**head, "data": data.hex(), "noisy": noisy.hex(), "signals": signals}


database = cantools.database.load_file(sys.argv[1], database_format="dbc", strict=False)
json.dump([frame_of(message) for message in database.messages for _ in range(int(sys.argv[2]))], sys.stdout)
