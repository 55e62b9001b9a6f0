"""Time homerange side by side with its peers.

python -m benchmarks [--shared FOLDER] [--rscript PROGRAM] [PART ...]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import (
    app,
    commands,
    features,
    kernels,
    methods,
    models,
    reading,
    scale,
    sport,
    tenfold,
)
from benchmarks.timing import Bench, Unavailable

PARTS = {
    "kernels": kernels.CASES,
    "models": models.CASES,
    "reading": reading.CASES,
    "sport": sport.CASES,
    "methods": methods.CASES,
    "commands": commands.CASES,
    "scale": scale.CASES,
    "app": app.CASES,
    "features": features.CASES,
    "tenfold": tenfold.CASES,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}, or a case's name")
parser.add_argument("--shared", type=Path, help="the folder with the real data/ and reference/")
parser.add_argument("--rscript", default=shutil.which("Rscript"), help="R, with the peers")
given = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1, "blas"):
    bench = Bench(Path(scratch), given.shared, given.rscript)
    for part, cases in PARTS.items():
        for case in cases:
            if not given.parts or {part, case.__name__} & set(given.parts):
                try:
                    for row in case(bench):
                        print("|", " | ".join(row), "|", flush=True)
                except Unavailable as missing:
                    print(f"| {case.__name__} | not run: {missing} |")
