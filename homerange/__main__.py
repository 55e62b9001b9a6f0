"""The command's process. Only here are signals handled: a Python program keeps its own ways."""

import gc
import os
import signal
import sys
import time
from _thread import interrupt_main, start_new_thread
from contextlib import suppress
from types import FrameType

SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
SECONDS_BETWEEN_TRIES = 0.05


class Stopped(KeyboardInterrupt):
    """A subclass, because Python exits by SIGINT if the class itself has ever left an `exec`."""


class Stopper:
    """Turns a signal into KeyboardInterrupt, so that everything under way is cleared up.

    Imports, finalisers and callbacks from C may print that exception, drop it or raise another in
    its place. So tracebacks are silenced, and it is raised until the command has ended.
    """

    received = 0
    ended = False

    def __call__(self, number: int, _: FrameType | None) -> None:
        if self.ended:
            return
        if not self.received:
            self.received = number
            sys.excepthook, sys.unraisablehook = (lambda *_: None), (lambda _: None)
            start_new_thread(self._insist, ())
        elif sys.exception() is not None:  # this may be the clearing up
            return
        raise Stopped

    def _insist(self) -> None:
        while not self.ended:
            time.sleep(SECONDS_BETWEEN_TRIES)
            interrupt_main(signal.Signals(self.received))


def run() -> None:
    """Run the command. A signal ends it with 128 plus the signal's number."""
    stopper, failed = Stopper(), True
    try:
        for each in SIGNALS:
            if signal.getsignal(each) != signal.SIG_IGN:  # as nohup leaves it
                signal.signal(each, stopper)
        # The libraries hold so many objects that sweeping them, again and again and once more at
        # the exit, would take a tenth of a short run.
        gc.set_threshold(20_000)
        # A notebook names its own backend for the commands that it runs, and we may not have it.
        os.environ.pop("MPLBACKEND", None)
        from homerange.cli import main

        main(prog_name="homerange", obj="process")
    except SystemExit as ending:
        failed = bool(ending.code)  # for the app, Ctrl-C is the proper end
        raise
    finally:
        stopper.ended = True
        for each in SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        if stopper.received and failed:
            with suppress(OSError):  # the terminal may have gone
                print("Interrupted.", file=sys.stderr)
            sys.exit(128 + stopper.received)
        gc.freeze()


if __name__ == "__main__":
    run()
