"""The blocking client, against the devices of rig.ts. link.test.ts starts them."""

import contextlib
import dataclasses
import io
import json
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import rig
from rig import Cue, Plan, Step
from rig._cable import Splitter, frame_of

LONG = 200


def connect(name, path="", **options):
    address = os.environ[name] + path
    if address.startswith("ws"):
        return rig.WebSocketLink(address, timeout=LONG, **options)
    return rig.SerialLink(address, role="host", timeout=LONG, **options)


@pytest.fixture(params=["WEBSOCKET", "CABLE"])
def link(request):
    with connect(request.param) as opened:
        yield opened


def do(link, what, **options):
    return link.request(rig.Do(what=what), **options).text


@contextlib.contextmanager
def refused(code, path=""):
    with pytest.raises(rig.WireError) as caught:
        yield caught
    assert (caught.value.code, caught.value.path) == (code, path)


def test_a_request_ends_in_its_reply_its_failure_or_a_timeout(link):
    with refused("FAILED") as caught:
        do(link, "fail")
    assert str(caught.value) == "failed (Do): <Denial.NEVER: 1>"
    with refused("TIMEOUT"):
        do(link, "hang", timeout=0.05)
    with refused("TOO_LONG", "what"):
        do(link, "x" * 3001)
    with refused("WRONG_ROLE"):
        link.send(rig.Wipe())
    with pytest.raises(TypeError, match="Do needs request"):
        link.send(rig.Do(what="echo"))
    with pytest.raises(TypeError, match="a message, and not its class"):
        link.send(rig.Wipe)
    with pytest.raises(TypeError, match="the class Wipe, and not a value"):
        link.wait_for(rig.Wipe())
    with ThreadPoolExecutor(4) as threads:
        texts = [f"{n}" * n * 9 for n in range(40)]
        assert list(threads.map(lambda text: do(link, f"echo {text}"), texts)) == texts


def test_messages_wait_in_order_until_they_are_asked_for(link):
    do(link, "ticks 6")
    assert link.wait_for(rig.Tick) == rig.Tick(n=0, mode=rig.Mode.FAST)
    assert link.wait_for(rig.Tick, lambda tick: tick.n > 2).n == 3
    assert [tick.n for tick in link.received(rig.Tick)] == [4, 5]
    with refused("TIMEOUT"):
        link.wait_for(rig.Tick, timeout=0)
    for n in range(600):
        link.send(rig.Note(n=n))
    assert do(link, "notes") == ",".join(map(str, range(600)))


def test_the_heartbeat_goes_on_while_the_test_is_blocked(link):
    link.read(Plan)
    do(link, "listen")


def test_handlers_answer_the_device(link):
    def add(request):
        if request.b == 0:
            raise rig.WireError("FAILED", detail=rig.Denial.NO)
        return rig.Sum(total=request.a + int(do(link, f"echo {request.b}")) if request.b < 9 else -1)

    assert do(link, "add 2") == "NO_HANDLER"
    link.handlers[rig.Add] = add
    assert [do(link, f"add {b}") for b in (2, 0, 9)] == ['{"total":3}', "FAILED No", "DECLINED"]


def test_a_reset_fails_the_request_and_the_link_comes_back(link):
    with link.edit(Plan) as plan:
        plan.level = 7
    with link.expect_restart(), refused("LINK_DOWN"):
        do(link, "reset")
    assert link.read(Plan).level == 0
    assert (do(link, "echo back"), link.counters["downs"]) == ("back", 1)


def test_bytes_cross_in_both_directions(link, tmp_path):
    data, progress = random.Random(1).randbytes(20_000), []
    (tmp_path / "image").write_bytes(data)
    with (tmp_path / "image").open("rb") as file:
        link.transfer(
            rig.Image, rig.ImageHeader(name="a"), file, on_progress=lambda *at: progress.append(at), timeout=LONG
        )
    assert progress == sorted(progress)
    assert (progress[0], progress[-1]) == ((0, len(data)), (len(data), len(data)))
    for expected in (data, b""):
        copy = io.BytesIO()
        do(link, "dump")
        assert link.receive(rig.Dump, copy, timeout=LONG).name == "core"
        assert copy.getvalue() == expected
        link.transfer(rig.Image, rig.ImageHeader(name="empty"), b"", timeout=LONG)
    assert do(link, "notes") == '"OK","OK"'


def test_a_transfer_that_ends_early_frees_both_sides(link):
    header = rig.ImageHeader(name="a")
    with refused("FAILED"):
        link.transfer(rig.Image, rig.ImageHeader(name=""), bytes(9000), timeout=LONG)
    with refused("TOO_LONG"):
        link.transfer(rig.Image, header, bytes(200_001))
    with pytest.raises(ZeroDivisionError):
        link.transfer(rig.Image, header, bytes(9000), on_progress=lambda *_: 1 / 0, timeout=LONG)
    link.transfer(rig.Image, header, bytes(9000), timeout=LONG)
    do(link, "dump")
    with pytest.raises(io.UnsupportedOperation):
        link.receive(rig.Dump, io.BufferedReader(io.BytesIO()), timeout=LONG)
    do(link, "echo")
    assert do(link, "notes") == "DECLINED"


def test_a_noisy_cable_loses_nothing():
    data, copy = random.Random(2).randbytes(6000), io.BytesIO()
    with connect("NOISY") as link:
        link.transfer(rig.Image, rig.ImageHeader(name="a"), data, timeout=LONG)
        do(link, "dump")
        link.receive(rig.Dump, copy, timeout=LONG)
    assert copy.getvalue() == data


def test_log_lines_come_apart_from_frames():
    with connect("CABLE") as link:
        assert link.wait_for_log(r"\((\d+)\) boot").group(1) == "25"
        do(link, "log one é\nhalf a ")
        do(link, "log line\n")
        link.wait_for_log("half")
        assert link.log == ["ESP-ROM:esp32c6", "I (25) boot: ready", "one é", "half a line"]
        with refused("TIMEOUT"):
            link.wait_for_log("boot", timeout=0)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_a_panic_shows_though_no_frame_follows_it(size):
    body = b"\x0a\n\n\n\n\n\n\n\n piece\n"
    frame, lines = frame_of(body), []
    cable = frame[9:] + frame + b"a\n" + frame + frame[:-2] + b"x\0" + frame + b"Guru Meditation\n"
    splitter = Splitter(lines.append)
    found = [each for at in range(0, len(cable), size) for each in splitter.split(cable[at : at + size])]
    assert [each for each in found if each] == [body] * 3
    assert (lines[-1], lines.count("piece") + lines.count(" piece")) == ("Guru Meditation", 1)
    assert lines[-2].endswith("a")


def test_drawn_edits_reach_the_owner_and_another_reader():
    dice = random.Random(3)

    def some(make, most):
        return [make() for _ in range(dice.randint(0, most))]

    def byte():
        return dice.randrange(3)

    def step():
        return Step(from_=byte(), gain=dice.choice([None, 0.5, -0.0, 0.0]))

    def cue():
        return dice.choice([Cue.Never(), Cue.At(byte()), Cue.After(step())])

    edits = [
        lambda plan: dice.shuffle(plan.steps),
        lambda plan: plan.steps and plan.steps.pop(dice.randrange(len(plan.steps))),
        lambda plan: len(plan.steps) < 4 and plan.steps.insert(byte(), step()),
        lambda plan: plan.steps and setattr(dice.choice(plan.steps), "gain", step().gain),
        lambda plan: setattr(plan, "levels", some(byte, 3)),
        lambda plan: setattr(plan, "pair", [dice.choice([*plan.pair, cue()]), cue()]),
        lambda plan: setattr(plan, "next", dice.choice([None, step()])),
        lambda plan: setattr(plan, "grid", some(lambda: some(lambda: dice.choice([None, byte()]), 2), 2)),
    ]
    with connect("WEBSOCKET", "/drawn") as writer, connect("WEBSOCKET", "/drawn") as reader:
        for _ in range(150):
            with writer.edit(Plan) as plan:
                for edit in dice.sample(edits, 3):
                    edit(plan)
            assert repr(writer.read(Plan)) == repr(plan)
            reader.read(Plan, lambda state, plan=plan: repr(state) == repr(plan))


def test_a_write_is_refused_merged_or_kept_secret(link):
    with refused("FAILED"), link.edit(Plan) as plan:
        plan.level = 13
    with refused("OUT_OF_RANGE", "steps[1].from"), link.edit(Plan) as plan:
        plan.steps[1].from_ = True
    with refused("STALE"), link.edit(Plan) as plan:
        do(link, 'set {"steps": [{"from": 2}]}')
        plan.steps[0].gain = 1
    with link.edit(Plan) as plan:
        do(link, 'set {"level": 50}')
        plan.key = "hunter2"
    assert "hunter2" not in repr(plan)
    assert json.loads(do(link, "state"))["key"] == "hunter2"
    state = link.read(Plan, lambda state: state.level == 50)
    assert (state.key, state.steps) == ("", [Step(from_=2)])
    link.write(Plan, dataclasses.replace(state, level=51))
    assert link.read(Plan).level == 51


def test_a_sign_in_gives_a_role_and_its_cookie_keeps_it():
    headers = {}
    with connect("WEBSOCKET", additional_headers=headers) as link:
        link.wait_until(lambda: link.role == "host")
        headers["Cookie"] = f"token={do(link, 'promote')}"
        link.send(rig.Wipe())
        with link.expect_restart(), refused("LINK_DOWN"):
            do(link, "reset")
        assert link.role == "admin"
        headers["Cookie"] = "token=banned"
        with refused("LINK_DOWN"):
            do(link, "reset")
        deadline = time.monotonic() + LONG
        while time.monotonic() < deadline:
            with refused("LINK_DOWN") as caught:
                do(link, "echo", timeout=0.05)
            if "403" in str(caught.value):
                break
        assert "HTTP 403" in str(caught.value)


def test_an_older_device_is_bridged():
    with connect("OLDER") as link:
        do(link, "ticks 1")
        assert link.wait_for(rig.Tick) == rig.Tick(n=0, mode=rig.Mode.SLOW)
        with refused("UNSUPPORTED"):
            link.send(rig.Later())


def test_a_newer_device_keeps_what_this_release_cannot_see():
    with connect("NEWER") as link:
        with link.edit(Plan) as plan:
            plan.steps = [plan.steps[2], plan.steps[0]]
            plan.steps[0].from_ = 9
        assert json.loads(do(link, "state"))["steps"] == [{"from": 9, "mark": 30}, {"from": 1, "mark": 10}]
        do(link, "turbo")
        with refused("UNSUPPORTED"):
            link.wait_for(rig.Tick, timeout=0)


def test_on_a_mismatch_only_an_update_passes():
    with connect("FOREIGN") as link:
        assert (link.phase, "Text" in link.differing) == ("mismatch", True)
        with refused("MISMATCH"):
            link.read(Plan)
        link.transfer(rig.Image, rig.ImageHeader(name="fix"), b"firmware", timeout=LONG)


def test_a_port_that_does_not_open_or_answer_says_why(tmp_path):
    with refused("LINK_DOWN") as caught:
        rig.SerialLink(tmp_path / "ttyNone", role="host", timeout=0.1)
    assert "ttyNone" in str(caught.value)
    with refused("LINK_DOWN"):
        rig.SerialLink("loop://", role="host", timeout=0.1)
    with pytest.raises(ValueError, match="one of device, host, admin"):
        rig.SerialLink("loop://")


def test_a_silent_port_is_left_alone_for_as_long_as_a_bootloader_needs():
    link = connect("CABLE")
    link.close()
    link._address, link._sent_at = "/dev/ttyACM0", -100
    link._start(0)
    assert [now for now in range(20) if link._transmit(now)] == [2, 10, 18]
    link._receive(b"\0", 19)
    assert link._transmit(19)
