"""Learning the two colours in play. Shades are shares of the wood's brightness."""

import numpy as np
import pytest

from vision.discs.colours import DiscColours, Shade
from vision.discs.sides import Sorting, appearance

WOOD = np.array([1, -0.16, 0.18])


def shade(*disc):
    return Shade(np.array(disc), WOOD, appearance(np.array(disc), WOOD))


def again(each, number):
    """No two pictures of a disc are quite the same."""
    return shade(*each.disc + 1e-6 * number)


BLACK, RED, WHITE = shade(0.16, -0.02, 0.03), shade(0.62, -0.03, 0.13), shade(1.4, -0.04, 0.02)
NATURAL, SHADED_WHITE, LIKE_THE_WOOD = shade(1.07, -0.15, 0.15), shade(0.8, -0.03, 0.01), shade(1.01, -0.16, 0.17)


def after(*shades):
    palette = DiscColours()
    return palette, [palette.learn([again(each, n)])[0] for n, each in enumerate(shades)]


@pytest.mark.parametrize("pair", [(BLACK, RED), (RED, BLACK), (NATURAL, BLACK), (RED, WHITE)])
def test_the_first_colour_is_0_and_stays_so_however_long_one_side_plays_alone(pair):
    order = [0, 1, 0, *[1] * 50, 0, 1]
    assert after(*(pair[side] for side in order))[1] == order


def test_red_and_black_that_haze_has_brought_near_are_left_in_doubt():
    looks = [appearance(0.65 * each.disc + 0.25 * WOOD, WOOD) for each in (BLACK, RED)]
    assert Sorting.of(looks).is_unsure and not Sorting.of([BLACK.look, RED.look]).is_unsure


def test_a_side_that_a_shadow_founded_goes_to_the_true_second_colour():
    palette, sides = after(WHITE, SHADED_WHITE, WHITE, BLACK, BLACK, WHITE)
    assert (sides, palette.names) == ([0, 1, 0, 1, 1, 0], ("white", "black"))


@pytest.mark.parametrize(("smear", "side"), [((-0.2, 0.04, -0.04), 0), ((0.05, 0, 0), 0), ((-0.9, 0.16, -0.17), 1)])
def test_a_natural_discs_smear_may_be_all_shadow(smear, side):
    suits = after(NATURAL, BLACK)[0].suits(np.array(smear))
    assert (suits[side], suits[1 - side] < 0.5) == (1, True)


@pytest.mark.parametrize(("sides", "could_be"), [((shade(1.15, -0.16, 0.16), BLACK), True), ((RED, BLACK), False)])
def test_a_top_that_is_just_like_the_wood_is_a_disc_only_in_a_natural_set(sides, could_be):
    assert after(*sides)[0].could_be_at_rest(LIKE_THE_WOOD) == could_be


@pytest.mark.parametrize(("other", "may_be"), [(SHADED_WHITE, True), (BLACK, False)])
def test_a_disc_may_be_of_the_other_side_only_if_that_looks_much_alike(other, may_be):
    assert (after(WHITE, other)[0].suits_other(shade(1.2, -0.04, 0.02)) > 0.02) == may_be


@pytest.mark.parametrize("looks", ["RBBWRBRBRB", "BRBRBRWWRBRBR", "RBWRBRB", "BRRWBRB"])
def test_an_odd_look_neither_joins_nor_swaps_two_sides(looks):
    _, sides = after(*({"R": RED, "B": BLACK, "W": WHITE}[each] for each in looks))
    assert all(side == (look != looks[0]) for look, side in zip(looks, sides, strict=True) if look != "W")


def test_two_colours_that_look_alike_part_once_a_second_side_is_known_to_play():
    maroon, sides = shade(0.22, -0.02, 0.05), []
    for has_second in (False, True):
        palette, _ = after(BLACK)
        palette.learn([maroon], has_second=has_second)
        sides.append(palette.learn([BLACK, maroon]))
    assert sides == [[0, 0], [0, 1]]


def test_one_disc_in_two_lights_founds_no_side_and_keeps_its_number():
    palette = DiscColours()
    assert palette.learn([WHITE]) + palette.learn([SHADED_WHITE]) == [0, 1]
    palette.join(WHITE, SHADED_WHITE)
    assert (len(palette.typical), palette.learn([SHADED_WHITE, BLACK])) == (1, [0, 1])


def test_a_picture_that_is_asked_about_again_has_one_say():
    palette, _ = after(BLACK, RED, RED)
    for _ in range(5):
        palette.learn([WHITE])
    assert palette.names == ("black", "red")


def test_a_lone_side_is_0_whichever_look_was_met_first():
    palette = DiscColours()
    palette.learn([SHADED_WHITE, WHITE])
    palette.join(WHITE, SHADED_WHITE)
    assert palette.learn([WHITE]) == [palette.nearest(WHITE)] == [0]


def test_a_fingertip_gives_way_to_two_discs_that_were_seen_to_slide():
    palette = DiscColours()
    palette.learn([shade(0.9, 0.9, -0.6), BLACK, WHITE], has_second=True)
    for each in (BLACK, WHITE):
        palette.join(each, again(each, 1))
    assert sorted(palette.learn([BLACK, WHITE])) == [0, 1]
