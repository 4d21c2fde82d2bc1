"""Times `eggcrate report` beside `check` at 10,000 operations, and then its page in Chromium.

Usage: report_speed.py [WORKLOAD], where `python WORKLOAD SHAPE OPS` prints a module.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from comparison import CHECK, measure, workload
from playwright.sync_api import Page, sync_playwright

_REPORT = [sys.executable, "-m", "eggcrate", "report", "--no-config"]


def _use(page: Page, path: Path) -> tuple[float, float]:
    """Return the seconds to open the page, and to show a derivation in the middle of the file."""
    started = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector(".row")
    opened = time.perf_counter()
    page.locator("#overview").click()
    page.wait_for_selector('[data-row="1"]', state="detached")
    page.locator(".row .value.coloured").nth(60).click()
    page.wait_for_selector(".derivation")
    return opened - started, time.perf_counter() - opened


def main(folder: str) -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    print("shape   report  times check   memory     page   opening   a jump and a click")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        for shape in ("wide", "deep", "async"):
            source, path = str(workload(folder, shape, 10_000)), Path(folder, f"{shape}.html")
            check, report = measure([*CHECK, source]), measure([*_REPORT, source, "-o", str(path)])
            if not (check and report):
                sys.exit(f"a command failed on {shape}")
            opening, click = _use(browser.new_page(), path)
            ratio = report.processor_seconds / check.processor_seconds
            print(
                f"{shape:<6}{report.processor_seconds:6.1f} s{ratio:13.1f}"
                f"{report.mebibytes:5.0f} MiB{path.stat().st_size / 1e6:6.1f} MB"
                f"{opening:8.2f} s{click:19.2f} s"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
