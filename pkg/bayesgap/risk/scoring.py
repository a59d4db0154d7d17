"""A fitted classifier's real-valued scores, whose sign is its prediction."""

from typing import Any

import numpy as np
from scipy.special import logit

from bayesgap._types import Array
from bayesgap.distributions import Distribution
from bayesgap.errors import InputError

_CHUNK = 2**14  # rows scored at once, which bounds the memory a model needs for them
_CERTAIN = 2.0**-53  # the least distance from 1 at which a probability can be held


def scores(model: Any, X: Array, *, scaled: bool = False) -> Array:
    """f(x) for each row: from `decision_function`, else `predict_proba`, else `predict`.

    Positive scores stand for the second of the model's `classes_`. A probability p gives 2p − 1,
    and a predicted label ±1. With `scaled`, the scores are to go into a loss: p gives its log-odds
    (at most 36.7 in size), and a model that only predicts labels is refused.
    """
    parts = [_scores(model, X[i : i + _CHUNK], scaled) for i in range(0, len(X), _CHUNK)]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def affine_rule(model: Any, truth: Distribution) -> tuple[Array, float] | None:
    """(w, b) if the model's score is w·x + b."""
    if hasattr(model, "affine_rule"):
        return model.affine_rule()
    if not all(hasattr(model, name) for name in ("coef_", "intercept_", "decision_function")):
        return None
    try:
        w, b = np.ravel(model.coef_).astype(float), np.ravel(model.intercept_).astype(float)
    except (TypeError, ValueError):
        return None
    if (len(w), len(b)) != (truth.dimension, 1):
        return None
    # Those names are only a convention, so see that the model really scores by them.
    X = truth.features(256, np.random.default_rng(0))
    rounding = 1e-12 * (np.abs(X) @ np.abs(w) + np.abs(b))
    return (w, float(b[0])) if np.all(np.abs(scores(model, X) - X @ w - b) <= rounding) else None


def _scores(model: Any, X: Array, scaled: bool) -> Array:
    name, X = type(model).__name__, _as_fitted(model, X)
    if hasattr(model, "decision_function"):
        return _checked(f"{name}.decision_function", model.decision_function(X), len(X), 1)[:, 0]
    if hasattr(model, "predict_proba"):
        signs = _signs(_classes(model))
        p = _checked(f"{name}.predict_proba", model.predict_proba(X), len(X), len(signs))
        if p.min() < -1e-6 or p.max() > 1 + 1e-6:
            raise InputError(f"{name}.predict_proba must return probabilities in [0, 1].")
        positive = p @ (signs > 0)
        return logit(np.clip(positive, _CERTAIN, 1 - _CERTAIN)) if scaled else 2 * positive - 1
    if not hasattr(model, "predict"):
        raise InputError(f"{name} needs a decision_function, predict_proba or predict method.")
    if scaled:
        raise InputError(
            f"{name} only predicts labels, so it has no scores to put into a loss. Give it a "
            "decision_function or predict_proba method, or ask for no loss."
        )
    return _predicted_signs(model, X)


def _as_fitted(model: Any, X: Array) -> Any:
    """X as a data frame if the model was fitted on one, since it may pick columns by name."""
    names = getattr(model, "feature_names_in_", None)
    if names is None or len(names) != X.shape[1]:
        return X
    import pandas as pd

    return pd.DataFrame(X, columns=names)


def _predicted_signs(model: Any, X: Array) -> Array:
    name = f"{type(model).__name__}.predict"
    labels = np.asarray(model.predict(X))
    if labels.shape not in ((len(X),), (len(X), 1)):
        raise InputError(f"{name} must return {len(X)} labels, not shape {labels.shape}.")
    labels = labels.ravel()
    classes = _classes(model)
    if not hasattr(model, "classes_") and not np.any(labels == -1):
        classes = np.array([0, 1])
    matches = labels[:, None] == classes
    if not matches.any(axis=1).all():
        stray = labels[~matches.any(axis=1)][:1].tolist()[0]
        raise InputError(
            f"{name} returned {stray!r}, which is not one of the classes {classes.tolist()}. "
            "Predict ±1, or list the two labels in classes_."
        )
    return matches @ _signs(classes)


def _classes(model: Any) -> Array:
    return np.asarray(getattr(model, "classes_", (-1, 1)))


def _signs(classes: Array) -> Array:
    """±1 for each class. A class seen alone keeps its own sign."""
    if len(classes) == 2:
        return np.array([-1.0, 1.0])
    if len(classes) == 1 and classes[0] in (-1, 0, 1):
        return np.array([1.0 if classes[0] == 1 else -1.0])
    raise InputError(
        f"the model has classes {classes.tolist()}, so which is +1 is unknown. Fit it on two."
    )


def _checked(name: str, output: Any, rows: int, columns: int) -> Array:
    try:
        values = np.asarray(output, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must return numbers.") from None
    if values.shape != (rows, columns) and (columns, values.shape) != (1, (rows,)):
        wanted = (rows,) if columns == 1 else (rows, columns)
        raise InputError(f"{name} must return shape {wanted} for two classes, not {values.shape}.")
    if np.isnan(values).any():
        raise InputError(f"{name} returned NaN for {np.isnan(values).sum()} of its values.")
    return values.reshape(rows, columns)
