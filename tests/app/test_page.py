"""The app in a real browser, as a user goes through it."""

import io
import re
import shlex
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
from playwright.sync_api import expect

import homerange as hr
from tests.animals import KINDS, Scale

MARKUP = "<img src=x onerror=alert(1)>"


class Tab:
    def __init__(self, page, folder, run):
        self.page, self.folder, self.command = page, folder, run

    def drop(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=re.compile("Choose files|Add files")).click()
        chooser.value.set_files(paths)
        return self.settled()

    def settled(self):
        self.page.wait_for_selector("#work:visible #read[aria-busy=false]", state="attached")
        return self

    def choose(self, label, value):
        self.page.get_by_label(label, exact=True).select_option(value)
        self.settled()

    def says(self, words):
        expect(self.page.locator("#summary")).to_contain_text(words, timeout=30_000)
        self.settled()

    def question(self, control=None):
        place = f"[data-name={control}]" if control else "#files-question"
        text = self.page.locator(f"{place} .question:visible").inner_text()
        assert "?" in text
        assert "--" not in text
        return text

    def drag(self, selector, start, end):
        (canvas := self.page.locator(selector)).scroll_into_view_if_needed()
        box, mouse = canvas.bounding_box(), self.page.mouse
        for (across, down), press in ((start, mouse.down), (end, mouse.up)):
            mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
            press()

    def start(self):
        self.page.click("#run")
        self.page.wait_for_selector("#cancel")

    def result(self):
        """The summary, once it is known to be what the command that is shown gives."""
        self.page.wait_for_selector("#results:visible #stale[hidden]", state="attached")
        saved = zipfile.ZipFile(self.download("Download everything"))
        for name in ("edits.csv", "own_stays.csv"):
            if f"results/{name}" in saved.namelist():
                (self.folder / name).write_bytes(saved.read(f"results/{name}"))
        _, *words = shlex.split(self.page.text_content("#command"))
        with chdir(self.folder):
            self.command(*words, "--overwrite", "--no-pictures")
        summary = saved.read("results/summary.csv")
        assert summary == (self.folder / "results/summary.csv").read_bytes()
        return pd.read_csv(io.BytesIO(summary)).query("level == 95").set_index("id")

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=name).click()
        download.value.save_as(
            path := self.folder / "downloads" / download.value.suggested_filename
        )
        return path


@pytest.fixture
def tab(browser, server, tmp_path, run):
    """Open a tab. Any error, dialog or request to another address fails the test."""
    context, trouble = browser.new_context(viewport={"width": 1280, "height": 720}), []
    context.set_default_timeout(60_000)
    context.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    context.on("weberror", lambda failure: trouble.append(failure.error))
    context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    local = (server.address, "data:", "blob:")
    context.on("request", lambda sent: sent.url.startswith(local) or trouble.append(sent.url))

    def opened(address=server.address):
        (page := context.new_page()).goto(address)
        return Tab(page, tmp_path, run)

    yield opened
    context.close()
    assert not trouble


@pytest.fixture
def track():
    """Two animals of 120 fixes each, in UTM zone 33N."""
    frame = hr.simulate(120, animals=2, tau_position="3h", crs="EPSG:32633", seed=3)
    return frame.assign(id=frame["id"].map({"simulated_1": "A", "simulated_2": MARKUP}))


def saved(frame, path, crs=4326, names=("lon", "lat")):
    xy = frame.to_crs(crs).get_coordinates().set_axis(list(names), axis=1)
    frame.drop(columns="geometry").join(xy).to_csv(path, index=False)
    return path


def test_a_clean_file_takes_two_clicks_and_every_download_opens(tab, track, tmp_path):
    user = tab().drop(saved(track, tmp_path / "clean.csv"))
    assert user.page.locator("#rows th").all_inner_texts() == [
        "name\nid",
        "time\ntime",
        "x\nlon",
        "y\nlat",
    ]
    assert MARKUP in user.page.inner_text("#groups")
    user.start()
    summary = user.result()
    expect(user.page.frame_locator("#report").locator("#areas")).to_contain_text(MARKUP)
    for name in ("Shapefile", "GeoPackage"):
        polygons = geopandas.read_file(user.download(name)).query("level == 95")
        areas = polygons.to_crs(32633).area.to_numpy()
        assert areas == pytest.approx(summary["area_m2"].to_numpy(), rel=0.005)
    with rasterio.open(f"zip://{user.download('GeoTIFFs')}!rasters/A.tif") as raster:
        assert raster.read(1).sum() * raster.res[0] ** 2 == pytest.approx(1, abs=0.005)
    assert "map.png" in zipfile.ZipFile(user.download("Pictures")).namelist()
    assert len(pd.read_csv(user.download("Table"))) == 4

    reopened = tab().drop(tmp_path / "downloads/results.zip")
    expect(reopened.page.frame_locator("#report").locator("#areas")).to_contain_text(MARKUP)
    assert "clean.csv" in reopened.question()
    (tmp_path / "field").mkdir()
    saved(track[1:], tmp_path / "field/clean.csv")
    reopened.page.set_input_files("#folder-picker", tmp_path / "field")
    reopened.says("239 rows")
    assert "not the file that the reopened" in reopened.page.inner_text("#files")
    reopened.page.click("#show-results")
    expect(reopened.page.locator("#stale")).to_be_visible()


def test_a_coordinate_system_is_found_by_keyboard_and_not_carried_unasked(tab, track, tmp_path):
    track["time"] = track["time"].dt.tz_localize(None)
    user = tab().drop(saved(track, tmp_path / "utm.csv", 32633, "xy"))
    assert "coordinate system" in user.question("crs")
    user.page.get_by_label("Coordinate system", exact=True).focus()
    user.page.keyboard.type("zone 33 north")
    expect(user.page.locator(".found button").first).to_contain_text("WGS 84 / UTM zone 33N")
    user.page.click("#run")  # with none picked, it comes back to the field
    user.page.keyboard.press("Enter")
    user.page.keyboard.press("Enter")
    user.says("°N, 15.00°E")
    user.page.focus("#from")
    for key in ("Tab", "ArrowUp", "Enter"):  # the day after
        user.page.keyboard.press(key)
    user.says("24 left out")
    for key in ("Backspace", "Enter"):  # half a date changes nothing
        user.page.keyboard.press(key)
    user.page.press("#run", "Enter")
    assert list(user.result()["n"]) == [96, 120]
    assert "--crs EPSG:32633" in user.page.text_content("#command")

    user.choose("Time zone", "Asia/Tokyo")
    user.page.click("#run")
    expect(user.page.locator(".answer").first).to_be_focused()
    assert "You changed “Time zone”" in user.question()
    user.page.get_by_role("button", name="Keep them").click()
    user.drop(saved(track, tmp_path / "other.csv", 32634, "xy"))
    user.page.get_by_label("Remove utm.csv").click()
    assert "“Coordinate system”, “Time zone” and “Edits”" in user.settled().question()
    user.page.get_by_role("button", name="Start afresh").click()
    assert "other.csv" in user.question("crs")
    assert user.page.locator("#files li").count() == 1


def test_a_wrong_column_is_corrected_and_one_choice_is_changed(tab, track, tmp_path):
    user = tab().drop(saved(track.assign(herd="north"), tmp_path / "herd.csv"))
    user.page.click("#columns summary")
    user.choose("Column of names", "herd")
    user.says("1 animal")
    user.choose("Question", "mcp")
    user.page.click("#more > summary")
    user.page.get_by_text("Method", exact=True).click()
    user.page.get_by_label("Multiplier").fill("2")
    user.page.click("#run")
    assert "“Multiplier”" in user.question("multiplier")
    user.page.get_by_label("Multiplier").fill("")
    user.start()
    assert user.result().loc["north", ["n", "method"]].tolist() == [240, "mcp"]
    user.choose("Levels", "95")
    expect(user.page.locator("#stale")).to_be_visible()
    user.page.go_back()
    expect(user.page.locator("#read")).to_be_visible()
    assert user.page.input_value("#option-levels") == "95"


def test_edits_by_eye_survive_a_reload_and_leave_another_tab_alone(tab, track, tmp_path):
    track.loc[60, "geometry"] = track.translate(90_000).geometry[60]
    user = tab().drop(saved(track, tmp_path / "spike.csv"))
    other = tab(user.page.url).settled()
    user.page.bring_to_front()
    user.page.get_by_label(f"Use {MARKUP}").uncheck()
    user.says("1 animal")
    user.page.get_by_role("button", name="spikes: 1").click()
    user.page.click("#restore")
    user.says(": 120 used")
    user.page.get_by_label("Select", exact=True).check()
    user.drag("#map", (0.02, 0.3), (0.5, 0.98))
    user.page.click("#exclude")
    user.says(": 1 used")
    user.page.click("#undo")
    user.says(": 120 used")
    user.drag("#chart", (0.4, 0.5), (0.999, 0.5))
    expect(user.page.locator("#reasons")).to_contain_text("trimmed")
    start = pd.Timestamp(user.settled().page.input_value("#from"), tz="UTC")
    user.choose("Question", "mcp")
    user.start()
    user.page.reload()
    assert user.result()["n"].to_dict() == {"A": (track["time"][:120] >= start).sum()}
    assert 60 < (track["time"][:120] >= start).sum() < 90
    other.page.reload()
    other.says("2 animals near 47.85°N, 15.00°E. 240 rows read: 239 used")


def test_stays_are_dragged_on_the_chart(tab, tmp_path):
    migrant = KINDS["migrant, 1 year"](np.random.default_rng(0), Scale())
    migrant.frame().assign(x=lambda f: f.x / 1e5, y=lambda f: 50 + f.y / 1e5).rename(
        columns={"x": "lon", "y": "lat"}
    ).to_csv(tmp_path / "migrant.csv", index=False)
    user = tab().drop(tmp_path / "migrant.csv")
    user.page.get_by_role("radio", name="Stays").check()
    expect(user.page.locator("#stay-rows li")).to_have_count(3)
    user.page.get_by_label("Remove visit 2").click()
    expect(user.page.locator("#stays-source")).to_contain_text("your own")
    user.settled().drag("#chart", (0.33, 0.5), (0.2, 0.5))
    expect(user.page.get_by_label("The end of visit 1")).to_have_value(re.compile("2023-0[56]"))
    user.settled().drag("#chart", (0.48, 0.5), (0.58, 0.5))
    expect(user.page.locator("#stay-rows li")).to_have_count(3)
    user.settled().start()
    assert user.result()["travelling"].iloc[0] > 0.5
    assert pd.read_csv(tmp_path / "results/stays.csv")["stay"].tolist() == [1, 4, 3]
    user.page.click("#show-read")
    user.page.click("#one-range")
    expect(user.page.locator("#stay-rows li")).to_have_count(0)
    user.page.click("#find-stays")
    expect(user.page.locator("#stays-source")).to_contain_text("found from the track")
    assert user.page.locator("#files li").count() == 1


def test_a_shapefiles_parts_are_dropped_together(tab, track, tmp_path):
    track.assign(time=track["time"].astype(str)).to_file(tmp_path / "fixes.shp")
    user = tab().drop(*tmp_path.glob("fixes.*"))
    assert user.page.locator("#files li").count() == 1
    fence = track.iloc[:1].to_crs(32633).buffer(1500)
    fence.to_file(tmp_path / "fence.shp")
    user.drop(*tmp_path.glob("fence.*"))
    assert "What is fence.shp for?" in user.question()
    user.choose("What fence.shp is", "boundary")
    used = int(re.search(r"(\d+) used", user.page.inner_text("#summary"))[1])
    assert used == pytest.approx((track.distance(fence[0]) <= 30).sum(), abs=1)
    user.choose("Question", "mcp")
    user.start()
    assert user.result()["n"].sum() == used < 200


def test_a_match_runs_while_another_tab_cancels(tab, tmp_path, deer_file):
    match = shutil.copy(Path(deer_file).with_name("simulated_match.csv"), tmp_path)
    user, other = tab().drop(match), tab()
    expect(user.page.get_by_label("Players", exact=True).first).to_be_checked()
    user.page.bring_to_front()
    user.page.get_by_label("Home 7").check()
    user.says("1 map")
    other.page.get_by_role("button", name="Three deer").click()
    other.settled().choose("Split by", "week")
    other.start()
    user.start()
    other.page.click("#cancel")
    expect(other.page.locator("#status")).to_have_text("Cancelled.")
    expect(other.page.locator("#show-results")).to_be_disabled()
    assert list(user.result().index) == ["Home 7"]
    other.page.get_by_label("Use F2").uncheck()
    other.says("2 animals")


def test_a_pitchs_corners_are_known_alone_or_in_a_folder(tab, tmp_path):
    (squad := tmp_path / "squad").mkdir()
    (squad / "ground.csv").write_text("lon,lat\n9,48\n9.0014,48\n9.0014,48.0006\n9,48.0006\n")
    rows = (f"2024-05-01 15:00:{n / 10:04.1f},{9 + n / 3e5},48.0003\n" for n in range(99))
    (squad / "vest.csv").write_text("time,lon,lat\n" + "".join(rows))
    user = tab().drop(squad / "ground.csv")
    expect(user.page.locator("#title")).to_be_focused()
    user.drop(squad / "vest.csv").says("1 map. 99 rows")
    user.choose("What ground.csv is", "positions")  # the user's word stands

    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(2 * 10**9 + 1)
    assert "too large" in user.drop(tmp_path / "large.csv").question()
    user.page.click("#run")
    assert "Where is the pitch?" in user.question("corners")

    (user := tab()).page.set_input_files("#folder-picker", squad)
    user.says("1 map. 99 rows")


def test_a_file_that_is_no_data_gets_a_question(tab, tmp_path):
    (tmp_path / "permit.pdf").write_bytes(b"%PDF-1.7 a permit")
    user = tab().drop(tmp_path / "permit.pdf")
    assert "permit.pdf: It is a PDF document" in user.question()
    user.page.get_by_label("Remove permit.pdf").click()
    expect(user.page.locator("#choose")).to_be_visible()
