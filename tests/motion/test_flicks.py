"""The stories of a flick, from numbers alone."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from referee.games.crokinole.turns import WORTH_ASKING
from tests.motion.flicking import EDGE_MM, LINE_MM, NOWHERE, PEG_REACH_MM, evidence, flick
from vision.motion.evidence import Piece
from vision.motion.flicks import rank
from vision.motion.linking import follow
from vision.motion.slides import Observation, Slide, Smear

FLICKS = 80
HAND_MM = np.array([-330j])


@cache
def ranked(missed):
    return [(rank(seen, "shot"), truth) for seen, truth in (flick(seed, missed) for seed in range(FLICKS))]


def chance_of_a_shot(stories):
    return sum(story.likelihood for story in stories if story.launch)


def is_sure(stories):
    """That it was a shot, and whether a disc sank."""
    return chance_of_a_shot([each for each in stories if bool(each.sunk) == bool(stories[0].sunk)]) > 0.9


def filmed(places_mm, hand_mm=HAND_MM, **more):
    """One disc of colour 0, at these places a thirtieth of a second apart."""
    smears = [Smear(place_mm, np.zeros(3)) for place_mm in places_mm]
    seen = [Observation(1 + n / 30, [smear], hand_mm) for n, smear in enumerate(smears)]
    return evidence(seen or [Observation(1, [], hand_mm)], dict.fromkeys(smears, (1.0, 0.1)), hand_mm, **more)


def slide_through(*places_mm):
    slide = Slide("disc", 0, [0.0], [places_mm[0]])
    for n, place_mm in enumerate(places_mm[1:], start=1):
        slide.extend(n / 30, place_mm)
    return slide


@pytest.mark.parametrize(("missed", "least_sure"), [(0.2, 0.93), (0.5, 0.8)])
def test_simulated_flicks_are_told_rightly_or_left_in_doubt(missed, least_sure):
    sure = [(stories[0], truth) for stories, truth in ranked(missed) if chance_of_a_shot(stories) > 0.9]
    wholly_sure = [stories[0] for stories, _ in ranked(missed) if is_sure(stories)]
    assert len(wholly_sure) >= least_sure * FLICKS
    for story, truth in sure:
        assert {hit.target.name for hit in story.hits} == truth.hitters.keys()
        flagged_mm = {0j} if story.sunk and story not in wholly_sure else set()  # a twenty that is in doubt
        assert {end.place_mm for end in story.ends.values()} - flagged_mm == set(truth.ends_mm.values())
    assert np.mean([story.slides[0].colour == truth.colour for story, truth in sure]) > 0.97
    assert np.mean([abs(story.launch.origin_mm - truth.origin_mm) < 40 for story, truth in sure]) > least_sure


def test_a_disc_that_a_hand_lifts_is_no_shot():
    hand_mm = np.linspace(-330j, -100j, 24)
    assert chance_of_a_shot(rank(filmed([], hand_mm, gone=[Piece("disc", 0, -90j)]), "shot")) < 0.02


def test_a_disc_that_is_put_on_the_line_is_no_shot():
    ready = Piece("0", 0, -LINE_MM * 1j, is_ready=True)
    assert chance_of_a_shot(rank(filmed([-310j, -305j], new=[ready]), "shot")) < 0.02


def test_a_disc_that_turns_out_to_lie_a_little_further_on_is_no_shot():
    noted = Piece("disc", 0, 120 + 150j, stirred_s=1.0)
    assert chance_of_a_shot(rank(filmed([125 + 156j] * 5, gone=[noted], new=[Piece("0", 0, 126 + 160j)]), "s")) < 0.2


def test_a_shot_that_the_hand_hid_shows_by_the_disc_that_it_drove_on():
    struck, shot = Piece("disc", 1, -120j, stirred_s=1.0), Piece("0", 0, -150j)
    [story, *_] = stories = rank(filmed([], gone=[struck], new=[shot, Piece("1", 1, 40j)]), "shot")
    assert chance_of_a_shot(stories) > 0.9
    assert [(hit.hitter.name, hit.target.name) for hit in story.hits] == [("shot", "disc")]
    assert story.slides[0].colour == 0


def test_smears_that_wander_with_no_hand_at_the_line_are_no_shot():
    assert chance_of_a_shot(rank(filmed([40, 60j, 45 + 5j], NOWHERE), "shot")) < WORTH_ASKING


@pytest.mark.parametrize(
    ("last_mm", "sunk_odds", "has_sunk"),
    [(-15, 30, True), (-15, 0.1, True), (320, 0.1, False), (320, 2, False)],
    ids=["seen in the hole", "a hole of its own colour", "across the hole", "across a hole that a shadow fell on"],
)
def test_a_disc_that_vanishes_at_the_hole_is_in_it(last_mm, sunk_odds, has_sunk):
    places_mm = 1j * (last_mm - (last_mm + 270) * np.linspace(1, 0.1, 12) ** (2 if last_mm < 0 else 1))
    [story, *_] = rank(filmed(places_mm.tolist(), sunk_odds=(sunk_odds, sunk_odds / 10)), "shot")
    assert (bool(story.sunk), story.lost) == (has_sunk, [])


@pytest.mark.parametrize(
    ("places_mm", "count"), [((-150, -90, -30, -60 + 25j, -95 + 50j), 1), ((-150, -90, -30, 30), 0)]
)
def test_a_peg_counts_only_if_the_disc_turns_there(places_mm, count):
    assert len(slide_through(*places_mm).bounces([-5 - 8j], PEG_REACH_MM)) == count


@pytest.mark.parametrize(
    ("places_mm", "has_rebounded"),
    [((180, 250, 320, 300, 270), True), ((180, 250, 320), False), ((240, 262, 270, 262, 245), False)],
    ids=["back from the ditch", "into the ditch", "spinning back"],
)
def test_a_rebound_needs_the_edge(places_mm, has_rebounded):
    assert (slide_through(*places_mm).rebound_s(EDGE_MM) is not None) == has_rebounded


def test_no_disc_lies_in_the_hole_under_a_leaner():
    places_mm = 1j * (-11 - 260 * np.linspace(1, 0.1, 12) ** 2)
    [story, *_] = rank(filmed(places_mm.tolist(), new=[Piece("0", 0, -11j)], sunk_odds=(5000, 500)), "shot")
    assert (story.sunk, [end.name for end in story.ends.values()]) == (None, ["0"])


def test_a_disc_that_lay_ready_and_crosses_the_board_was_shot():
    ready = Piece("disc", 0, -LINE_MM * 1j, is_ready=True, stirred_s=1.0)
    assert chance_of_a_shot(rank(filmed((1j * np.arange(-240, 300, 55)).tolist(), gone=[ready]), "shot")) > 0.9


@pytest.mark.parametrize(("frames", "count"), [(60, 3), (120, 20)])
def test_noise_is_no_sure_shot(frames, count):
    rng = np.random.default_rng(0)
    for _ in range(60 // count // 3):
        places_mm = 300 * rng.random((frames, count)) ** 0.5 * np.exp(2j * np.pi * rng.random((frames, count)))
        seen = [
            Observation(n / 30, [Smear(at, np.zeros(3)) for at in row], NOWHERE)
            for n, row in enumerate(places_mm.tolist())
        ]
        suits = {smear: (1.0, 0.3) for now in seen for smear in now.smears}
        assert chance_of_a_shot(rank(evidence(seen, suits, NOWHERE), "shot")) < 0.5


def test_a_disc_that_an_arm_carries_off_across_the_board_is_no_shot():
    arm_mm, ready = np.linspace(-100j, 330j, 40), Piece("disc", 0, -LINE_MM * 1j, is_ready=True, stirred_s=1.0)
    carried = filmed([-300j, -270j, -215j, -160j], arm_mm, gone=[ready])
    assert chance_of_a_shot(rank(carried, "shot")) < WORTH_ASKING


def test_a_disc_whose_colour_was_mistaken_as_it_lay_ready_has_that_of_its_slide():
    ready = Piece("disc", 1, -LINE_MM * 1j, is_ready=True, stirred_s=1.0)
    places_mm = 1j * (-60 - 210 * np.linspace(1, 0.1, 12) ** 2)
    [story, *_] = rank(filmed(places_mm.tolist(), gone=[ready], new=[Piece("0", 0, -60j)]), "shot")
    assert (story.slides[0].colour, len(story.ends)) == (0, 1)


def test_a_disc_that_was_put_near_the_far_line_can_be_hit():
    far = Piece("disc", 1, 260j, is_ready=True, stirred_s=1.27)
    places_mm = [*(1j * np.arange(-270, 240, 62)).tolist(), 235j]
    [story, *_] = rank(filmed(places_mm, gone=[far], new=[Piece("0", 0, 238j)]), "shot")
    assert [hit.target.name for hit in story.hits] == ["disc"]


def test_a_disc_that_was_hit_under_cover_is_not_taken_for_the_shot():
    struck, hand_mm = Piece("disc", 0, -220j, stirred_s=1.7), np.array([-330j, -280j, -220j])
    places_mm = 1j * (100 - 270 * np.linspace(1, 0.1, 24) ** 2)
    ends = [Piece("0", 0, 100j), Piece("1", 1, 20 - 200j)]
    [story, *_] = rank(filmed(places_mm.tolist(), hand_mm, gone=[struck], new=ends), "shot")
    assert (story.slides[0].colour, [hit.target.name for hit in story.hits]) == (1, ["disc"])


def test_what_a_sleeve_follows_across_the_board_is_less_likely_a_shot():
    alone = filmed([-220j, -130j, -40j, 30 + 20j])
    seen = [replace(now, cover_mm=np.linspace(-330j, now.smears[0].place_mm - 110j, 20)) for now in alone.seen]
    doubts = [1 - chance_of_a_shot(rank(each, "shot")) for each in (alone, replace(alone, seen=seen))]
    assert doubts[1] > 2 * doubts[0]


def test_a_smear_at_the_moment_of_the_launch_does_not_turn_the_slide_aside():
    slide = Slide("shot", 0, [0.997], [-305j], [2500j])
    follow(filmed([10 - 305j, -215j, -135j, -55j]), [slide])
    assert slide.places_mm == [-305j, -215j, -135j, -55j]


@pytest.mark.parametrize("creep_mm", [0, 3])
def test_a_struck_disc_does_not_leap_to_a_smear_that_was_there_before(creep_mm):
    slide = Slide("struck", 0, [1.04], [0j])
    follow(filmed([120j + n * creep_mm for n in range(6)]), [slide])
    assert slide.places_mm == [0j]


def test_a_disc_that_is_lost_from_sight_still_hits_what_lies_on_its_course():
    seen = filmed([-270j, -215j], gone=[Piece("disc", 1, 180j, stirred_s=1.26)], new=[Piece("0", 0, 160j)])
    blank = [Observation(1 + n / 30, [], HAND_MM) for n in range(2, 12)]
    [story, *_] = rank(replace(seen, seen=[*seen.seen, *blank]), "shot")
    assert [(hit.target.name, hit.meeting.gap_mm) for hit in story.hits] == [("disc", 0)]


def test_two_discs_that_make_one_smear_as_they_meet_part_by_their_colours():
    shot, struck = Slide("shot", 0, [0.0], [87 + 4j], [-620 + 470j]), Slide("struck", 1, [0.08], [4 + 90j])
    frames = [[62 + 23j], [38 + 42j], [-3 + 84j], [-18 + 58j, -13 + 133j], [-34 + 57j, -17 + 147j]]
    seen = [Observation(n / 25, [Smear(at, np.zeros(3)) for at in row], NOWHERE) for n, row in enumerate(frames, 1)]
    suits = {each: (0.5, 1.0) if each.place_mm.imag > 100 else (1.0, 0.6) for now in seen for each in now.smears}
    follow(evidence(seen, suits, NOWHERE), [shot, struck])
    assert (shot.places_mm[-1], struck.places_mm[-1]) == (-34 + 57j, -17 + 147j)


def test_a_slide_that_leaves_no_disc_is_far_likelier_a_shot_if_a_hand_came_to_its_end():
    seen = filmed([-290j, -260j, -230j, -200j, -175j, -155j, -140j, -130j, -125j, -123j, -123j, -123j])
    lifting = Observation(1.4, [], np.array([-330j, -220j, -123j]))
    alone, lifted = rank(seen, "shot"), rank(replace(seen, seen=[*seen.seen, lifting]), "shot")
    assert 1 - chance_of_a_shot(lifted) < (1 - chance_of_a_shot(alone)) / 10
    assert [each.name for each in lifted[0].lost] == ["shot"]


def test_a_disc_that_is_driven_in_from_the_line_has_not_gone_unseen_into_the_ditch_behind_it():
    gone, new = [Piece("disc", 0, -270j, stirred_s=1.0)], [Piece("0", 0, -220j)]
    seen = filmed([-275j, -255j, -240j, -230j, -224j, -221j], gone=gone, new=new)
    stories = [each for each in rank(seen, "shot") if each.hits]
    driven_on = [each for each in stories if [slide.name for slide in each.ends] == ["disc"]]
    assert chance_of_a_shot(driven_on) > 0.8 * chance_of_a_shot(stories)


def test_a_disc_that_stops_at_the_hole_and_is_lifted_was_a_twenty():
    seen = filmed([-290j, -240j, -190j, -145j, -105j, -70j, -42j, -20j, -8j, -4j, -4j, -4j], sunk_odds=(0.05, 0.05))
    lifting = Observation(1.4, [], np.array([-330j, -150j, 0j]))
    assert rank(replace(seen, seen=[*seen.seen, lifting]), "shot")[0].sunk


def straight_course(start_mm, step_mm, cover_mm):
    smears = [Smear(start_mm + n * step_mm, np.ones(3)) for n in range(12)]
    seen = [Observation(n / 30, [smear], cover_mm) for n, smear in enumerate(smears)]
    return seen, dict.fromkeys(smears, (1.0, 0.01))


def test_a_disc_that_slides_where_someone_has_just_walked_past_is_still_a_shot():
    everywhere = (np.arange(-300, 300, 8)[:, None] + 1j * np.arange(-300, 300, 8)).ravel()
    seen, suits = straight_course(-270j, 25j, everywhere)
    stories = rank(evidence(seen, suits, HAND_MM, new=[Piece("0", 0, 40j)]), "shot")
    assert chance_of_a_shot(stories) > WORTH_ASKING


def test_a_story_counts_a_plain_course_that_none_of_its_discs_took():
    (seen, suits), (beside, more) = straight_course(-270j, 25j, HAND_MM), straight_course(200 + 100j, -20, HAND_MM)
    both = [replace(now, smears=now.smears + other.smears) for now, other in zip(seen, beside, strict=True)]
    likeliest = [
        rank(evidence(each, suits | more, HAND_MM, new=[Piece("0", 0, 40j)]), "shot")[0] for each in (seen, both)
    ]
    assert likeliest[0].strays == 0 and likeliest[1].strays > 1


@pytest.mark.parametrize(("colours_met", "colour"), [(1, 0), (2, 1)])
def test_an_opening_twenty_is_not_of_a_colour_that_was_never_met(colours_met, colour):
    smears = [Smear(-1j * y_mm, np.zeros(3)) for y_mm in (260, 210, 165, 125, 90, 60, 35, 15)]
    seen = [Observation(1 + n / 30, [smear], HAND_MM) for n, smear in enumerate(smears, 1)]
    ready = Piece("disc", 0, -LINE_MM * 1j, is_ready=True, stirred_s=1.0)
    unlike = evidence(seen, dict.fromkeys(smears, (0.03, 1.0)), HAND_MM, [ready], sunk_odds=(4, 130))
    assert rank(replace(unlike, colours_met=colours_met), "shot")[0].sunk.colour == colour


def test_a_slide_that_goes_on_as_another_keeps_its_own_start_and_the_order_of_time():
    shot, struck = slide_through(-200j, -140j, -80j, -20j, 40j), Slide("struck", 1, [0.12], [-50j])
    struck.extend(0.14, -48j)
    told = struck.going_on_as(shot, 0.08)
    assert (told.colour, told.places_mm, told.times_s[0]) == (1, [-50j, -20j, 40j], 0.08)


def test_discs_that_were_followed_along_each_others_way_are_told_apart_by_where_their_colours_end():
    places_mm = 1j * (150 - 420 * np.linspace(1, 0.1, 16) ** 2)
    struck, ends = Piece("disc", 1, -100j, stirred_s=1.25), [Piece("0", 0, -125j), Piece("1", 1, 150j)]
    seen = filmed(places_mm.tolist(), gone=[struck], new=ends)
    suits = {each: (1.0, 0.5) if each.place_mm.imag < -110 else (0.5, 1.0) for each in seen.suits}
    [story, *_] = rank(replace(seen, suits=suits), "shot")
    assert {slide.name: (slide.colour, end.place_mm) for slide, end in story.ends.items()} == {
        "shot": (0, -125j),
        "disc": (1, 150j),
    }


def test_a_disc_that_is_taken_back_and_knocks_another_is_no_part_of_the_shot():
    taken = Piece("taken", 1, 300, is_ready=True, stirred_s=1.2)
    gone = [Piece("hit", 1, -30j, stirred_s=1.2), taken, Piece("knocked", 1, 300 + 35j, stirred_s=1.2)]
    [story, *_] = rank(filmed((1j * np.arange(-270, -60, 40)).tolist(), gone=gone), "shot")
    assert (story.hits[0].hitter.name, story.hits[0].target.name) == ("shot", "hit")
    assert "taken" not in {slide.name for slide in story.slides}
