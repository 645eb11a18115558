"""The report, in a real browser."""

import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from harness import CALLER, SCRIPTS, need, posix_only, write

HOSTILE = "<img src=x onerror=alert(1)><script>"


@posix_only  # Windows allows no such file name.
def test_the_report_works_offline_on_a_phone_and_names_stay_text(cabo):
    chromium = need(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    bots = ("hard", write(f"{HOSTILE}.py", CALLER), SCRIPTS / "faulty" / "crashes_later.py")
    summary = cabo.json("tournament", "run", *bots, "--out", "out", "--deals", 5, "--seed", 1)
    address = Path(cabo("tournament", "report", "out").stdout.strip()).absolute().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
        requests, troubles = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
        page.goto(address)

        expect(page.locator(".who b")).to_have_text([row["bot"] for row in summary["standings"]])
        dots = [dot.bounding_box()["x"] for dot in page.locator(".dot").all()]
        assert dots == sorted(dots, reverse=True) and len(set(dots)) == 3
        expect(page.locator(".heat td.won")).to_have_count(3)
        expect(page.locator("#bots")).to_contain_text("ZeroDivisionError")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        expect(page.locator("#seats .card")).to_have_count(8)
        page.click("#next")
        expect(page.locator("#says")).to_contain_text("looks at slots 1 and 2")
        expect(page.locator("#seats .marked")).to_have_count(2)
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#says")).to_contain_text("Round 1 is dealt")
        page.locator("#step").press("End")
        expect(page.locator("#says")).to_contain_text("hard wins!")
        expect(page.locator("#seats")).to_contain_text(HOSTILE)
        assert (requests, troubles) == ([address], [])
