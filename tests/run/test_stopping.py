"""A worker shares its parent's standard error, so reading that to its end waits for them all."""

import os
import signal
import subprocess
import sys

import pytest

import homerange as hr
from homerange.options.estimating import Running
from homerange.run.parallel import run_all

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

PROGRAM = """
import os, signal, sys, time, types
from contextlib import suppress
from pathlib import Path

def work(_):
    os.write(2, b"ready\\n")
    time.sleep(60)

def farm(**_):
    from homerange.run.parallel import run_all
    from homerange.store.staging import staged

    options = types.SimpleNamespace(jobs=2, scheduler=None, executor=None)
    with staged(Path("results"), overwrite=False):
        list(run_all(work, "ab", 2, options, "estimating"))

def swallow(**_):
    class Finalised:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    Finalised()
    with suppress(KeyboardInterrupt):
        time.sleep(0.1)
    for _ in range(6000):
        time.sleep(0.01)

def disguise(**_):
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None

def command(main):
    from homerange.__main__ import run

    sys.modules["homerange.cli"] = types.SimpleNamespace(main=main)
    run()
"""


def stopped(call, folder, stop=None):
    """The exit status and the messages of a program that is stopped once both workers are busy."""
    words = [sys.executable, "-c", PROGRAM + call]
    options = {"stderr": subprocess.PIPE, "start_new_session": True, "bufsize": 0}
    with subprocess.Popen(words, cwd=folder, **options) as process:
        if stop:
            assert [process.stderr.readline() for _ in "ab"] == [b"ready\n"] * 2
            stop(process.pid)
        said = process.communicate(timeout=20)[1]
    return process.returncode, said.decode()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_command_and_its_workers_and_leaves_no_stage(name, tmp_path):
    number = signal.Signals[name]
    call = f"signal.signal({number}, signal.SIG_DFL); command(farm)"
    outcome = stopped(call, tmp_path, lambda pid: os.killpg(pid, number))
    assert outcome == (128 + number, "Interrupted.\n")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_in_silence_with_a_program_that_is_killed(name, tmp_path):
    number = signal.Signals[name]
    assert stopped("farm()", tmp_path, lambda pid: os.kill(pid, number)) == (-number, "")


@pytest.mark.parametrize("library", ["swallow", "disguise"])
def test_no_library_can_hide_ctrl_c(library, tmp_path):
    call = f"signal.signal(signal.SIGINT, signal.SIG_DFL); command({library})"
    assert stopped(call, tmp_path) == (130, "Interrupted.\n")


def test_a_command_under_nohup_goes_on(tmp_path):
    call = "signal.signal(1, signal.SIG_IGN); command(lambda **_: signal.raise_signal(1))"
    assert stopped(call, tmp_path) == (0, "")


def test_a_worker_that_dies_gets_a_plain_message():
    def die(_):
        os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(hr.InputError, match=r"worker process ended.*jobs=1"):
        list(run_all(die, "ab", 2, Running(jobs=2), "estimating"))


def test_a_workers_error_is_raised_here_and_its_printing_does_no_harm():
    def invert(number):
        print("noise", flush=True)
        return 1 / number

    results = run_all(invert, [2, 4, 0], 3, Running(jobs=2), "estimating")
    assert [next(results), next(results)] == [0.5, 0.25]
    with pytest.raises(ZeroDivisionError) as caught:
        next(results)
    assert "in invert" in str(caught.value.__cause__)
