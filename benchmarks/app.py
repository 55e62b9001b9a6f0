"""The app on a million fixes, in Chromium."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from benchmarks.scale import archive
from benchmarks.timing import Unavailable, dearer, python, span

# Playwright's own waiting looks only twice a second.
SHOWN = """async () => {
  while (!document.getElementById("preview").checkVisibility()) {
    await new Promise((later) => setTimeout(later, 10));
  }
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
}"""
PAN = """async () => {
  const [map, times] = [document.getElementById("map"), []];
  for (let step = 0; step < 21; step++) {
    const start = performance.now();
    map.dispatchEvent(new KeyboardEvent("keydown", { key: step % 2 ? "ArrowLeft" : "ArrowRight" }));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[10] / 1000;
}"""


@contextmanager
def app_page():
    """A browser's page, and the address of an app that has been started for it."""
    from playwright.sync_api import sync_playwright

    if (program := shutil.which("chromium")) is None:
        raise Unavailable("needs Chromium on the PATH")
    words = [sys.executable, "-m", "homerange", "app", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(words, **pipes) as server, sync_playwright() as playwright:
        try:
            quiet = ["--disable-background-networking", "--disable-component-update"]
            browser = playwright.chromium.launch(executable_path=program, args=quiet)
            yield (
                browser.new_page(viewport={"width": 1280, "height": 720}),
                server.stdout.readline().strip(),
            )
        finally:
            server.send_signal(signal.SIGINT)


def first_preview(path):
    """The seconds from dropping the file on a new app to its map, and those of one step of that."""
    with app_page() as (page, address):
        page.goto(address)
        time.sleep(3)  # the user is finding the file
        start = time.perf_counter()
        page.set_input_files("#picker", path)
        page.evaluate(SHOWN)
        return time.perf_counter() - start, page.evaluate(PAN)


def preview(bench):
    for shape in ((100, 10_000), (1, 1_000_000)):
        path = archive(bench, *shape)
        base = min(python("-m", "homerange", "inspect", path)[0] for _ in range(3))
        seconds, frame = min(first_preview(path) for _ in range(3))
        what = f"`inspect`: the app's first preview of {shape[0]} × {shape[1]:,} fixes"
        yield dearer(what, seconds, base, 2)
        yield "The same: one step of moving its map", span(frame), "", "", ""


CASES = [preview]
