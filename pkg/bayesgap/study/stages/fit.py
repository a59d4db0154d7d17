"""The `fit` stage: every classifier on every replicate's sample."""

import io
import pickle
import random
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cloudpickle
import numpy as np

from bayesgap._types import Array
from bayesgap.errors import InputError
from bayesgap.study.cells import Cell, Samples
from bayesgap.study.plugins import cause
from bayesgap.study.recipes import ClassifierRecipe
from bayesgap.study.stages.blocks import Block, Job, failure, fill
from bayesgap.study.stages.isolation import LostError, Workers

if TYPE_CHECKING:
    from bayesgap.distributions import Sample

MAX_SAMPLE_NUMBERS = 2**28
MAX_EXPANDED_NUMBERS = 2**25


@dataclass(frozen=True)
class Fit:
    """A fitted model, pickled without its sample, or the cause of there being none."""

    pickled: bytes = b""
    failure: str = ""
    warnings: str = ""

    def model(self, sample: "Sample") -> Any:
        return _Unpickler(self.pickled, sample.X).load()


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, X: Array) -> None:
        super().__init__(io.BytesIO(pickled))
        self.X = X

    def persistent_load(self, _: object) -> Array:
        return self.X


class _Pickler(cloudpickle.Pickler):  # since a user's model may hold a lambda
    """Leaves out the sample's features, which the seeds give back."""

    def __init__(self, file: io.BytesIO, X: Array) -> None:
        super().__init__(file, protocol=5)
        self.X = X

    def persistent_id(self, value: object) -> str | None:
        return "X" if value is self.X else None


def fit_block(block: Block, job: Job) -> dict[Path, list[Fit]]:
    """The block's fits, by working file."""

    def replicate(cells: Sequence[Cell], index: int) -> list[Fit]:
        return fit_replicate(cells, index, job.processes)

    return fill(block, lambda cell: fit_path(cell, block, job), lambda _: replicate, job)


def fit_path(cell: Cell, block: Block, job: Job) -> Path:
    return job.store.path("fit", cell.fit_key, block.start)


def fit_replicate(cells: Sequence[Cell], replicate: int, processes: Workers) -> list[Fit]:
    """One fit for each of the cells, which share their samples."""
    sample = None
    fits = []
    for cell in cells:
        if cell.method.foreign:
            try:
                fits.append(processes.call(_fit_estimator, cell, replicate))
            except LostError as lost:
                fits.append(Fit(failure=str(lost)))
        else:
            sample = sample or cell.samples.draw(replicate)
            fits.append(_fit_family(cell, sample))
    return fits


def check_size(samples: Samples, method: ClassifierRecipe) -> None:
    """Refuse a cell whose sample or fit would not fit in memory."""
    truth, n = samples.distribution.build(), samples.n
    rows = n if truth.support is None else min(n, 2 * len(truth.support.X))
    if method.foreign and not _by_weights(method.build(), n, truth.dimension):
        rows = n
    if rows * truth.dimension > MAX_SAMPLE_NUMBERS:
        raise InputError(
            f"a sample of {rows:,} rows of {truth.dimension:,} features is over the limit of "
            f"{MAX_SAMPLE_NUMBERS:,} numbers. Lower sample_sizes."
        )
    if not method.foreign:
        method.build().check_size(rows, truth.dimension)


@contextmanager
def seeded_and_watched(seed: int) -> Iterator[list[str]]:
    """For a user's code in a worker process: seed the global generators, and collect warnings."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (the user's code may draw from it)
    seen: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield seen
    seen.extend(sorted({cause(w.category(str(w.message))) for w in caught}))


def estimator_seed(cell: Cell, replicate: int) -> int:
    return int(cell.samples.seed(replicate, cell.method.identity).generate_state(1)[0])


def _fit_family(cell: Cell, sample: "Sample") -> Fit:
    try:
        model = cell.method.build().fit(sample.X, sample.y, sample_weight=sample.counts)
        return Fit(_pickled(model, sample))
    except Exception as error:
        return Fit(failure=failure(error))


def _fit_estimator(cell: Cell, replicate: int) -> Fit:
    sample, seed = cell.samples.draw(replicate), estimator_seed(cell, replicate)
    with seeded_and_watched(seed) as warned:
        try:
            model = cell.method.build()
            _seed_parts(model, seed)
            _fit_on(model, sample, seed)
            fit = Fit(_pickled(model, sample))
        except (Exception, SystemExit) as error:
            fit = Fit(failure=failure(error))
    return replace(fit, warnings=" | ".join(warned))


def _seed_parts(model: Any, seed: int) -> None:
    """Give each `random_state` that the user left unset, nested ones too, a seed of its own."""
    params = model.get_params() if hasattr(model, "get_params") else {}
    unset = [k for k, v in params.items() if k.rpartition("__")[2] == "random_state" and v is None]
    if unset:
        seeds = np.random.SeedSequence(seed).generate_state(len(unset))
        model.set_params(**dict(zip(sorted(unset), map(int, seeds), strict=True)))


def _fit_on(model: Any, sample: "Sample", seed: int) -> None:
    if len(sample.y) < sample.n and _by_weights(model, sample.n, sample.X.shape[1]):
        model.fit(sample.X.copy(), sample.y.astype(int), sample_weight=sample.counts)
        return
    # A counted sample comes sorted, and an estimator may depend on the order of its rows.
    rows = np.repeat(np.arange(len(sample.y)), sample.counts.astype(int))
    np.random.default_rng(seed).shuffle(rows)
    model.fit(sample.X[rows], sample.y[rows].astype(int))


def _by_weights(model: Any, n: int, dimension: int) -> bool:
    """A last resort: bagging, leaf sizes and folds treat weights unlike repeated rows."""
    from sklearn.utils.validation import has_fit_parameter

    return n * dimension > MAX_EXPANDED_NUMBERS and has_fit_parameter(model, "sample_weight")


def _pickled(model: Any, sample: "Sample") -> bytes:
    file = io.BytesIO()
    _Pickler(file, sample.X).dump(model)
    return file.getvalue()
