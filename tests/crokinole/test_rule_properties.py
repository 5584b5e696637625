from hypothesis import given, settings
from hypothesis import strategies as st

from referee.games.crokinole.annotations import RoundOver, Twenties
from referee.games.crokinole.match import tally
from referee.match.entries import Dismissed, Foul, Said, Shooter, Undo
from tests.crokinole.notation import RADII_MM, Game

seeded = settings(derandomize=True, max_examples=15, deadline=None, database=None)
places = st.sampled_from([*RADII_MM, "hole", "ditch"])


@st.composite
def games(draw):
    game = Game(house_rules=draw(st.booleans()), tournament=draw(st.booleans()))
    for number in range(2 * game.sheet.discs_a_side + draw(st.integers(0, 8))):
        if game.sheet.winners:
            break
        shot = f"{'rb'[game.sheet.next_side]}{number}"
        struck = draw(st.lists(st.sampled_from(sorted(game.board)), max_size=2, unique=True)) if game.board else []
        ends = " ".join(f"{name}:{draw(places)}" for name in (shot, *struck))
        game.shoot(ends, " ".join(f"{shot}>{name}" for name in struck), forgetting=draw(st.booleans()))
        if game.last.round_index < len(game.sheet.rounds):
            game.sweep()
    assert game.sheet.rounds
    return game


@seeded
@given(games(), st.integers(0, 30), st.sampled_from([Foul(), Dismissed(), Shooter(1), Twenties((1, 1)), RoundOver()]))
def test_whatever_is_played(game, number, word):
    """One test, since playing the rounds takes most of the time."""
    sheet = game.sheet
    a_foul_leaves_the_shooter_nothing_new(sheet)
    a_disc_that_is_out_never_comes_back(sheet)
    the_score_is_the_sum_of_the_rounds(sheet)
    assert tally([*game.entries, Said(number, (word,)), Undo()], game.setup) == sheet


def a_foul_leaves_the_shooter_nothing_new(sheet):
    for call in sheet.calls:
        own = {lying.disc.id for lying in call.discs if lying.side == call.side}
        assert call.valid or not (call.twenties[call.side] or own & {call.shot.disc, *call.shot.moved})


def a_disc_that_is_out_never_comes_back(sheet):
    out = set()
    for call in sheet.calls:
        assert not out & {lying.disc.id for lying in call.discs}
        out |= {lying.disc.id for lying in call.to_lift}


def the_score_is_the_sum_of_the_rounds(sheet):
    assert sheet.scores == tuple(sum(each.awarded[side] for each in sheet.rounds) for side in (0, 1))
    assert all(
        sum(each.awarded) == 2 if sheet.setup.rules["tournament"] else 0 in each.awarded for each in sheet.rounds
    )
