import numpy as np

from bayesgap.distributions import Gaussian, GaussianMixture
from bayesgap.study.stages.boundaries import bayes_boundary


def test_a_straight_boundary_is_its_two_ends():
    (line,) = bayes_boundary(Gaussian())
    assert line.shape == (2, 2)
    assert np.abs(line.sum(axis=1)).max() < 1e-2


def test_a_round_one_stays_near_its_circle():
    (line,) = bayes_boundary(GaussianMixture([[0, 0], [0, 0]], [1, -1], covariances=[1, 4]))
    radius = np.sqrt(8 * np.log(4) / 3)
    for points in (line, (line[1:] + line[:-1]) / 2):
        assert np.abs(np.linalg.norm(points, axis=1) - radius).max() < 0.03
