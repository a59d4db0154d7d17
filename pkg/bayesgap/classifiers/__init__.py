"""The families, as scikit-learn estimators. `FAMILIES` has them by their names in a config."""

from collections.abc import Mapping

from bayesgap.classifiers.base import Family

FAMILIES: Mapping[str, type[Family]] = {}

__all__ = ["FAMILIES", "Family"]
