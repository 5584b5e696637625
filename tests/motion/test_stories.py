"""The stories of a stroke, from simulated sightings alone. `benchmarks.stories` tries thousands."""

from dataclasses import replace

import numpy as np
import pytest

from messages import Message
from referee.match.entries import Play
from referee.surfaces.carom.positions import is_lag
from referee.surfaces.carom.strokes import carom_in, read_stroke
from tests.motion.simulation import HALF_MM, RADIUS_MM, Simulation, View, any_stroke, any_view, strokes_from
from vision.balls.events import named
from vision.balls.strokes import strokes_in
from vision.motion.beam import DEPTH, Beam
from vision.motion.disturbances import CREEP, SETTLING, _left_rest
from vision.motion.likelihood import observe
from vision.motion.players import hand_odds
from vision.motion.ranking import Ranking, rank
from vision.motion.sightings import Sighting, Track
from vision.motion.state import BRAKING, CONSTANTS, PLACE, SIZE, VELOCITY, Bed
from vision.motion.steps import steps
from vision.motion.stories import Explanation, History, Incident, Kind, likeliest


def judged(stroke):
    return read_stroke(Play(0, stroke.start_s, stroke, ()), "white", lambda carom: carom and carom.cushions)


def touches(summary):
    return [{contact.piece, contact.other} for contact in summary.contacts]


def seen(from_s, to_s, place_mm, velocity=0j, crowded=0.0):
    times_s = np.arange(round(30 * from_s), round(30 * to_s)) / 30
    places_mm = place_mm + velocity * (times_s - from_s)
    return [
        Sighting(float(time_s), np.array([at.real, at.imag]), 0.4 * np.eye(2), crowded)
        for time_s, at in zip(times_s, places_mm, strict=True)
    ]


@pytest.mark.parametrize("seed", range(8))
def test_a_call_is_right_or_flagged(seed):
    random = np.random.default_rng(seed)
    simulation = any_stroke(random, is_tiny=seed % 2 == 0)
    [stroke] = simulation.strokes(any_view(random), seed)
    judgement, true = judged(stroke), carom_in(simulation.contacts, "white")
    assert judgement.doubt or (judgement.carom and judgement.carom.cushions) == (true and true.cushions)


def test_a_carom_of_millimetres_is_plain():
    simulation = Simulation([0j, 50 + 42j, 52 - 42j], 110, follow=1)
    [stroke] = simulation.strokes(View(sigma_mm=0.3))
    assert touches(stroke)[:2] == touches(simulation)[:2]
    assert judged(stroke).carom and judged(stroke).likelihood > 0.99


def test_what_a_hidden_ball_hit_shows_by_the_ball_that_leaves():
    simulation = Simulation([-500 + 0j, 20j, 800 + 400j], 900)
    [stroke] = simulation.strokes(View(hidden=(0, 0.55, 1.5)))
    assert (stroke.cue_ball, touches(stroke)) == ("white", touches(simulation))


def test_no_foul_is_sure_if_the_cue_ball_turns_up_only_after_the_stroke():
    simulation = Simulation([0j, 66 + 0j, 500 + 300j], 110)
    [stroke] = simulation.strokes(View(hidden=(0, 0.0, 0.9)))
    assert judged(stroke).doubt == Message("doubt.not_in_view", piece=named("white"))


@pytest.mark.parametrize(("end_mm", "by_hand"), [(0, ()), (40, ("red",))])
def test_a_ball_was_moved_by_hand_only_if_it_ends_elsewhere(end_mm, by_hand):
    white, yellow, _ = Simulation([0j, 300 + 20j, -500j], 700).tracks(View(), np.random.default_rng(0))
    dragged = [replace(each, hand=1.0) for each in seen(1.5, 1.7, -500j, 200, crowded=0.4)]
    red = Track(seen(0, 1.5, -500j) + dragged + seen(1.8, 5, end_mm - 500j))
    [stroke] = strokes_from([white, yellow, red.steadied()])
    assert stroke.moved_by_hand == by_hand


@pytest.mark.parametrize(("way_back_mm_s", "count"), [(-60, 0), (0, 1)])
def test_a_cue_that_passes_in_front_of_a_ball_makes_no_stroke(way_back_mm_s, count):
    there = seen(0, 1, 0j) + seen(1, 1.2, 0j, 60) + seen(1.2, 1.4, 12 + 0j, way_back_mm_s)
    red = there + seen(1.4, 3, 12 + 0.2 * way_back_mm_s + 0j)
    red = Track([replace(each, patch=1, noise=0.04 * np.eye(2), crowded=0.1) for each in red])
    assert len(strokes_from([Track(seen(0, 3, 70j)), Track(seen(0, 3, -70j)), red.steadied()])) == count


def test_a_glimpse_of_something_else_while_a_ball_is_hidden_is_no_hand():
    white, *others = Simulation([-800 + 0j, 500 + 400j, -500j], 700).tracks(View(), np.random.default_rng(0))
    hidden_s = 0.4 + next(each.time_s for each in white.sightings if each.is_apart_from(white.sightings[0]))
    cuff = seen(hidden_s + 0.22, hidden_s + 0.32, 700 - 300j, 900, crowded=0.11)
    sightings = [replace(each, covariance=160 * np.eye(2)) for each in cuff]
    sightings += [each for each in white.sightings if not 0 < each.time_s - hidden_s < 0.55]
    [stroke] = strokes_from([Track(sorted(sightings, key=lambda each: each.time_s)).with_glimpses_once(), *others])
    assert stroke.moved_by_hand == () and stroke.likelihood > 0.9


def test_a_ball_that_only_stirs_as_the_footage_begins_makes_no_sure_shot():
    red = Track(seen(0, 0.3, -500j, 100) + seen(0.31, 2, 31 - 500j))
    assert [each.is_unsure for each in strokes_from([Track(seen(0, 2, 0j)), Track(seen(0, 2, 400j)), red], 0)] == [True]


def test_a_shot_is_not_lost_because_the_wrist_was_followed_at_first():
    white, *others = Simulation([-800 + 0j, 500 + 20j, -500j], 2500).tracks(View(), np.random.default_rng(0))
    strike_s = next(each.time_s for each in white.sightings if each.is_apart_from(white.sightings[0]))
    wrist = seen(strike_s, strike_s + 0.3, -880 + 90j, crowded=0.2)
    sightings = [replace(each, covariance=400 * np.eye(2), hand=0.1) for each in wrist]
    sightings += [each for each in white.sightings if not -0.01 < each.time_s - strike_s < 0.45]
    [stroke] = strokes_from([Track(sorted(sightings, key=lambda each: each.time_s)), *others])
    assert (stroke.cue_ball, stroke.start_seen) == ("white", False)


def test_a_cushion_that_no_frame_can_show_is_another_story():
    simulation = Simulation([-500 + 530j, 900 - 400j, -900 - 400j], 600 + 28j, follow=1)
    [stroke] = simulation.strokes(View(sigma_mm=2, depth=4, hidden=(0, 0.7, 1.6)))
    assert {bool(summary.contacts) for summary in (stroke, *stroke.stories)} == {False, True}
    assert all("cushion" in str(story.text) for story in stroke.stories[:1])


def test_a_table_teaches_its_braking_and_where_its_cushion_is():
    simulation = Simulation([-500 + 0j, 900 - 400j, -900 - 400j], 900j, follow=1, braking_mm_s2=150)
    bed = rank(simulation.tracks(View(), np.random.default_rng(0)), Bed(HALF_MM - (0, 20), RADIUS_MM)).bed
    assert bed.constants[2] == pytest.approx(20, abs=5)
    assert bed.constants[list(CONSTANTS).index(BRAKING)] == pytest.approx(160, abs=25)


def test_a_lag_is_two_balls_that_touch_only_cushions():
    white, yellow = (
        Simulation([-575 + across, 900 + 500j, 900 - 500j], 1500, follow=1).tracks(View(), np.random.default_rng(0))[0]
        for across in (250j, -250j)
    )
    assert is_lag(strokes_from([white, yellow, Track([])])[-1])


def test_two_balls_that_are_picked_up_in_turn_make_no_stroke():
    white = seen(0, 2.3, 20 - 20j) + seen(2.3, 2.6, 20 - 5j, -100 + 400j, 0.5) + seen(3, 4, -200 + 200j)
    yellow = seen(0, 1, 160 + 250j) + seen(1, 1.04, 168 + 263j, crowded=0.3) + seen(2.3, 4, 50 + 320j)
    assert strokes_from([Track(white), Track(yellow), Track(seen(0, 4, 600j / 2 + 700))]) == []


def test_a_second_that_was_lost_in_mid_shot_is_flagged():
    tracks = Simulation([-800 + 0j, -500 + 25j, 800 + 400j], 1500).tracks(View(), np.random.default_rng(0))
    spliced = [
        Track(
            [
                replace(each, time_s=each.time_s - (each.time_s > 2))
                for each in track.sightings
                if not 1 < each.time_s <= 2
            ]
        )
        for track in tracks
    ]
    assert judged(strokes_from(spliced)[0]).doubt


def test_two_balls_that_leap_are_a_cut_though_the_third_stays():
    yellow, red = seen(0, 1, 300j) + seen(1.17, 2, 900), seen(0, 1, -500) + seen(1.1, 2, -900 - 300j)
    [likeliest_story, *_] = rank([Track(seen(0, 2, 0j)), Track(yellow), Track(red)], Bed(HALF_MM, RADIUS_MM)).stories
    assert [each.kind for each in likeliest_story.timeline] == [Kind.CUT]


def test_a_ball_that_is_hidden_from_the_strike_on_and_turns_up_unexplained_makes_the_stroke_unclear():
    timeline = Incident(Kind.STRIKE, 2, time_s=1.0), Incident(Kind.JOLT, 0, time_s=1.5)
    ranking = Ranking((Explanation.of(1.0, timeline),), Bed(HALF_MM, RADIUS_MM), ends_at_rest=True)
    others = [Track(seen(0, 3, 300j)), Track(seen(0, 3, -500))]
    for last_s, doubt in ((0.5, Message("doubt.not_in_view", piece=named("white"))), (1.5, None)):
        [stroke] = strokes_in(ranking, [Track(seen(0, last_s, 0j) + seen(1.6, 3, 600)), *others])
        assert stroke.unclear == doubt


def test_a_hypothesis_gains_nothing_by_having_two_balls_far_out_together():
    step = next(steps([Track(seen(0, 0.1, 0j))] * 3, -np.inf))
    means, covariances, both = np.zeros((2, SIZE)), np.array([np.eye(SIZE)] * 2), PLACE[:2, 0]
    covariances[:, both[:, None], both] += 25
    means[1, both] = 400
    beam = Beam(np.zeros(2), means, covariances, [History()] * 2)
    observe(beam, step)
    assert beam.log_weights[1] < beam.log_weights[0] - DEPTH


def test_a_story_that_is_left_out_adds_to_the_one_that_begins_like_it():
    strike, hit, cushion = Incident(Kind.STRIKE, 0), Incident(Kind.BALL, 0, 1), Incident(Kind.CUSHION, 0, 2)
    timelines = {(strike, cushion): 0.5, (strike, hit): 0.3, (strike, hit, cushion): 0.2}
    kept = likeliest((Explanation.of(likelihood, timeline) for timeline, likelihood in timelines.items()), most=2)
    assert {each.timeline: each.likelihood for each in kept} == {(strike, cushion): 0.5, (strike, hit): 0.5}


@pytest.mark.parametrize(("shake_mm", "strokes"), [(0.7, 0), (0.0, 1)], ids=["the camera moved", "it stood still"])
def test_balls_that_shift_together_just_before_the_camera_is_seen_to_move_were_not_struck(shake_mm, strokes):
    shifts_mm = [0] * 24 + [0.8, 1.6, 2.6] + [0.4] * 20

    def track(place_mm):
        patch, noises = object(), [0.02 + shake_mm**2 * (n > 26) for n in range(len(shifts_mm))]
        return Track(
            [
                Sighting(
                    n / 30,
                    np.array(place_mm) - (shift, 0),
                    4 * np.eye(2),
                    0.1,
                    patch=patch,
                    noise=noises[n] * np.eye(2),
                )
                for n, shift in enumerate(shifts_mm)
            ]
        )

    tracks = [track(each) for each in ((-1000, -400), (-952, -357), (-954, -449))]
    assert len(strokes_from(tracks)) == strokes


def test_a_sliding_ball_that_grazes_a_cushion_is_seldom_taken_to_have_swerved():
    simulation = Simulation([-550 - 525j, 900 + 300j, -900 + 300j], 2300 - 90j, follow=0.0)
    by_s, swerves = simulation.contacts[0].time_s + 0.2, []
    for seed in range(6):
        [stroke] = simulation.strokes(View(sigma_mm=0.8), seed)
        assert stroke.contacts[0].time_s < by_s
        swerves.append(sum(story.likelihood for story in stroke.stories if story.contacts[0].time_s > by_s))
    assert np.median(swerves) < 0.15


@pytest.mark.parametrize(("was_hit", "per_s"), [(True, CREEP.per_s), (False, SETTLING.per_s)])
def test_only_a_ball_that_something_set_going_may_creep_on(was_hit, per_s):
    creeping = Track([Sighting(n / 30, np.array([n / 2, 0.0]), np.eye(2)) for n in range(60)])
    step = list(steps([creeping] * 3, -np.inf))[-1]
    history = History().followed_by(Incident(Kind.STRIKE, 0)).followed_by(Incident(Kind.BALL, 0, 1 + was_hit))
    beam = Beam(np.zeros(1), np.zeros((1, SIZE)), np.zeros((1, SIZE, SIZE)), [history])
    [moved] = _left_rest(beam, 2, step, creeping)
    assert np.exp(moved.log_weights[0]) == pytest.approx(per_s * step.span_s)


@pytest.mark.parametrize(("start_s", "asked"), [(0.0, []), (1.0, [True])])
def test_an_unseen_strike_that_ends_in_a_hand_is_asked_about_if_the_balls_had_been_at_rest(start_s, asked):
    timeline = Incident(Kind.ROLLING, 0, time_s=start_s), Incident(Kind.HAND, 2, time_s=2.5)
    ranking = Ranking((Explanation.of(1.0, timeline),), Bed(HALF_MM, RADIUS_MM), ends_at_rest=True)
    tracks = [Track(seen(0, 1, 0j) + seen(1.1, 3, 600)), Track(seen(0, 3, 300j)), Track(seen(0, 3, -500))]
    assert [stroke.is_unsure for stroke in strokes_in(ranking, tracks)] == asked


def test_a_ball_that_is_first_seen_rolling_in_mid_shot_was_not_struck():
    simulation = Simulation([-500 + 0j, 20j, 800 + 400j], 1500)
    [stroke] = simulation.strokes(View(hidden=(1, 0.0, 1.2)))
    assert (stroke.cue_ball, judged(stroke).foul) == ("white", None)
    assert judged(stroke).doubt == Message("doubt.not_in_view", piece=named("yellow"))


@pytest.mark.parametrize(
    ("speed_mm_s", "shows_cue", "is_unsure"), [(50, False, True), (50, True, False), (150, False, False)]
)
def test_a_ball_that_hardly_moves_and_touches_nothing_may_not_have_been_played(speed_mm_s, shows_cue, is_unsure):
    [stroke] = Simulation([0j, 500 + 0j, 500 + 300j], speed_mm_s, follow=1).strokes(
        View(sigma_mm=0.3, shows_cue=shows_cue)
    )
    assert stroke.is_unsure == is_unsure


def test_no_hand_is_likely_to_take_a_fast_ball_though_its_strike_was_not_seen():
    means = np.zeros((2, SIZE))
    means[:, VELOCITY[0][0]] = 100, 2000
    beam = Beam(np.zeros(2), means, np.zeros((2, SIZE, SIZE)), [History(), History()])
    step = next(steps([Track(seen(0, 1, place_mm)) for place_mm in (0j, 300j, 600)], 0))
    slow, fast = hand_odds(beam, 0, step)
    assert fast < slow / 50
