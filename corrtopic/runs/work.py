"""The computation behind one or more jobs, from its checkpoint to each person's copy."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corrtopic.analysis.topics import NAME_EDIT
from corrtopic.corpus import Corpus
from corrtopic.progress import OnProgress
from corrtopic.runs.recipes import Recipe
from corrtopic.runs.runfile import load_run, load_value, save_run, save_value
from corrtopic.runs.workspace import Workspace


@dataclass(frozen=True)
class Place:
    """Where a job's files go. Jobs with the same folder are worked out once."""

    keeper: Workspace
    folder: Path
    answer: Path | None
    """Where the outcome is kept for whoever asks next, unless it is only one person's run."""

    @classmethod
    def of(cls, recipe: Recipe, job_id: str, workspace: Workspace, samples: Workspace) -> "Place":
        is_shared = not recipe.takes_corpus and samples.find(recipe.run_id) is not None
        keeper = samples if is_shared else workspace
        folder = keeper.folder / "jobs" / (recipe.key if is_shared else job_id)
        if recipe.run_id and (is_shared or not recipe.makes_run):
            return cls(keeper, folder, keeper.answers_folder(recipe.run_id) / recipe.key)
        return cls(keeper, folder, None)

    @property
    def corpus(self) -> Path:
        return self.folder / "corpus"

    @property
    def is_answered(self) -> bool:
        return self.answer is not None and self.answer.exists()


def computation(
    recipe: Recipe, place: Place, workspace: Workspace, corpus: Corpus | None
) -> Callable[[OnProgress], Any]:
    """Follows the recipe, from its checkpoint if it has one, unless the outcome is already kept."""
    # A waiting job should neither hold its corpus in memory nor later load a second copy of it.
    corpus_in_memory = weakref.ref(corpus) if corpus else lambda: None

    def compute(progress: OnProgress) -> Any:
        if place.answer and place.is_answered:
            return load_run(place.answer) if recipe.makes_run else None
        text = (corpus_in_memory() or load_value(place.corpus)) if recipe.takes_corpus else None
        run = workspace.open(recipe.run_id) if recipe.run_id else None
        checkpoint = place.folder / "checkpoint"
        checkpoint.mkdir(parents=True, exist_ok=True)
        outcome = recipe.follow(run, text, progress, checkpoint)
        if place.answer:
            place.keeper.trim_answers()
            save = save_run if recipe.makes_run else save_value
            save(outcome, place.keeper.writable(place.answer))
        return outcome

    return compute


def hand_over(outcome: Any, recipe: Recipe, workspace: Workspace, job_id: str, title: str) -> None:
    """End one person's job: give them their run, or leave them to find the answer."""
    if not recipe.makes_run:
        workspace.database.write("DELETE FROM jobs WHERE id = ?", job_id)
        return
    edits = outcome.edits
    if recipe.action == "add" and (source := workspace.find(recipe.run_id)):
        latest = workspace.edits(source)  # With those made while the job ran.
        edits = {**latest, NAME_EDIT: {**outcome.edits_of(NAME_EDIT), **latest.get(NAME_EDIT, {})}}
    workspace.add(outcome.edited(edits, title), run_id=job_id)
