"""A data file's rows as the population."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike

import numpy as np

from bayesgap._types import Array
from bayesgap.distributions.atoms import Atoms
from bayesgap.distributions.reading import read_table
from bayesgap.distributions.reading.sheet import Column, Columns
from bayesgap.errors import InputError, unknown


@dataclass(frozen=True)
class _Model:
    description: str
    eta: Callable[[Array, Array], Array]
    bayes_degree: int | None = None


def _logistic_eta(X: Array, y: Array) -> Array:
    from sklearn.linear_model import LogisticRegression

    # The penalty keeps η inside (0, 1) where the classes are separable.
    model = LogisticRegression(C=1.0, solver="newton-cholesky", tol=1e-12)
    Z = _standardised(X)
    return model.fit(Z, y).predict_proba(Z)[:, 1]


def _forest_eta(X: Array, y: Array) -> Array:
    from sklearn.ensemble import RandomForestClassifier

    # Out of bag, since trees that have seen a row mostly repeat its label.
    forest = RandomForestClassifier(200, min_samples_leaf=5, oob_score=True, random_state=0)
    return forest.fit(_standardised(X), y).oob_decision_function_[:, 1]


_MODELS: Mapping[str, _Model] = {
    "logistic": _Model("a logistic regression", _logistic_eta, bayes_degree=1),
    "forest": _Model("a random forest", _forest_eta),
}


class Table(Atoms):
    """X is uniform on the rows of a file, and η is one of its columns or a model of its labels.

    Args:
        path: a file that `read_table` reads. The arguments after `standardise` are its options.
        model: "logistic" or "forest": what is fitted to the labels if `eta` names no column.
        standardise: whether to give each feature mean 0 and variance 1.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        label: Column | None = None,
        *,
        model: str = "logistic",
        standardise: bool = False,
        positive: str | float | None = None,
        eta: Column | None = None,
        drop: Columns | None = None,
        categorical: Columns | None = None,
        numeric: Columns | None = None,
        missing: str | None = None,
        header: bool | None = None,
        skip: int = 0,
        delimiter: str | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
    ) -> None:
        if not isinstance(model, str) or model not in _MODELS:
            raise unknown("model", model, _MODELS)
        if eta is not None and model != "logistic":
            raise InputError("η comes from the column `eta` or from `model`. Give only one.")
        if not isinstance(standardise, bool):
            raise InputError(f"standardise must be true or false, not {standardise!r}.")
        data = read_table(
            path,
            label,
            positive=positive,
            eta=eta,
            drop=drop,
            categorical=categorical,
            numeric=numeric,
            missing=missing,
            header=header,
            skip=skip,
            delimiter=delimiter,
            decimal=decimal,
            encoding=encoding,
        )
        caveats, chance = [], data.eta
        if chance is None:
            assert data.y is not None
            chosen = _MODELS[model]
            chance, self.bayes_degree = chosen.eta(data.X, data.y), chosen.bayes_degree
            caveats.append(
                f"η is {chosen.description} fitted to the file's labels, so the Bayes risk is that "
                "model's and not nature's."
            )
        if data.left_out:
            caveats.append(f"Left out of the file: {'; '.join(data.left_out)}.")
        self.caveat = " ".join(caveats)
        X = _standardised(data.X) if standardise else data.X
        super().__init__(X, np.ones(len(X)), chance)


def _standardised(X: Array) -> Array:
    """A constant column becomes exactly 0, though its mean may be rounded."""
    varies = (X[0] != X).any(axis=0)
    centred = np.where(varies, X - X.mean(axis=0), 0)
    return centred / np.where(varies, centred.std(axis=0), 1)
