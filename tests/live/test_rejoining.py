import pytest

from referee.match.entries import Seen
from referee.surfaces.carom.surface import CaromTable
from referee.surfaces.crokinole.rejoining import Rejoiner
from tests.carom.notation import struck
from vision.discs.events import Disc, Flick


def disc(name, colour, x_mm):
    return Disc(id=name, colour=colour, place_mm=(x_mm, 0), inside_mm=(9, 9, 9), reach_mm=9)


def flick(colour, names, before=(), after=()):
    return Flick(start_s=0, end_s=1, disc="disc1", colour=colour, colour_names=names, before=before, after=after)


SO_FAR = [Seen(flick(0, ("black", "red"), after=(disc("disc7", 1, 50),)))]


def test_a_disc_that_lies_where_one_lay_keeps_its_name_and_colour():
    fresh = flick(0, ("pink",), before=(disc("disc0", 0, 52),), after=(disc("disc0", 0, 52), disc("disc1", 0, -50)))
    joined = Rejoiner().joined(fresh, SO_FAR)
    assert [(each.id, each.colour) for each in joined.after] == [("disc7", 1), ("disc1-1", 1)]
    assert (joined.disc, joined.colour, joined.follows_break) == ("disc1-1", 1, True)


@pytest.mark.parametrize(("name", "colour"), [("black", 0), ("red", 1), ("pink", 1)])
def test_on_an_empty_board_the_colours_name_decides_and_failing_that_the_turn(name, colour):
    assert Rejoiner().joined(flick(0, (name,)), SO_FAR).colour == colour


@pytest.mark.parametrize(("gap_s", "start_seen", "is_unsure"), [(2, False, True), (2, True, False), (9, False, False)])
def test_balls_that_still_roll_when_a_turned_phone_is_back_make_no_second_shot(gap_s, start_seen, is_unsure):
    first = struck("w", "red other", 10, end_seen=False)
    later = struck("y", "", first.end_s + gap_s, start_seen=start_seen)
    assert CaromTable().splice()(later, [Seen(first)]).is_unsure == is_unsure
