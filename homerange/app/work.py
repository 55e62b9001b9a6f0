"""The work that the page can ask for. Each gets its task's folder and the page's request."""

from pathlib import Path

import pandas as pd

from homerange.app import previews
from homerange.app.choices import POSITIONS, Choices, Json
from homerange.app.looking import glance, preview
from homerange.app.runs import bundle, reopen, run
from homerange.app.samples import SAMPLES
from homerange.app.uploads import Uploads, item_of, within
from homerange.options.reading import Reading
from homerange.reading.edits import read_edits
from homerange.store import edits
from homerange.store.tables import write_table

EDITS = "edits.csv"


def sample(folder: Path, request: Json) -> Json:
    path = Uploads(folder.parent).new() / f"simulated_{request['name']}.csv"
    write_table(SAMPLES[request["name"]](), path)
    return item_of(path, POSITIONS)


def edit(folder: Path, request: Json) -> Json:
    """The table of edits with one more change, as a new upload."""
    options, change = Reading.pick(Choices.of(folder, request).given), request["change"]
    table = edits.no_edits() if options.edits is None else read_edits(options)
    if "points" in change:
        places = pd.read_feather(within(folder.parent, change["preview"]) / previews.PLACES)
        table = edits.with_fixes(table, change["action"], places.iloc[change["points"]])
    elif "window" in change:
        table = edits.with_window(table, change["id"], *change["window"])
    else:
        table = edits.with_animals(table, change["ids"], wanted=change["wanted"])
    edits.write_edits(table, path := Uploads(folder.parent).new() / EDITS)
    return {"file": item_of(path, "edits") if len(table) else None}


WORK = {work.__name__: work for work in (sample, glance, preview, edit, run, reopen, bundle)}
