"""The `corrtopic` command, from its first launch to a kill and a restart, with a class on it."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect

from corrtopic.runs.home import Home
from corrtopic.ui.launch import LOOPBACK, choose_port


@contextmanager
def launched(home, port):
    """Run the command from another folder, and read the owner's link from what it prints."""
    command = [Path(sys.executable).with_name("corrtopic"), "--no-browser", "--port", str(port)]
    options = {"cwd": home, "env": {**os.environ, "CORRTOPIC_HOME": str(home)}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            link = next(line.strip() for line in process.stdout if "?token=" in line)
            yield SimpleNamespace(url=f"http://{LOOPBACK}:{port}", link=link)
        finally:
            process.kill()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_class_from_first_launch_to_restart(new_app, newsroom_result, tmp_path):
    port = choose_port(LOOPBACK, 0)
    archive = Home(tmp_path).library.add(newsroom_result.edited({}, "The host's archive"))
    with launched(tmp_path, port) as server:
        owner, ann = new_app(server), new_app(server)
        owner.page.goto(server.link)
        expect(owner.page.get_by_role("heading", name="Preparing the sample")).to_be_visible()
        expect(owner.page.get_by_role("progressbar")).to_be_visible()
        expect(owner.page.get_by_role("heading", name="Preparing the sample")).to_have_count(
            0, timeout=120_000
        )
        assert "token" not in owner.page.url
        sidebar = owner.page.get_by_test_id("stSidebar")
        expect(sidebar).to_contain_text("fictional, model-written and model-labelled")

        ann.open("topics", run=archive, token="a-guess")
        expect(ann.page.locator("h1")).to_have_text("This run cannot be opened")
        ann.open("train", sweeps=30_000, name="Ann's fit")
        expect(ann.page.get_by_text("The host's archive")).to_have_count(0)
        expect(ann.page.get_by_text("Limits here: 200 MB an upload")).to_be_visible()
        button(ann.page, "Train").click()
        expect(button(ann.page, "Cancel")).to_be_visible()

        owner.page.goto(ann.page.url)
        button(owner.page, "Publish").click()
        button(owner.page, "Publish to everyone").click()
        expect(button(owner.page, "Unpublish")).to_be_visible()
        expect(button(owner.page, "Cancel")).to_have_count(0)
        for tab in (owner, ann):
            tab.page.goto("about:blank")

    with launched(tmp_path, port):
        ann.open("train")
        expect(ann.page.get_by_text("Interrupted when the server stopped")).to_be_visible()
        expect(ann.page.get_by_text("published by the host")).to_be_visible()
        expect(button(ann.page, "Delete")).to_have_count(0)
        button(ann.page, "Resume").click()
        button(ann.page, "Cancel").click()
        owner.open("train")
        expect(owner.page.get_by_text("This is your library")).to_be_visible()


def test_two_tabs_lose_no_edit_and_another_visitor_sees_neither(app, new_app):
    tabs = [app, replace(app, page=app.page.context.new_page())]
    for topic, tab in enumerate(tabs, 1):
        tab.open("topics", topic=topic)
    for topic, tab in enumerate(tabs, 1):
        rename_topic(tab, f"Named in tab {topic}")
    page = app.open("topics")
    for topic in (1, 2):
        expect(page.get_by_text(f"Named in tab {topic}").first).to_be_visible()
    expect(new_app(app.server).open("topics").get_by_text("Named in tab")).to_have_count(0)


def rename_topic(tab, name):
    tab.page.get_by_role("button", name="Rename").click()
    tab.page.get_by_label("Name of topic").fill(name)
    button(tab.page, "Save").click()
    expect(tab.page.get_by_text(name).first).to_be_visible()
