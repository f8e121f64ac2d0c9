"""Read, train with defaults, save and open one corpus, with each step's time and the peak memory.

python benchmarks/scale.py FILES RUN [--topics 50]
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import corrtopic
from corrtopic.analysis.training import Settings, estimate, train


def peak_gb():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e9 if sys.platform == "darwin" else 1e6)


class Steps:
    """Prints a row whenever the stage changes."""

    def __init__(self):
        self.stage, self.since = "Reading", time.perf_counter()

    def begin(self, stage):
        if stage != self.stage:
            now = time.perf_counter()
            print(f"| {self.stage} | {now - self.since:.1f} s | {peak_gb():.2f} GB |", flush=True)
            self.stage, self.since = stage, now


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--sweeps", type=int)
    arguments = parser.parse_args()
    print("| Step | Time | Peak memory so far |\n|---|---|---|")
    steps, start = Steps(), time.perf_counter()
    corpus = corrtopic.read(arguments.files)
    settings = Settings(topics=arguments.topics, sweeps=arguments.sweeps)
    steps.begin("Estimating")
    expected = estimate(corpus, settings)
    result = train(corpus, settings, lambda progress: steps.begin(progress.stage))
    steps.begin("Saving")
    corrtopic.save_run(result, arguments.run)
    steps.begin("Opening")
    total, peak = time.perf_counter() - start, peak_gb()
    vocabulary = corpus.vocabulary
    del corpus, result
    corrtopic.load_run(arguments.run)
    steps.begin("")
    print(f"\n{vocabulary['count'].sum():,} tokens of {len(vocabulary):,} words.")
    print(f"From files to saved run: {total:.0f} s, {peak:.2f} GB.")
    print(f"Estimated for training: {expected.seconds:.0f} s, {expected.bytes / 1e9:.2f} GB more.")
    print(f"The run file is {arguments.run.stat().st_size / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
