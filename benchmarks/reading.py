"""Reading and preparing a corpus, against CountVectorizer and at ten times the size.

Usage: python benchmarks/reading.py DATA_DIR
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import Stemmer
from sklearn.feature_extraction.text import CountVectorizer

from corrtopic.readers import read

ROUNDS = 3
COPIES = 10
TABLES = ("articles", "comments")
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
"""In the unit of ru_maxrss."""


def load(folder, table):
    return pd.read_csv(folder / f"{table}.csv", dtype=str, keep_default_na=False)


def timed(work):
    """CPU seconds, and the megabytes by which the process's peak grew."""
    peak, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    work()
    growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak
    return time.process_time() - start, growth / MEGABYTE


def corrtopic(folder):
    return timed(lambda: read(*(folder / f"{table}.csv" for table in TABLES)))


def count_vectorizer(folder):
    """Given text that is already in memory, and the fastest stemmer."""
    articles, comments = (load(folder, table) for table in TABLES)
    texts = [*(articles["title"] + "\n" + articles["text"]), *comments["text"]]
    stemmer = Stemmer.Stemmer("english")
    split = CountVectorizer(stop_words="english").build_analyzer()
    vectorizer = CountVectorizer(analyzer=lambda text: stemmer.stemWords(split(text)))
    return timed(lambda: vectorizer.fit_transform(texts))


def write_copies(source, target):
    """Each copy has its own ids, and its lines end in a word of its own, so that none repeats."""
    for table in TABLES:
        rows = load(source, table)
        copies = []
        for copy in range(COPIES):
            ids = {name: (rows[name] + f"-{copy}").where(rows[name] != "", "")
                   for name in rows if name.endswith("_id")}  # fmt: skip
            text = (rows["text"] + "\n").str.replace(r"\n+", f" copy{copy}\n", regex=True)
            copies.append(rows.assign(**ids, text=text))
        pd.concat(copies).to_csv(target / f"{table}.csv", index=False)


def in_new_process(function, *arguments):
    """Nothing is remembered from an earlier round, and the peak memory is this work's alone."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def main(data):
    haacked = data / "commented" / "haacked"
    rounds = [
        [in_new_process(method, haacked) for method in (corrtopic, count_vectorizer)]
        for _ in range(ROUNDS)
    ]
    ours, theirs = map(min, zip(*rounds, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        in_new_process(write_copies, haacked, Path(folder))
        larger = in_new_process(corrtopic, Path(folder))
    print("| Work | CPU seconds | Against the first row | Growth in peak memory, MB |")
    print("|---|---|---|---|")
    for name, (seconds, megabytes) in {
        "corrtopic reads and prepares haacked": ours,
        "CountVectorizer with PyStemmer, text already in memory": theirs,
        f"corrtopic on {COPIES} copies of haacked": larger,
    }.items():
        print(f"| {name} | {seconds:.2f} | {seconds / ours[0]:.2f}× | {megabytes:.0f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
