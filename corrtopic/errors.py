"""The error that is shown to people."""


class InputError(ValueError):
    """A file or setting cannot be used. The message names it and the cause, in plain words."""
