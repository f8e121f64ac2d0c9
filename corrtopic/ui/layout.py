"""The parts that every page is built from.

Strings are shown as text, whatever they contain, unless they are `Markup`. Only `how_it_works`
takes Markdown.
"""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from corrtopic.analysis.spreadsheet import to_csv
from corrtopic.figures import markup
from corrtopic.figures.theme import PLOTLY_CONFIG
from corrtopic.ui import location


def html(template: str, *values: object) -> None:
    """Show HTML of our own, with each `{}` replaced by an escaped value."""
    st.html(str(Markup(template).format(*values)))


def show(content: Markup) -> None:
    """Show HTML from `corrtopic.figures`."""
    html("<div>{}</div>", content)


def header(title: str, finding: str = "") -> None:
    """Open a page with its name and its finding in one sentence."""
    html('<h1 class="ct-heading" id="top">{}</h1><p class="ct-finding">{}</p>', title, finding)


def section(title: str, note: str = "", *, anchor: str = "") -> None:
    """A heading. An address that ends in `#anchor` scrolls to it."""
    template = '<div class="ct-section" id="{}"><h2>{}</h2><p class="ct-caption">{}</p></div>'
    html(template, anchor, title, note)


def kicker(text: str) -> None:
    """A small label over a column or a list."""
    html('<p class="ct-kicker">{}</p>', text)


def plain(text: str) -> None:
    html('<p class="ct-plain" dir="auto">{}</p>', text)


def caption(text: str) -> None:
    html('<p class="ct-caption">{}</p>', text)


def quote(text: str) -> None:
    html('<div class="ct-quote" dir="auto">{}</div>', text)


def notice(text: str) -> None:
    html('<p class="ct-notice" role="status">{}</p>', text)


def warning(text: str) -> None:
    html('<p class="ct-notice ct-warning" role="alert">{}</p>', text)


def figures_row(figures: dict[str, str]) -> None:
    show(markup.figures_row(figures))


def texts(entries: Iterable[markup.Text]) -> None:
    """A list of users' texts, each a link if it has an address from `location.href`."""
    show(markup.text_list(entries))


def link_button(label: str, href: str) -> None:
    html('<a class="ct-button" href="{}">{}</a>', href, label)


def how_it_works(markdown: str) -> None:
    with st.expander("How this works"):
        st.markdown(markdown)


def empty_state(message: str, page: str | None = None, label: str = "") -> NoReturn:
    """Say why there is nothing to show, offer the next step and end the page."""
    notice(message)
    if page:
        link_button(label, location.href(page))
    st.stop()


def picture(content: Markup, name: str) -> None:
    """A figure drawn in HTML, such as a word cloud, with a button that saves it as an image."""
    html(
        '<figure class="ct-picture"><div>{}</div>'
        '<button value="{}" aria-label="Download image: {}">Download image</button></figure>',
        content,
        name,
        name,
    )


def download_csv(
    frame: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "Download CSV"
) -> None:
    """A download button. The table is made, if need be, and converted only on a click."""
    st.download_button(
        label,
        lambda: to_csv(frame() if callable(frame) else frame),
        file_name=f"{name}.csv",
        mime="text/csv",
        key=f"download_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def table(
    frame: pd.DataFrame,
    name: str,
    *,
    clickable: bool = False,
    download: pd.DataFrame | Callable[[], pd.DataFrame] | None = None,
    **options: Any,
) -> int | None:
    """A table and its CSV download; `options` go to `st.dataframe`.

    Returns the position of a clicked row, on the rerun that the click causes only.
    """
    key = f"table_{name}"
    if clickable:
        options |= {"on_select": _note_click(key), "selection_mode": "single-cell"}
    state = st.dataframe(frame, key=key, hide_index=True, **options)
    download_csv(frame if download is None else download, name)
    cells = state["selection"]["cells"] if _was_clicked(key) else []
    return int(cells[0][0]) if cells else None


def chart(
    figure: go.Figure,
    key: str,
    *,
    link: Callable[[Any], str] | None = None,
    clickable: bool = False,
    alt: str | None = None,
) -> dict[str, Any] | None:
    """A Plotly figure that can be saved as an image.

    `link` turns a point's `customdata` into the address that a click on it opens. With `clickable`
    instead, the clicked point is returned, on the rerun that the click causes only.
    """
    if link:
        for trace in figure.data:
            if trace.customdata is not None:
                trace.meta = {"links": [link(point) for point in trace.customdata]}
    image = {"toImageButtonOptions": {"filename": key, "scale": 2}}
    options: dict[str, Any] = {"config": PLOTLY_CONFIG | image, "key": key, "alt": alt}
    if clickable:
        options |= {"on_select": _note_click(key), "selection_mode": "points"}
    state = st.plotly_chart(figure, **options)
    points = state["selection"]["points"] if _was_clicked(key) else []
    return dict(points[0]) if points else None


def _note_click(key: str) -> Callable[[], None]:
    return lambda: st.session_state.update(clicked=key)


def _was_clicked(key: str) -> bool:
    return st.session_state.get("clicked") == key and bool(st.session_state.pop("clicked"))
