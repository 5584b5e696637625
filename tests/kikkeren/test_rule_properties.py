"""What holds for every match."""

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import Figure, figures
from referee.games.kikkeren.match import tally
from referee.match.entries import Added, Dismissed, Foul, Said, Shooter, Undo
from referee.match.setup import Setup
from referee.surfaces.carom.strokes import carom_in
from tests.kikkeren.notation import FULL_CARD, MISS, played, shot

seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)
touches = st.lists(st.sampled_from(["red", "white", "cushion", "red:cushion", "red:white"]), max_size=7).map(" ".join)
any_shot = st.tuples(st.none() | st.sampled_from(Figure), touches).map(lambda each: [each])
runs = st.one_of(any_shot, st.sampled_from([FULL_CARD[:7], FULL_CARD, [MISS] * 20]))
matches = st.lists(runs, max_size=6).map(lambda parts: played([each for part in parts for each in part]))
setups = st.integers(2, 4).map(lambda count: Setup(tuple("ABCD"[:count])))
annotations = st.sampled_from([Foul(), Dismissed(), Shooter(1), Announced(Figure.FROG), Overruled(tuple(Figure))])
corrections = st.builds(Said, st.integers(0, 30), st.tuples(annotations)) | st.builds(Added, st.floats(0, 300))


@seeded
@given(matches, setups)
def test_scores_are_the_sum_of_the_points_and_never_above_70(entries, setup):
    sheet = tally(entries, setup)
    for side, score in enumerate(sheet.scores):
        assert score == sum(call.points for call in sheet.calls if call.side == side) <= 70


@seeded
@given(matches, setups, corrections)
def test_a_correction_and_its_undo_change_nothing(entries, setup, correction):
    assert tally([*entries, correction, Undo()], setup) == tally(entries, setup)


@seeded
@given(touches)
def test_a_carom_has_exactly_one_count_of_cushions(text):
    counts = {Figure.DIRECT, Figure.ONE_CUSHION, Figure.TWO_CUSHIONS, Figure.THREE_CUSHIONS}
    assert len(counts.intersection(figures(carom_in(shot(text).contacts, "yellow")))) == (
        {"red", "white"} <= set(text.split())
    )
