"""Ridding a store of version 1 of the passwords that it kept. After a crash at any point, this is done again."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from rubricator.errors import RubricatorError
from rubricator.server.protected import unlock
from rubricator.server.stored import SOURCE, Stored, Upload
from rubricator.workers.limits import Limits
from rubricator.workers.pool import Pool


def forget_passwords(database: sqlite3.Connection, folder_of: Callable[[str], Path], limits: Limits) -> None:
    """No password goes before every file can be opened without its own."""
    rows = database.execute("SELECT id, name, password FROM documents WHERE password IS NOT NULL").fetchall()
    with closing(Pool(1)) as pool:
        for document, name, password in rows:
            stored = Stored(folder_of(document), Upload(name, None))
            source = stored.folder / SOURCE
            try:
                if source.exists():
                    pool.call(unlock, stored, password, name=name, limits=limits)
            except Exception as error:
                failure = RubricatorError.wrapping(error, name)
                failure.cause = f"cannot upgrade the store: {failure.cause}; mend that, or give up its file {source}"
                raise failure from None
    database.execute("UPDATE documents SET password = NULL WHERE password IS NOT NULL")
    # Free pages and the write-ahead log may hold earlier copies of a row.
    database.execute("VACUUM")
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
