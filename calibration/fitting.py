"""Fitting a camera to what was measured in a picture."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import least_squares

from calibration.arrays import Array
from calibration.camera import Camera, Lens

# A view from straight above says nothing of the focal length, so each lens term has a prior.
LOG_FOCAL_SIGMA = 0.5
CENTRE_SIGMA = 0.03  # of the picture's long side; cropped pictures are off centre
BEND_SIGMA = 0.1
OUTLIER_SIGMAS = 2.0
CORNER_SIGMA = 0.003  # of the picture's long side, for points that were placed roughly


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


def refine_camera(
    camera: Camera,
    misses: Callable[[Camera, Array], Array],
    shape: ArrayLike = (),
    shape_sigma: ArrayLike = (),
    *,
    keep_lens: bool = False,
    weight: float | Array = 1.0,
) -> tuple[Camera, Array]:
    """Fits the camera together with the surface's own measures, `shape`, such as a ring's radius.

    `misses` gives each measurement's error in standard deviations. Outliers count for little.
    `shape` is both the first guess and the prior, with `shape_sigma` round it.
    Give a `weight` under 1 when neighbouring measurements err together, so that they do not outvote the priors.
    """
    usual, lens = Lens.ordinary(camera.lens.size), camera.lens
    usual_shape, spread = np.asarray(shape, float), np.asarray(shape_sigma, float)
    distance_mm = float(np.linalg.norm(camera.translation_mm))
    centre_sigma_px = CENTRE_SIGMA * max(lens.size)
    lens_terms = [
        np.log(lens.focal_px / usual.focal_px) / LOG_FOCAL_SIGMA,
        *np.subtract(lens.centre_px, usual.centre_px) / centre_sigma_px,
        lens.bend / BEND_SIGMA,
    ]

    def unpack(terms: Array) -> tuple[Camera, Array]:
        fitted = lens
        if not keep_lens:
            zoom, right, down, bend = terms[6:10].tolist()
            centre = (
                usual.centre_px[0] + right * centre_sigma_px,
                usual.centre_px[1] + down * centre_sigma_px,
            )
            focal_px = usual.focal_px * float(np.exp(np.clip(zoom * LOG_FOCAL_SIGMA, -3, 3)))
            fitted = Lens(lens.size, focal_px, centre, bend * BEND_SIGMA)
        # Distance follows the focal length, so that zooming alone keeps the picture's scale.
        translation = terms[3:6] * distance_mm * (1, 1, fitted.focal_px / lens.focal_px)
        own = terms[len(terms) - len(spread) :]
        return Camera.posed(fitted, terms[:3], translation), usual_shape + own * spread

    def residuals(terms: Array) -> Array:
        return np.concatenate([weight * _softened(np.ravel(misses(*unpack(terms)))), terms[6:]])

    pose = [*camera.rotation, *np.divide(camera.translation_mm, distance_mm)]
    start = np.array([*pose, *([] if keep_lens else lens_terms), *np.zeros(len(spread))])
    return unpack(least_squares(residuals, start, x_scale="jac", ftol=3e-3, max_nfev=30).x)


def _softened(misses: Array) -> Array:
    """Their squares add up to Cauchy's loss. The solver's own `loss` would soften the priors too."""
    return np.asarray(np.sign(misses) * OUTLIER_SIGMAS * np.sqrt(np.log1p((misses / OUTLIER_SIGMAS) ** 2)))
