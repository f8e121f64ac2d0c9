"""Past a limit the answer is a refusal, reached in little memory."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from small_files import load, text

from corrtopic.errors import InputError
from corrtopic.readers import Upload, limits
from corrtopic.readers.sources import zstd

MEGABYTE = limits.MEGABYTE
UNDER_A_CAP = """
import json, resource, sys
import pyarrow.parquet, python_calamine
from corrtopic.errors import InputError
from corrtopic.readers import read

in_use = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (in_use + 300 * 1024**2,) * 2)
messages = []
for path in sys.argv[1:]:
    try:
        read(path, pretokenized=True)
    except InputError as error:
        messages.append(str(error))
print(json.dumps(messages))
"""


def write_oversized(folder):
    """Small files that would take gigabytes, and the words of each one's refusal."""
    block = b"a" * 10 * MEGABYTE
    (folder / "a.csv.gz").write_bytes(gzip.compress(block) * 500)
    (folder / "a.csv.zst").write_bytes(zstd.compress(block) * 500)
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", block * 11)
    with (folder / "a.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    repeated = pa.DictionaryArray.from_arrays([0] * 5000, ["a" * MEGABYTE])
    pq.write_table(pa.table({"headline": repeated}), folder / "a.parquet", store_schema=False)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "headline", "stray"
    book.save(folder / "a.xlsx")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    (folder / "a.rss").write_text(f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}]><rss>&e10;</rss>')
    (folder / "a.json").write_text("[" * 1_000_000)
    (folder / "a.xml").write_text("<disqus>" + "<post>" * 1_000_000)
    (folder / "wide.csv").write_text("headline" + "," * 100_000 + "x\n" + "Rain\n" * 100_000)
    return {
        "a.csv.gz": "200 times",
        "a.csv.zst": "200 times",
        "a.zip": "200 times",
        "a.csv": "2,048 MB",
        "a.parquet": "2,048 MB",
        "a.xlsx": "stray cell",
        "a.rss": "never expanded",
        "a.json": "nested deeper",
        "a.xml": "nested deeper",
        "wide.csv": "2,000 columns",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory is Linux's")
def test_oversized_files_are_refused_under_a_cap_on_memory(tmp_path):
    causes = write_oversized(tmp_path)
    command = [sys.executable, "-c", UNDER_A_CAP, *(str(tmp_path / name) for name in causes)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    for (name, cause), message in zip(causes.items(), json.loads(run.stdout), strict=True):
        assert name in message and cause in message


def test_reading_a_csv_file_imports_no_other_formats_library_and_no_model():
    script = """
import sys
from corrtopic.readers import Upload, read
read(Upload("a.csv", b"headline\\nRain"), pretokenized=True)
print(*sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    unwanted = {"feedparser", "python_calamine", "selectolax", "sklearn", "numba", "streamlit"}
    assert not unwanted.intersection(run.stdout.split())


@pytest.mark.parametrize("root", ["rss", "disqus"])
def test_an_external_entity_is_refused(root, tmp_path):
    (tmp_path / "private").write_text("SECRET")
    entity = f'<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">'
    with pytest.raises(InputError, match="never expanded"):
        load(text("a.xml", f"<!DOCTYPE {root} [{entity}]><{root}><title>&e;</title></{root}>"))


def test_an_external_dtd_is_not_fetched(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY word "SECRET">')
    doctype = f'<!DOCTYPE rss SYSTEM "{(tmp_path / "a.dtd").as_uri()}">\n'
    feed = '<rss version="0.91"><channel><item><title>Rain &word;</title></item></channel></rss>'
    [headline] = load(text("a.rss", doctype + feed)).headlines["headline"]
    assert headline.startswith("Rain") and "SECRET" not in headline


@pytest.mark.parametrize("layout", ["id,headline\n1,{}\n", "{}\n", '[{{"title": "{}"}}]'])
def test_a_document_past_the_limit_is_refused(layout):
    content = layout.format("word " * (limits.MAX_DOCUMENT_CHARACTERS // 5 + 10))
    with pytest.raises(InputError, match=r"long\.txt has a text longer than the limit"):
        load(text("long.txt", content))


def test_deep_html_and_deep_archives_are_refused():
    story = {"id": 1, "type": "story", "children": [], "text": "<div>" * 100_000}
    with pytest.raises(InputError, match=r"a\.json is nested deeper"):
        load(text("a.json", json.dumps(story)))
    data = b"headline\nRain\n"
    for _ in range(limits.MAX_ARCHIVE_DEPTH + 1):
        data = gzip.compress(data)
    with pytest.raises(InputError, match="packed deeper"):
        load(Upload("a.gz", data))


def test_a_discussion_just_within_the_nesting_limit_is_read():
    depth = limits.MAX_NESTING // 2
    item = '{{"id": {}, "type": "{}", "title": "Show", "text": "Yes", "children": ['
    opening = "".join(item.format(n + 1, "comment" if n else "story") for n in range(depth))
    assert len(load(text("a.json", opening + "]}" * depth)).comments) == depth - 1


def test_the_size_limit_covers_all_the_files_together(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    lines = b"headline\n" + b"Rain\n" * 120
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("b.csv.gz", gzip.compress(lines))
    assert len(load(Upload("a.csv", lines)).headlines) == 120
    with pytest.raises(InputError, match=r"b\.csv\.gz takes the input past the limit"):
        load(Upload("a.csv", lines), Upload("b.zip", data.getvalue()))
