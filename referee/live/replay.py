"""Keeping each live shot's pictures, which soon leave the camera's buffer, and showing them again."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from referee.exports.clip import encoded_clip, frames_of, from_near_by, span_of
from referee.live.replay_buffer import ReplayBuffer
from referee.match.entries import Play
from referee.match.sheet import Call
from referee.storage.clips import find_clip, flag_clip, keep_clip
from referee.storage.matches import StoredMatch
from vision.video.frames import Frame


class Replays:
    def __init__(self) -> None:
        self._latest: tuple[tuple[str, int], ReplayBuffer] | None = None  # which need not wait for the encoder
        self._encoder = ThreadPoolExecutor(1, "clips")

    def keep(self, stored: StoredMatch, buffer: ReplayBuffer) -> None:
        """Call it after each shot, which may flag the one before."""
        moments: list[Call | Play] = [*stored.match.calls[-2:], *stored.match.sheet.questions[-1:]]
        for moment in moments:
            if moment.number == stored.match.next_number - 1:
                self._latest = (stored.key, moment.number), buffer
                self._encoder.submit(_save, stored.key, moment.number, buffer.frames(*span_of(moment)))
            if isinstance(moment, Play) or moment.doubts:
                self._encoder.submit(flag_clip, stored.key, moment.number)

    def of(self, stored: StoredMatch, moment: Call | Play, *, is_whole: bool) -> bytes:
        """The deciding moment of a flagged call is shown from near by."""
        span_s, latest = span_of(moment, is_whole=is_whole), self._latest
        if latest and latest[0] == (stored.key, moment.number) and not find_clip(stored.key, moment.number):
            frames = latest[1].frames(*span_s)
        else:
            self.finish()
            frames = frames_of(stored, moment.number, *span_s)
        if isinstance(moment, Call) and moment.doubts and not is_whole:
            return encoded_clip(from_near_by(frames, moment.shot.camera or stored.match.scene.camera, moment))
        return encoded_clip(frames)

    def finish(self) -> None:
        """Waits until every clip so far is on the disk."""
        self._encoder.submit(lambda: None).result()


def _save(key: str, number: int, frames: Iterator[Frame]) -> None:
    if first := next(frames, None):
        keep_clip(key, number, first.time_s, encoded_clip(chain([first], frames)))
