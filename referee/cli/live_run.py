"""From the options of `referee live` to a session."""

from dataclasses import replace
from pathlib import Path

from messages.errors import UnusableInputError
from referee.cli.page_options import Page
from referee.cli.page_run import show_page
from referee.cli.terminal import say, warn
from referee.games import GAMES
from referee.games.kikkeren.announcements import Announcements, players_in
from referee.live.calibrator import CalibrationHints
from referee.live.plan import Plan
from referee.live.session import Session
from referee.match.describe import result_line, warning_line
from referee.match.setup import Setup
from referee.scoring.settings import Settings
from referee.storage.archive import to_resume
from referee.storage.files import read_announcements
from referee.storage.matches import StoredMatch, load_calibration, rename_players
from referee.storage.profiles import load_profile
from referee.surfaces.refitting import adapted
from referee.web.server import Server
from vision.video.sources.camera import cameras
from vision.video.sources.choosing import live_source
from vision.video.sources.files import Playback
from vision.video.sources.phone import Phone
from vision.video.sources.source import VideoSource


def show_cameras() -> None:
    found = cameras()
    for number, name in found.items():
        say(f"{number}  {name}")
    if not found:
        warn("No camera was found.")


def open_start_page(page: Page) -> None:
    with Server(page.port, lan=page.lan) as server:
        show_page(server, Session(None, Plan()), page)


def referee_live(source: str | None, options: Settings, page: Page, *, resume: bool) -> None:
    plan = _plan(options)
    if resume:
        plan = _resuming(plan, source, options)
    with Server(page.port, lan=page.lan) as server:
        try:
            session = Session(_source(source, plan.resumed), plan)
        except UnusableInputError as refusal:
            if source is not None:
                raise
            warn(f"{refusal} The page offers other ways to play.")
            session = Session(None, replace(plan, camera_refusal=refusal.text if cameras() or resume else None))
        show_page(server, session, page)


def _plan(options: Settings) -> Plan:
    typed = read_announcements(options.announcements) if options.announcements else Announcements()
    for notice in typed.notices:
        warn(warning_line(notice))
    earlier = load_profile(options.calibration).calibration if options.calibration else None
    hints = CalibrationHints(
        options.game,
        options.length_mm,
        earlier and adapted(earlier, GAMES.get(options.game or ""), options.length_mm),
        options.which,
    )
    setup = Setup(players_in(typed.said, options.players), options.rules)
    return Plan(hints, setup, bool(options.players), typed.said, options.listen)


def _resuming(plan: Plan, source: str | None, options: Settings) -> Plan:
    camera = None if source is None else live_source(source)
    stored = to_resume(camera.name if camera else source and str(Path(source).resolve()))
    if stored is None:
        raise UnusableInputError(
            f"There is no match to resume{' on this camera' if source else ''}, other than any that is running. "
            "Start without --resume, and look under Matches."
        )
    if source is None and "://" in (stored.origin.source or ""):
        raise UnusableInputError(
            f"That match was played on {stored.origin.source}, whose whole address is not stored. "
            "Give it again before --resume."
        )
    stored = rename_players(stored, options.players) if options.players else stored
    warn(f"Resuming{', paused' if stored.match.is_paused else ''}. {result_line(stored.match.sheet)}")
    is_own_fit = stored.origin.source is not None and not options.calibration
    hints = CalibrationHints(earlier=load_calibration(stored)) if is_own_fit else plan.hints
    return replace(plan, hints=hints, setup=stored.match.setup, resumed=stored)


def _source(text: str | None, resumed: StoredMatch | None) -> VideoSource | None:
    """None for a match that was kept by hand, or that waits for a phone."""
    if resumed and text is None and (text := resumed.origin.source) in (None, Phone.name):
        return None
    if camera := live_source(text):
        return camera
    return Playback(Path(text or ""), resumed.match.end_s if resumed else 0.0)
