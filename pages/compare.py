"""Compare: which model, and how many topics?"""

import streamlit as st

from corrtopic.ui import layout, location
from corrtopic.ui.compare import models, runs, topic_number
from corrtopic.ui.current import thread_result

VIEWS = {"models": models, "topics": topic_number, "runs": runs}
LABELS = {"models": "Which model", "topics": "How many topics", "runs": "Two runs"}

result = thread_result()
heading = st.container()
name = st.segmented_control(
    "Question",
    LABELS,
    format_func=LABELS.__getitem__,
    required=True,
    label_visibility="collapsed",
    **location.bound("view", "models", LABELS),
)
finding = VIEWS[name].show(result)
with heading:
    layout.header("Compare", finding)
layout.how_it_works(VIEWS[name].METHOD)
