"""Real processes that are killed, run out of disk, or write at the same time."""

import multiprocessing
import os
import signal
import sys
from dataclasses import asdict, replace
from pathlib import Path
from threading import Event

import pytest
from small_runs import QUICK, assert_same, small_result, small_threads, wait_until

from corrtopic.analysis import training
from corrtopic.errors import InputError
from corrtopic.models import checkpoint
from corrtopic.runs.database import Database
from corrtopic.runs.home import Home
from corrtopic.runs.jobs import Jobs
from corrtopic.runs.recipes import Recipe
from corrtopic.runs.runfile import load_run, save_run

resource = pytest.importorskip("resource", reason="Needs POSIX signals and limits.")

# Importing once, and forking from there, makes each process cheap.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["corrtopic.runs.jobs", "pytest"])

EDITS = {"topic_name": {"1": "Buses"}, "mark": {"spam": True}}
LONGER = replace(QUICK, sweeps=120)


def exit_code(function, *arguments):
    process = processes.Process(target=function, args=arguments)
    process.start()
    process.join()
    return process.exitcode


@pytest.fixture
def library(tmp_path):
    library = Home(tmp_path / "home").library
    library.add(small_result().edited(EDITS), run_id="first")
    return library


def assert_intact(library):
    run = Home(library.folder.parent).library.open("first")
    assert (run.name, run.edits) == ("Small", EDITS)
    for listed in library.runs():
        assert_same(load_run(listed.path).model, small_result().model)


def overwrite(library):
    path = library.run_path("first")
    save_run(load_run(path).edited({}, "Overwritten"), path)


def add_run(library):
    library.add(library.open("first"))


def upload_run(library):
    with library.run_path("first").open("rb") as file:
        library.add_file(file, "upload.corrtopic")


def edit(library):
    library.save_edit("first", "topic_name", "1", "A long new name " * 5_000)


def start_job(library):
    corpus = library.open("first").corpus
    Jobs(Home(library.folder.parent)).start(library, Recipe("train"), "Job", corpus)


SAVES = [overwrite, add_run, upload_run, edit, start_job]


def save_on_small_disk(save, folder, room, is_fatal):
    """No file can grow past `room` bytes: the write fails, or the process dies on the spot."""
    library = Home(folder).library
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_fatal else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        save(library)
    except InputError as error:
        sys.exit(7 if "could not be saved" in str(error) else 1)


@pytest.mark.parametrize("save", SAVES)
def test_a_full_disk_is_reported_and_loses_nothing(library, save):
    for room in (0, 6_000):
        assert exit_code(save_on_small_disk, save, library.folder.parent, room, False) == 7
        assert_intact(library)
        assert len(library.runs()) == 1
        assert list(library.folder.rglob("*.partial")) == []


@pytest.mark.parametrize("save", SAVES)
def test_death_in_the_middle_of_a_write_loses_nothing(library, save):
    for room in (100, 6_000):
        code = exit_code(save_on_small_disk, save, library.folder.parent, room, True)
        assert code == -signal.SIGXFSZ
        assert_intact(library)
        assert len(library.runs()) == 1


def test_death_with_the_database_half_changed_loses_nothing(library):
    room = library.database.path.stat().st_size + 8_192
    assert exit_code(save_on_small_disk, edit, library.folder.parent, room, True) < 0
    assert Path(f"{library.database.path}-journal").exists()
    assert_intact(library)


def die_before_commit(folder):
    connect = Database._connect

    def doomed(self):
        connection = connect(self)
        connection.set_trace_callback(
            lambda statement: statement == "COMMIT" and os.kill(os.getpid(), signal.SIGKILL)
        )
        return connection

    Database._connect = doomed
    add_run(Home(folder).library)


def test_a_kill_between_writing_a_run_and_listing_it_loses_nothing(library):
    assert exit_code(die_before_commit, library.folder.parent) == -signal.SIGKILL
    assert (len(list(library.folder.glob("runs/*"))), len(library.runs())) == (2, 1)
    assert_intact(library)


def edit_many(folder, tab, start):
    library = Home(folder).library
    start.wait()
    for number in range(40):
        library.save_edit("first", "mark", f"{tab}-{number}", number)


def test_two_processes_editing_one_run_lose_no_edit(library):
    start = processes.Barrier(2)
    arguments = [(library.folder.parent, tab, start) for tab in "ab"]
    tabs = [processes.Process(target=edit_many, args=each) for each in arguments]
    for tab in tabs:
        tab.start()
    for tab in tabs:
        tab.join()
    expected = {f"{tab}-{number}": number for tab in "ab" for number in range(40)}
    assert library.open("first").edits_of("mark") == expected | EDITS["mark"]


def serve_until_half_way(folder, corpus, half_way):
    checkpoint.SECONDS_BETWEEN_SAVES = 0
    train = training.train

    def stall(report):
        if report.done / report.total > 0.5:
            half_way.set()
            Event().wait()

    training.train = lambda *args, progress, **options: train(*args, stall, **options)
    home = Home(folder)
    Jobs(home).start(home.library, Recipe("train", None, asdict(LONGER)), "Long", corpus)
    Event().wait()


def test_a_killed_servers_job_is_interrupted_and_resumes_to_the_same_result(tmp_path, monkeypatch):
    home, corpus, half_way = Home(tmp_path), small_threads(), processes.Event()
    whole_way, resumed = [], []
    expected = training.train(corpus, LONGER, whole_way.append)
    server = processes.Process(target=serve_until_half_way, args=(tmp_path, corpus, half_way))
    server.start()
    try:
        assert half_way.wait(120)
        jobs = Jobs(home)
        [job] = jobs.of(home.library)
        jobs.remove(home.library, job.id)
        assert [job.state for job in jobs.of(home.library)] == ["elsewhere"]
    finally:
        server.kill()
        server.join()
    assert [(job.title, job.state) for job in jobs.of(home.library)] == [("Long", "interrupted")]

    train = training.train
    monkeypatch.setattr(
        training,
        "train",
        lambda *args, progress, **options: train(*args, resumed.append, **options),
    )
    jobs.resume(home.library, job.id)
    wait_until(lambda: jobs.find(home.library, job.id).state == "done")
    assert_same(home.library.open(job.id).model, expected.model)
    assert n_rounds(resumed) < 0.7 * n_rounds(whole_way)


def n_rounds(reports):
    return sum(report.log_likelihood is not None for report in reports)
