"""What surrounds every page: styles, navigation, the open runs and errors in plain words."""

from importlib.resources import files
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from corrtopic.errors import InputError
from corrtopic.figures import markup
from corrtopic.figures.theme import stylesheet
from corrtopic.ui import current, layout, location, sidebar

GROUPS = {
    "Explore": {
        "overview": "Overview",
        "topics": "Topic tree",
        "reader": "Reader",
        "off_topic": "Spam and off-topic",
        "headlines": "Headline clusters",
    },
    "Understand": {"burstiness": "Burstiness", "compare": "Compare", "learn": "Learn"},
    "Your data": {"data": "Data", "train": "Train"},
}
TITLES = {name: title for group in GROUPS.values() for name, title in group.items()}

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<rect x="2" y="3" width="20" height="16" rx="3" fill="#3a82b8"/>'
    '<path d="M13 12h14a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3h-8l-6 5v-5a3 3 0 0 1-3-3v-8a3 3 0 0 1 3-3z"'
    ' fill="#cc6a24"/></svg>'
)


def show(pages_folder: Path) -> None:
    """Draw the frame, then the page that the URL names."""
    pages = {
        name: st.Page(
            pages_folder / f"{name}.py",
            title=title,
            url_path=location.url_path(name) or None,
            default=name == location.HOME,
        )
        for name, title in TITLES.items()
    }
    # Streamlit's own menu would drop the open runs from the URL.
    page = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(f"{page.title} · corrtopic", ICON, "wide", initial_sidebar_state=240)
    st.session_state["page"] = next(name for name in pages if pages[name] is page)
    current.reopen_last_runs()
    location.remember_view()

    st.html(f"<style>{stylesheet()}{_asset('shell.css')}</style>")
    st.html(f"<script>{_asset('shell.js')}</script>", unsafe_allow_javascript=True)
    with st.sidebar:
        layout.show(_menu())
        sidebar.run_picker()
    page.run()


def explain_error(error: Exception) -> bool:
    """Replace a traceback with a sentence. Streamlit has already logged the details."""
    if isinstance(error, InputError):
        layout.warning(str(error))
    else:
        layout.html(
            '<p class="ct-notice ct-warning ct-failure" role="alert">This page could not be '
            "finished. Your saved runs are safe. The details are in the terminal where corrtopic "
            "was started.</p>"
        )
    layout.link_button("Back to the overview", location.href(location.HOME))
    return True


def _menu() -> Markup:
    parts = []
    for group, titles in GROUPS.items():
        parts.append(Markup("<p>{}</p>").format(group))
        for name, title in titles.items():
            current = Markup(' aria-current="page"' if name == st.session_state["page"] else "")
            link = Markup('<a href="{}"{}>{}</a>')
            parts.append(link.format(location.last_view(name), current, title))
    return Markup('<nav class="ct-nav" aria-label="Pages">{}</nav>').format(markup.joined(parts))


def _asset(name: str) -> str:
    return (files("corrtopic.ui") / name).read_text(encoding="utf-8")
