"""Crokinole shots in a few words."""

from referee.games.crokinole.match import tally
from referee.match.entries import Said, Seen
from referee.match.setup import Setup
from vision.discs.events import PEG, Disc, Flick, Rebound, Sweep
from vision.events import Contact

LINES_MM = (101.6, 203.2, 304.8)
HALF_WIDTHS_MM = 15.9 + 1.0  # of a disc and a line
RADII_MM = {"15": 50.0, "on-15": 110.0, "10": 150.0, "on-10": 200.0, "5": 250.0, "on-5": 300.0, "leaning": 10.0}
COLOURS = {"r": 0, "b": 1}


def disc(name, where, sigma_mm=0.3):
    """Names begin with r for red or b for black. `where` is a key of RADII_MM, a radius, or "hole"."""
    radius_mm = 0.0 if where == "hole" else RADII_MM.get(where) or float(where)
    return Disc(
        id=name,
        colour=COLOURS[name[0]],
        place_mm=(radius_mm, 0.0),
        inside_mm=tuple(line_mm - radius_mm - HALF_WIDTHS_MM for line_mm in LINES_MM),
        reach_mm=LINES_MM[0] - radius_mm + HALF_WIDTHS_MM,
        sigma_mm=sigma_mm,
        in_hole=where == "hole",
    )


class Game:
    """Keeps the real board, from which players lift what they are told to, unless they forget."""

    def __init__(self, players=("Ann", "Bo"), **options):
        self.setup, self.entries, self.board = Setup(players, options), [], {}

    @property
    def sheet(self):
        return tally(self.entries, self.setup)

    @property
    def last(self):
        return self.sheet.calls[-1]

    @property
    def lying(self):
        return {each.disc.id: each.value for each in self.sheet.discs}

    def shoot(self, ends, hits="", rebounds="", rebound_s=0.05, forgetting=False, **fields):
        """`ends` is like "r1:15 b1:ditch", the shot disc first. `hits` is like "r1>peg r1>b1", in order."""
        start_s, before = 10.0 * len(self.entries), tuple(self.board.values())
        places = dict(each.split(":") for each in ends.split())
        shot, *moved = places
        self.board |= {name: disc(name, where) for name, where in places.items() if where != "ditch"}
        self.board = {name: each for name, each in self.board.items() if places.get(name) != "ditch"}
        contacts = [Contact(start_s + n / 10, 0.0, *hit.split(">")) for n, hit in enumerate(hits.split(), start=1)]
        assert {contact.other for contact in contacts} - {PEG} == set(moved)
        flick = Flick(
            start_s=start_s,
            end_s=start_s + 1,
            disc=shot,
            colour=COLOURS[shot[0]],
            colour_names=("red", "black"),
            before=before,
            after=tuple(self.board.values()),
            moved=tuple(moved),
            contacts=tuple(contacts),
            rebounds=tuple(Rebound(name, start_s + rebound_s) for name in rebounds.split()),
            **fields,
        )
        self.entries.append(Seen(flick))
        for lying in self.last.to_lift:
            if lying.disc.in_hole or not forgetting:
                del self.board[lying.disc.id]
        return self

    def miss(self, count):
        """So many shots in turn, straight into the ditch."""
        for _ in range(count):
            self.shoot(f"{'rb'[self.sheet.next_side]}{100 + len(self.entries)}:ditch")
        return self

    def sweep(self):
        self.entries.append(Seen(Sweep(start_s=10.0 * len(self.entries), end_s=10.0 * len(self.entries) + 1)))
        self.board = {}
        return self

    def say(self, *words):
        self.entries.append(Said(self.last.number, words))
        return self
