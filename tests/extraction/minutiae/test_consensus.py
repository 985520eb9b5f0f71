import numpy as np

from thenar.extraction.minutiae.consensus import consensus
from thenar.model.minutiae import Minutiae


def minutiae(*rows):
    points = np.array(rows, float).reshape(-1, 3)
    return Minutiae(*points.T, np.ones(len(points)), np.zeros(len(points)))


def test_a_minutia_lies_at_the_mean_of_the_readings_that_show_it():
    readings = [minutiae((13, 10, 0.1)), minutiae((13, 13, 6.2)), minutiae((10, 10, np.pi)), minutiae()]
    found, shown = consensus(minutiae((10, 10, 0), (90, 90, 1)), readings)
    assert found.xy.tolist() == [[12, 11], [90, 90]]
    assert shown.tolist() == [0.5, 0]


def test_one_that_the_mean_lacks_is_added_once_if_half_the_readings_show_it():
    readings = [minutiae((50, 50, 2), (200, 50, 2)), minutiae((53, 50, 2)), minutiae(), minutiae((300, 9, 0))]
    found, shown = consensus(minutiae(), readings)
    assert found.xy.tolist() == [[51, 50]]
    assert shown.tolist() == [0.5]
