"""A phone in Chromium, with touch."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as NotThere
from playwright.sync_api import expect

SIZES = ((360, 560), (390, 844), (640, 360), (844, 390), (1280, 720))
MISFITS = """() => {
  const shown = [...document.querySelectorAll("button:enabled, input, select")]
    .filter((e) => e.checkVisibility({ visibilityProperty: true }));
  const isPoor = (e, box = e.getBoundingClientRect()) =>
    Math.min(box.width, box.height) < 43.99 || box.left < 0 || box.right > innerWidth + 0.01 ||
    !(e.textContent || e.ariaLabel || e.labels.length || e.hasAttribute("aria-labelledby"));
  const scrolls = (e) =>
    e.scrollWidth > e.clientWidth && /auto|scroll/.test(getComputedStyle(e).overflowX);
  const table = [...document.querySelectorAll("#table .card, #table .player b")]
    .filter((e) => e.checkVisibility({ visibilityProperty: true }));
  const isCut = (e, box = e.getBoundingClientRect()) =>
    box.top < 40 || box.bottom > innerHeight || box.right > innerWidth || box.left < 0 ||
    (e.matches("b") && e.scrollWidth > e.clientWidth + 1);
  const scrolling = [...document.querySelectorAll("*")].filter(scrolls);
  return [...table.filter((e) => isCut(e)), ...shown.filter((e) => isPoor(e)), ...scrolling]
    .map((e) => e.outerHTML.slice(0, 200));
}"""

expect.set_options(timeout=30_000)


class Handset:
    def __init__(self, browser, link, name, way_in="#join-form .main", **options):
        size = {"width": 360, "height": 560}
        self.context = browser.new_context(viewport=size, has_touch=True, is_mobile=True, **options)
        self.link, self.errors = link, []
        self.open()
        self.page.fill("#name", name)
        self.page.tap(way_in)
        self.page.wait_for_selector("body:not([data-screen=join]), #ask-yes:visible")

    def open(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(self.link)

    @property
    def situation(self):
        return self.page.get_attribute("body", "data-situation")

    def tap(self, *selectors, timeout=None):
        """As a person does who means each tap: quicker ones on one spot count as one."""
        for selector in selectors:
            self.page.wait_for_function("() => performance.now() - (window.tapped ?? -999) > 360")
            self.page.locator(selector).first.tap(timeout=timeout)
            self.page.evaluate("window.tapped = performance.now()")

    def look(self):
        self.tap(card(1), card(2), button("go-on"))

    def play_on(self):
        """One tap, if it is asked for any. It calls as soon as it may."""
        for wanted in (
            "#ask-yes:visible",
            *map(button, ("go-on", "cabo", "draw", "discard")),
            card("n") + ":not(.picked)",
        ):
            if self.page.locator(wanted).count():
                with suppress(NotThere):  # The answer to the tap before may take it away.
                    self.tap(wanted, timeout=1000)
                    self.page.wait_for_function("() => performance.now() - window.tapped > 150")
                return

    def fits(self):
        for width, height in (*SIZES, SIZES[0]):
            self.page.set_viewport_size({"width": width, "height": height})
            self.page.evaluate(
                "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
            )
            assert self.page.evaluate(MISFITS) == [], (width, height)


def button(action):
    return f"#buttons [data-action={action}]"


def card(number):
    return f".own .card:enabled:nth-child({number})"
