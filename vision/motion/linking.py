"""Linking the smears of one frame after another into the slides of discs."""

from collections.abc import Sequence

from vision.motion.evidence import Evidence
from vision.motion.slides import FRAME_S, SMEAR_MM, UNSEEN_MM, Slide, Smear, best_pairs, closeness

SEEN_AGAIN = 0.6  # for each frame in which a disc was missed
LEAST_FIT = 0.006


def follow(evidence: Evidence, slides: Sequence[Slide]) -> dict[Smear, float]:
    """Extends each slide with the smears that fit it best, and gives those fits."""
    taken = {}
    for now in evidence.seen:
        # A step much shorter than a frame, as just after a launch, would give a wild velocity.
        due = (each for each in slides if each.times_s[-1] + FRAME_S / 2 < now.time_s)
        under_way = [each for each in due if SEEN_AGAIN**each.missed > LEAST_FIT]
        fits, gains = [], []
        for slide in under_way:
            place_mm, spread_mm = slide.expected(now.time_s, evidence.edge_mm)
            if _has_just_hit(slide, slides, evidence.touching_mm):  # so it may go any way
                place_mm, spread_mm = slide.places_mm[-1], max(spread_mm, UNSEEN_MM)
            fits.append(
                [closeness(abs(s.place_mm - place_mm), spread_mm) * _suit(evidence, s, slide) for s in now.smears]
            )
            # A smear goes to the slide that foresaw it most narrowly.
            gain = SEEN_AGAIN**slide.missed / LEAST_FIT * min(3 * SMEAR_MM / spread_mm, 1)
            gains.append([fit * gain for fit in fits[-1]])
            slide.missed += 1
        for row, column in best_pairs(gains).items():
            under_way[row].extend(now.time_s, now.smears[column].place_mm, evidence.suits[now.smears[column]])
            taken[now.smears[column]] = fits[row][column]
    return taken


def _has_just_hit(slide: Slide, slides: Sequence[Slide], touching_mm: float) -> bool:
    lying_mm = (each.places_mm[0] for each in slides if each is not slide and not each.was_seen)
    return slide.was_seen and any(abs(each - slide.places_mm[-1]) < touching_mm for each in lying_mm)


def _suit(evidence: Evidence, smear: Smear, slide: Slide) -> float:
    """What was there already has not just come from afar."""
    is_afar = abs(smear.place_mm - slide.places_mm[-1]) > evidence.touching_mm
    return 0.0 if is_afar and smear in evidence.standing else evidence.suits[smear][slide.colour]
