"""A workspace's SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from corrtopic.errors import InputError

SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, name TEXT, kind TEXT, model TEXT, topics INTEGER, texts INTEGER,
    created REAL, published INTEGER, fictional INTEGER
);
CREATE TABLE IF NOT EXISTS edits (
    run TEXT, kind TEXT, key TEXT, value TEXT, PRIMARY KEY (run, kind, key)
);
CREATE TABLE IF NOT EXISTS jobs (
    id TEXT PRIMARY KEY, title TEXT, recipe TEXT, server TEXT, created REAL
);
CREATE TABLE IF NOT EXISTS settings (key TEXT PRIMARY KEY, value TEXT);
PRAGMA user_version = 1;
COMMIT;
"""
WAIT_SECONDS = 30


class Database:
    """Safe to use from any thread or process. The file is made by the first write."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        if not self.path.exists():
            return []
        with closing(self._connect()) as connection:
            return connection.execute(query, values).fetchall() if _is_set_up(connection) else []

    def write(self, statement: str, *values: Any) -> None:
        with self.transaction() as connection:
            connection.execute(statement, values)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's statements take effect, or none."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._connect()) as connection, connection:
                if not _is_set_up(connection):
                    connection.executescript(SCHEMA)
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(
                f"That could not be saved: {cause}. Your earlier work is as it was."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)
        connection.row_factory = sqlite3.Row
        return connection


def _is_set_up(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA user_version").fetchone()[0])
