"""How wide a board's lines are painted.

Blur makes a thin black line look like a wide grey one. So every width is tried under every blur, and weighed by how
well it gives the profile that was seen. In a soft picture that leaves a wide spread, which is stated.
"""

import numpy as np

from calibration.board.rings import STEP_MM, Tracing

WIDTHS_MM = np.arange(0.8, 4.0, 0.1)
USUAL_WIDTH_MM, WIDTH_SIGMA_MM = 1.9, 0.6
BLURS_PX = np.geomspace(0.35, 2.5, 24)  # standard deviations
TRACING_BLUR_MM = 1.05 * STEP_MM  # it smooths by a step, and centres each profile only to a step
PROFILE_SIGMA = 0.04  # of its depth: no blur is quite Gaussian, and cameras sharpen
STRONGEST_INK = 0.95  # the share of the wood's brightness that a line can take or add
ACROSS = np.linspace(-0.5, 0.5, 17)[1::2]  # places on a line, as shares of its width


def line_width_mm(tracing: Tracing) -> tuple[float, float]:
    """With its standard error, from where the picture is sharpest."""
    found, pixel_mm = tracing.found[:3], tracing.pixel_mm[:3]
    if not found.any():
        return USUAL_WIDTH_MM, WIDTH_SIGMA_MM
    sharp = found & (pixel_mm <= np.median(pixel_mm[found]))
    profiles = tracing.profiles[:3][sharp]
    seen = np.median(profiles / (profiles[:, [0, -1]].mean(1, keepdims=True) + 1), axis=0)
    seen -= seen.mean()

    # Arrays are width × blur × step.
    steps_mm = (np.arange(len(seen)) - len(seen) // 2) * STEP_MM
    blurs_mm = np.hypot(BLURS_PX * pixel_mm[sharp].mean(), TRACING_BLUR_MM)[:, None]
    apart_mm = steps_mm - np.outer(ACROSS, WIDTHS_MM)[..., None, None]
    shapes = (
        np.exp(-0.5 * (apart_mm / blurs_mm) ** 2).mean(0) * WIDTHS_MM[:, None, None] / blurs_mm / np.sqrt(2 * np.pi)
    )
    shapes -= shapes.mean(-1, keepdims=True)
    inks = np.clip(shapes @ seen / np.square(shapes).sum(-1), -STRONGEST_INK, STRONGEST_INK)
    costs = np.square((seen - inks[..., None] * shapes) / (PROFILE_SIGMA * np.ptp(seen) + 1e-6)).sum(-1)
    costs += np.square((WIDTHS_MM[:, None] - USUAL_WIDTH_MM) / WIDTH_SIGMA_MM)
    chances = np.exp((costs.min() - costs) / 2).sum(1)
    width_mm = float(np.average(WIDTHS_MM, weights=chances))
    return width_mm, float(np.sqrt(np.average((WIDTHS_MM - width_mm) ** 2, weights=chances)))
