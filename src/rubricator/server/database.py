"""The SQLite database and its migrations. Its `user_version` is the number of those that have been made."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from rubricator.errors import FileAccessError, InvalidFileError, first_line

# A release only ever appends to these.
MIGRATIONS = (
    """
    CREATE TABLE documents (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        added TEXT NOT NULL,
        password TEXT,
        contract INTEGER,
        pages INTEGER NOT NULL,
        medium TEXT NOT NULL,
        ready INTEGER NOT NULL DEFAULT 0,
        reviewed INTEGER NOT NULL DEFAULT 0,
        revision INTEGER NOT NULL DEFAULT 0,
        corrections INTEGER NOT NULL DEFAULT 0,
        labels TEXT NOT NULL DEFAULT '[]',
        warning TEXT
    );
    CREATE TABLE steps (
        number INTEGER PRIMARY KEY,
        document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
        undone INTEGER NOT NULL DEFAULT 0,
        step TEXT NOT NULL
    );
    CREATE INDEX steps_by_document ON steps (document, undone);
    CREATE TABLE jobs (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        document TEXT REFERENCES documents ON DELETE CASCADE,
        state TEXT NOT NULL DEFAULT 'queued',
        request TEXT,
        error TEXT
    );
    CREATE INDEX jobs_by_document ON jobs (document);
    CREATE INDEX jobs_by_state ON jobs (state);
    CREATE TABLE models (id TEXT PRIMARY KEY, model TEXT NOT NULL);
    CREATE TABLE reasons (
        document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
        model TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
        reasons TEXT NOT NULL
    );
    """,
    "ALTER TABLE documents DROP COLUMN password",
)
# The exclusive lock keeps a second server out, and ends with the process however that ends.
_SETTINGS = ("locking_mode = EXCLUSIVE", "journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON")


Preparations = Mapping[int, Callable[[sqlite3.Connection], None]]


def open_database(path: Path, preparations: Preparations) -> sqlite3.Connection:
    """`preparations` gives, by version, what must be done before the migration to it."""
    try:
        with ExitStack() as on_failure:
            database = sqlite3.connect(path, timeout=1, check_same_thread=False, isolation_level=None)
            on_failure.callback(database.close)
            database.row_factory = sqlite3.Row
            for setting in _SETTINGS:
                database.execute(f"PRAGMA {setting}")
            _migrate(database, str(path), preparations)
            on_failure.pop_all()
            return database
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise FileAccessError(str(path), "another server is using it; stop that, or choose other --data") from None
        raise FileAccessError(str(path), f"cannot open: {first_line(error)}") from None


def _migrate(database: sqlite3.Connection, name: str, preparations: Preparations) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise InvalidFileError(name, f"store version {version} is unknown to this release; upgrade Rubricator")
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        if version and number in preparations:  # A new store has nothing to prepare.
            preparations[number](database)
        database.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")
