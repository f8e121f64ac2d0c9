"""How every page says that titles stand in for missing article text."""

from corrtopic.corpus import Threads
from corrtopic.figures import markup
from corrtopic.ui import layout, location


def titles_notice(corpus: Threads, thread: int | None = None) -> None:
    """Say so, with a way to add the text, if this thread or else any in the corpus has none."""
    lacking = corpus.lacks_text if thread is None else corpus.lacks_text[[thread]]
    if not lacking.any():
        return
    if len(lacking) == 1:
        sentence = "This article has no text, so its title stands in."
    else:
        which = (
            "any article" if lacking.all() else f"{lacking.sum():,} of {len(lacking):,} articles"
        )
        sentence = f"There is no text for {which}, so titles stand in and results are rougher."
    article_id = None if thread is None else corpus.articles["article_id"].iloc[thread]
    href = location.href("data", view="text", thread=article_id) + "#run"
    link = markup.link("Add the text", href)
    layout.html('<p class="ct-notice" role="status">{} {}</p>', sentence, link)
