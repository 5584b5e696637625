"""What is kept between runs: matches, calibration profiles, clips and backups."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("REFEREE_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("table-referee", appauthor=False)
