"""One flick, simulated among discs and pegs, and the ruling on it. Places and velocities are x + iy."""

from calibration.board.model import Board

TICK_S, PEG_MM = 0.001, 4.5
BRAKING_MM_S2, DROPS_BELOW_MM_S, DROPS_WITHIN_MM = 800.0, 450.0, 7.0
CLOSE_MM = 2.5

Name = tuple[int, int]  # a disc's side and shot
Places = dict[Name, complex]  # of the discs that are not in the ditch; 0 is in the hole


class Flick:
    def __init__(self, board: Board, radius_mm: float, before_mm: Places, disc: Name, velocity: complex) -> None:
        self._board, self._radius_mm, self.before_mm = board, radius_mm, before_mm
        self.disc, self.velocity, self.path = disc, velocity, list[Places]()
        at, velocities = dict(before_mm), {disc: velocity}
        while velocities:
            for name in list(velocities):
                self._slide(name, at, velocities)
            at = {name: place_mm for name, place_mm in at.items() if abs(place_mm) < board.edge_mm + 8}
            velocities = {name: each for name, each in velocities.items() if each and name in at}
            self.path.append(dict(at))
        self.moved = {name for name, place_mm in before_mm.items() if at.get(name) != place_mm}
        self._ends_mm = {name: at[name] for name in self.moved & at.keys()}

    def value(self, name: Name) -> int:
        """0 if it is out of play."""
        if name in self.moved and name[0] == self.disc[0] and not self.is_valid:
            return 0
        end_mm = self.path[-1][name]
        return 5 * sum(each > 0 for each in self._inside_mm(end_mm)) if end_mm else 20

    @property
    def is_valid(self) -> bool:
        if opposing := {name for name in self.before_mm if name[0] != self.disc[0]}:
            return bool(opposing & self.moved)
        return any(self._into_middle_mm(each) > 0 for each in self._ends_mm.values())

    @property
    def is_close(self) -> bool:
        """Whether a line or a faint touch decides it, or a disc leans over the hole or the ditch."""
        return any(
            0 < abs(end_mm) < 1.4 * self._radius_mm
            or abs(end_mm) > self._board.edge_mm - 6
            or abs(end_mm - self.before_mm[name]) < CLOSE_MM
            or min(map(abs, (*self._inside_mm(end_mm), self._into_middle_mm(end_mm)))) < CLOSE_MM
            for name, end_mm in self._ends_mm.items()
        )

    def _inside_mm(self, place_mm: complex) -> list[float]:
        reach_mm = abs(place_mm) + self._radius_mm + self._board.line_width_mm / 2
        return [ring.radius_mm - reach_mm for ring in self._board.rings]

    def _into_middle_mm(self, place_mm: complex) -> float:
        return self._inside_mm(place_mm)[0] + 2 * self._radius_mm + self._board.line_width_mm

    def _slide(self, name: Name, at: Places, velocities: Places) -> None:
        velocities[name] *= max(1 - BRAKING_MM_S2 * TICK_S / abs(velocities[name]), 0)
        at[name] += velocities[name] * TICK_S
        for other, other_mm in (*at.items(), *((None, complex(*each)) for each in self._board.pegs_mm)):
            apart_mm, reach_mm = other_mm - at[name], self._radius_mm + (self._radius_mm if other else PEG_MM)
            if other_mm and 0 < abs(apart_mm) < reach_mm:
                closing = max(((velocities[name] - velocities.get(other, 0)) / apart_mm).real, 0) * apart_mm
                velocities[name] -= closing * (0.92 if other else 1.6)
                if other and closing:
                    velocities[other] = velocities.get(other, 0) + 0.92 * closing
        if abs(at[name]) < DROPS_WITHIN_MM and abs(velocities[name]) < DROPS_BELOW_MM_S and 0j not in at.values():
            at[name] = velocities[name] = 0j
