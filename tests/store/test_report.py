import shutil

import pytest
from playwright.sync_api import sync_playwright

import homerange as hr
from tests.samples import cloud, points

VISIBLE = "map.data.filter(trace => trace.visible).length"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Open a report. Any error, dialog or request fails the test."""
    trouble = []

    def open_report(folder, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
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
    assert not trouble


def hover_text(page, trace=-1):
    box = page.locator("#map .js-fill").nth(trace).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    return page.locator("#map .hovertext").text_content()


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
    before = page.evaluate("map.layout.xaxis.range")
    page.mouse.wheel(0, -300)
    page.wait_for_function(f"map.layout.xaxis.range[0] > {before[0]}")
    assert page.locator("#group-0 .js-plotly-plot").count() == 3
    assert "Fleming et al. 2015" in page.inner_text("#methods")
    assert page.inner_text("pre").startswith("homerange estimate")


def test_an_id_is_not_markup(visit, tmp_path):
    id = '<img src=x onerror=alert(1)></script><a href="x">&amp;'
    hr.estimate(points(cloud(), id=id)).save(tmp_path)
    page = visit(tmp_path)
    assert page.inner_text("td a") == id
    assert hover_text(page).startswith(id)
    assert page.locator("img, #map a[*|href]").count() == 0


def test_fixes_can_be_left_out_of_every_picture(visit, deer, tmp_path):
    deer.save(tmp_path, show_fixes=False)
    assert visit(tmp_path).evaluate("map.data.map(trace => trace.mode)") == ["lines"] * 8
    assert [len(deer.plot(ids="F1", show_fixes=shown).lines) for shown in (True, False)] == [1, 0]


def test_the_background_map_is_opt_in(deer, tmp_path):
    for basemap in (False, True):
        deer.save(tmp_path, basemap=basemap, overwrite=True)
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        assert ("open-street-map" in page.split("const overview")[1]) == basemap


def test_players_have_a_report(visit, run, deer_file, tmp_path):
    run("heatmap", deer_file.with_name("simulated_match.csv"), "-o", tmp_path)
    page = visit(tmp_path)
    assert page.evaluate(VISIBLE) == 3
    assert page.locator("#group-0 .heatmaplayer image").count() == 1
    assert "on the pitch" in page.inner_text("#methods")


def test_a_large_study_stays_small_and_usable(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("homerange.plot.maps.save_figure", lambda *_, **__: None)
    frame = hr.simulate(500, tau_position="10h", animals=200, seed=0)
    hr.estimate(frame, bandwidth=150).save(tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 15e6
    page = visit(tmp_path)
    page.uncheck("[name=fixes]")
    assert page.evaluate(VISIBLE) == 400
    page.click("a[href='#group-199']")
    page.wait_for_selector("#group-199 .js-plotly-plot")
