"""How often do the 95% intervals hold the exact mean and the exact slope on `worst-case`?

ERM's sign on an atom is that of its majority, so a replicate's excess risk needs only its counts.
That stands in for the fit here, which 2,000 whole studies could not afford; the first lines check
it against real fits. The intervals are the study's own.
"""

import numpy as np
from scipy.stats import binom

from bayesgap import LinearERM, excess_risk
from bayesgap.distributions import WorstCase
from bayesgap.study.statistics import log_log_slope, mean_of, slope_of, too_skewed

TRIALS, REPLICATES = 2000, 100
SIZES = [64, 256, 1024, 4096, 16384, 65536]


def majority_excess(truth: WorstCase, positives: np.ndarray, visits: np.ndarray) -> np.ndarray:
    wrong = (2 * positives >= visits) != (truth.support.eta > 0.5)
    return truth.margin * wrong.mean(axis=-1)


def replicates(truth: WorstCase, n: int, count: int, rng: np.random.Generator) -> np.ndarray:
    visits = rng.multinomial(n, truth.support.weights, size=count)
    return majority_excess(truth, rng.binomial(visits, truth.support.eta), visits)


def exact_mean(truth: WorstCase, n: int) -> float:
    """t (P[the minority wins] + P[tie] / 2), summed over an atom's number of visits."""
    k, p = np.arange(n + 1), (1 + truth.margin) / 2
    loses = (binom.cdf((k - 1) // 2, k, p) + binom.cdf(k // 2, k, p)) / 2
    return truth.margin * float(binom.pmf(k, n, 1 / truth.dimension) @ loses)


def check_against_fits() -> None:
    for n in SIZES:
        truth = WorstCase(n)
        for seed in range(50):
            sample = truth.draw(n, seed)
            model = LinearERM("logistic", 2, False).fit(sample.X, sample.y, sample.counts)
            counted = (sample.counts * (sample.y > 0)) @ sample.X, sample.counts @ sample.X
            assert abs(excess_risk(model, truth).value - majority_excess(truth, *counted)) < 1e-12
    print(f"The majority has the excess risk of the fit in all {50 * len(SIZES)} samples tried.\n")


def row(what: str, covered: list[bool], flagged: list[bool] | None = None) -> None:
    share = np.mean(covered)
    error = np.sqrt(share * (1 - share) / len(covered))
    skewed = "" if flagged is None else f"{np.mean(flagged):.0%}"
    print(f"| {what} | {100 * share:.1f} ± {100 * error:.1f}% | {skewed} |")


def mean_row(what: str, trials: list[np.ndarray], exact: float) -> None:
    means = map(mean_of, trials)
    row(what, [mean.low <= exact <= mean.high for mean in means], list(map(too_skewed, trials)))


def main() -> None:
    check_against_fits()
    print(f"| {TRIALS:,} trials of {REPLICATES} replicates | covered | marked `skewed` |")
    print("|---|---|---|")
    rng, drawn, exact = np.random.default_rng(1), {}, {}
    for n in SIZES:
        truth = WorstCase(n)
        exact[n] = exact_mean(truth, n)
        drawn[n] = [replicates(truth, n, REPLICATES, rng) for _ in range(TRIALS)]
        mean_row(f"mean, n = {n:,}", drawn[n], exact[n])
    slope = log_log_slope(SIZES, np.array(list(exact.values())))
    seeds = np.random.SeedSequence(2)
    found = [slope_of(SIZES, v, seeds.spawn(len(SIZES))) for v in zip(*drawn.values(), strict=True)]
    row(f"slope, exactly {slope:.4f}", [one.low <= slope <= one.high for one in found])

    easy = WorstCase(64, atoms=4, margin=0.6)
    trials = [replicates(easy, 64, REPLICATES, rng) for _ in range(TRIALS)]
    rare = f"{np.mean(np.array(trials) > 0):.0%} of replicates have any excess"
    mean_row(f"a skewed cell: {rare}", trials, exact_mean(easy, 64))


if __name__ == "__main__":
    main()
