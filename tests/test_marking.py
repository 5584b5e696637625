from itertools import combinations

import numpy as np

from referee.surfaces.marking import tag_boxes
from referee.surfaces.surface import Mark


def test_the_tags_of_a_cluster_cover_no_piece_and_no_other_tag():
    marks = [Mark((20.0 + 18 * column, 12.0 + 9 * row), 9.0, "15?") for row in range(3) for column in range(3)]
    tags = tag_boxes(marks, [(34, 16)] * len(marks), (400, 300))
    for one, other in combinations(tags, 2):
        assert (np.minimum(one[1], other[1]) <= np.maximum(one[0], other[0])).any()
    for low, high in tags:
        assert (low >= 0).all()
        assert not any(((low < mark.pixel) & (mark.pixel < high)).all() for mark in marks)
