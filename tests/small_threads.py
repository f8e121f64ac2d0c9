"""A few threads whose answers are plain to see."""

import pandas as pd

from corrtopic.analysis.result import Result
from corrtopic.corpus.build import build_threads
from corrtopic.models.thread_models import CCTM

FERRY = [
    "The harbour board met on Tuesday.",
    "Season tickets for commuters will cost ninety pounds more.",
    "Winter sailings start an hour later.",
    "Both diesel engines are to be replaced with batteries by spring.",
    "The slipway cafe will close for repairs.",
]
PLEA = "Save the slipway cafe, do not let them close it for repairs, sign our petition today"
ARTICLES = [
    ("ferry", "Ferry fares rise", " ".join(FERRY[:3]) + "\n\n" + " ".join(FERRY[3:])),
    ("library", "Library reopens", "The library reopens in May. Volunteers painted the shelves."),
    ("brief", "Birds", "Kestrels are nesting in the belfry."),
    ("untitled", "Market moves to Friday", ""),
    ("quiet", "Bins", "Bins go out on Monday. Glass is collected monthly."),
]
COMMENTS = [
    ("fares", "ferry", "Commuters on season tickets cannot find ninety pounds. Season tickets!"),
    ("thanks", "ferry", "Thanks for this!"),
    ("shelves", "library", "The volunteers painted those shelves beautifully."),
    ("engines", "ferry", "Will batteries really outlast diesel engines in a gale?", "fares"),
    ("quote", "ferry", '"will cost ninety pounds more" and my wages stay flat, my rent climbs'),
    ("spam", "ferry", "Cheap watches and handbags, visit my shop", "gone"),
    ("emoji", "ferry", "😀😀"),
    ("market", "untitled", "Friday suits the fish stall."),
]


def with_comments(more=(), articles=()):
    comments = [(*comment, "")[:4] for comment in [*COMMENTS, *more]]
    return build_threads(
        pd.DataFrame([*ARTICLES, *articles], columns=["article_id", "title", "text"]),
        pd.DataFrame(comments, columns=["comment_id", "article_id", "text", "parent_id"]),
        language="en",
    )


def fitted(corpus=None):
    corpus = corpus or with_comments()
    return Result(corpus, CCTM(2, n_sweeps=40).fit(corpus), "Small threads")
