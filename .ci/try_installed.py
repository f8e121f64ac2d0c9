"""Use an installed corrtopic as a newcomer would: train by command, then open the app."""

import os
import re
import shutil
import subprocess
import tempfile

from playwright.sync_api import sync_playwright

from corrtopic.app_folder import APP_FOLDER

assert "site-packages" in APP_FOLDER.parts, f"{APP_FOLDER} is a checkout."

with tempfile.TemporaryDirectory() as folder:
    os.environ["CORRTOPIC_HOME"] = f"{folder}/home"
    for arguments in (
        ["train", APP_FOLDER / "sample_data" / "newsroom", "--sweeps", "40", "--out", "run"],
        ["report", "run", "--out", "report.html"],
    ):
        subprocess.run(["corrtopic", *arguments], cwd=folder, check=True)

    command = ["corrtopic", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            links = (re.search(r"http://\S+token=\S+", line) for line in server.stdout)
            link = next(filter(None, links))[0]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.goto(link)
                page.locator(".js-plotly-plot").first.wait_for(timeout=180_000)
                page.get_by_role("heading", name="Overview", exact=True).wait_for(timeout=180_000)
        finally:
            server.terminate()
print("The installed copy works.")
