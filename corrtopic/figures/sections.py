"""What each analysis contributes to the report."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go
from markupsafe import Markup


@dataclass(frozen=True)
class Section:
    """A heading, a finding in plain words, its evidence, and a note on method or limits."""

    title: str
    finding: str
    parts: Sequence[go.Figure | Markup] = ()
    note: str = ""
