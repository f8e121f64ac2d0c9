import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from posteriors import enumerate_posterior, total_variation
from scipy.special import betaln, gammaln, logsumexp
from sklearn.base import clone

from corrtopic.analysis.training import Settings, add, train
from corrtopic.corpus import Documents
from corrtopic.corpus.build import build_threads
from corrtopic.corpus.subset import select_threads
from corrtopic.models import checkpoint
from corrtopic.models.generate import generate_threads, planted_topics
from corrtopic.models.sctm import SCTM
from corrtopic.models.sctm_chain import count_words
from corrtopic.models.sctm_sampler import sweep_threads
from corrtopic.models.sctm_state import Story, first_state, lay_out, make_scratch
from corrtopic.models.thread_state import ThreadText, make_priors
from corrtopic.runs.runfile import load_run, save_run

# One thread: the sentences "a b" and "c", then the comments "a c" and "b".
WORDS = np.array([0, 1, 2, 0, 2, 1])
SENTENCES, COMMENTS = [[0, 1], [2]], [[3, 4], [5]]
N_TOPICS = 3
FIXED_TOPICS = np.array([[0.6, 0.2, 0.1], [0.3, 0.3, 0.2], [0.1, 0.5, 0.7]])
BETA = 0.3


def log_dirichlet_multinomial(counts, alpha):
    total = alpha * len(counts)
    gains = np.sum(gammaln(counts + alpha) - gammaln(alpha))
    return gains - gammaln(total + counts.sum()) + gammaln(total)


def log_article(story, topics, vectors):
    article_topics = np.delete(np.arange(N_TOPICS), story.background)
    total = 0.0
    for vector in range(story.n_vectors):
        counts = np.bincount(topics[:3][vectors == vector], minlength=N_TOPICS)
        total += log_dirichlet_multinomial(counts[article_topics], story.alpha)
    for sentence, vector in product(SENTENCES, range(story.n_vectors - 1)):
        here, beyond = np.sum(vectors[sentence] == vector), np.sum(vectors[sentence] > vector)
        total += betaln(story.stop + here, story.go_on + beyond)
    return total


def log_comment(story, topics, comment, selection):
    sources = topics[
        [t for s, chosen in zip(SENTENCES, selection, strict=True) if chosen for t in s]
    ]
    own = topics[comment][topics[comment] != story.background]
    if not np.isin(own, sources).all():
        return -np.inf
    return (
        sum(selection) * np.log(story.selection_odds)
        + betaln(story.on_article + len(own), story.on_background + len(comment) - len(own))
        + sum(np.log(np.mean(sources == topic)) for topic in own)
    )


def log_joint(story, topics):
    """log p(w, z) up to a constant, summed over the vectors and the selections."""
    if story.background in topics[:3]:
        return -np.inf
    choices = np.array(list(product(range(story.n_vectors), repeat=3)))
    total = logsumexp([log_article(story, topics, vectors) for vectors in choices])
    for comment in COMMENTS:
        selections = product([0, 1], repeat=2)
        total += logsumexp([log_comment(story, topics, comment, chosen) for chosen in selections])
    if not story.learns_words:
        return total + np.log(FIXED_TOPICS[WORDS, topics]).sum()
    counts = [np.bincount(WORDS[topics == topic], minlength=3) for topic in range(N_TOPICS)]
    return total + sum(log_dirichlet_multinomial(row, BETA) for row in counts)


def sample_chain(story, n_sweeps):
    documents = ThreadText(Documents(WORDS, np.array([0, 3, 5, 6])), np.array([0, 3]))
    text = lay_out(documents, Documents.from_lists([[2, 0, 1]]))
    rng = np.random.default_rng(0)
    state = first_state(text, story, rng)
    beta = np.full((1, N_TOPICS), BETA) if story.learns_words else FIXED_TOPICS
    totals = np.full(N_TOPICS, 3 * BETA if story.learns_words else 1)
    words = count_words(story, text, state.topics, make_priors(beta, totals, totals, totals))
    scratch = make_scratch(text, story)
    shapes = [(n_sweeps, 6, 2), (n_sweeps, 4), (n_sweeps, 4, 2)]
    streams = [rng.integers(2**32, size=shape, dtype=np.uint32) for shape in shapes]
    topics, vectors = np.empty((n_sweeps, 6), int), np.empty((n_sweeps, 3), int)
    for sweep, bits in enumerate(zip(*streams, strict=True)):
        sweep_threads(story, text, state, words, *scratch, *bits, sweep)
        topics[sweep], vectors[sweep] = state.topics, state.vectors[:3]
    return topics, vectors


@pytest.mark.parametrize(
    "story",
    [
        Story(N_TOPICS, 2, 3, 0.2, True, 0.4, 0.7, 0.6, on_article=2.0),
        Story(N_TOPICS, 0, 2, 0.1, False),
    ],
    ids=["learning topics", "fixed topics and the published priors"],
)
def test_the_chain_samples_the_enumerated_posterior(story):
    states, chances, _ = enumerate_posterior(lambda z: log_joint(story, z), N_TOPICS, len(WORDS))
    topics, vectors = sample_chain(story, 60_000)
    assert total_variation(topics, chances, N_TOPICS) < 0.03

    expected = 0
    for state, chance in zip(states[chances > 0], chances[chances > 0], strict=True):
        given = enumerate_posterior(lambda b, z=state: log_article(story, z, b), story.n_vectors, 3)
        expected = expected + chance * given[1]
    assert total_variation(vectors, expected, story.n_vectors) < 0.02


@pytest.fixture(scope="module")
def planted():
    return generate_threads(200 * planted_topics(3), n_threads=40, alpha_comment=0.01).corpus


def test_it_finds_planted_topics_and_leaves_articles_off_the_background(planted):
    model = SCTM(4, n_sweeps=100).fit(planted)
    background = model.alpha_article_.argmin()
    assert not model.posterior_.article_shares[:, background].any()
    blocks = model.vocabulary_["word"].str[1:].astype(int).to_numpy() // 30
    masses = np.delete(model.topic_words_, background, axis=0) @ np.eye(3)[blocks]
    assert sorted(masses.argmax(axis=1)) == [0, 1, 2]
    assert masses.max(axis=1).min() > 0.85
    again = model.transform(select_threads(planted, range(10)))
    assert np.abs(again.articles - model.posterior_.article_shares[:10]).mean() < 0.03
    assert np.abs(again.comments - model.posterior_.comment_shares[:60]).mean() < 0.05


@pytest.mark.parametrize("n_topics", [1, 2, 9])
def test_empty_and_tiny_texts_get_shares(n_topics):
    articles = pd.DataFrame({"article_id": list("abcd"), "text": ["", "tram", "bus fare", "rain"]})
    comments = pd.DataFrame({"article_id": list("aabc"), "text": ["bus tram", "", "rain", "fare"]})
    corpus = build_threads(articles, comments, pretokenized=True)
    model = SCTM(n_topics, n_sweeps=20).fit(corpus)
    for shares in (*model.transform(corpus), model.posterior_.comment_shares):
        assert shares.shape == (4, n_topics)
        assert np.allclose(shares.sum(axis=1), 1)


def test_a_thread_of_thousands_of_comments_does_not_overflow():
    topics = 500 * planted_topics(2)
    corpus = generate_threads(topics, n_threads=2, n_comments=3000, comment_length=8).corpus
    posterior = SCTM(3, n_sweeps=5).fit(corpus).posterior_
    assert np.isfinite(posterior.comment_guides).all()
    # The model allows a comment no topic that its article lacks, but for the background.
    lacking = posterior.article_topic_counts[corpus.thread_of_comment] == 0
    assert np.count_nonzero((posterior.comment_topic_counts * lacking).any(axis=0)) <= 1


def test_an_interrupted_fit_goes_on_to_the_same_result(planted, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    model, reports = SCTM(4, n_sweeps=30), []

    def interrupt(step):
        if step.done > 0.6 * step.total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        clone(model).fit(planted, progress=interrupt, checkpoint=tmp_path)
    resumed = clone(model).fit(planted, progress=reports.append, checkpoint=tmp_path)
    assert reports[1].done > 0.6 * reports[1].total
    assert reports[-1].done == reports[-1].total
    whole = model.fit(planted).posterior_
    assert np.array_equal(resumed.posterior_.comment_shares, whole.comment_shares)


def test_a_run_is_saved_opened_and_added_to(newsroom, tmp_path):
    first = train(select_threads(newsroom, range(12)), Settings("sctm", topics=5, sweeps=20))
    save_run(first, tmp_path / "run")
    opened = load_run(tmp_path / "run")
    assert np.array_equal(
        opened.model.posterior_.comment_shares, first.model.posterior_.comment_shares
    )
    grown = add(opened, select_threads(newsroom, range(12, 15)))
    assert np.array_equal(grown.model.components_, first.model.components_)
    assert grown.model.posterior_.article_shares.shape == (15, 5)


def test_importing_compiles_nothing():
    script = (
        "import corrtopic.analysis.training, corrtopic.models.sctm_sampler as s;"
        "print(len(s.sweep_threads.signatures))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"
