"""Run several BTM chains side by side, in rounds, with progress and checkpoints."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from corrtopic.arrays import Ints
from corrtopic.models.biterm_sampler import Chain, ChainState, describe, run_round, start_chain
from corrtopic.models.biterms import Biterms
from corrtopic.models.checkpoint import Checkpoint, State
from corrtopic.models.parallel import Workers, count_jobs

DRAWS_A_ROUND = 8_000_000
LEAST_SWEEPS_A_ROUND = 5
WATCHED_ROUNDS = 12
MOST_RUNNING_BYTES = 1_500_000_000

OnRound = Callable[[float, float | None, Ints | None], None]
"""Takes the share of the work done and, once a round, what `describe` says of the first chain."""


def affordable_jobs(biterms: Biterms, chain: Chain, n_jobs: int | None) -> int:
    """How many chains to run at once, so that many cores do not multiply a large fit's memory."""
    running_bytes = 8 * chain.n_words * chain.n_topics + 16 * len(biterms.first)
    return min(count_jobs(n_jobs), max(1, MOST_RUNNING_BYTES // running_bytes))


def run_chains(
    biterms: Biterms,
    chains: Sequence[Chain],
    workers: Workers,
    on_round: OnRound | None,
    folder: Path | None,
) -> list[sparse.csr_array]:
    """Each chain's mean counts, as words × topics."""
    checkpoint = Checkpoint(folder, chains, *biterms)
    saved = checkpoint.load()
    done, states = _unpack(saved) if saved else (0, [start_chain(biterms, c) for c in chains])
    n_sweeps = chains[0].n_sweeps
    step = DRAWS_A_ROUND // len(biterms.first)
    if on_round:
        step = min(step, n_sweeps // WATCHED_ROUNDS)
    step = max(step, LEAST_SWEEPS_A_ROUND)

    placed = workers.place(biterms)
    for start in range(done, n_sweeps, step):
        sweeps = range(start, min(start + step, n_sweeps))
        handles = [
            workers.submit(run_round, placed, chain, state, sweeps)
            for chain, state in zip(chains, states, strict=True)
        ]
        for number, handle in enumerate(handles):
            states[number] = handle.result()
            if on_round:
                news = describe(biterms, chains[0], states[0]) if number == 0 else (None, None)
                on_round((start + len(sweeps) * (number + 1) / len(chains)) / n_sweeps, *news)
        checkpoint.save_if_due(partial(_pack, sweeps.stop, states))
    n_samples = len(chains[0].sampled_sweeps)
    return [(state.word_topic_sums / n_samples).astype(np.float32) for state in states]


def _pack(done: int, states: list[ChainState]) -> State:
    sums = sparse.vstack([state.word_topic_sums for state in states], format="csr")
    return {
        "done": np.array(done),
        "assignments": np.stack([state.assignments for state in states]),
        "shape": np.array(sums.shape),
        **{part: getattr(sums, part) for part in ("data", "indices", "indptr")},
    }


def _unpack(saved: State) -> tuple[int, list[ChainState]]:
    sums = sparse.csr_array(
        (saved["data"], saved["indices"], saved["indptr"]), shape=tuple(saved["shape"])
    )
    n_words = sums.shape[0] // len(saved["assignments"])
    return int(saved["done"]), [
        ChainState(assignments, sums[number * n_words : (number + 1) * n_words])
        for number, assignments in enumerate(saved["assignments"])
    ]
