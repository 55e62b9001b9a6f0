"""Whole processes on large files."""

import shutil

import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import dearer, faster, herd, python, span


def archive(bench, animals, fixes):
    path = bench.scratch / f"{animals}x{fixes}.csv"
    if not path.exists():
        table = herd(animals, fixes).astype({"timestamp": "datetime64[ms]"})
        pyarrow.csv.write_csv(pa.table(table), path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return path


def estimate(bench, path, *options):
    shutil.rmtree(bench.scratch / "results", ignore_errors=True)
    return python("-m", "homerange", "estimate", path, "-o", bench.scratch / "results", *options)


def gigabytes(size):
    return f"{size / 1e9:.2f} GB"


def ten_million(bench):
    href = ("--bandwidth", "href", "--no-pictures")
    path = archive(bench, 1000, 10_000)
    script = f"import pandas; pandas.read_csv({str(path)!r}, parse_dates=['timestamp'])"
    base = min(python("-c", script)[0] - python("-c", "import pandas")[0] for _ in range(2))
    seconds, memory = min(estimate(bench, path, *href) for _ in range(2))
    yield dearer("read_csv with dates: 10,000,000 fixes to a folder, href", seconds, base, 3)
    yield dearer("The same: memory of all processes", memory, 2.5e9, 1, gigabytes)
    for what, shape in (("fixes", (1000, 1000)), ("animals", (100, 10_000))):
        tenth = estimate(bench, archive(bench, *shape), *href)
        yield dearer(f"The same against a tenth of the {what}", seconds, tenth[0], 12)
        yield dearer("The same: memory", memory, tenth[1], 12, gigabytes)


def two_cores(bench):
    path = archive(bench, 1000, 10_000)
    times = [estimate(bench, path, "--no-pictures", *jobs)[0] for jobs in ((), ("--jobs", 1))]
    yield faster("One core: 10,000,000 fixes, the default, on two", *times, 1.7)


def tiny_groups(bench):
    path = archive(bench, 1000, 8)
    href = estimate(bench, path, "--no-pictures", "--bandwidth", "href")[0]
    for what, options in (("no pictures", ["--no-pictures"]), ("with pictures", [])):
        seconds = estimate(bench, path, *options)[0]
        name = f"href with no pictures: 1,000 groups of 8 fixes, the default, {what}"
        yield name, span(seconds), span(href), f"{seconds / href:.3g}× the cost", ""


CASES = [ten_million, two_cores, tiny_groups]
