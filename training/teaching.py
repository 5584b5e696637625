"""Running one course from its first scene to its weights."""

import time
from pathlib import Path
from statistics import mean

import cv2
import torch

from training.drawing.chance import Chance
from training.learner import Learner
from training.lessons import COURSES
from vision.detection.network import WEIGHTS

HEAD_START = 100  # scenes that are drawn before any practice


def teach(name: str, share: float, seed: int, folder: Path, *, resume: bool) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    course = COURSES[name]
    scenes = max(round(share * course.scenes), 20)
    learners = [Learner(lesson, scenes, seed) for lesson in course.lessons]
    for number in range(-HEAD_START, scenes):
        scene = course.draw(Chance(seed, HEAD_START + number))
        for learner in learners:
            learner.see(scene)
            if number == 0 and resume:
                learner.resume(WEIGHTS / f"{learner.lesson.name}.onnx")
            if number >= 0:
                learner.practise()
        if number >= 0 and (number + 1) % (scenes // 20) == 0:
            losses = ", ".join(f"{each.lesson.name} {mean(each.losses):.3f}" for each in learners)
            print(f"{name}: {number + 1} of {scenes} in {time.process_time() / 60:.1f} min. Loss: {losses}", flush=True)
    for learner in learners:
        learner.finder.export(str(folder / f"{learner.lesson.name}.onnx"))
