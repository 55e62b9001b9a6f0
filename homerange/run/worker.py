"""A worker process. Calls arrive on standard input, and their outcomes leave on standard output.

Its input closes when its parent ends, however that happens, and the worker then ends at once.
"""

import os
import pickle
import traceback
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import IO

import cloudpickle

GREETING = b"homerange worker\n"
"""Ends whatever Python printed as it started."""
last_steps: list[Callable[[], object]] = []
"""What this worker is to do if it outlives its parent."""


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    head = pipe.read(8)
    message = pipe.read(size := int.from_bytes(head))
    if len(head) < 8 or len(message) < size:
        raise EOFError
    return message


def serve() -> None:
    calls: SimpleQueue[bytes] = SimpleQueue()
    try:
        incoming, outgoing = _taken(0, "rb"), _taken(1, "wb")
        Thread(target=_listen, args=(incoming, calls), daemon=True).start()
        outgoing.write(GREETING)
        while True:
            send(outgoing, _outcome(calls.get()))
    finally:
        _end()


def _end() -> None:
    try:
        for step in last_steps:
            step()
    finally:
        os._exit(1)


def _taken(descriptor: int, mode: str) -> IO[bytes]:
    """A standard stream, out of the reach of libraries that would print to it or read it."""
    pipe = os.fdopen(os.dup(descriptor), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipe


def _listen(pipe: IO[bytes], calls: SimpleQueue[bytes]) -> None:
    try:
        while True:
            calls.put(receive(pipe))
    finally:
        _end()


def _outcome(call: bytes) -> bytes:
    """The pickled result and None, or an error and its traceback."""
    try:
        return bytes(cloudpickle.dumps((pickle.loads(call)(), None)))
    except Exception as error:
        trace = traceback.format_exc()
        try:
            return bytes(cloudpickle.dumps((error, trace)))
        except Exception:
            return pickle.dumps((RuntimeError(repr(error)), trace))
