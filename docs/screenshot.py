"""Takes docs/workbench.png, from the model-written chart in picture.txt. It needs the extra `browser`."""

import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).parent

command = [sys.executable, "-m", "harmtrace", "serve", "--no-browser", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
    try:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.goto(f"{address}#{urlencode({'source': (DOCS / 'picture.txt').read_text(), 'bars': '7-9'})}")
        page.wait_for_selector("#readings button")
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=DOCS / "workbench.png")
    finally:
        server.send_signal(signal.SIGINT)
