"""An upload stays until its run exists, so that a cancelled fit can be tried another way."""

import hashlib

from corrtopic.ui.draft import draft
from corrtopic.ui.visitor import workspace

SETTING = "trained upload"


def clear_upload_after(job_id: str) -> None:
    workspace().set_setting(SETTING, f"{job_id} {_fingerprint()}")


def clear_upload_if_trained() -> None:
    """Raw exports may hold e-mail addresses, and the next upload should start clean."""
    job_id, _, fingerprint = (workspace().setting(SETTING) or "").partition(" ")
    if job_id and workspace().find(job_id):
        if fingerprint == _fingerprint():  # Otherwise it has been changed since.
            draft().clear()
        workspace().set_setting(SETTING, "")


def _fingerprint() -> str:
    return hashlib.sha256(repr(draft().choices).encode()).hexdigest()
