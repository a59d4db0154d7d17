"""The families, as scikit-learn estimators. `FAMILIES` has them by their names in a config."""

from collections.abc import Mapping

from bayesgap.classifiers.base import Family
from bayesgap.classifiers.dictionary import DictionaryERM
from bayesgap.classifiers.halfspace import HalfspaceERM
from bayesgap.classifiers.kernel import KernelERM
from bayesgap.classifiers.linear import LinearERM
from bayesgap.classifiers.stumps import StumpVote
from bayesgap.classifiers.svm import KernelSVM

FAMILIES: Mapping[str, type[Family]] = {
    "halfspace": HalfspaceERM,
    "dictionary": DictionaryERM,
    "linear": LinearERM,
    "stumps": StumpVote,
    "kernel": KernelERM,
    "svm": KernelSVM,
}

__all__ = [
    "FAMILIES",
    "DictionaryERM",
    "Family",
    "HalfspaceERM",
    "KernelERM",
    "KernelSVM",
    "LinearERM",
    "StumpVote",
]
