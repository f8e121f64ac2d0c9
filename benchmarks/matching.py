"""Fit the weights of the matching blend, and measure it on labels that it was not fitted to.

python benchmarks/matching.py DATA_DIR
"""

import sys
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

import corrtopic
from corrtopic.analysis.matching import METHODS, QUOTE_BONUS, WEIGHTS, plausible
from corrtopic.analysis.matching_quotes import quoting
from corrtopic.analysis.matching_scores import labelled_pairs, metrics_by_sentence
from corrtopic.analysis.matching_signals import Pairs, Signals
from corrtopic.analysis.result import Result

CORPORA = {"arstechnica": (True, 15), "haacked": (False, None), "ploeh": (False, None)}
"""Name → whether it is pretokenized, and its number of topics if not the default."""
SIGNALS = list(Signals._fields)
WITHOUT_CCTM = [f"plain_{name}" for name in SIGNALS if name != "topics"]
FOLDS = 5
PENALTY = 2e-4


def train(folder, pretokenized, topics):
    corpus = corrtopic.read(folder, pretokenized=pretokenized)
    return Result(corpus, corrtopic.CCTM(topics, random_state=0).fit(corpus))


def measure(result):
    """Every signal and baseline, for each linked sentence with each of its thread's comments."""
    corpus = result.corpus

    def signal_scorers(signals, prefix=""):
        once = lru_cache(1)(signals)
        return {prefix + name: lambda p, name=name: getattr(once(p), name) for name in SIGNALS}

    def without_burstiness(pairs):
        pairs.articles.burstiness = pairs.articles.typical_burstiness
        return pairs.signals()

    others = {name: METHODS[name] for name in ("paper", "keywords")}
    others |= {"quotes": quoting, "shared": Pairs.shared_words}
    table = labelled_pairs(result, signal_scorers(Pairs.signals) | others)
    plain = labelled_pairs(result, signal_scorers(without_burstiness, "plain_"))
    threads = corpus.thread_of_sentence[table["sentence"]]
    folds = np.random.default_rng(0).permutation(len(corpus.articles)) % FOLDS
    return table.join(plain[WITHOUT_CCTM]).assign(thread=threads, fold=folds[threads])


def fit(tables, signals):
    """The weights, the first being 1, that maximise MAP with each rank made smooth."""
    table = pd.concat(
        # A corpus counts by the square root of its number of linked sentences.
        part.assign(corpus=number, worth=part["sentence"].nunique() ** -0.5)
        for number, part in enumerate(tables)
    ).reset_index(drop=True)
    query = ["corpus", "sentence"]
    links = table[table["linked"]]
    worth = (links["worth"] / links.groupby(query)["worth"].transform("size")).to_numpy()
    worth = worth / worth.sum()
    duels = links[query].reset_index(names="row").reset_index(names="link")
    duels = duels.merge(table[query].reset_index(names="rival")).query("row != rival")
    values = table[signals].to_numpy(dtype=float)
    leads = values[duels["rival"]] - values[duels["row"]]
    link, is_linked = duels["link"].to_numpy(), table["linked"].to_numpy()[duels["rival"]]
    # Penalising the spread of the scores keeps the ranks smooth.
    spread = leads.T @ (leads * (worth[link] / np.bincount(link)[link])[:, None])

    def loss(weights):
        ahead = expit(leads @ weights)
        rank = 1 + np.bincount(link, ahead, len(worth))
        hits = 1 + np.bincount(link, ahead * is_linked, len(worth))
        slope = (worth / rank)[link] * is_linked - (worth * hits / rank**2)[link]
        gradient = 2 * PENALTY * spread @ weights - leads.T @ (ahead * (1 - ahead) * slope)
        return PENALTY * weights @ spread @ weights - worth @ (hits / rank), gradient

    weights = minimize(loss, np.zeros(len(signals)), jac=True, method="BFGS").x
    return pd.Series(weights / weights[0], index=signals)


def blended(table, weights):
    return table[weights.index] @ weights + QUOTE_BONUS * table["quotes"]


def shown(result, weights):
    """Whether the Reader would list each pair, given these weights."""

    def is_listed(pairs):
        signals = pd.DataFrame({**pairs.signals()._asdict(), "quotes": quoting(pairs)})
        return plausible(pairs, blended(signals, weights).to_numpy())

    return labelled_pairs(result, {"shown": is_listed})["shown"]


def cross_validate(tables, signals, column):
    for fold in range(FOLDS):
        weights = fit([table[table["fold"] != fold] for table in tables.values()], signals)
        for table in tables.values():
            table.loc[table["fold"] == fold, column] = blended(table, weights)


def metrics(table, column):
    return metrics_by_sentence(table, table[column].to_numpy())


def gain(table, column, baseline):
    """The difference in MAP, with a 95% interval from resampling whole threads."""
    difference = (metrics(table, column) - metrics(table, baseline))["map"]
    threads = difference.groupby(table.groupby("sentence")["thread"].first()).agg(["sum", "size"])
    draws = np.random.default_rng(0).integers(len(threads), size=(2000, len(threads)))
    sums, sizes = threads.to_numpy()[draws].sum(axis=1).T
    low, high = np.quantile(sums / sizes, [0.025, 0.975])
    return f"{difference.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def without_shared_words(table):
    """Only the pairs with no word in common, of the sentences that have such a link."""
    unshared = table[table["shared"] == 0]
    return unshared[unshared.groupby("sentence")["linked"].transform("any")]


def print_table(heading, tables, rows):
    print(f"| {heading} | " + " | ".join(f"`{name}`" for name in tables) + " |")
    print("|---" * (len(tables) + 1) + "|")
    for label, figure in rows.items():
        print(f"| {label} | " + " | ".join(map(figure, tables.values())) + " |")
    print()


def main(data):
    results = {name: train(data / "commented" / name, *CORPORA[name]) for name in CORPORA}
    tables = {name: measure(result).assign(chance=0.0) for name, result in results.items()}
    cross_validate(tables, SIGNALS, "validated")
    cross_validate(tables, WITHOUT_CCTM, "plain")
    for name, table in tables.items():
        weights = fit([other for other in tables.values() if other is not table], SIGNALS)
        table["held_out"] = blended(table, weights)
        table["shown"] = shown(results[name], weights)

    def all_three(column):
        return lambda table: " / ".join(f"{value:.3f}" for value in metrics(table, column).mean())

    def unshared(column):
        return lambda table: f"{metrics(without_shared_words(table), column)['map'].mean():.3f}"

    methods = {
        "Random order": "chance",
        "The paper's score": "paper",
        "BM25": "keywords",
        "Blend, cross-validated": "validated",
        "Blend, weights from the other two corpora": "held_out",
        "Blend without CCTM, cross-validated": "plain",
    }
    print_table("MAP / NDCG / P@3", tables, {label: all_three(c) for label, c in methods.items()})
    gains = {
        "Blend over BM25": lambda table: gain(table, "validated", "keywords"),
        "What CCTM adds to the blend": lambda table: gain(table, "validated", "plain"),
    }
    print_table("Gain in MAP (95% interval)", tables, gains)
    methods = {"Random order": "chance", "Topics alone": "topics", "Blend": "validated"}
    print_table("MAP with no shared word", tables, {m: unshared(c) for m, c in methods.items()})
    shares = {
        "Comments that are linked to it": lambda t: f"{t['linked'].mean():.0%}",
        "Listed comments that are linked to it": lambda t: f"{t['linked'][t['shown']].mean():.0%}",
        "Linked comments that are listed": lambda t: f"{t['shown'][t['linked']].mean():.0%}",
    }
    print_table("For a sentence with a link", tables, shares)
    print("Fitted to all three:", fit(tables.values(), SIGNALS).round(2).to_dict())
    print("Shipped:", WEIGHTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
