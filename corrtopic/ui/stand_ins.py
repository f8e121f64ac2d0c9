"""How every page says that titles stand in for missing article text."""

from corrtopic.corpus import Threads
from corrtopic.figures import markup
from corrtopic.ui import layout, location


def titles_notice(corpus: Threads, thread: int | None = None) -> None:
    """Say so, with a way to add the text, if this thread or else any in the corpus has none."""
    rows = slice(None) if thread is None else slice(thread, thread + 1)
    lacking = corpus.lacks_text[rows]
    if not lacking.any():
        return
    has_titles = (corpus.articles["title"].iloc[rows][lacking] != "").any()
    if len(lacking) == 1:
        effect = "its title stands in" if has_titles else "only its comments are used"
        sentence = f"This article has no text, so {effect}."
    else:
        which = (
            "any article" if lacking.all() else f"{lacking.sum():,} of {len(lacking):,} articles"
        )
        effect = "titles stand in" if has_titles else "comments stand alone"
        sentence = f"There is no text for {which}, so {effect} and results are rougher."
    article_id = None if thread is None else corpus.articles["article_id"].iloc[thread]
    href = location.href("data", view="text", thread=article_id) + "#run"
    link = markup.link("Add the text", href)
    layout.html('<p class="ct-notice" role="status">{} {}</p>', sentence, link)
