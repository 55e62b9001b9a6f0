"""Photograph the app, on its simulated deer: python -m docs.pictures.make_app"""

from pathlib import Path

from benchmarks.app import app_page

with app_page() as (page, address):
    page.goto(address)
    page.get_by_role("button", name="Three deer").click()
    page.wait_for_selector("#read[aria-busy=false] #chart")
    page.drag_and_drop(
        "#chart", "#chart", source_position={"x": 220, "y": 50}, target_position={"x": 780, "y": 50}
    )
    page.wait_for_selector("#read[aria-busy=false] #reasons:has-text('trimmed')")
    page.wait_for_timeout(300)
    page.screenshot(path=Path(__file__).with_name("app.png"))
