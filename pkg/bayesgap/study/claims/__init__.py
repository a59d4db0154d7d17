"""The claims. To add one, put a module here that defines a `Claim`: nothing else lists them."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from bayesgap.study.claims.claim import Claim


@cache
def all_claims() -> dict[str, Claim]:
    """Every claim by name, in order."""
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    claims = [v for module in modules for v in vars(module).values() if isinstance(v, Claim)]
    return {claim.name: claim for claim in sorted(claims, key=lambda c: (c.order, c.name))}
