"""The work that the page can ask for. Each gets its task's folder and the page's request."""

from pathlib import Path

import pandas as pd

from homerange.app import previews
from homerange.app.choices import MADE_HERE, POSITIONS, Choices, Json
from homerange.app.looking import glance, preview
from homerange.app.runs import bundle, reopen, run
from homerange.app.samples import SAMPLES
from homerange.app.uploads import Uploads, item_of, within
from homerange.options.reading import Reading
from homerange.options.splitting import Splitting
from homerange.reading.edits import read_edits
from homerange.reading.stays import read_stays
from homerange.store import edits
from homerange.store.tables import write_table


def sample(folder: Path, request: Json) -> Json:
    path = Uploads(folder.parent).new() / f"simulated_{request['name']}.csv"
    write_table(SAMPLES[request["name"]](), path)
    return item_of(path, POSITIONS)


def edit(folder: Path, request: Json) -> Json:
    """The table of edits, or of stays, with one more change, as a new upload."""
    given, change = Choices.of(folder, request).given, request["change"]
    options, splitting = Reading.pick(given), Splitting.pick(given)
    if "stays" in change:
        table = read_stays(splitting.stays, options) if splitting.names_stays else edits.no_stays()
        return _saved(folder, "stays", edits.with_stays(table, change["id"], change["stays"]))
    table = edits.no_edits() if options.edits is None else read_edits(options)
    if "points" in change:
        places = pd.read_feather(within(folder.parent, change["preview"]) / previews.PLACES)
        table = edits.with_fixes(table, change["action"], places.iloc[change["points"]])
    elif "window" in change:
        table = edits.with_window(table, change["id"], *change["window"])
    else:
        table = edits.with_animals(table, change["ids"], wanted=change["wanted"])
    return _saved(folder, "edits", table.astype({"row": "Int64"}))


def _saved(folder: Path, role: str, table: pd.DataFrame) -> Json:
    edits.write_dated(table, path := Uploads(folder.parent).new() / MADE_HERE[role])
    return {"file": item_of(path, role) if len(table) else None}


WORK = {work.__name__: work for work in (sample, glance, preview, edit, run, reopen, bundle)}
