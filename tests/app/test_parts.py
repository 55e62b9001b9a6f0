"""The app's parts that need no server."""

import json
import shlex
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import homerange as hr
from homerange.app import work
from homerange.app.choices import Choices
from homerange.app.form import NOT_OFFERED, REFUSED, forms
from homerange.app.uploads import Uploads, item_of
from homerange.app.wording import Question, question
from homerange.cli import main
from homerange.core.errors import NothingLeft
from homerange.geometry.systems import search_systems
from homerange.options.commands import COMMANDS
from homerange.report.voice import for_shell
from homerange.store.bundles import bundle


@pytest.fixture
def do(tmp_path, monkeypatch):
    """Do a piece of the page's work on files, given as {name: content}."""

    def done(name, files, command="estimate", **values):
        folder = tmp_path / f"task{len(list(tmp_path.iterdir()))}"
        (folder / "files").mkdir(parents=True)
        monkeypatch.chdir(folder / "files")
        listed = []
        for file, content in files.items():
            (upload := tmp_path / "uploads" / f"{folder.name}-{len(listed)}").mkdir(parents=True)
            (upload / file).write_bytes(content.encode() if isinstance(content, str) else content)
            listed.append({"id": upload.name, "name": file, "role": "positions"})
        return work.WORK[name](folder, {"command": command, "files": listed, "values": values})

    return done


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_has_a_control_whose_words_name_no_flag(command):
    controls = forms()["commands"][command]["controls"]
    flags = {each.name for each in main.commands[command].params} - set(NOT_OFFERED)
    flags -= set(REFUSED.get(command, ()))
    assert flags - {each["name"] for each in controls} == {
        "files",
        *(["no_stays"] if command != "heatmap" else []),  # the same control as --stays
        "output",
        "quiet",
        "verbose",
        "version",
    }
    assert "--" not in json.dumps([(each["label"], each["help"]) for each in controls])


@pytest.mark.parametrize("command", ["estimate", "heatmap"])
def test_every_value_in_a_list_is_one_that_its_option_takes(command):
    parsers = {f.name: f.metadata["parse"] for each in COMMANDS[command] for f in fields(each)}
    for control in forms()["commands"][command]["controls"]:
        for value, _ in control["choices"][:30]:
            assert not value or (parsers[control["name"]] or str)(value)


@pytest.mark.parametrize(
    ("text", "control", "words"),
    [
        ("Say which: `--time-format dmy`, or give --time.", "time_format", "“Day first, as"),
        ("`--levels 50` needs a file. Give it with --zones.", "zones", "“Levels: 50” needs"),
        ("--meta is for a provider's files. Give --provider.", "provider", "“Provider”"),
        ("There is no column 'herd'.", "by", "'herd'"),
        ("There is no map of 'Ann'. Use one of 'Bea'.", "scout", "'Ann'"),
        ("--legend and --levels are for a raster. Leave them out.", "levels", "“Legend”"),
        (NothingLeft("None is left (870 other_team)."), "players", "(870 other team)"),
        ("It is an image --weird.", None, "--weird"),
    ],
)
def test_a_refusal_goes_to_the_control_that_answers_it(text, control, words):
    values = {"levels": "50", "by": "year,herd", "players": "Bea", "scout": "Ann"}
    asked = question(hr.InputError(text) if isinstance(text, str) else text, values)
    assert asked["control"] == control
    assert words in asked["text"]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("UTM zone 33 north", 32633),
        ("33n", 32633),
        ("utm 3S", 32703),
        ("nad83 utm 12", 26912),
        ("british national grid", 27700),
        ("EPSG:2056", 2056),
        ("wgs84", 4326),
    ],
)
def test_a_coordinate_system_is_found_as_people_name_it(words, code):
    assert search_systems(words)[0].code == f"EPSG:{code}"


@pytest.mark.parametrize(
    ("name", "text", "players"),
    [
        ("a.csv", "Tag;Datum;lon;lat\nA;1.1.2024;13,4;48,9\n", False),
        ("a.csv", "id,x,y\nA,500000,5300000\nA,500100,5300100\n", False),
        ("a.csv", "id,x,y\nA,13.4,48.9\nA,13.5,48.8\n", False),
        ("a.csv", "animal,period,x,y\nA,wet,3,40\nA,dry,60,10\n", False),
        ("a.csv", "name,x,y\nA,3,40\nA,60,10\n", True),
        ("a.csv", "Player Name,Latitude,Longitude\nA,51.4,-3.0\n", True),
        ("a.csv", "lon,lat\n" + "".join(f"{9 + n / 3e5},48\n" for n in range(99)), True),
        ("a.json", '[{"frame": 1, "data": []}]', True),
    ],
)
def test_animals_or_players_is_guessed(do, name, text, players):
    assert do("glance", {name: text})["players"] is players


CORNERS = "lon,lat\n9,48\n9.0014,48\n9.0014,48.0006\n9,48.0006\n"
VEST = "lon,lat\n" + "".join(f"{9 + n / 3e5},48.0003\n" for n in range(99))
FEED = '[{"frame": 1, "data": []}]'


@pytest.mark.parametrize(
    ("files", "roles", "provider"),
    [
        ({"ground.csv": CORNERS, "vest.csv": VEST}, {"ground.csv": "corners"}, None),
        ({"ground.csv": CORNERS}, {}, None),
        ({"nests.csv": CORNERS, "a.csv": VEST.replace("lat", "lat,species")}, {}, None),
        ({"vest.csv": VEST, "players.json": FEED}, {}, None),
        ({"opta_f24.xml": "<a/>", "opta_f7.xml": "<b/>"}, {"opta_f7.xml": "meta"}, "opta"),
        ({"1.dat": "1:2;" * 9, "tracab_meta.xml": "<b/>"}, {"tracab_meta.xml": "meta"}, "tracab"),
        ({"Second Spectrum meta.json": FEED}, {}, "secondspectrum"),
    ],
)
def test_corners_and_match_files_are_told_from_positions(do, files, roles, provider):
    found = do("glance", files)
    assert (found["roles"], found["provider"]) == (roles, provider)


def test_matches_and_their_line_ups_are_put_in_the_same_order(tmp_path):
    files = []
    for name in ("1_events", "10_events", "2_events", "lineup10", "Lineup2", "lineup1"):
        (path := Uploads(tmp_path).new() / f"{name}.json").touch()
        files.append(item_of(path, "positions" if "events" in name else "meta"))
    choices = Choices.of(tmp_path / "task", {"command": "heatmap", "files": files, "values": {}})
    assert choices.inputs == ["1_events.json", "2_events.json", "10_events.json"]
    assert choices.given["meta"] == ("lineup1.json", "Lineup2.json", "lineup10.json")


def test_a_file_with_no_positions_among_others_is_asked_about(do, deer_file):
    files = {"collars.csv": "id,start,end\nF1,2024-03-02,\n", "deer.csv": deer_file.read_bytes()}
    assert do("glance", files)["file"] == "deer.csv"
    with pytest.raises(Question, match=r"What is collars\.csv for"):
        do("preview", files)


@pytest.mark.parametrize(
    ("sample", "command", "values"),
    [
        ("deer", "population", {"between": "sex", "end": "2024-03-20", "format": "gpkg"}),
        ("deer", "estimate", {"seasons": "a=03-01,b=04-15", "method": "mcp", "screen": False}),
        ("match", "heatmap", {"players": "Home 7,Home 9", "scout": "Home 7", "against": "Home 9"}),
    ],
)
def test_the_python_that_is_shown_repeats_the_run(do, monkeypatch, sample, command, values):
    monkeypatch.setattr("homerange.store.pictures.write_pictures", lambda *_: {})
    table = work.SAMPLES[sample]().to_csv(index=False)
    exec(do("run", {"it's.csv": table}, command, **values)["python"], {})
    tables = sorted(Path("../results").glob("*.csv"))
    assert [path.name for path in tables] == sorted(p.name for p in Path("results").glob("*.csv"))
    for path in tables:
        pd.testing.assert_frame_equal(pd.read_csv(path), pd.read_csv(Path("results", path.name)))


def test_reopened_results_give_back_the_choices_and_advice_in_the_pages_words(do, monkeypatch):
    monkeypatch.setattr("homerange.plot.maps.commissions", lambda *_: [])
    values = {"seasons": "a=03-01,b=05-29", "method": "mcp", "end": "2024-05-29 01:00:00"}
    table = work.SAMPLES["deer"]().to_csv(index=False).encode()
    made = do("run", {"excluded.csv": table}, **values)  # as one of the results is called
    Path("../results/report.html").unlink()
    saved = bundle(Path("../results"), "folder", Path()).read_bytes()
    opened = do("reopen", {"results.zip": saved})
    assert opened["state"]["values"] == values
    awaited = {"id": None, "name": "excluded.csv", "role": "positions"}
    assert opened["state"]["files"] == [awaited | {"sha256": sha256(table).hexdigest()}]
    assert opened["advice"] == made["advice"]
    assert "There is no result for F1_b" in made["advice"][0]["title"]
    # Reopening drew the report, which names controls and no flag until it gives the command.
    report = Path("../results/report.html").read_text(encoding="utf-8")
    words = report[report.index("<h1>") : report.index("To repeat this run")]
    assert "Do not report these" in words
    assert "--" not in words


def test_results_that_powershell_zipped_reopen_and_a_missing_picture_is_named(do, monkeypatch):
    monkeypatch.setattr("homerange.plot.maps.commissions", lambda *_: (1 / 0 for _ in "a"))
    made = do("run", {"deer.csv": work.SAMPLES["deer"]().to_csv(index=False)}, bandwidth="href")
    assert "the maps could not be drawn" in made["advice"][0]["text"]
    with ZipFile("windows.zip", "w") as archive:
        for path in Path("../results").rglob("*.*"):
            archive.writestr("\\".join(path.parts[1:]), path.read_bytes())
    opened = do("reopen", {"results.zip": Path("windows.zip").read_bytes()})
    assert opened["downloads"] == made["downloads"]


def test_a_command_is_quoted_for_windows():
    words = ["homerange", "use", "Zoé's deer.csv", "my data\\", "--where", 'a>1 and b="c"']
    quoted = 'homerange use "Zoé\'s deer.csv" "my data\\\\" --where "a>1 and b=""c"""'
    assert for_shell(shlex.join(words), "win32") == quoted


def test_the_chart_measures_from_each_animals_first_usable_fix(do, monkeypatch):
    monkeypatch.setattr("homerange.app.previews.BLOCK", 4)
    hours = np.tile(np.arange(10), 2)
    table = pd.DataFrame({"id": ["a"] * 10 + ["b"] * 10, "lon": [10] * 10 + [11] * 10})
    table = table.assign(lat=50 + hours / 1000, time=pd.to_datetime(hours, unit="h", origin="2024"))
    do("preview", {"a.csv": table[::-1].to_csv(index=False)}, start="2024-01-01 02:00:00")
    assert np.fromfile("../distance.bin", "<f4") == pytest.approx(abs(hours - 2) * 111.229, abs=0.1)
