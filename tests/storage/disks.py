import sqlite3
from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def full_disk():
    """SQLite may not grow its file, and fails just as it does when the disk refuses."""
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # which it raises to the present size
        return database

    with patch("sqlite3.connect", cramped):
        yield
