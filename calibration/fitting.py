"""Fitting a camera to what was measured in a picture."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from calibration.camera import Camera, Lens

# A view from straight above says nothing of the focal length, so each lens term has a prior.
LOG_FOCAL_SIGMA = 0.5
CENTRE_SIGMA = 0.03  # of the picture's long side; cropped pictures are off centre
BEND_SIGMA = 0.1
OUTLIER_SIGMAS = 2.0
CORNER_SIGMA = 0.003  # of the picture's long side, for points that were placed roughly
POSE_TERMS, LENS_TERMS = 6, 4
MOST_SIGMAS = 6.0  # of a lens term, however wild a step
MOST_STEPS = 30
SETTLED = 3e-3  # the share of the cost that a step must take off to be worth another


def camera_from_points(points_mm: Array, pixels: Array, lens: Lens, height_mm: float = 0.0) -> Camera:
    """A first camera from four or more level points, whose world must turn anticlockwise in the picture.

    The focal length is chosen to fit; the rest of the lens is kept.
    """
    homography, _ = cv2.findHomography(np.asarray(points_mm, float), lens.straighten(pixels))
    if homography is None:
        raise ValueError("the points do not span a plane")
    zooms = np.linspace(-1.2, 1.6, 29)
    focals_px = lens.focal_px * np.exp(zooms)
    poses = _level_poses(homography, focals_px)
    seen = np.column_stack([points_mm, np.ones(len(points_mm))]) @ poses.transpose(0, 2, 1)
    shown = lens.distort(focals_px[:, None, None] * seen[..., :2] / np.maximum(seen[..., 2:], 1.0))
    misses = np.linalg.norm(shown - pixels, axis=-1).mean(1) / (CORNER_SIGMA * max(lens.size))
    best = int(np.argmin(misses**2 + (zooms / LOG_FOCAL_SIGMA) ** 2))
    x_axis, y_axis, origin_mm = poses[best].T
    z_axis = np.cross(x_axis, y_axis)
    rotation = cv2.Rodrigues(np.column_stack([x_axis, y_axis, z_axis]))[0]
    return Camera.posed(replace(lens, focal_px=float(focals_px[best])), rotation, origin_mm - z_axis * height_mm)


def _level_poses(homography: Array, focals_px: Array) -> Array:
    """For each focal length, the plane's x axis, y axis and origin as columns, in the camera's frame."""
    columns = np.sign(homography[2, 2]) * homography / focals_px[:, None, None] ** [[1], [1], [0]]
    left, stretch, right = np.linalg.svd(columns[..., :2], full_matrices=False)
    return np.dstack([left @ right, columns[..., 2] / stretch.mean(1, keepdims=True)])


class Feet(NamedTuple):
    """For each pixel, the nearest point of the line on which it should lie."""

    points_mm: Array  # (pixel, xyz)
    tangents: Array  # (pixel, xy)
    slopes: Array | None = None  # (pixel, xyz, term): how the points move with each term of the shape


def refine_camera(
    camera: Camera,
    pixels: Array,
    sigmas_px: Array | float,
    feet: Callable[[Camera, Array], Feet],
    shape: ArrayLike = (),
    shape_sigma: ArrayLike = (),
    *,
    keep_lens: bool = False,
    weight: float | Array = 1.0,
) -> tuple[Camera, Array]:
    """Fits the camera and the surface's own measures, `shape`, to pixels on its lines. Outliers count for little.

    Misses are in pixels, since in millimetres a lens that magnifies the lines would seem to fit better.
    `shape` is both the first guess and the prior, with `shape_sigma` round it.
    Give a `weight` under 1 when neighbouring measurements err together, so that they do not outvote the priors.
    """
    terms = _Terms(camera, np.asarray(shape, float), np.asarray(shape_sigma, float), keep_lens=keep_lens)
    priors = np.eye(len(terms.start))[POSE_TERMS:]

    def residuals(values: Array) -> tuple[Array, Array]:
        misses_px, slopes = terms.misses_px(values, pixels, feet)
        softened, steepness = _softened(misses_px / sigmas_px)
        slopes *= (weight * steepness / sigmas_px)[:, None]
        return np.concatenate([weight * softened, values[POSE_TERMS:]]), np.vstack([slopes, priors])

    return terms.unpacked(_least_squares(residuals, terms.start))


class _Terms:
    """A camera and a shape as one vector: the pose, then whatever has a prior, in standard deviations from that."""

    def __init__(self, camera: Camera, shape: Array, shape_sigma: Array, *, keep_lens: bool) -> None:
        self._shape, self._shape_sigma, self._keep_lens = shape, shape_sigma, keep_lens
        self._lens, usual = camera.lens, Lens.ordinary(camera.lens.size)
        self._usual_lens = _lens_terms(usual)
        self._lens_sigmas = np.array([LOG_FOCAL_SIGMA, *[CENTRE_SIGMA * max(usual.size)] * 2, BEND_SIGMA])
        lens = [] if keep_lens else (_lens_terms(camera.lens) - self._usual_lens) / self._lens_sigmas
        self.start = np.array([*camera.rotation, *camera.translation_mm, *lens, *np.zeros(len(shape))])

    def unpacked(self, values: Array) -> tuple[Camera, Array]:
        lens = self._lens
        if not self._keep_lens:
            own = values[POSE_TERMS : POSE_TERMS + LENS_TERMS].clip(-MOST_SIGMAS, MOST_SIGMAS)
            log_focal, x, y, bend = (self._usual_lens + own * self._lens_sigmas).tolist()
            lens = Lens(lens.size, math.exp(log_focal), (x, y), bend)
        # Distance follows the focal length, so that zooming alone keeps the picture's scale.
        translation_mm = values[3:POSE_TERMS] * (1, 1, lens.focal_px / self._lens.focal_px)
        shape = self._shape + values[len(values) - len(self._shape) :] * self._shape_sigma
        return Camera.posed(lens, values[:3], translation_mm), shape

    def misses_px(self, values: Array, pixels: Array, feet: Callable[[Camera, Array], Feet]) -> tuple[Array, Array]:
        """How far each pixel is from the picture of its line, and the derivatives of that by the terms."""
        camera, shape = self.unpacked(values)
        lens, (points_mm, tangents, shape_slopes) = camera.lens, feet(camera, shape)
        seen_mm = points_mm @ camera.axes.T + camera.translation_mm
        depths_mm = np.maximum(seen_mm[:, 2:], 1.0)
        rays, ahead = seen_mm[:, :2] / depths_mm, tangents @ camera.axes[:, :2].T
        offsets = lens.focal_px * rays
        by_offset, by_bend = lens.distortion_slopes(offsets)
        along = np.einsum("nij,nj->ni", by_offset, ahead[:, :2] - rays * ahead[:, 2:])
        normals = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-12)

        # The chain rule, from the picture back to the world.
        by_offset = np.einsum("ni,nij->nj", normals, by_offset)
        by_seen = np.column_stack([by_offset, -_dot(by_offset, rays)]) * lens.focal_px / depths_mm
        by_axes = (by_seen[:, :, None] * points_mm[:, None]).reshape(len(pixels), -1)
        slopes = [by_axes @ cv2.Rodrigues(values[:3])[1].T, by_seen * (1, 1, lens.focal_px / self._lens.focal_px)]
        if not self._keep_lens:
            by_zoom = _dot(by_offset, offsets) + by_seen[:, 2] * camera.translation_mm[2]
            slopes.append(np.column_stack([by_zoom, normals, _dot(normals, by_bend)]) * self._lens_sigmas)
        if shape_slopes is not None:
            slopes.append(np.einsum("ni,nij->nj", by_seen @ camera.axes, shape_slopes) * self._shape_sigma)
        return _dot(normals, lens.distort(offsets) - pixels), np.hstack(slopes)


def _lens_terms(lens: Lens) -> Array:
    return np.array([math.log(lens.focal_px), *lens.centre_px, lens.bend])


def _dot(one: Array, other: Array) -> Array:
    return np.asarray(np.einsum("ni,ni->n", one, other))


def _softened(misses: Array) -> tuple[Array, Array]:
    """Values whose squares add up to Cauchy's loss, and their derivatives."""
    squares = np.square(misses / OUTLIER_SIGMAS) + 1e-12
    shrinking = np.sqrt(np.log1p(squares) / squares)
    return misses * shrinking, 1 / (shrinking * (1 + squares))


def _least_squares(residuals: Callable[[Array], tuple[Array, Array]], values: Array) -> Array:
    """By Levenberg and Marquardt. Importing SciPy's solver takes longer than all the fits of a photo."""
    misses, slopes = residuals(values)
    damping = 1e-6
    for _ in range(MOST_STEPS):
        curvature, gradient, cost = slopes.T @ slopes, slopes.T @ misses, misses @ misses
        step = -np.linalg.solve(curvature + damping * np.diag(curvature.diagonal() + 1e-6), gradient)
        new_misses, new_slopes = residuals(values + step)
        gain, promised = cost - new_misses @ new_misses, -step @ (2 * gradient + curvature @ step)
        if gain > 0:
            values, misses, slopes = values + step, new_misses, new_slopes
        if max(gain, promised) < SETTLED * cost:
            break
        damping *= 0.3 if gain > promised / 4 else 10
    return values
