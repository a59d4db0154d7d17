"""The `evaluate` stage: each fitted model's excess risks, and its class's Rademacher supremum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesgap._types import Array
from bayesgap.study.cells import Cell, Samples
from bayesgap.study.stages.blocks import Block, Job, failure, fill
from bayesgap.study.stages.fit import Fit, estimator_seed, fit_block, fit_path, seeded_and_watched
from bayesgap.study.stages.isolation import LostError, Workers

if TYPE_CHECKING:
    from bayesgap.distributions import Nodes, Sample


@dataclass(frozen=True)
class Measurement:
    """One replicate of one cell. What does not apply, or could not be measured, is NaN."""

    excess_risk: float = nan
    excess_risk_error: float = nan
    surrogate_excess: float = nan
    surrogate_excess_error: float = nan
    empirical_risk: float = nan
    empirical_surrogate: float = nan
    rademacher: float = nan
    objective: float = nan
    gap: float = nan
    candidates: float = nan
    uncertified: bool = False
    failure: str = ""
    warnings: str = ""
    boundary: tuple[Array, ...] = field(default=(), repr=False, compare=False)
    """The fitted boundary's lines, for the first replicate of a problem in the plane."""


class _Replicate:
    """What the classifiers of one replicate share, each part made when it is first needed."""

    def __init__(self, samples: Samples, index: int) -> None:
        self.samples, self.index = samples, index
        self._nodes: dict[int, Nodes] = {}
        self._suprema: dict[str, float] = {}

    @cached_property
    def sample(self) -> "Sample":
        return self.samples.draw(self.index)

    @cached_property
    def signs(self) -> Array:
        """For each distinct row, the sum of the Rademacher signs of its copies."""
        rng = np.random.default_rng(self.samples.seed(self.index, "signs"))
        return 2.0 * rng.binomial(self.sample.counts.astype(np.int64), 0.5) - self.sample.counts

    def nodes(self, size: int) -> "Nodes":
        if size not in self._nodes:
            truth = self.samples.distribution.build()
            self._nodes[size] = truth.nodes(size, self.samples.seed(self.index, "nodes"))
        return self._nodes[size]

    def rademacher(self, cell: Cell, model: Any) -> float:
        """One draw of the Rademacher average: of the scores, or for a 0–1 family of its losses."""
        X, y, signs = self.sample.X, self.sample.y, self.signs
        if model.surrogate is None:
            # Σσ 1{g ≠ y} = (Σσ − Σσ y g) / 2, and the class holds −g with g.
            return (abs(signs.sum()) + model.rademacher_supremum(X, signs * y)) / (2 * cell.n)
        class_of_scores = str([item for item in cell.method.settings.items() if item[0] != "loss"])
        if class_of_scores not in self._suprema:
            self._suprema[class_of_scores] = model.rademacher_supremum(X, signs) / cell.n
        return self._suprema[class_of_scores]


def evaluate_block(block: Block, job: Job) -> dict[Path, list[Measurement]]:
    """The block's measurements, by working file. Fits that have gone missing are made again."""

    def prepare(unfinished: Sequence[Cell]) -> Callable[[Sequence[Cell], int], list[Measurement]]:
        fits = fit_block(Block(tuple(unfinished), block.start), job)

        def replicate(cells: Sequence[Cell], index: int) -> list[Measurement]:
            made = [fits[fit_path(cell, block, job)][index - block.start] for cell in cells]
            return evaluate_replicate(cells, made, index, job.processes)

        return replicate

    return fill(block, lambda cell: evaluation_path(cell, block, job), prepare, job)


def evaluation_path(cell: Cell, block: Block, job: Job) -> Path:
    return job.store.path("evaluate", cell.evaluation_key, block.start)


def evaluate_replicate(
    cells: Sequence[Cell], fits: Sequence[Fit], index: int, processes: Workers
) -> list[Measurement]:
    """One measurement for each of the cells, which share their samples."""
    shared = _Replicate(cells[0].samples, index)

    def one(cell: Cell, fit: Fit) -> Measurement:
        if fit.failure:
            return Measurement(failure=fit.failure, warnings=fit.warnings)
        if not cell.method.foreign:
            return _attempt(cell, fit, shared)
        try:
            return processes.call(_evaluate_estimator, cell, fit, index)
        except LostError as lost:
            return Measurement(failure=f"{lost}, while predicting", warnings=fit.warnings)

    return [one(cell, fit) for cell, fit in zip(cells, fits, strict=True)]


def _evaluate_estimator(cell: Cell, fit: Fit, index: int) -> Measurement:
    with seeded_and_watched(estimator_seed(cell, index) ^ 1) as warned:
        measured = _attempt(cell, fit, _Replicate(cell.samples, index))
    return replace(measured, warnings=" | ".join(filter(None, [fit.warnings, *warned])))


def _attempt(cell: Cell, fit: Fit, shared: _Replicate) -> Measurement:
    try:
        return _measure(cell, fit.model(shared.sample), shared)
    except (Exception, SystemExit) as error:
        return Measurement(failure=failure(error))


def _measure(cell: Cell, model: Any, shared: _Replicate) -> Measurement:
    from bayesgap.losses import sign
    from bayesgap.risk import excess_risks, scores
    from bayesgap.study.stages.boundaries import fitted_boundary

    truth, sample, loss = cell.samples.distribution.build(), shared.sample, cell.method.loss()
    excess, surrogate = excess_risks(
        model, truth, loss, lambda: shared.nodes(cell.experiment.nodes)
    )
    f = scores(model, sample.X, scaled=loss is not None)
    measured = Measurement(
        excess_risk=excess.value,
        excess_risk_error=excess.error,
        surrogate_excess=surrogate.value if surrogate else nan,
        surrogate_excess_error=surrogate.error if surrogate else nan,
        empirical_risk=float(sample.counts @ (sign(f) != sample.y)) / cell.n,
        empirical_surrogate=float(sample.counts @ loss(sample.y * f)) / cell.n if loss else nan,
        boundary=fitted_boundary(model, truth) if shared.index == 0 else (),
    )
    if cell.method.foreign:
        return measured
    return replace(
        measured,
        rademacher=float(shared.rademacher(cell, model)),
        objective=float(model.objective_),
        gap=float(model.gap_),
        candidates=float(getattr(model, "candidates_", nan)),
        uncertified=not model.certified_,
    )
