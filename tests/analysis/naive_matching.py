"""The matching signals as docs/matching.md states them, one pair at a time."""

from collections import Counter
from math import exp, log, log1p, sqrt

import numpy as np
import pandas as pd

NEARBY = {0: 1, 1: 0.2, 2: 0.12, 3: 0.08, 4: 0.05, 5: 0.03}
NEIGHBOURS = {1: 1, 2: 0.3, 3: 0.09}


def naive_thread(result, thread):
    corpus, model, posterior = result.corpus, result.model, result.model.posterior_
    originals = np.flatnonzero(corpus.comments["copy_of"] < 0)
    all_comments = [corpus.comment_tokens[row] for row in originals]
    all_sentences = [corpus.sentence_tokens[row] for row in range(len(corpus.sentences))]
    documents = [set(words) for words in all_sentences + all_comments if len(words)]
    frequency = Counter(word for words in documents for word in words)
    idf = [
        log(1 + (len(documents) - frequency[word] + 0.5) / (frequency[word] + 0.5))
        for word in range(len(corpus.vocabulary))
    ]
    rarest = max(idf)
    mean_length = np.mean([len(words) for words in all_comments if len(words)])

    rows = corpus.thread_comments[thread]
    sentences = [Counter(corpus.sentence_tokens[row]) for row in corpus.thread_sentences[thread]]
    places = range(len(sentences))
    texts = {row if (first := corpus.comments["copy_of"][row]) < 0 else first for row in rows}
    users = Counter(word for row in texts for word in set(corpus.comment_tokens[row]))

    ids, phi = model.word_ids(corpus), model.thread_topic_words(thread)
    own = posterior.article_topic_counts[thread] + posterior.comment_topic_counts[rows].sum(axis=0)
    overall = posterior.article_topic_counts.sum(axis=0) + posterior.comment_topic_counts.sum(0) + 1
    joint = phi * ((own + 0.1) / (own + 0.1).sum())[:, None]
    chance = overall / overall.sum() @ model.topic_words_

    def weight(word):
        rarity, known = idf[word] / rarest, ids[word]
        burst = log1p(joint[:, known].sum() / chance[known]) if known >= 0 else 5 * rarity
        return 0.8 * sqrt(rarity * burst / (1 + (users[word] - 1) * min(1, 40 / len(texts))))

    def nearness(word, place):
        return min(1, sum(NEARBY.get(abs(place - at), 0) for at in places if word in sentences[at]))

    def pointing(word, place):
        mean = sum(nearness(word, at) for at in places) / len(places)
        return log1p(0.4 * nearness(word, place) / mean) if mean else 0

    def cosine(one, other):
        def norm(counts):
            return sqrt(sum(n * idf[word] ** 2 for word, n in counts.items()))

        product = sum(sqrt(one[word] * other[word]) * idf[word] ** 2 for word in one)
        return product and product / norm(one) / norm(other)

    def topics_near(place):
        total = np.zeros(len(phi))
        for at in places:
            for word, n in sentences[at].items():
                if ids[word] >= 0:
                    topics = joint[:, ids[word]] / joint[:, ids[word]].sum()
                    total += NEARBY.get(abs(place - at), 0) * n * idf[word] * topics
        return total / (total.sum() + 1) + 1e-3

    near = [topics_near(place) for place in places]
    pairs = []
    for row in rows:
        comment, theta = Counter(corpus.comment_tokens[row]), posterior.comment_shares[row]
        discount = 0.25 + 0.75 * comment.total() / mean_length
        saturated = {word: n * 2.2 / (n + 1.2 * discount) for word, n in comment.items()}
        cosines = [cosine(comment, sentence) for sentence in sentences]
        for place, sentence in enumerate(sentences):
            attention = exp(11 * cosines[place]) / sum(exp(11 * value) for value in cosines)
            around = sum(NEIGHBOURS.get(abs(place - at), 0) * cosines[at] for at in places)
            known = [ids[word] for word in sentence.elements() if ids[word] >= 0]
            pairs.append(
                {
                    "comment": row,
                    "sentence": corpus.thread_sentences[thread][place],
                    "keywords": sum(idf[w] * saturated.get(w, 0) for w in sentence),
                    "paper": sum(log(theta @ phi[:, word]) for word in known),
                    "words": log1p(
                        sum(saturated[w] * weight(w) * pointing(w, place) for w in comment)
                    ),
                    "focus": log(0.03 + attention),
                    "neighbours": around / (max(cosines) + 0.1),
                    "topics": theta @ np.log((1 + near[place] / np.mean(near, axis=0)) / 2),
                    "length": log1p(comment.total()),
                }
            )
    return pd.DataFrame(pairs)
