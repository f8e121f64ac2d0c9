"""Write the run files that stand for format version 1: python tests/runs/make_version_1.py

They are a record of what has been released. If a test cannot open them, mend the reader instead of
running this again.
"""

from pathlib import Path

from small_runs import small_result

from corrtopic.runs.runfile import EXTENSION, FORMAT_VERSION, save_run

FOLDER = Path(__file__).parent / "version-1"
MODELS = {"threads": "cctm", "headlines": "dbtm"}

if __name__ == "__main__":
    assert FORMAT_VERSION == 1, "This release writes a later version."
    FOLDER.mkdir(exist_ok=True)
    for kind, model in MODELS.items():
        save_run(small_result(model), FOLDER / f"{kind}{EXTENSION}")
