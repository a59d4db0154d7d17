"""Seeds. Each hashes what it is for, so no seed depends on order or on other experiments."""

import hashlib
import json

import numpy as np


def digest(*parts: object) -> str:
    """128 bits that identify JSON-like values, the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def seed_for(*parts: object) -> np.random.SeedSequence:
    """An independent stream for each distinct `parts`."""
    return np.random.SeedSequence(int(digest(*parts), 16))
