import pytest

from referee.surfaces.carom.misses import cushions_taken, why_missed
from vision.balls.events import Stroke
from vision.events import Contact, Trail


def stroke(to_mm, red_mm, *more):
    """White rolls along the table from its middle, and hits yellow as it sets off."""
    trails = Trail("white", (0, 1, 2), ((0, 0), (to_mm / 2, 0), (to_mm, 0))), Trail("red", (0,), (red_mm,))
    contacts = Contact(0, 0, "white", "yellow"), *more
    return Stroke(start_s=0, end_s=2, cue_ball="white", trails=trails, contacts=contacts, half_mm=(1150, 575))


@pytest.mark.parametrize(
    ("shot", "why"),
    [
        (stroke(900, (500, 85.5)), "passed red by 24 mm"),
        (stroke(900, (500, 361)), "passed red by 30 cm"),
        (stroke(900, (-200, 50)), "went away from red"),
        (stroke(338.5, (500, 0)), "stopped 10 cm short of red"),
        (stroke(900, (500, 85.5), Contact(0.5, 0, "yellow", "red")), "kiss, passed red by 24 mm"),
        (stroke(900, (500, 0), Contact(1, 0, "white", "red")), "None"),
    ],
)
def test_why_a_stroke_missed(shot, why):
    assert str(why_missed(shot)) == why


def test_the_cushions_are_named():
    cushions = (Contact(1, 0, "white", "cushion", at_mm) for at_mm in ((1000, 544), (1119, 400), (0, -544)))
    assert str(cushions_taken(stroke(900, (500, 99), *cushions))) == "cushions: long, short, long"


def test_cushions_after_the_second_ball_are_not():
    contacts = Contact(1, 0, "white", "red"), Contact(2, 0, "white", "cushion", (1119, 400))
    assert cushions_taken(stroke(900, (500, 0), *contacts)) is None
