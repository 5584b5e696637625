import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from referee.storage import data_folder


@contextmanager
def full_disk(is_room_used_up=False):
    """SQLite may not grow its file, and fails just as it does when the disk refuses."""
    connect = sqlite3.connect
    if is_room_used_up:
        with closing(connect(data_folder() / "matches.sqlite")) as database:
            database.execute("VACUUM")

    def cramped(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # which it raises to the present size
        return database

    with patch("sqlite3.connect", cramped):
        yield


def restore(home, name, more=""):
    """The examples of one format."""
    home.mkdir()
    with closing(sqlite3.connect(home / "matches.sqlite")) as database:
        database.executescript((Path(__file__).with_name(name) / "matches.sql").read_text(encoding="utf-8") + more)
