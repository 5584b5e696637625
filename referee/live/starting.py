"""From what is asked on the command line to a session."""

import logging
from dataclasses import replace
from pathlib import Path

from messages import Message, joined
from messages.errors import NotInViewError, UnusableInputError
from referee.exports import Progress
from referee.live.plan import Plan
from referee.live.session import Session
from referee.match import describe
from referee.scoring.hints import CalibrationHints
from referee.scoring.photo import pictures_in
from referee.scoring.recording import VideoScorer, read_lineup
from referee.scoring.rescoring import to_review
from referee.scoring.settings import Settings
from referee.storage.archive import to_resume, with_other_parts
from referee.storage.matches import StoredMatch, load_calibration, rename_players, store
from referee.surfaces import advice
from referee.surfaces.calibrating import Calibration
from vision.video.frames import Frame
from vision.video.sources.camera import cameras
from vision.video.sources.choosing import live_source
from vision.video.sources.feed import first_pictures
from vision.video.sources.files import Playback, Still
from vision.video.sources.phone import Phone
from vision.video.sources.source import VideoSource
from vision.video.steadiness import SAMPLES

log = logging.getLogger(__name__)


def live_plan(source: str | None, settings: Settings, *, resume: bool) -> Plan:
    setup, typed = read_lineup(settings)
    for notice in typed.notices:
        log.warning(describe.warning(notice))
    plan = Plan(CalibrationHints.of(settings), setup, bool(settings.players), typed.said, settings.listen)
    if not resume:
        return plan
    stored = _to_resume(source)
    stored = rename_players(stored, settings.players) if settings.players else stored
    result = describe.result(stored.match.sheet)
    log.warning(Message("resume.paused" if stored.match.is_paused else "resume.playing", result=result))
    if settings.rules or settings.game not in (None, stored.match.game.name):
        log.warning(Message("resume.own_rules"))
    is_own_fit = stored.origin.source is not None and not settings.calibration
    hints = CalibrationHints(earlier=load_calibration(stored)) if is_own_fit else plan.hints
    return replace(plan, hints=hints, setup=stored.match.setup, resumed=stored)


def session_to_play(source: str | None, plan: Plan) -> Session:
    """If no source is named and no camera works, it opens without one."""
    try:
        return Session(_source(source, plan.resumed), plan)
    except UnusableInputError as refusal:
        if source is not None:
            raise
        log.warning(Message("camera.other_ways", cause=refusal.text))
        return Session(None, replace(plan, camera_refusal=refusal.text if cameras() or plan.resumed else None))


def session_to_review(paths: list[Path], settings: Settings, progress: Progress) -> Session:
    """A recording that has no stored match is scored first."""
    paths = with_other_parts(paths)
    if not (stored := to_review(paths, settings.game, settings.rules, settings.players)):
        log.warning(Message("scoring.first", name=paths[0].name))
        scorer = VideoScorer(paths, settings)
        with progress(paths[0].name, lambda: scorer.share_done):
            stored = store(scorer.run()[0], scorer.origin)
    return Session(None, Plan(resumed=stored))


def session_to_calibrate(source: str, settings: Settings, profile: str) -> Session:
    opened = live_source(source) or Still(source, pictures_in(Path(source), SAMPLES))
    return Session(opened, Plan(CalibrationHints.of(settings), profile=profile))


def calibrated_once(source: str, settings: Settings) -> tuple[Calibration, list[Message]]:
    """Without a page, and with any advice on the view."""
    camera = live_source(source)
    pictures, rate_fps = first_pictures(camera) if camera else (pictures_in(Path(source), SAMPLES), None)
    try:
        found = CalibrationHints.of(settings).calibrate(pictures)
    except NotInViewError as refusal:
        raise UnusableInputError(joined([refusal.text, Message("fit.or_adjust")], " ")) from refusal
    faults = advice.on_the_camera(Frame.from_picture(found.picture), rate_fps)
    return found, [*filter(None, [found.choice]), *faults, *advice.on_the_view(found.scene, found.scene.camera)]


def _to_resume(source: str | None) -> StoredMatch:
    camera = None if source is None else live_source(source)
    stored = to_resume(camera.name if camera else source and str(Path(source).resolve()))
    if stored is None:
        raise UnusableInputError(Message("resume.none_on_camera" if source else "resume.none"))
    if source is None and "://" in (stream := stored.origin.source or ""):
        raise UnusableInputError(Message("resume.needs_address", name=stream))
    return stored


def _source(text: str | None, resumed: StoredMatch | None) -> VideoSource | None:
    """None for a match that was kept by hand, or that waits for a phone."""
    if resumed and text is None and (text := resumed.origin.source) in (None, Phone.name):
        return None
    return live_source(text) or Playback(Path(text or ""), resumed.match.end_s if resumed else 0.0)
