"""What the board looks like at rest, and what differs from that in a frame: hands, and discs on the move."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Mask
from vision.discs.plan import CELL_MM, POINTS_MM, RADII_MM, PlanView, apart, grown, solid, square
from vision.discs.spotting import Snapshot
from vision.motion.slides import Smear

LEAST_CHANGE = 0.023  # of the wood's brightness; a natural disc differs from the board by little more
LEAST_LEVELS = 3.0  # in a dark picture an encoder moves whole blocks by a level in each plane, and hides the noise
HAND_CHANGE = 0.05
CHANGE_IN_SHADOW = 0.13
NOISE_MULTIPLE = 5.5  # of the change in the quietest third of the surface; an arm and its shadow may cover half
GLEAM = 0.2  # of a disc's contrast: a camera's tone curve treats a disc otherwise than the wood as the light changes
DEEPEST_SHADOW = 0.55  # the share of the light that it leaves
LEAST_DARKNESS = 0.3  # of the wood's brightness, to measure a camera's contrast by
EVEN = 128  # the level that stands for an unchanged light
NARROWEST_SHADOW_MM = 52.0  # wider than a disc
FINGERS_MM = 10.0  # what lies as near as this to a hand is taken for part of it
READY_MM = 80.0  # and a disc that it is about to flick shows within this
BLOB_DISCS = (0.4, 6.0)  # the least and most area of a moving disc: a hard shot is a long smear
FAINTEST_DISC = 0.033  # of the wood's brightness; the blotches of compression are fainter
STILL_S = 4.0  # what has not stirred for so long, and is no hand by the finder, has been put down


@dataclass(frozen=True, eq=False)
class Foreground:
    plan: Array  # in the backdrop's own light
    changed: Mask
    cover: Mask  # changes too large to be discs. The finder would take too long to say of every frame what they are
    shaded: Mask  # those, their shadows, and whatever touches those
    smears: list[Smear]


class BackgroundModel:
    def __init__(self, plan: Array, first: Snapshot, hidden: Mask) -> None:
        """Where discs or hands hide the bare board, the wood round about stands in for it."""
        self._board = first.board
        self._surface = first.board.edge_mm - CELL_MM > RADII_MM
        self._at_rest = plan.copy()
        self._bare = np.where(hidden & self._surface, first.wood, plan)  # the same without discs
        self._leeway = GLEAM * apart(self._at_rest, self._bare)
        self._earlier = plan
        self._stirred_s = np.full(RADII_MM.shape, first.frame.time_s)
        self._probes = (np.flatnonzero(self._surface)[::106, None] + (0, 6)).ravel()
        self._brightness = self._usual(self._bare[0])
        self._dark_probes = 37 * np.argsort(np.where(hidden, np.inf, plan[0]).ravel()[::37])[:120]  # mostly the ditch
        self._darkness = self._below_wood(plan[0].take(self._dark_probes))

    def lift(self, cells: Mask) -> None:
        """What lay here no longer belongs to the board at rest."""
        np.copyto(self._at_rest, self._bare, where=cells)
        self._leeway[cells] = 0

    def foreground(self, plan: Array, view: PlanView) -> Foreground:
        plan, noise = self._relit(plan)
        threshold = max(LEAST_CHANGE * self._brightness, NOISE_MULTIPLE * noise, LEAST_LEVELS)
        differs = solid(apart(plan, self._at_rest) - self._leeway > threshold)
        if not differs.any():
            return Foreground(plan, differs, differs, differs, [])
        shaded = view.cover_among(grown(differs, CELL_MM), self._board, margin_mm=CELL_MM)
        expected, cover, changed = self._at_rest, shaded, differs
        if shaded.any():
            expected = self._at_rest * self._shade(plan)
            # Shadows are never made up for exactly, so only a strong change counts in a hand's shadow.
            change = apart(plan, expected) - self._leeway
            cover = view.cover_among(
                solid(change > max(threshold, HAND_CHANGE * self._brightness)) & shaded, self._board
            )
            changed = (differs & ~shaded) | solid(change > CHANGE_IN_SHADOW * self._brightness) | cover
        free = changed & self._surface & ~grown(cover, FINGERS_MM)
        smears = self._smears(free, plan, expected, view) if free.any() else []
        return Foreground(plan, changed, cover, shaded, smears)

    def settle(self, foreground: Foreground, discs: Mask) -> None:
        """Takes this look for the board at rest, with discs on these cells."""
        clear = ~grown(foreground.shaded, FINGERS_MM) | (discs & ~grown(foreground.cover, FINGERS_MM))
        self._take_in(foreground, clear, discs)

    def drift(self, foreground: Foreground, discs: Mask, now: Snapshot) -> None:
        """Follows the light, wood that comes back into view, the discs in the ditch, and whatever is put down."""
        steady, time_s = apart(foreground.plan, self._earlier) < 2 * LEAST_CHANGE * self._brightness, now.frame.time_s
        self._earlier = foreground.plan
        self._stirred_s[~(steady & foreground.shaded)] = time_s
        wood = np.median(self._bare.reshape(3, -1).take(self._probes, 1), 1)[:, None, None]
        is_uncovered = 2 * apart(foreground.plan, wood) < apart(self._at_rest, wood)
        lasting = steady & np.where(self._surface, is_uncovered, ~foreground.shaded)
        if solid(~discs & (self._stirred_s < time_s - STILL_S)).any():
            self._stirred_s[grown(now.hands, READY_MM)] = time_s
            lasting |= self._stirred_s < time_s - STILL_S / 2
        lasting &= ~discs
        differs = foreground.changed | foreground.shaded
        self._take_in(foreground, np.maximum(lasting & differs, ~grown(differs, FINGERS_MM) * np.float32(0.4)), discs)

    def _take_in(self, foreground: Foreground, shares: Array, discs: Mask) -> None:
        """So much of this look at each cell, and its light everywhere: seams between lights would pass for discs."""
        levels = np.where(foreground.cover, np.uint8(EVEN), self._light_levels(foreground.plan))
        light = cv2.medianBlur(levels, len(square(1.5 * NARROWEST_SHADOW_MM))) / np.float32(EVEN)
        gain = self._brightness / self._usual(self._bare[0] * light)  # or it would wander in the course of hours
        self._at_rest *= light * gain
        self._bare *= light * gain
        self._at_rest += shares * (foreground.plan * gain - self._at_rest)
        np.copyto(self._bare, self._at_rest, where=(shares > 0) & ~discs)
        self._leeway = GLEAM * apart(self._at_rest, self._bare)

    def _usual(self, luma: Array) -> float:
        return max(float(np.median(luma.take(self._probes))), 8.0)

    def _light_levels(self, plan: Array) -> Array:
        return np.asarray(cv2.convertScaleAbs(plan[0] / np.maximum(self._at_rest[0], 1), alpha=EVEN))

    def _relit(self, plan: Array) -> tuple[Array, float]:
        """Undoes flicker and the camera's own changes of exposure, contrast and white balance. Also gives the noise."""
        now, then = (whole.reshape(3, -1).take(self._probes, 1) for whole in (plan, self._at_rest))
        middle = len(self._probes) // 2
        gain = float(np.sort(np.maximum(then[0], 1) / np.maximum(now[0], 1))[middle])
        misses = now * gain - then
        cast = np.sort(misses)[:, middle]
        # A shadow on half the board is no noise, and shows by being alike on both probes of a pair.
        apart_from = misses - cast[:, None], 2 * (misses[:, ::2] - misses[:, 1::2])
        noise = min(np.sort(np.linalg.norm(each, axis=0))[each.shape[1] // 3] for each in apart_from)
        wood, contrast = np.sort(then)[:, middle], self._contrast(plan[0], gain, cast[0])
        relit = plan * (gain * contrast)
        relit -= ((cast + wood) * contrast - wood)[:, None, None]
        return relit, float(noise) * contrast

    def _contrast(self, luma: Array, gain: float, cast: float) -> float:
        """Cameras bend their tone curve too, which leaves the wood as it was and changes all that is dark."""
        ratios = self._darkness / self._below_wood(luma.take(self._dark_probes) * gain - cast)
        return float(np.sort(ratios)[len(ratios) // 2].clip(DEEPEST_SHADOW, 1 / DEEPEST_SHADOW))

    def _below_wood(self, luma: Array) -> Array:
        return np.asarray(np.maximum(self._brightness - luma, LEAST_DARKNESS * self._brightness))

    def _shade(self, plan: Array) -> Array:
        """The light as a share of that at rest, where broad shadows have come or gone."""
        light = self._light_levels(plan)
        for without in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN):  # dark discs, and pale ones
            light = cv2.morphologyEx(light, without, square(NARROWEST_SHADOW_MM))
        return np.asarray(np.clip(light * np.float32(1 / EVEN), DEEPEST_SHADOW, 1 / DEEPEST_SHADOW))

    def _smears(self, free: Mask, plan: Array, expected: Array, view: PlanView) -> list[Smear]:
        # A natural disc shows as a pale top and a dark rim, with no change in between.
        joined = cv2.morphologyEx(free.view(np.uint8), cv2.MORPH_CLOSE, square(3 * CELL_MM))
        count, labels = cv2.connectedComponents(joined)
        everywhere = np.flatnonzero(joined.view(bool))
        parts = labels.ravel()[everywhere]
        found = []
        for label in range(1, count):
            cells = everywhere[parts == label]
            if BLOB_DISCS[0] < len(cells) / view.disc_cells < BLOB_DISCS[1]:
                now, then, bare = (whole.reshape(3, -1).take(cells, 1) for whole in (plan, expected, self._bare))
                weights = np.square(now - then).sum(0) ** 0.25 + 1e-6
                contrast = (now - then).sum(1) / max(np.median(bare[0]), 8) / view.disc_cells
                found.append(Smear(complex(weights @ POINTS_MM.ravel()[cells] / weights.sum()), contrast))
        return [smear for smear in found if np.linalg.norm(smear.contrast) > FAINTEST_DISC]
