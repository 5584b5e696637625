import threading

import pytest

from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import Figure
from referee.listening.live import LiveListener
from referee.listening.recogniser import Recogniser
from referee.listening.sources import PushedSound
from referee.live.scoreboard import Scoreboard
from tests.kikkeren.notation import played
from tests.listening.tones import DIRECT, FROG, RATE_HZ, TONE_RECOGNISER, speech
from tests.live.staging import KIKKEREN, new_recorder, staged_session, until


@pytest.fixture
def microphone(monkeypatch):
    pushed = PushedSound()
    monkeypatch.setattr("referee.live.listening.sound_with", lambda source: pushed)
    monkeypatch.setattr("referee.listening.live.load_recogniser", lambda language: TONE_RECOGNISER)
    return pushed


def utter(microphone, phrase):
    microphone.push(speech({0.3: phrase}, 2), RATE_HZ)


def test_a_heard_figure_is_shown_at_once_and_a_tap_overrides_it(microphone):
    with (
        staged_session(KIKKEREN, starts_at_once=True, listen="en") as (session, play_to),
    ):
        play_to(2.5)
        utter(microphone, FROG)
        until(lambda: session.snapshot.heard)
        assert session.snapshot.stored.match.sheet.next_figure == Figure.FROG
        session.do(
            Scoreboard.change,
            1,
            lambda recorder, now_s: recorder.say(recorder.match.next_number, [Announced(Figure.DIRECT)], now_s),
        )
        utter(microphone, FROG)
        play_to(18)
    tapped, unheard = session.snapshot.stored.match.calls
    assert (tapped.announced, tapped.points) == (Figure.DIRECT, 1)
    assert unheard.review == "no announcement was heard clearly"


def test_a_full_figure_is_refused_and_another_can_be_said(microphone):
    stored = new_recorder(entries=played([(Figure.FROG, "red white")] * 5)).stored
    with (
        staged_session(KIKKEREN, from_s=48, resumed=stored, listen="en") as (session, _),
    ):
        utter(microphone, FROG)
        _, refusal = until(lambda: session.snapshot.heard)
        assert (str(refusal), session.snapshot.stored.match.sheet.next_figure) == (
            "Frog has been made five times. Announce another figure.",
            None,
        )
        utter(microphone, DIRECT)
        until(lambda: session.snapshot.stored.match.sheet.next_figure == Figure.DIRECT)


def test_a_shot_waits_for_an_announcement_that_is_slow_to_be_recognised(microphone, monkeypatch):
    begun, is_waited_for = threading.Event(), threading.Event()
    recognise, catch_up = Recogniser.recognise, LiveListener.catch_up
    monkeypatch.setattr(
        Recogniser, "recognise", lambda *given: begun.set() or (is_waited_for.wait(30) and recognise(*given))
    )
    monkeypatch.setattr(LiveListener, "catch_up", lambda *given: is_waited_for.set() or catch_up(*given))
    with staged_session(KIKKEREN, starts_at_once=True, listen="en") as (session, play_to):
        play_to(2.5)
        utter(microphone, DIRECT)
        until(begun.is_set)
        play_to(9)
    (call,) = session.snapshot.stored.match.calls
    assert (call.announced, call.points, call.review) == (Figure.DIRECT, 1, None)
