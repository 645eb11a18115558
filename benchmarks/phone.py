"""From a tap on the page for phones to the frame that shows its result."""

import shutil
import subprocess
from statistics import quantiles

from benchmarks.commands import CABO

TAPS = 100

_TAP = """async () => {
  const wanted = ["go-on", "draw", "discard"].map((each) => `#buttons [data-action=${each}]`);
  const button =
    document.querySelector(wanted.join()) ??
    document.querySelector(".own .card:enabled:not(.picked)");
  if (!button) return null;
  const began = performance.now();
  const changed = new Promise((done) => {
    new MutationObserver(done).observe(document.body, { subtree: true, attributes: true });
  });
  button.click();
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""


def tap(slowness: int = 1) -> float:
    """The 95th percentile in milliseconds, on loopback, with Chromium slowed that many times."""
    from playwright.sync_api import sync_playwright

    bots = [word for _ in range(4) for word in ("--bot", "random")]
    where = ["--bind", "127.0.0.1", "--port", "0", "--web-port", "0"]
    command = [CABO, "host", "--headless", "--seats", "5", "--pace", "0", *where, *bots]
    times: list[float] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        while len(times) < TAPS:
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as host:
                assert host.stdout
                link = next(line for line in host.stdout if b"http://" in line).split()[-1]
                page = browser.new_page(viewport={"width": 360, "height": 640})
                slowing = page.context.new_cdp_session(page)
                slowing.send("Emulation.setCPUThrottlingRate", {"rate": slowness})
                page.goto(link.decode())
                page.fill("#name", "Ana")
                page.click("#join-form .main")
                while len(times) < TAPS and page.get_attribute("body", "data-situation") != "over":
                    page.wait_for_timeout(100)
                    times += filter(None, [page.evaluate(_TAP)])
                page.close()
                host.kill()
    return quantiles(times, n=20)[-1]
