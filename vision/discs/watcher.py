"""Watching a crokinole board: frames in, flicks and sweeps out."""

from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np

from calibration.arrays import Array
from calibration.board.model import HOLE_RADIUS_MM, Board
from calibration.camera import Camera
from vision.detection.discs import LIKELY
from vision.discs.background import BackgroundModel, Foreground
from vision.discs.changes import Changes, RestingDisc, changes_in, has_slid
from vision.discs.episode import Episode
from vision.discs.events import Found, Sweep
from vision.discs.flick import read_flick
from vision.discs.outline import DISC_HEIGHT_MM, DISC_RADIUS_MM, length
from vision.discs.plan import POINTS_MM, RADII_MM, PlanView, cell_of, grown
from vision.discs.spotting import Snapshot, find_spots
from vision.discs.state import BoardState
from vision.events import Event
from vision.look import Look
from vision.motion.slides import Observation
from vision.video.frames import Frame

# Frames between looks are kept, and gone back to if something turns out to have moved.
IDLE_LOOK_S = 0.16
ALERT_LOOK_S = 0.06  # while a hand is at the board; no shot is over so soon
DRIFT_S = 0.5
RECHECK_S = 0.15
FOLLOWED_S = 1.0  # a change of light that takes longer is followed by the background
TEETER_S = 0.8  # a disc on the lip of the hole may yet drop
HAND_MEMORY_S = 0.5
STIRRED_SHARE = 0.3  # of a resting disc's cells
HIDDEN_S = 0.3  # for so long a shot may go unnoticed beside the hand that made it
SURE_CHANCE = 0.8
PASSING_MM = 48.0  # a disc may be touched between frames from as far away as this


class BoardWatcher:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._state = BoardState()
        self._take: _Take | None = None

    @property
    def busy(self) -> bool:
        return self._take is not None and self._take.episode is not None

    @property
    def may_stop_dead(self) -> bool:
        return not (self._take and self._take.episode and self._take.episode.has_disc_under_way)

    def see(self, frame: Frame, camera: Camera) -> list[Event]:
        if camera is not self._board.camera:
            self._board = replace(self._board, camera=camera)
        now = Snapshot(frame, self._board)
        if self._take and not self._take.is_outdated_by(now):
            return self._take.see(now)
        has_flick = bool(self._take and self._take.has_flick)
        if not self._state.has_been_played_on:  # nor is anything known yet of the discs and their colours
            self._state = BoardState()
        self._take = _Take(now, self._state, has_flick=has_flick)
        return []

    def pieces_in(self, frames: list[Frame]) -> list[Array]:
        """But for one where any of them has a hand, on the lip of the hole, or put ready. None while one slides."""
        if not self.may_stop_dead:
            return [np.zeros((0, 2)) for _ in frames]
        snapshots = [Snapshot(frame, self._board) for frame in frames]
        is_free = ~grown(np.any([each.hands for each in snapshots], axis=0), DISC_RADIUS_MM)
        is_free &= (RADII_MM > HOLE_RADIUS_MM) & (self._board.starting_line.radius_mm - 2 * DISC_RADIUS_MM > RADII_MM)
        lying_mm = (
            [spot.place_mm for spot in find_spots(each) if is_free[cell_of(spot.place_mm)]] for each in snapshots
        )
        return [self._board.camera.project(np.reshape(each, (-1, 2)), DISC_HEIGHT_MM / 2) for each in lying_mm]

    def interrupt(self) -> list[Event]:
        take, self._take = self._take, None
        return take.finish() if take else []


class _Take:
    """One unbroken stretch of footage, with one picture of the empty board."""

    def __init__(self, first: Snapshot, state: BoardState, *, has_flick: bool) -> None:
        self.has_flick = has_flick  # since the footage last broke off
        self.episode: Episode | None = None
        self._state = state
        self._view = view = PlanView(first.board.camera)
        plan = view.of(first.frame)
        hands = first.hands
        state.take_up(first, view)
        self._background = background = BackgroundModel(plan, first, state.cells | grown(hands, 8))
        background.lift(grown(hands, 8) & ~state.cells)
        self._last = first, background.foreground(plan, view)
        self._clearest = self._last  # of the frames in which all lay still: players soon reach in
        self._lately = deque([self._last])  # the looks since all last came to rest, as far back as a shot may hide
        self._skipped: list[Snapshot] = []
        self._covered_s = np.where(hands, first.frame.time_s, -np.inf)
        self._disturbed = np.zeros(RADII_MM.shape, bool)
        self._next_look_s = self._next_drift_s = 0.0
        self._began_s = first.frame.time_s
        self._look, self._look_s, self._checked_s = Look.of(first.frame), self._began_s, self._began_s

    def is_outdated_by(self, now: Snapshot) -> bool:
        """Whether the first picture no longer shows the empty board: the camera or the light has changed.

        Whatever seems to move meanwhile is the picture itself, unless a hand was there to shoot.
        """
        if now.frame.time_s < self._checked_s + RECHECK_S:
            return False
        self._checked_s = now.frame.time_s
        if not (look := Look.of(now.frame)).is_like(self._look):
            return not (self.episode and self.episode.before.hands.any())
        if not self.episode and now.frame.time_s > self._look_s + FOLLOWED_S:
            self._look, self._look_s = look, now.frame.time_s
        return False

    def see(self, now: Snapshot) -> list[Event]:
        if now.frame.time_s < self._next_look_s:
            self._skipped.append(now)
            return []
        if self.episode is None and self._is_quiet(now):
            self._skipped.clear()
            return []
        events: list[Event] = []
        self._next_look_s = 0.0
        for snapshot in (*self._skipped, now):
            if snapshot.frame.time_s >= self._next_look_s:
                events += self._watch(snapshot)
        self._skipped.clear()
        return events

    def finish(self) -> list[Event]:
        return self._conclude(self.episode, self._changes(self.episode)) if self.episode else []

    def _foreground(self, now: Snapshot) -> Foreground:
        if now.board.camera is not self._view.camera:
            self._view = PlanView(now.board.camera)
        foreground, palette = self._background.foreground(self._view.of(now.frame), self._view), self._state.palette
        return replace(foreground, smears=[each for each in foreground.smears if palette.could_be_disc(each.contrast)])

    def _stirred(self, foreground: Foreground) -> list[RestingDisc]:
        if not foreground.changed.any():
            return []
        known = self.episode.stirred_s if self.episode else {}
        return [
            old
            for old in self._state.resting
            if old.share_in(foreground.changed) > STIRRED_SHARE
            and not old.share_in(foreground.cover)
            and old.disc.id not in known
        ]

    def _remember(self, now: Snapshot, foreground: Foreground) -> None:
        self._last = now, foreground
        self._covered_s[foreground.cover] = now.frame.time_s
        self._disturbed |= foreground.changed
        if now.frame.time_s >= self._next_drift_s and (self.episode is None or self.episode.is_at_rest):
            self._background.drift(foreground, self._state.cells, now)
            self._next_drift_s = now.frame.time_s + DRIFT_S

    def _is_quiet(self, now: Snapshot) -> bool:
        foreground, time_s = self._foreground(now), now.frame.time_s
        if foreground.smears or self._stirred(foreground):
            return False
        self._remember(now, foreground)
        if len(self._lately) > 1 and time_s < self._lately[-2][0].frame.time_s + HIDDEN_S / 2:
            self._lately.pop()  # each holds a whole frame
        self._lately.append(self._last)
        while self._lately[0][0].frame.time_s < time_s - HIDDEN_S * foreground.cover.any():
            self._lately.popleft()
        self._next_look_s = time_s + (ALERT_LOOK_S if foreground.changed.any() else IDLE_LOOK_S)
        return True

    def _watch(self, now: Snapshot) -> list[Event]:
        episode = self.episode = self.episode or Episode(
            self._lately[0][0], self._lately[0][1].cover, self._disturbed.copy()
        )
        foreground, time_s, earlier = self._foreground(now), now.frame.time_s, self._last[0]
        if stirred := self._stirred(foreground):
            others = [old for old in self._state.resting if old not in stirred and old.disc.id not in episode.stirred_s]
            self._background.lift(self._state.cells_of(stirred) & ~self._state.cells_of(others, shadows=False))
            self._disturbed |= foreground.changed
            foreground = self._foreground(now)
        self._remember(now, foreground)
        cover_mm = POINTS_MM[::2, ::2][self._covered_s[::2, ::2] > time_s - HAND_MEMORY_S]
        episode.add(Observation(time_s, foreground.smears, cover_mm), [old.disc.id for old in stirred])
        astir = (old for old in self._state.resting if old.disc.id in episode.stirred_s)
        episode.vacated |= {
            old for old in astir if old.share_in(foreground.changed | foreground.shaded) < STIRRED_SHARE
        }
        if episode.is_in_clear_view:
            self._clearest = self._last
        self._next_look_s = time_s + ALERT_LOOK_S * (episode.is_at_rest and not foreground.cover.any())
        if not episode.is_over:
            return []
        changes = self._changes(episode)
        is_sliding = self._clearest is self._last and any(
            has_slid(each, earlier, episode.spots) for each in changes.new
        )
        episode.spots = changes.new
        if is_sliding and not episode.is_overdue:
            episode.moving_until_s = time_s  # discs in a cluster, or like the wood, slide on with no smear
            return []
        if episode.patience_s < TEETER_S and any(length(spot.place_mm) < HOLE_RADIUS_MM for spot in changes.new):
            episode.patience_s = TEETER_S
            return []
        return self._conclude(episode, changes)

    def _changes(self, episode: Episode) -> Changes:
        """Since the episode's first picture, in which a disc may show that was overlooked, or be missing unnoticed."""
        (now, foreground), state, before = self._clearest, self._state, episode.before
        earlier = changes_in(before, state.resting, grown(episode.cover_before, 8), np.zeros_like(self._disturbed))
        overlooked = [
            spot
            for spot in earlier.new
            if spot.chance > (LIKELY if foreground.changed[cell_of(spot.place_mm)] else SURE_CHANCE)
            and state.could_be_disc(spot)
        ]
        missing = [old for old in earlier.gone if old.share_in(episode.disturbed_before)]
        missing += [old for old in state.resting if not state.could_be_disc(old.spot)]  # now that the colours are known
        named = state.recognised(overlooked, missing, before.board)
        found = tuple(RestingDisc.at(disc, spot, self._view, by_hand=True) for disc, spot in named)
        known = [old for old in state.resting if old not in missing] + list(found)
        cover = grown(foreground.cover | now.hands, 8) & ~state.cells_of(episode.vacated, shadows=False)
        changes = changes_in(now, known, cover, grown(self._disturbed, PASSING_MM))
        new = [
            spot
            for spot in changes.new
            if state.could_be_disc(spot)
            and (spot.chance > SURE_CHANCE or before.chance_near(spot.place_mm, DISC_RADIUS_MM / 2) == 0)  # or a knot
        ]
        # One that left as the footage began may be the shot disc, already on its way. Where it started is not known.
        early = (
            old for old in changes.gone if episode.stirred_s.get(old.disc.id, np.inf) < self._began_s + ALERT_LOOK_S
        )
        under_way = {old: replace(old, by_hand=True) for old in early if not old.by_hand}
        gone = [under_way.get(old, old) for old in changes.gone]
        return replace(changes, gone=gone, new=new, found=(*found, *under_way.values()))

    def _conclude(self, episode: Episode, changes: Changes) -> list[Event]:
        (now, foreground), state, before_s = self._clearest, self._state, episode.before.frame.time_s
        had_discs, events = state.has_discs_in_play, list[Event]()
        read = partial(read_flick, episode, now=now, palette=state.palette, name=f"disc{state.shots}")
        flick, landed = (not changes.is_turn_of_board and read(changes)) or (None, [])
        if flick and flick.origin_mm and (truer := changes.after_launch_from(flick.origin_mm)).gone != changes.gone:
            changes, (flick, landed) = truer, read(truer) or (None, [])
        if found := tuple(old.disc for old in changes.found if old.is_in_play and old not in changes.gone):
            # Ahead of the launch, which is timed back from the first sighting.
            events.append(Found(start_s=before_s - HIDDEN_S, end_s=before_s, discs=found))
        if flick:
            start_seen = flick.start_seen and flick.start_s > self._began_s + ALERT_LOOK_S
            events.append(replace(flick, follows_break=not self.has_flick, start_seen=start_seen))
            self.has_flick |= not flick.is_unsure
            state.after_flick(flick, changes, landed, self._view, now.board)
        else:
            state.after_handling(changes, now.board, self._view)
        if had_discs and not state.has_discs_in_play and (not flick or flick.is_unsure):
            events.append(Sweep(start_s=episode.seen[0].time_s, end_s=now.frame.time_s))
        self._background.settle(foreground, state.cells)
        self._disturbed[:] = False
        self.episode, self._lately = None, deque([self._last])
        return events
