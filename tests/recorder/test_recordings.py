"""Scoring a recording again, or in part, loses nothing and counts nothing twice."""

import math
from datetime import date

import pytest

from referee.games.innings.sheet import Ruled
from referee.match.entries import Foul, Seen, Undo
from referee.match.match import Match
from referee.match.setup import Setup
from referee.recorder.stored import StoredRecorder
from referee.scoring.rescoring import store_scoring, to_review
from referee.storage.archive import chosen, club_matches, delete, listings
from referee.storage.matches import Origin, correct_setup, load, refile, rename_players
from referee.storage.renaming import rename
from referee.web.views.effects import effect_of
from tests.carom.notation import innings

TWO_MATCHES = "w- y+ y+ w+ w+ y-"  # to 2 points


@pytest.fixture
def video(tmp_path):
    (tmp_path / "a.mp4").write_text("a video")
    return tmp_path / "a.mp4"


def score(video, shots, from_s=0.0, to_s=math.inf, **options):
    whole = innings(shots, **options)
    seen = (Seen(each.event, may_open=True) for each in whole.entries if from_s <= each.event.start_s < to_s)
    store_scoring(Match(whole.game, whole.scene, whole.setup, seen), Origin.recorded([video], from_s, to_s))


def listed():
    return [each.result.scores for each in listings()][::-1]


def points():
    return [sum(match.result.scores[side] for match in club_matches()) for side in (0, 1)]


def test_a_recording_that_a_wrong_call_split_in_two_is_joined_by_correcting_it(video):
    score(video, TWO_MATCHES, target=(2,))
    assert listed() == [(0, 2), (2, 0)]
    recorder = StoredRecorder(load(1))
    recorder.say(2, [Ruled(point=False)], 99)
    assert listed() == [(2, 1)]
    recorder.undo(100)
    assert listed() == [(0, 2), (2, 0)]


def test_a_recording_that_a_wrong_target_split_in_two_is_joined_by_correcting_that(video):
    score(video, TWO_MATCHES, target=(2,))
    assert correct_setup(load(2), Setup(("Ann", "Leo"), {"target": (20, 15)})).id == 1
    assert (listed(), load(1).match.setup.sides, load(1).match.setup.targets) == ([(2, 2)], ("Ann", "Leo"), (20, 15))


def test_the_second_match_can_be_corrected_and_outlives_the_first(video):
    score(video, TWO_MATCHES, target=(2,))
    delete(1)
    StoredRecorder(load(2)).say(5, [Ruled(point=True)], 99)
    assert (listed(), chosen(video).id) == ([(2, 1)], 2)


@pytest.mark.parametrize("part", [{"to_s": 25}, {"from_s": 15}])
def test_a_part_neither_replaces_the_whole_nor_counts_twice(video, part):
    score(video, "w+ w+ w+ w-")
    score(video, "w+ w+ w+ w-", **part)
    assert (len(listed()), chosen(video).id, points()) == (2, 1, [3, 0])


def test_parts_that_share_no_shot_all_count(video):
    score(video, "w+ w+ w+ w-", to_s=15)
    score(video, "w+ w+ w+ w-", from_s=15)
    assert (chosen(video).id, points()) == (1, [3, 0])


def test_scoring_again_takes_the_place_of_all_earlier_matches_which_still_open(video):
    score(video, TWO_MATCHES, target=(2,))
    score(video, TWO_MATCHES)
    assert (listed(), load(2).match.sheet.scores) == ([(2, 2)], (2, 0))


@pytest.mark.parametrize(
    "edit", [lambda: rename_players(load(1), ("Cy", "Di")), lambda: refile(1, date(2020, 1, 2), None)]
)
def test_scoring_again_keeps_a_match_that_was_given_names_or_a_date(video, edit):
    score(video, "w+ w-"), edit(), score(video, "w+ w-")
    assert [each.id for each in club_matches()] == [1]


def test_a_new_name_does_not_change_which_scoring_counts(video):
    for number in (1, 2):
        score(video, "w+ w-")
        StoredRecorder(load(number)).say(1, [Ruled(point=True)], 99)
    rename("Ann", "Anne")
    assert [each.id for each in club_matches()] == [2]


def test_undo_says_when_it_is_about_another_match(video):
    score(video, TWO_MATCHES, target=(2,))
    StoredRecorder(load(2)).say(3, [Foul()], 99)
    first = load(1).match
    assert "another match" in str(effect_of(first, first.entries[-1], first.extended(Undo())))


def test_review_with_other_rules_keeps_the_match_and_its_corrections(video):
    score(video, "w+ w+ w- y-")
    StoredRecorder(load(1)).say(3, [Ruled(point=True)], 99)
    rules = {"target": (9,)}
    copy = to_review([video], None, rules, None)
    assert (copy.match.setup.targets, copy.match.sheet.scores, listed(), chosen(video).id) == (
        (9,),
        (2, 1),
        [(2, 1)],
        1,
    )
    StoredRecorder(copy).say(0, [Ruled(point=False)], 99)
    assert (to_review([video], None, rules, None).id, len(listed())) == (copy.id, 2)
    assert to_review([video], "one-cushion", {}, None) is None


def test_a_correction_lists_a_match_again_that_was_scored_anew_meanwhile(video):
    score(video, "w+ w-")
    recorder = StoredRecorder(load(1))
    score(video, "w+ w-")
    recorder.say(1, [Ruled(point=True)], 99)
    assert chosen(video).id == 1


def test_deleting_one_match_hides_no_other_when_the_ends_move(video):
    score(video, "w+ y- w+ y- w+ y+", target=(1,))
    delete(2)
    recorder = StoredRecorder(load(1))
    recorder.say(0, [Ruled(point=False)], 99)
    assert [each.id for each in listings()] == [3, 1]
