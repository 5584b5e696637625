"""Whatever happens, in whatever order, a match is the fold over its stored log, and nothing once shown is gone."""

from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.games.innings.sheet import Ruled
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import Figure
from referee.match.entries import Foul, MatchOver, Seen, Shooter
from referee.match.match import Match
from referee.match.records import result_of
from referee.match.setup import Setup
from referee.recorder.stored import StoredRecorder
from referee.scoring.rescoring import store_scoring
from referee.storage.archive import listings
from referee.storage.matches import Origin, load, store
from tests.carom.notation import struck
from tests.exports.matches import TABLE

ANNOTATIONS = {
    "libre": [Ruled(point=True), Ruled(point=False), Foul(), Shooter(1), MatchOver(), MatchOver(over=False)],
    "kikkeren": [Announced(Figure.DIRECT), Announced(Figure.FROG), Overruled((Figure.DIRECT,)), Foul(), Shooter(1)],
}
picks = st.integers(0, 29)


class Evening(RuleBasedStateMachine):
    def __init__(self, video):
        super().__init__()
        self.video, self.now_s, self.shown_s, self.log = video, 10.0, set(), ()

    @initialize(game=st.sampled_from(list(ANNOTATIONS)), is_live=st.booleans())
    def begin(self, game, is_live):
        self.annotations, self.is_live = ANNOTATIONS[game], is_live
        origin = Origin("0") if is_live else Origin.recorded([self.video])
        self.recorder = StoredRecorder(store(Match(GAMES[game], TABLE, Setup(rules={"target": (2,)})), origin))

    def tick(self):
        self.now_s += 2
        return self.now_s

    def annotation(self, pick):
        return [self.annotations[pick % len(self.annotations)]]

    @rule(shots=st.lists(st.tuples(st.sampled_from("wy"), st.booleans(), st.booleans()), min_size=1, max_size=3))
    def shoot(self, shots):
        for ball, scores, is_unsure in shots:
            stroke = struck(ball, "other red" if scores else "red", self.now_s - 1, is_unsure=is_unsure and scores)
            self.recorder.saw(stroke, is_live=self.is_live)
            self.now_s += 10

    @rule(pick=picks, is_by_hand=st.booleans())
    def say_of_the_next(self, pick, is_by_hand):
        with suppress(UnusableInputError):
            if is_by_hand and self.is_live:
                self.recorder.play_by_hand(self.annotation(pick), self.tick())
            else:
                self.recorder.say(self.recorder.match.next_number, self.annotation(pick), self.tick())

    @precondition(lambda self: self.recorder.match.calls)
    @rule(which=picks, pick=picks, adds=st.booleans())
    def correct(self, which, pick, adds):
        calls, annotations = self.recorder.match.calls, self.annotation(pick)
        number = calls[which % len(calls)].number
        while question := (
            self.recorder.add_missed_shot(annotations, number)
            if adds
            else self.recorder.say(number, annotations, self.tick())
        ):
            annotations = question.choices[pick % 2].annotations

    @rule(redoes=st.booleans())
    def undo(self, redoes):
        before = self.recorder.match.as_json()
        with suppress(UnusableInputError):
            self.recorder.undo(self.tick())
            if redoes:
                self.recorder.redo(self.tick())
                assert self.recorder.match.as_json() == before

    @rule()
    def pause(self):
        self.recorder.set_paused(not self.recorder.match.is_paused, self.tick())

    @rule()
    def restart(self):
        self.recorder = StoredRecorder(load(self.recorder.stored.id))

    @precondition(lambda self: not self.is_live)
    @rule(count=picks)
    def score_a_part(self, count):
        match = self.recorder.match
        seen = [each for each in match.entries if isinstance(each, Seen)][:count]
        store_scoring(Match(match.game, TABLE, match.setup, seen), Origin.recorded([self.video], 0, self.now_s))

    @invariant()
    def is_the_fold_over_its_log(self):
        match, log_id = self.recorder.match, self.recorder.stored.id
        stored = load(log_id).match
        assert (stored.entries, stored.as_json()) == (match.entries, match.as_json())
        results = [each.result for each in listings() if each.log_id == log_id][::-1]
        assert results == list(map(result_of, [match] if self.is_live else match.all_in_log))

    @invariant()
    def nothing_once_shown_is_gone(self):
        match = self.recorder.match
        assert match.entries[: len(self.log)] == self.log
        sure = (call.shot for each in match.all_in_log for call in each.calls if not call.shot.is_unsure)
        called_s = {shot.start_s for shot in sure if shot.end_s > shot.start_s}
        assert called_s >= self.shown_s
        self.log, self.shown_s = match.entries, called_s


def test_any_order(monkeypatch, tmp_path_factory):
    def evening():
        monkeypatch.setenv("REFEREE_HOME", str(folder := tmp_path_factory.mktemp("home")))
        (folder / "a.mp4").write_text("a video")
        return Evening(folder / "a.mp4")

    monkeypatch.setattr("referee.storage.database.ROOM_BYTES", 0)
    monkeypatch.setattr("referee.match.checkpoints.PLAYS_APART", 2)
    run_state_machine_as_test(
        evening,
        settings=settings(derandomize=True, max_examples=15, stateful_step_count=25, deadline=None, database=None),
    )
