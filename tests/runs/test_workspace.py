import os
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pytest
from small_runs import assert_same, small_result

from corrtopic.errors import InputError
from corrtopic.runs import samples
from corrtopic.runs.cache import FileCache
from corrtopic.runs.home import Home
from corrtopic.runs.limits import MB, Limits
from corrtopic.runs.runfile import load_run, load_value, save_value
from corrtopic.runs.workspace import Workspace, is_fictional


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def names(workspace, run_id):
    return workspace.open(run_id).edits_of("topic_name")


def test_edits_outlast_a_restart_and_never_change_the_file(home):
    run_id = home.library.add(small_result())
    before = home.library.info(run_id).path.read_bytes()
    home.library.save_edit(run_id, "topic_name", "2", "Écoles")
    home.library.save_edit(run_id, "topic_name", "1", None)
    home.library.save_edit(run_id, "mark", "c0-0", False)
    home.library.rename(run_id, "  March \n comments ")

    reopened = Home(home.folder).library.open(run_id)
    assert reopened.edits == {"topic_name": {"2": "Écoles"}, "mark": {"c0-0": False}}
    assert reopened.name == "March comments"
    assert home.library.info(run_id).path.read_bytes() == before


def test_a_download_carries_name_and_edits_to_another_workspace(home, tmp_path):
    run_id = home.library.add(small_result())
    home.library.save_edit(run_id, "topic_name", "2", "Schools")
    home.library.rename(run_id, "March")
    data = home.library.download(run_id)

    (tmp_path / "file").write_bytes(data)
    assert load_run(tmp_path / "file").edits == {"topic_name": {"1": "Buses", "2": "Schools"}}
    visitor = home.visitor("ann")
    copy = visitor.open(visitor.add_file(BytesIO(data), "file.corrtopic"))
    assert (copy.name, copy.edits_of("topic_name")) == ("March", {"1": "Buses", "2": "Schools"})
    assert_same(copy.model, small_result().model)


def test_a_refused_upload_leaves_nothing(home):
    with pytest.raises(InputError, match=r"notes\.corrtopic is damaged"):
        home.library.add_file(BytesIO(b"not a run"), "notes.corrtopic")
    assert home.library.runs() == []
    assert list(home.library.folder.glob("runs/*")) == []


def test_deleting_removes_the_file_its_edits_and_its_answers(home):
    run_id, kept = home.library.add(small_result()), home.library.add(small_result())
    save_value(1, home.library.writable(home.library.answers_folder(run_id) / "answer"))
    home.library.delete(run_id)
    assert [run.id for run in home.library.runs()] == [kept]
    assert list(home.library.folder.rglob(f"{run_id}*")) == []
    assert {row["run"] for row in home.library.database.rows("SELECT run FROM edits")} == {kept}


@pytest.mark.parametrize(
    "attempt",
    [
        lambda workspace, run_id: workspace.open(run_id),
        lambda workspace, run_id: workspace.download(run_id),
        lambda workspace, run_id: workspace.rename(run_id, "Mine"),
        lambda workspace, run_id: workspace.publish(run_id),
        lambda workspace, run_id: workspace.delete(run_id),
        lambda workspace, run_id: workspace.save_edit(run_id, "topic_name", "1", "Mine"),
    ],
)
def test_a_visitor_cannot_reach_the_library_or_another_visitor(home, attempt):
    ann, ben = home.visitor("ann"), home.visitor("ben")
    owners, anns = home.library.add(small_result()), ann.add(small_result(), published=True)
    ben.add(small_result())
    for run_id in (owners, anns, f"../../../library/runs/{owners}", "' OR 1=1 --"):
        with pytest.raises(InputError, match="not in your workspace"):
            attempt(ben, run_id)
    assert len(ben.runs()) == 1
    assert ann.open(anns).name == home.library.open(owners).name == "Small"


def test_a_published_run_is_read_only_and_edits_to_it_are_private(home):
    ann, ben = home.visitor("ann"), home.visitor("ben")
    run_id = home.library.add(small_result())
    home.library.publish(run_id)
    ann.save_edit(run_id, "topic_name", "1", None)
    ann.save_edit(run_id, "topic_name", "2", "Ann's")
    home.library.save_edit(run_id, "topic_name", "3", "The host's")

    assert names(ann, run_id) == {"2": "Ann's", "3": "The host's"}
    assert names(ben, run_id) == names(home.library, run_id) == {"1": "Buses", "3": "The host's"}
    for change in (ann.delete, ann.publish, lambda run_id: ann.rename(run_id, "Mine")):
        with pytest.raises(InputError, match="cannot change it"):
            change(run_id)
    home.library.publish(run_id, False)
    assert ann.runs() == []


def test_the_owners_edits_to_a_sample_are_private_too(home):
    run_id = samples.install(home, small_result().edited({}))
    home.library.save_edit(run_id, "topic_name", "1", "Private")
    sample = home.visitor("ann").open(run_id)
    assert sample.edits == {}
    assert is_fictional(sample.corpus) and not is_fictional(small_result().corpus)


def test_names_never_land_on_a_refitted_sample(home):
    first = samples.install(home, small_result().edited({}))
    home.library.save_edit(first, "topic_name", "1", "Old fit")
    home.samples.info(first).path.write_bytes(b"damaged")
    assert samples.open_in(home.library, home, "threads") is None
    assert home.library.runs() == []
    second = samples.install(home, small_result().edited({}))
    assert samples.find(home, "threads").id == second
    assert names(home.library, second) == {}


def test_looking_around_leaves_no_folder_and_the_key_is_not_on_disk(home):
    run_id = samples.install(home, small_result())
    visitor = home.visitor("../a-secret-key")
    visitor.open(run_id)
    assert not (home.folder / "visitors").exists()
    visitor.save_edit(run_id, "topic_name", "1", "Mine")
    assert visitor.folder.parent == home.folder / "visitors"
    assert "secret" not in str(visitor.folder.name)


def test_limits_on_uploads_and_storage(tmp_path):
    workspace = Workspace(tmp_path, limits=Limits(upload_mb=1, storage_mb=0.01))
    workspace.check_upload(MB)
    with pytest.raises(InputError, match="may be at most 1 MB"):
        workspace.check_upload(MB + 1)
    run_id = workspace.add(small_result())
    with pytest.raises(InputError, match="over its limit"):
        workspace.add(small_result())
    workspace.save_edit(run_id, "topic_name", "1", "Edits are still kept")
    with pytest.raises(InputError, match="too large to open here"):
        Workspace(tmp_path / "b", limits=workspace.limits).add_file(
            BytesIO(workspace.download(run_id)), "big.corrtopic"
        )


def test_the_host_sets_the_limits(monkeypatch):
    monkeypatch.setenv("CORRTOPIC_VISITOR_JOBS", "5")
    assert Limits.for_visitors() == Limits(jobs=5)
    monkeypatch.setenv("CORRTOPIC_VISITOR_UPLOAD_MB", "lots")
    with pytest.raises(InputError, match="CORRTOPIC_VISITOR_UPLOAD_MB must be a whole number"):
        Limits.for_visitors()


def test_the_oldest_answers_make_way(tmp_path):
    workspace = Workspace(tmp_path, limits=Limits(storage_mb=1))
    for age in range(4):
        path = workspace.writable(workspace.answers_folder("run") / str(age))
        path.write_bytes(bytes(100_000))
        os.utime(path, (1000 - age, 1000 - age))
    workspace.trim_answers()
    assert {path.name for path in workspace.answers_folder("run").iterdir()} == {"0", "1"}


def test_only_old_half_written_files_are_swept(home):
    old, new = home.folder / ".old.partial", home.folder / ".new.partial"
    old.touch()
    new.touch()
    os.utime(old, (0, 0))
    home.sweep()
    assert (old.exists(), new.exists()) == (False, True)


class TestCache:
    @pytest.fixture
    def get(self, tmp_path):
        cache = FileCache(max_bytes=250_000, max_files=6)
        self.loads = []

        def load(path):
            self.loads.append(path.name)
            return load_value(path)

        def get(name, size=100_000):
            if not (tmp_path / name).exists():
                save_value(np.zeros(size, np.uint8), tmp_path / name)
            return cache.get(tmp_path / name, load)

        return get

    def test_many_at_once_share_one_load(self, get, tmp_path):
        save_value(np.zeros(5_000_000), tmp_path / "a")
        with ThreadPoolExecutor(8) as pool:
            assert len({id(value) for value in pool.map(get, "a" * 30)}) == 1
        assert self.loads == ["a"]

    def test_the_least_recently_used_goes_first(self, get):
        for name in "abcadacb":
            get(name)
        assert self.loads == list("abcdb")

    def test_small_files_do_not_push_out_a_large_one_in_use(self, get):
        for _ in range(3):
            get("large", 1_000_000), get("a"), get("b")
        assert self.loads == ["large", "a", "b"]

    def test_the_number_of_files_is_bounded(self, get):
        for name in "abcdefga":
            get(name, 1)
        assert self.loads == list("abcdefga")
