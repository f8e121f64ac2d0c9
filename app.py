"""The app's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from corrtopic.ui import shell, visitor


def main() -> None:
    shell.show(Path(__file__).parent / "pages")


# With a plain script, a first visit by a deep link would skip this file.
app = st.App(main, middleware=visitor.MIDDLEWARE, on_script_error=shell.explain_error)
