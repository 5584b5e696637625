"""Learning from rebounds where the cushions really are. A far or hidden nose can be fitted a ball's width out."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from calibration.table.table import Table
from vision.balls.contacts import Trial
from vision.balls.events import CUSHION

REMEMBERED = 15  # rebounds on each side
MOST_GIVE_MM = (-45.0, 80.0)  # a turn well short of a cushion may have another cause, but none can lie beyond it
REBOUND_SIGMA_MM = 5.0
WORTH_A_RETRIAL_MM = 10.0


class Cushions:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._gives_mm: list[deque[float]] = [deque(maxlen=REMEMBERED) for _ in table.give_mm]

    def learn(self, trials: Iterable[Trial]) -> bool:
        """From trials against the present table. Tells whether a cushion moved so far that they need trying again."""
        before_mm = self.table.give_mm
        for trial in trials:
            if trial.is_rebound and trial.encounter.other == CUSHION:
                give_mm = before_mm[trial.encounter.side] - trial.gap_mm
                if MOST_GIVE_MM[0] < give_mm < MOST_GIVE_MM[1]:
                    self._gives_mm[trial.encounter.side].append(give_mm)
        self.table = replace(self.table, give_mm=tuple(map(self._give_mm, self._gives_mm)))
        return bool(np.abs(np.subtract(self.table.give_mm, before_mm)).max() > WORTH_A_RETRIAL_MM)

    def _give_mm(self, seen_mm: deque[float]) -> float:
        """The fit stands as far as the rebounds' own scatter could explain the difference."""
        if not seen_mm:
            return 0.0
        usual_mm = float(np.median(seen_mm))
        return usual_mm**3 / (usual_mm**2 + REBOUND_SIGMA_MM**2 / len(seen_mm))
