"""Whatever the camera sees and the players tap, the page can be drawn and the results saved."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from messages.errors import UnusableInputError
from referee.exports.formats import Format, save
from referee.exports.match_video import MatchWithVideo
from referee.games import GAMES
from referee.games.innings.sheet import Run
from referee.match.entries import Dismissed, Foul, Played, Shooter
from referee.match.match import Match
from referee.match.setup import Setup
from referee.recorder.recorder import Recorder
from referee.storage.matches import Origin, store
from referee.surfaces.registry import surface_of
from referee.web.views.effects import answers_to
from referee.web.views.match import MatchViews
from tests.carom.notation import struck
from tests.carom.test_positions import lag
from tests.crokinole.notation import Game
from tests.kikkeren.notation import MAKES, shot

RULES = {
    "libre": [{}, {"target": (1,)}, {"innings": 2}, {"target": (3,), "corner_zones": True}],
    "kikkeren": [{}, {"practice": False}],
    "crokinole": [{}, {"target": (20,)}, {"tournament": True}],
}
PLAYER_COUNTS = {"libre": (1, 2, 2), "kikkeren": (1, 2, 3, 4), "crokinole": (2, 4)}


def events_of(game, rng):
    board, time_s = Game(), 0
    for number in range(rng.randint(1, 30)):
        time_s += rng.choice([10] * 9 + [1000])
        doubts = {"is_unsure": rng.random() < 0.1, "follows_break": rng.random() < 0.05}
        if game == "libre":
            touches = rng.choice(["red other", "red", ""])
            yield lag(time_s) if rng.random() < 0.1 else struck(rng.choice("wwyyr"), touches, time_s, **doubts)
        elif game == "kikkeren":
            yield shot(rng.choice([*MAKES.values(), "red"]), time_s, **doubts)
        elif board.sheet.winners:
            return
        elif rng.random() < 0.1:
            yield board.sweep().entries[-1].event
        else:
            own, hit = f"{rng.choice('rb')}{number}", rng.sample(sorted(board.board), min(len(board.board), 1))
            # Discs that end in the very same places again would pass for a replay.
            places = [*(rng.uniform(10, 300) for _ in range(7)), "hole", "ditch"]
            ends = " ".join(f"{name}:{rng.choice(places)}" for name in (own, *hit))
            yield replace(board.shoot(ends, " ".join(f"{own}>{name}" for name in hit)).entries[-1].event, **doubts)


def tap(recorder, rng):
    match, time_s = recorder.match, recorder.match.end_s
    sheet, call = match.sheet, rng.choice(match.calls) if match.calls else None
    choices = [*(sheet.prompt().choices if sheet.prompt() else ())]
    if call:
        groups = *call.corrections(), sheet.endings_at(call)
        choices += [*answers_to(match, call), *(each for group in groups for each in group.choices)]

    def choose(choice):
        about = call.number if choice.about is None else choice.about
        if choice.adds:
            return recorder.add_missed_shot(choice.annotations, about, is_before=choice.adds == "before")
        if question := recorder.say(about, choice.annotations, time_s):
            recorder.say(about, rng.choice(question.choices).annotations, time_s)
        return None

    side = rng.randrange(len(match.setup.sides))
    missed = (Shooter(side), *rng.choice(sheet.missed_shots(side)).annotations)
    figures = [row.announces for row in sheet.panel() if row.announces]
    taps = [
        lambda: recorder.undo(time_s),
        lambda: recorder.redo(time_s),
        lambda: recorder.set_paused(rng.random() < 0.2, time_s),
        *[lambda: recorder.play_by_hand([Run(rng.randrange(4))], time_s)] * sheet.takes_runs,
        *[lambda: recorder.say(match.next_number, [rng.choice(figures)], time_s)] * bool(figures),
        lambda: recorder.add_missed_shot(missed, call and call.number, is_before=rng.random() < 0.5),
        lambda: recorder.say(match.next_number, [rng.choice([Foul(), Shooter(side)])], time_s),
        *[lambda: choose(rng.choice(choices))] * 4 * bool(choices),
        *[lambda: recorder.say(call.number, [Dismissed()], time_s)] * bool(call),
        *[lambda: recorder.say(sheet.questions[0].number, [Played()], time_s)] * bool(sheet.questions),
        *[lambda: recorder.play_by_hand(rng.choice(sheet.by_hand()).annotations, time_s)] * bool(sheet.by_hand()),
    ]
    with suppress(UnusableInputError):
        rng.choice(taps)()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", RULES)
def test_any_match_can_be_shown_and_saved(game, seed, tmp_path):
    rng = random.Random(seed)
    players = ("Ann", "Bo", "Cy", "Di")[: rng.choice(PLAYER_COUNTS[game])]
    setup, is_live = Setup(players, rng.choice(RULES[game])), rng.random() < 0.5
    stored = store(Match(GAMES[game], surface_of(GAMES[game]).plain_scene, setup), Origin())
    recorder = Recorder(stored.match)
    for event in events_of(game, rng):
        recorder.saw(event, is_live=is_live)
        while rng.random() < 0.5:
            recorder.match = recorder.match if is_live else rng.choice(recorder.match.all_in_log)
            tap(recorder, rng)
            shown = rng.choice([None, *(call.number for call in recorder.match.calls)])
            MatchViews().get(replace(stored, match=recorder.match), shown).model_dump_json()
    numbers = [call.number for match in recorder.match.all_in_log for call in match.calls]
    assert len(numbers) == len(set(numbers))
    for form in (Format.JSON, Format.CSV, Format.REPORT, *[Format.CMN] * (game == "crokinole")):
        save(MatchWithVideo.of_stored(replace(stored, match=recorder.match)), form, tmp_path / f"match{form.value}")
