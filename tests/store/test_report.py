import io
import re
import shlex
import unicodedata
from pathlib import Path
from urllib.request import url2pathname

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from pypdf import PdfReader

import homerange as hr
from tests.samples import ORIGIN, UTM, cloud, points

VISIBLE = "map.data.filter(trace => trace.visible).length"


@pytest.fixture
def visit(browser):
    """Open a report. Any error, dialog or request fails the test."""
    trouble = []

    def open_report(folder, width=1280, touch=False):
        size = {"width": width, "height": 800}
        page = browser.new_page(viewport=size, offline=True, has_touch=touch)
        address = (folder / "report.html").as_uri()
        page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        local = (address, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(local) or trouble.append(sent.url))
        page.goto(address)
        page.wait_for_selector("#map .js-line")
        return page

    yield open_report
    for context in browser.contexts:
        context.close()
    assert not trouble


def hover_text(page, trace=-1):
    box = page.locator("#map .js-fill").nth(trace).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    return page.locator("#map .hovertext").text_content()


@pytest.fixture
def no_maps(monkeypatch):
    """The page without the folder's own maps, which take longer to draw."""
    monkeypatch.setattr("homerange.plot.maps.commissions", lambda *_: [])


def cells(page, table):
    rows = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.eval_on_selector_all(f"{table} tr", rows)


def assert_rounds(text, value):
    """The text is the value to its last digit."""
    if isinstance(value, str | bool):
        assert text and str(value).startswith(text)
    elif not np.isfinite(value):
        assert text == ("" if np.isnan(value) else "∞")
    else:
        digits = len(text.partition(".")[2])
        assert abs(float(text.replace(",", "")) - value) <= 0.5001 * 10**-digits


def in_m2(heading):
    return {"km²": 1e6, "ha": 1e4, "m²": 1}[heading.split(", ")[1]]


def assert_areas_match(page, folder):
    header, *rows = cells(page, "#areas")
    summary = pd.read_csv(folder / "summary.csv", dtype={"id": str}).set_index(["id", "level"])
    assert len(rows) == len(summary) / 2
    for row in rows:
        for level, text in zip((95, 50), row[1:3], strict=True):
            own = summary.loc[row[0], level]
            areas = own[["area_m2", "low_m2", "high_m2"]].dropna() / in_m2(header[1])
            for shown, area in zip(re.findall(r"[\d.,∞]+", text), areas, strict=True):
                assert_rounds(shown, area)
        for shown, name in zip(row[3:-1], ("n", "n_eff"), strict=False):
            assert_rounds(shown, own[name])
        assert row[-1] == own["status"]


def assert_table_matches(page, section, table):
    header, *rows = cells(page, f"#{section} .scroll:first-of-type")
    assert rows
    for row, own in zip(rows, table.to_dict("records"), strict=True):
        for heading, text in zip(header, row, strict=True):
            name, _, unit = heading.partition(", ")
            assert_rounds(text, own[f"{name}_m2"] / in_m2(heading) if unit else own[name])


@pytest.mark.parametrize("width", [1280, 390])
def test_the_report_works_with_no_network(visit, deer, tmp_path, width):
    deer.save(tmp_path)
    page = visit(tmp_path, width)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate(VISIBLE) == 12
    page.uncheck("[name=level-50]")
    assert page.evaluate(VISIBLE) == 8
    page.uncheck("#all")
    page.check("[name=group-2]")
    assert page.evaluate(VISIBLE) == 2
    page.locator("#map").scroll_into_view_if_needed()
    assert f"M195%: {deer['M1'].area() / 1e6:.1f} km²" == hover_text(page)
    assert page.locator("#group-0 .js-plotly-plot").count() == 3
    assert "Fleming et al. 2015" in page.inner_text("#methods")
    assert page.inner_text("#command") == "homerange estimate simulated_deer.csv -o results"
    assert_areas_match(page, tmp_path)
    for name in page.eval_on_selector_all("#files a", "links => links.map(a => a.pathname)"):
        assert Path(url2pathname(name)).exists()


def test_an_id_is_not_markup(visit, tmp_path):
    id = '<img src=x onerror=alert(1)></script><a href="x">&amp;'
    hr.estimate(points(cloud(), id=id)).save(tmp_path)
    page = visit(tmp_path)
    assert page.inner_text("td a") == id
    assert hover_text(page).startswith(id)
    assert page.locator("img, #map a[*|href]").count() == 0


def test_hidden_fixes_leave_no_trace_of_the_site(visit, deer, deer_file, tmp_path, no_maps):
    lake = deer_file.with_name("simulated_lake.geojson")
    options = {"colony": (13.9088, 48.9298), "timezone": "Europe/Prague", "end": "2024-04-20"}
    ranges = hr.estimate(deer_file, bandwidth=200, barrier=lake, colony_radius=300, **options)
    ranges.save(tmp_path, show_fixes=False, to_crs="EPSG:32633")
    page = visit(tmp_path)
    text = page.evaluate("document.body.innerText + JSON.stringify([overview.layout, figures])")
    for word in ("13.9088", "48.9", "Equal area", "Prague", "32633", "simulated_"):
        assert word not in text
    assert "--colony X,Y" in page.inner_text("#command")
    assert set(page.evaluate("map.data.map(trace => trace.mode)")) == {"lines"}
    assert page.locator("#map .xtick, #map .ytick").count() == 0
    for axis in "xy":
        values = page.evaluate(f"map.data.flatMap(trace => trace.{axis}).filter(Number)")
        assert min(values) == pytest.approx(-max(values))
    assert_table_matches(page, "trips", pd.read_csv(tmp_path / "trips.csv"))
    assert [len(deer.plot(ids="F1", show_fixes=shown).lines) for shown in (True, False)] == [1, 0]


def test_the_map_leaves_scrolling_alone_and_follows_the_selection(visit, tmp_path, no_maps):
    ring = np.column_stack([np.cos(turn := np.linspace(0, 6.28, 60)), np.sin(turn)])
    sites = {"north": (10, 70), "south": (120, -5)}
    frames = [
        points(1000 * ring - ORIGIN, crs=f"+proj=laea +lon_0={x} +lat_0={y}", id=id).to_crs(4326)
        for id, (x, y) in sites.items()
    ]
    hr.estimate(pd.concat(frames), method="mcp", levels=100).save(tmp_path)
    page, span = visit(tmp_path), "map.layout.xaxis.range[1] - map.layout.xaxis.range[0]"
    fills = page.locator("#map .js-fill")
    # Both circles are 2 km across, at any latitude, by the scale bar.
    length, unit = page.inner_text("#scale").split()
    metre = page.locator("#scale").bounding_box()["width"] / int(length) / {"m": 1, "km": 1e3}[unit]
    for box in (fills.nth(at).bounding_box() for at in range(2)):
        assert [box["width"], box["height"]] == pytest.approx([2000 * metre] * 2, rel=0.02)
    whole = page.evaluate(span)
    hover_text(page)
    page.mouse.wheel(0, 50)
    page.wait_for_function("scrollY > 0")
    assert page.evaluate(span) == whole
    page.keyboard.down("Control")
    page.mouse.wheel(0, -300)
    page.wait_for_function(f"{span} < {whole}")
    page.keyboard.up("Control")
    page.uncheck("[name=group-1]")
    box, frame = fills.first.bounding_box(), page.locator("#map").bounding_box()
    assert 0.7 * frame["height"] < box["height"] < frame["height"]
    assert box["x"] + box["width"] / 2 == pytest.approx(frame["x"] + frame["width"] / 2, abs=3)


def test_a_phone_starts_with_the_warnings(visit, run, tmp_path, monkeypatch, no_maps):
    hours = np.arange(40)
    walker = points(cloud(40, sigma=20) + 200 * hours[:, None], seconds=3600 * hours, id="walker")
    file = tmp_path / "private" / "fixes.gpkg"
    file.parent.mkdir()
    pd.concat([walker, points(cloud(3), seconds=hours[:3], id="few")]).to_file(file)
    run("estimate", file, "--no-stays", "-o", tmp_path / "out")
    assert (
        "private" not in (tmp_path / "out" / "report.html").read_text("utf-8").split("<script>")[0]
    )
    page = visit(tmp_path / "out", 390, touch=True)
    box = page.locator("#doubts").bounding_box()
    assert box["y"] + box["height"] < 600
    assert "walker (unbounded): the track is too short" in page.inner_text("#doubts")
    assert "few (too_few_fixes)" in page.inner_text("#doubts")
    assert page.evaluate("map.layout.dragmode") is False
    assert page.locator(".hint").is_hidden()
    assert page.locator("#map .textpoint").text_content() == "unbounded"
    assert_areas_match(page, tmp_path / "out")
    monkeypatch.chdir(file.parent)
    for command in page.locator("#doubts pre").all_inner_texts():
        run(*shlex.split(command)[1:], *["--no-pictures"] * ("estimate" in command))
    # The charts that were drawn for the phone are drawn again to fit the paper.
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    widths = "plots => plots.map(plot => [plot.clientWidth, plot.querySelector('svg').clientWidth])"
    for room, drawn in page.eval_on_selector_all(".js-plotly-plot", widths):
        assert drawn == pytest.approx(room, abs=2) and room < 186 / 25.4 * 96


def test_44_groups_print_whole(visit, tmp_path, no_maps):
    ids = [f"deer{number:02}" for number in range(44)]
    frames = [points(cloud(8 if at < 43 else 3, at), id=id) for at, id in enumerate(ids)]
    hr.estimate(pd.concat(frames), method="mcp").save(tmp_path)
    page = visit(tmp_path)
    rows = cells(page, "#areas")[1:]
    pages = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    text = "".join(unicodedata.normalize("NFKC", "".join(p.extract_text() for p in pages)).split())
    key, table, sections = re.split("Areas(?=Id)|Onebyone", text)
    for number, (id, row) in enumerate(zip(ids, rows, strict=True), 1):
        assert f"{number}{id}" in key
        assert "".join(row) in table
        assert id in sections
    assert sections.count("Aconvexpolygongrows") == 43
    assert "Donotreportthesedeer43" in key
    assert "Thereisnoresult.Ithas3usablefixes" in sections
    assert page.locator("details[open]").count() == 1


def test_stays_and_analyses_equal_their_files(visit, deer_file, tmp_path, no_maps, monkeypatch):
    monkeypatch.setattr("homerange.store.pictures.figures_of", lambda _: {})
    fixes = pd.read_csv(deer_file.with_name("simulated_migrants.csv")).query("id < 'D3'")
    ranges = hr.estimate(fixes, by="stay", bandwidth=300)
    found = [hr.analyse(ranges, name) for name in ("overlap", "population", "enough", "compare")]
    use = hr.analyse(ranges, "use", zones=ranges.isopleths([50]))
    ranges.save(tmp_path, analyses=[*found, use])
    page = visit(tmp_path, 390)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for name in ("stays", "population"):
        assert_table_matches(page, name, pd.read_csv(tmp_path / f"{name}.csv"))
    assert_table_matches(page, "overlap", pd.read_csv(tmp_path / "overlap.csv").query("hr > 0"))
    for name, file in (("use", "selection"), ("enough", "schoener")):
        assert_table_matches(page, name, pd.read_csv(tmp_path / f"{file}.csv"))
    compared = pd.read_csv(tmp_path / "comparison.csv").query("level == 95")
    assert_table_matches(page, "compare", compared)


def test_split_animals_have_a_trend_and_their_excluded_rows_count_once(tmp_path):
    fixes = points(cloud(60), seconds=np.arange(60) * 86_400)
    fixes.loc[[3, 40, 41], "excluded"] = "spike"
    fence = tmp_path / "private" / "fence.gpkg"
    fence.parent.mkdir()
    geopandas.GeoSeries([shapely.box(*ORIGIN - 4000, *ORIGIN + 4000)], crs=UTM).to_file(fence)
    hr.estimate(fixes, method="mcp", by="month", boundary=fence).save(tmp_path / "out")
    page, *_, data = (tmp_path / "out" / "report.html").read_text("utf-8").split("<script>")
    assert 'alt="Trend, as a chart"' in page
    assert page.count("<td>a</td><td>spike</td><td>3</td>") == 1
    assert "<dt>Excluded" not in page
    assert "--boundary fence.gpkg" in page and "private" not in page
    assert '"meta":["boundary"]' in data


def test_players_have_a_report(visit, run, deer_file, tmp_path):
    run("heatmap", deer_file.with_name("simulated_match.csv"), "-o", tmp_path)
    page = visit(tmp_path)
    assert page.evaluate(VISIBLE) == 3
    assert page.locator("#group-0 .heatmaplayer image").count() == 1
    assert "Attack →" in page.text_content("#group-0 .xtitle")
    page.fill("#find", "home 7")
    assert page.locator("details[id^=group]:visible summary").all_inner_texts() == ["Home 7"]
    assert "on the pitch" in page.inner_text("#methods")
    assert_areas_match(page, tmp_path)


def test_a_large_study_stays_small_and_usable(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("homerange.plot.album.Album.add", lambda *_, **__: None)
    frame = hr.simulate(500, tau_position="10h", animals=200, seed=0)
    hr.estimate(frame, bandwidth=150).save(tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 15e6
    page = visit(tmp_path)
    page.uncheck("[name=fixes]")
    page.uncheck("[name=labels]")
    assert page.evaluate(VISIBLE) == 400
    page.click("a[href='#group-199']")
    page.wait_for_selector("#group-199 .js-plotly-plot")
