"""Turning a request down without losing the rest of the page."""

from collections.abc import Iterator
from contextlib import contextmanager

from corrtopic.errors import InputError
from corrtopic.ui import layout


@contextmanager
def refusals() -> Iterator[None]:
    """Show an `InputError` from the block as a warning in its place."""
    try:
        yield
    except InputError as error:
        layout.warning(str(error))
