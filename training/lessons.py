"""What each finder is taught, and how its answers are marked."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from training.drawing.boards import draw_board
from training.drawing.chance import Chance
from training.drawing.tables import draw_table
from training.examples.discs import disc_examples
from training.examples.tables import ball_examples, rail_examples
from training.learner import Lesson
from vision.detection import balls, discs, rails

RIM = 3  # cells at a crop's border see too little to be judged


def _map_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy beyond what a perfect answer has, summed for each crop."""
    logits, labels = logits[..., RIM:-RIM, RIM:-RIM], labels[..., RIM:-RIM, RIM:-RIM]
    wanted = labels.clamp(0, 1)
    misses = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return ((misses - functional.binary_cross_entropy(wanted, wanted, reduction="none")) * (labels >= 0)).sum() / len(
        labels
    )


def _weighted_loss(maps: Tensor, labels: Tensor, weights: dict[int, float]) -> Tensor:
    return sum(weight * _map_loss(maps[:, n], labels[:, n]) for n, weight in weights.items())


def _disc_loss(maps: Tensor, labels: Tensor) -> Tensor:
    on_disc = (labels[:, discs.DISC] > 0.3) | (labels[:, discs.SUNK] > 0.5)
    answers, wanted = (each[:, discs.COLOUR].movedim(1, -1)[on_disc] for each in (maps, labels))
    misses = functional.smooth_l1_loss(answers, wanted, reduction="none", beta=0.05) @ torch.tensor([0.06, 0.15, 0.15])
    return _weighted_loss(maps, labels, {discs.DISC: 1.0, discs.SUNK: 0.4, discs.HAND: 0.03}) + misses.sum() / len(maps)


def _line_loss(logits: Tensor, rows: Tensor) -> Tensor:
    """Each column shares its answer between the two rows nearest to the line, or gives it to "nowhere"."""
    logits, rows = logits[..., RIM:-RIM], rows[:, :1, RIM:-RIM]
    wanted = (1 - (torch.arange(logits.shape[1])[:, None] - rows).abs()).clamp(min=0)
    wanted = torch.cat([wanted, 1 - wanted.sum(1, keepdim=True).clamp(max=1)], 1)
    answers = functional.pad(logits, (0, 0, 0, 1)).log_softmax(1)
    return functional.kl_div(answers, wanted, reduction="batchmean")


def _rail_loss(maps: Tensor, labels: Tensor) -> Tensor:
    lines = sum(weight * _line_loss(maps[:, n], labels[:, n]) for n, weight in ((rails.NOSE, 0.2), (rails.EDGE, 0.1)))
    return lines + sum(_map_loss(maps[:, n], labels[:, n]) for n in (rails.DIAMOND, rails.POCKET))


def _ball_loss(maps: Tensor, labels: Tensor) -> Tensor:
    on_ball = labels[:, balls.SIZE] > 0
    answers, wanted = maps.movedim(1, -1)[on_ball], labels.movedim(1, -1)[on_ball]
    kind = functional.cross_entropy(answers[:, balls.FIRST_KIND :], wanted[:, balls.FIRST_KIND].long(), reduction="sum")
    size = functional.smooth_l1_loss(
        answers[:, balls.SIZE], balls.SIZE_GAIN * wanted[:, balls.SIZE].log(), reduction="sum", beta=0.3
    )
    weights = {balls.BALL: 1.0, balls.HIDDEN: 0.3, balls.HAND: 0.015}
    return _weighted_loss(maps, labels, weights) + (0.15 * kind + 0.2 * size) / len(maps)


@dataclass(frozen=True)
class Course:
    """Finders that learn from the same scenes."""

    draw: Callable[[Chance], object]
    lessons: tuple[Lesson, ...]


COURSES = {
    "boards": Course(
        draw_board,
        (
            Lesson(
                "discs",
                disc_examples,
                _disc_loss,
                inputs=7,
                first_guesses=(-4.0, -1.0, -3.0, 0.0, 0.0, 0.0),
                widths=(32, 48, 64),
                crop_px=(96, 96),
                batch=20,
                bump_cells=discs.SIGMA_CELLS,
                sideways_channels=(3,),
                colour_maps=discs.COLOUR,
            ),
        ),
    ),
    "tables": Course(
        draw_table,
        (
            Lesson(
                "rails",
                rail_examples,
                _rail_loss,
                inputs=6,
                first_guesses=(-3.0, -3.0, -5.0, -6.0),
                widths=(24, 40, 56),
                crop_px=(rails.ROWS_PX, 64),
                batch=16,
            ),
            Lesson(
                "balls",
                ball_examples,
                _ball_loss,
                inputs=5,
                first_guesses=(-5.0, -2.5, -2.0, 0.0, 0.0, 0.0, 0.0, 0.0),
                widths=(32, 40, 48),
                crop_px=(64, 64),
                batch=24,
                bump_cells=balls.SIGMA_CELLS,
            ),
        ),
    ),
}
