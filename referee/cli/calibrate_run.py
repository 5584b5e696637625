"""Making, listing and removing calibration profiles in a terminal."""

from pathlib import Path

from calibration.arrays import Picture
from messages.errors import NotInViewError, UnusableInputError
from referee.cli.page_options import Page
from referee.cli.page_run import show_page
from referee.cli.terminal import say, show_rows, warn
from referee.live.calibrator import CalibrationHints
from referee.live.plan import Plan
from referee.live.session import Session
from referee.scoring.photo import pictures_in
from referee.storage.profiles import load_profile, profile_names, profile_path, remove_profile, save_profile
from referee.surfaces import advice
from referee.web.server import Server
from vision.video.frames import Frame
from vision.video.sources.choosing import live_source
from vision.video.sources.feed import Feed
from vision.video.sources.files import Still
from vision.video.sources.source import VideoSource
from vision.video.steadiness import SAMPLES

WARM_UP_S = 2.0  # a camera takes a moment to find its exposure


def by_itself(source: str, name: str, hints: CalibrationHints) -> None:
    profile_path(name)  # refuses a bad name before the work
    camera = live_source(source)
    pictures, rate_fps = _first_seconds(camera) if camera else (pictures_in(Path(source), SAMPLES), None)
    try:
        found = hints.calibrate(pictures)
    except NotInViewError as refusal:
        raise UnusableInputError(f"{refusal} Or add --adjust, and drag it into place.") from refusal
    say(found.surface.inspect(found.picture, found.scene).lines[0])
    faults = advice.on_the_camera(Frame.from_picture(found.picture), rate_fps)
    for line in filter(None, [found.choice, *faults, *advice.on_the_view(found.scene, found.scene.camera)]):
        warn(line)
    if profile_path(name).exists():
        warn(f'The earlier "{name}" is replaced.')
    _say_saved(save_profile(name, found))


def in_browser(source: str, name: str, hints: CalibrationHints, page: Page) -> None:
    profile_path(name)
    with Server(page.port, lan=page.lan) as server:
        opened = live_source(source) or Still(source, pictures_in(Path(source), SAMPLES))
        session = Session(opened, Plan(hints, profile=name))
        show_page(server, session, page)
    if session.saved_profile:
        _say_saved(session.saved_profile)
    else:
        warn("Nothing was saved.")


def show_profiles() -> None:
    rows = [["Name", "Game", "Fit", "Saved"]]
    for name in profile_names():
        try:
            profile = load_profile(name)
        except UnusableInputError as refusal:
            warn(str(refusal))
            continue
        saved = f"{profile.saved.astimezone():%Y-%m-%d %H:%M}"
        rows.append([name, profile.calibration.game.name, f"{profile.calibration.scene.error_mm:.1f} mm", saved])
    if len(rows) > 1:
        show_rows(rows)
    else:
        warn("No calibration has been saved yet.")


def remove(name: str) -> None:
    remove_profile(name)
    say(f'Removed "{name}".')


def _first_seconds(camera: VideoSource) -> tuple[list[Picture], float | None]:
    """Pictures, and the rate at which they came."""
    feed = Feed(camera)
    feed.start()
    try:
        for frame in feed.frames():
            if frame is None or frame.time_s > WARM_UP_S:
                break
        return feed.pictures(), feed.rate_fps
    finally:
        feed.stop()


def _say_saved(path: Path) -> None:
    say(f'Saved as {path}. Use it with --calibration "{path.stem}".')
