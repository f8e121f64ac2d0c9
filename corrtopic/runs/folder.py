"""Where the data folder is, and the owner's secret in it. Quick to import, for the launcher."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path

from corrtopic.errors import InputError
from corrtopic.files import replacing


def data_folder(chosen: Path | str | None = None) -> Path:
    """By default CORRTOPIC_HOME, or else the system's place for a user's data."""
    chosen = chosen or os.environ.get("CORRTOPIC_HOME") or user_data_path("corrtopic", False)
    folder = Path(chosen).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The data folder {folder} cannot be made: {error.strerror}. "
            "Set CORRTOPIC_HOME to another folder."
        ) from error
    return folder


def owner_key(folder: Path) -> str:
    """The secret that the owner's browser keeps, so that it is known after a restart."""
    path = folder / "owner-key"
    if not path.exists():
        with replacing(path) as file:
            Path(file.name).chmod(0o600)
            file.write(secrets.token_urlsafe(32).encode())
    return path.read_text()
