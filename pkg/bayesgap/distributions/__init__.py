"""Distributions whose Bayes risk is known: sampling, η, L*, A*, and nodes to integrate over."""

from collections.abc import Mapping

from bayesgap.distributions.atoms import Atoms
from bayesgap.distributions.base import Distribution
from bayesgap.distributions.gaussian import Gaussian
from bayesgap.distributions.values import Nodes as Nodes
from bayesgap.distributions.values import Sample as Sample
from bayesgap.distributions.worst_case import WorstCase, WorstCaseCube

KINDS: Mapping[str, type[Distribution]] = {
    "atoms": Atoms,
    "gaussian": Gaussian,
    "worst-case": WorstCase,
    "worst-case-cube": WorstCaseCube,
}

__all__ = ["Atoms", "Distribution", "Gaussian", "WorstCase", "WorstCaseCube"]
