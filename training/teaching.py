"""Running one course from its first scene to its weights."""

import os
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import cv2
import torch
from torch.utils.data import DataLoader

from training.drawing.chance import Chance
from training.examples.example import Example
from training.learner import Learner
from training.lessons import COURSES
from vision.detection.network import WEIGHTS

HEAD_START = 100  # scenes that are drawn before any practice
REPORTS = 20


@dataclass(frozen=True)
class Scenes:
    """For each number, the examples that each lesson takes from that scene."""

    course: str
    seed: int

    def __len__(self) -> int:
        return 10**9

    def __getitem__(self, number: int) -> list[list[Example]]:
        cv2.setNumThreads(1)
        course, chance = COURSES[self.course], Chance(self.seed, number)
        scene = course.draw(chance)
        return [lesson.examples(chance, scene) for lesson in course.lessons]


def teach(course: str, minutes: float, seed: int, folder: Path, *, resume: bool) -> None:
    """One core practises while another draws."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # which only a process that is spawned reads
    scenes = iter(DataLoader(Scenes(course, seed), batch_size=None, num_workers=1, multiprocessing_context="spawn"))
    learners = [Learner(lesson, seed) for lesson in COURSES[course].lessons]
    _show((next(scenes) for _ in range(HEAD_START)), learners)
    for learner in learners if resume else []:
        learner.resume(WEIGHTS / f"{learner.lesson.name}.onnx")
    began_s, done = time.monotonic(), threading.Event()
    with ThreadPoolExecutor(1) as beside, ExitStack() as at_end:
        at_end.callback(done.set)
        showing = beside.submit(_show, takewhile(lambda _: not done.is_set(), scenes), learners)
        for report in range(1, REPORTS + 1):
            while (progress := (time.monotonic() - began_s) / (60 * minutes)) < report / REPORTS:
                for learner in learners:
                    learner.practise(progress)
            print(f"{report / REPORTS:.0%}:", "; ".join(map(str, learners)), flush=True)
            if showing.done():
                showing.result()  # it ends only if a scene could not be drawn
    for learner in learners:
        learner.finder.export(str(folder / f"{learner.lesson.name}.onnx"))


def _show(scenes: Iterable[list[list[Example]]], learners: list[Learner]) -> None:
    for scene in scenes:
        for learner, examples in zip(learners, scene, strict=True):
            learner.see(examples)
