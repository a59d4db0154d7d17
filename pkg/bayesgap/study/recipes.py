"""Recipes: small values from which any process can build a distribution or a classifier."""

import inspect
import json
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesgap.errors import InputError, unknown
from bayesgap.study import plugins

if TYPE_CHECKING:
    from bayesgap.distributions import Distribution
    from bayesgap.losses import Loss

# The layers below are imported inside the functions: a job with nothing to compute needs none.


@dataclass(frozen=True)
class Recipe:
    """A config entry with nothing left to work out."""

    entry: str
    """The entry as JSON."""
    folder: Path
    """Where its relative paths and plug-ins are found."""
    identity: str
    """What seeds hash: the settings, with a data file's content in place of its path."""
    code: str
    """The fingerprint of the code that it runs."""
    files: tuple[tuple[Path, str], ...] = ()
    """The user's files that it reads, each with the digest it had when the study was planned."""

    @property
    def settings(self) -> dict[str, Any]:
        return json.loads(self.entry)


@dataclass(frozen=True)
class DistributionRecipe(Recipe):
    def build(self) -> "Distribution":
        """The distribution, shared among callers."""
        return _distribution(self.entry, self.folder, self.identity)


@dataclass(frozen=True)
class ClassifierRecipe(Recipe):
    foreign: bool = False
    """Whether it is a user's estimator, which may hang or crash, and not one of the families."""
    loss_entry: str | None = None
    """The loss that a user's estimator scales its scores for."""

    @property
    def family(self) -> str:
        """The family's name, or a user's `module:Name`."""
        return self.settings["estimator" if self.foreign else "family"]

    def build(self) -> Any:
        """A new, unfitted estimator."""
        if self.foreign:
            return _estimator(self.settings, self.folder)
        arguments = {key: _callable(value, self.folder) for key, value in self.settings.items()}
        return family_class(arguments.pop("family"))(**arguments)

    def loss(self) -> "Loss | None":
        """The loss in which its surrogate excess is measured, if there is one."""
        from bayesgap.losses import get_loss

        if not self.foreign:
            return self.build().surrogate
        return get_loss(_callable(self.loss_entry, self.folder)) if self.loss_entry else None


def family_class(family: object) -> Any:
    """The class of a `family`."""
    from bayesgap.classifiers import FAMILIES

    if not isinstance(family, str) or family not in FAMILIES:
        raise unknown("family", family, FAMILIES)
    return FAMILIES[family]


def distribution_class(kind: object, folder: Path) -> Any:
    """The class of a `kind`, built in or the user's."""
    from bayesgap.distributions import KINDS, Distribution

    if isinstance(kind, str) and kind in KINDS:
        return KINDS[kind]
    if not plugins.is_reference(kind):
        raise unknown("kind", kind, [*KINDS, "module:Class"])
    found = plugins.load(str(kind), folder)
    if not (inspect.isclass(found) and issubclass(found, Distribution)):
        raise InputError(f"{kind} should be a subclass of bayesgap.distributions.Distribution.")
    return found


@lru_cache(maxsize=8)
def _distribution(entry: str, folder: Path, identity: str) -> "Distribution":
    arguments = json.loads(entry)
    made = distribution_class(arguments.pop("kind"), folder)
    if isinstance(arguments.get("base"), dict):
        arguments["base"] = _distribution(json.dumps(arguments["base"]), folder, identity)
    if "path" in arguments:
        arguments["path"] = folder / Path(arguments["path"]).expanduser()
    return made(**arguments)


def _callable(value: Any, folder: Path) -> Any:
    return plugins.load(value, folder) if plugins.is_reference(value) else value


def _estimator(value: Any, folder: Path) -> Any:
    """`value` with every {estimator, params} in it built, as a pipeline's steps need."""
    if isinstance(value, list):
        items = [_estimator(item, folder) for item in value]
        is_step = len(items) > 1 and isinstance(items[0], str) and hasattr(items[1], "fit")
        return tuple(items) if is_step else items
    if not isinstance(value, dict):
        return value
    if not plugins.is_reference(value.get("estimator")):
        return {key: _estimator(inner, folder) for key, inner in value.items()}
    made = plugins.load(value["estimator"], folder)
    params = {key: _estimator(inner, folder) for key, inner in value.get("params", {}).items()}
    if inspect.isclass(made) or not hasattr(made, "fit"):
        return made(**params)
    return deepcopy(made).set_params(**params) if params else deepcopy(made)
