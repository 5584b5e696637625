"""Training one finder on a stream of examples."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.drawing.chance import Chance
from training.examples.example import Example
from training.network import Finder
from vision.detection.network import peaks_in

REMEMBERED = 2000  # examples; older ones make way for new
PEAK_RATE, RESUMED_RATE = 6e-3, 1.3e-3
WARM_UP = 0.08  # of the training
DOUBTED = (0.06, 0.85)  # the chances of a peak that the finder is not sure of


@dataclass(frozen=True)
class Lesson:
    name: str
    examples: Callable[[Chance, Any], list[Example]]  # from one drawn scene
    loss: Callable[[Tensor, Tensor], Tensor]  # of maps against labels
    inputs: int
    first_guesses: tuple[float, ...]  # for each map
    widths: tuple[int, int, int]
    crop_px: tuple[int, int]
    batch: int
    bump_cells: float | None = None  # the width of the bumps on the first map, if it has bumps
    sideways_channels: tuple[int, ...] = ()  # those that a mirror turns negative
    colour_maps: slice | None = None  # those that change with the colours of the input


class Learner:
    def __init__(self, lesson: Lesson, seed: int) -> None:
        torch.manual_seed(seed)
        self.lesson = lesson
        self.finder = Finder(lesson.inputs, lesson.first_guesses, lesson.widths).to(memory_format=torch.channels_last)
        self._losses: deque[float] = deque(maxlen=300)
        self._seen, self._steps, self._peak_rate = 0, 0, PEAK_RATE
        self._chance = Chance(seed)
        self._examples: deque[Example] = deque(maxlen=REMEMBERED)
        self._unread: deque[Example] = deque(maxlen=REMEMBERED)
        self._doubts: deque[Example] = deque(maxlen=REMEMBERED)
        self._optimiser = torch.optim.AdamW(self.finder.parameters(), weight_decay=0.04, fused=True)

    def __str__(self) -> str:
        loss = sum(self._losses) / max(len(self._losses), 1)
        return f"{self.lesson.name} {self._seen} examples, {self._steps} steps, loss {loss:.3f}"

    def see(self, examples: list[Example]) -> None:
        # Copies, since each tensor from a loader holds a file open.
        examples = [Example(*(np.asarray(part).copy() for part in each)) for each in examples]
        self._examples += examples
        self._unread += examples
        self._seen += len(examples)

    def resume(self, weights: Path) -> None:
        self.finder.load(str(weights), torch.cat([self._batch()[0] for _ in range(10)]))
        self._peak_rate = RESUMED_RATE

    def practise(self, progress: float) -> None:
        """One step. `progress` runs from 0 to 1."""
        self._optimiser.param_groups[0]["lr"] = self._peak_rate * min(progress / WARM_UP, 1 - progress)
        if self.lesson.bump_cells and self._unread:
            self._note_doubts(self._unread.pop(), self.lesson.bump_cells)
        channels, labels = self._batch()
        loss = self.lesson.loss(functional.pixel_shuffle(self.finder(channels), 2), labels)
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        self._losses.append(loss.item())
        self._steps += 1

    def _note_doubts(self, example: Example, bump_cells: float) -> None:
        """What deceives the finder is rare, so it must be sought out.

        Doubts count whether they are right or wrong. Practising only its errors would make the finder's chances untrue.
        """
        maps = functional.pixel_shuffle(self.finder.eval()(torch.from_numpy(example.channels).float()[None]), 2)
        self.finder.train()
        peaks = peaks_in(maps[0, 0].detach().sigmoid().numpy(), bump_cells, DOUBTED[0])
        is_there = example.labels[0][*np.rint(peaks.cells).astype(int).T[::-1]] > 0.3
        if len(cells := peaks.cells[(peaks.chances < DOUBTED[1]) | ~is_there]):
            self._doubts.append(example._replace(interests=cells))

    def _batch(self) -> tuple[Tensor, Tensor]:
        chance, lesson = self._chance, self.lesson
        # A short list of doubts would be learnt by heart.
        doubt_share = len(self._doubts) / (len(self._doubts) + len(self._examples))
        sources = (self._doubts if chance.odds(doubt_share) else self._examples for _ in range(lesson.batch))
        crops = [chance.pick(source).crop(chance, lesson.crop_px) for source in sources]
        channels, labels = (torch.from_numpy(np.stack(part)).float() for part in zip(*crops, strict=True))
        half = lesson.batch // 2
        channels[:half], labels[:half] = channels[:half].flip(-1), labels[:half].flip(-1)
        channels[:half, list(lesson.sideways_channels)] *= -1
        # Another camera would give other contrast and slightly other hues.
        mixing = (
            torch.eye(3) + 0.07 * torch.randn(lesson.batch, 3, 3) * torch.tensor([[1], [0.6], [0.6]])
        ) * torch.exp(0.15 * torch.randn(lesson.batch, 1, 1))
        channels[:, :3] = (mixing @ channels[:, :3].flatten(2)).unflatten(2, lesson.crop_px)
        if maps := lesson.colour_maps:
            labels[:, maps] = torch.einsum("nij,njrc->nirc", mixing, labels[:, maps])
        return channels.contiguous(memory_format=torch.channels_last), labels
