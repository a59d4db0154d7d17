"""Print the time and peak memory of a fit, at a usual size and at ten times it, as Markdown.

    python benchmarks/scale.py [WORD ...]

Each fit has a fresh process, so that the peak is its own. Only the rows whose names hold every
WORD are run.
"""

import multiprocessing
import resource
import sys
import time

from harness import hardware, markdown_row, two_gaussians
from threadpoolctl import threadpool_limits

LOSSES = ("exponential", "logistic", "hinge")
# Family, its arguments, d, and the usual n.
CASES = [
    ("halfspace", {}, 2, 20_000),
    *(("linear", {"loss": loss, "radius": 0.8}, 10, 100_000) for loss in LOSSES),
    *(("stumps", {"loss": loss, "radius": 3.0}, 10, 10_000) for loss in LOSSES),
    *(("kernel", {"loss": loss, "radius": 5.0, "gamma": 0.5}, 2, 5_000) for loss in LOSSES),
]


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(family: str, arguments: dict, d: int, n: int) -> list[str]:
    from bayesgap.classifiers import FAMILIES

    X, y = two_gaussians(n, d)
    model = FAMILIES[family](**arguments)
    model.fit(X[:2000], y[:2000])  # loads the compiled code
    before = peak_megabytes()
    with threadpool_limits(1):
        start = time.process_time()
        model.fit(X, y)
        seconds = time.process_time() - start
    gap = f"{model.gap_:.0e}" + ("" if model.certified_ else " (not certified)")
    return [f"{seconds:.3g}", f"{before:,.0f}", f"{peak_megabytes():,.0f}", gap]


def main(words: list[str]) -> None:
    print(f"{hardware()}.\n")
    columns = ["problem", "n", "CPU seconds", "peak before the fit, MB", "peak, MB", "gap"]
    print(markdown_row(*columns))
    print(markdown_row(*["---"] * len(columns)))
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for family, arguments, d, usual in CASES:
            name = f"{family}, {arguments.get('loss', '0–1')}, d = {d}"
            if all(word.lower() in name for word in words):
                for n in (usual, 10 * usual):
                    cells = pool.apply(measure, (family, arguments, d, n))
                    print(markdown_row(name, f"{n:,}", *cells), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
