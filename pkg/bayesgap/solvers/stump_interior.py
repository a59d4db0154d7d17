"""A vote of stumps under a piecewise-linear loss: an interior point method on generated columns.

With ℓ(z) = maxₖ (aₖz + bₖ) and c = x⁺ − x⁻, the fit is the linear program

    min Σ wᵢtᵢ   subject to   sᵢₖ = tᵢ − aₖ yᵢ(Ac)ᵢ − bₖ ≥ 0,   Σx⁺ + Σx⁻ + x⁰ = radius,   x ≥ 0.

Any multipliers μ ≥ 0 with Σₖ μᵢₖ = wᵢ prove the lower bound Σ μᵢₖbₖ − radius ‖g‖∞, where g = Aᵀv
and vᵢ = yᵢ Σₖ μᵢₖaₖ. The multipliers of x are z± = λ ± g and z⁰ = λ.

Mehrotra's predictor and corrector follow the central path on a working set of stumps. When the
stumps outside it account for most of the gap, the peaks of |g| join. At the end those that tie for
the greatest |g| join too, since only they can have weight in a minimiser. The path ends in the
relative interior of the set of minimisers, and no vertex is sought.
"""

from collections.abc import Iterator

import numpy as np

from bayesgap._compiled import compiled
from bayesgap._types import Array
from bayesgap.losses import Loss
from bayesgap.solvers.certificate import Solution, tolerance
from bayesgap.solvers.l1_quadratic import solve_lower, solve_upper
from bayesgap.solvers.stump_matrix import MAX_TIED, MAX_WORKING, StumpMatrix, correlations, scores

_MAX_ROUNDS = 200
_MAX_STEPS = 80
_NEW = 60  # stumps added at a time, or half as many as there are if that is more


def interior_vote(A: StumpMatrix, y: Array, w: Array, loss: Loss, radius: float) -> Solution:
    """Minimise Σ wᵢ ℓ(yᵢ (Ac)ᵢ) over ‖c‖₁ ≤ radius. The weights w sum to 1."""
    assert loss.pieces is not None
    a, b = (np.array(part, dtype=np.float64) for part in loss.pieces)
    twin, columns = A.twins[0], np.zeros(1, dtype=np.int64)
    size, level, keep = np.abs(A.correlations(w * y)), 0.0, np.ones(1, dtype=bool)
    best, bound, steps, centred = (np.inf, columns, np.zeros(1)), 0.0, 0, False
    if A.width <= _NEW:
        columns = A.distinct(size >= 0)
    for _ in range(_MAX_ROUNDS):
        if not centred:
            room = min(max(_NEW, len(columns) // 2, len(A.starts)), MAX_WORKING - len(columns))
            columns = np.union1d(columns, twin[A.peaks(size, level, columns)[: max(room, 0)]])
        record = best[0]
        for c, objective, v, constant in _central_path(A.select(columns), y, w, a, b, radius):
            steps += 1
            size = np.abs(A.correlations(v))
            inside, outside = size[columns].max(), size.max()
            bound = max(bound, constant - radius * outside)
            if objective < best[0] or objective - bound <= tolerance(objective) / 10:
                best = (objective, columns, c)
            own_gap = objective - max(constant - radius * inside, 0)
            if own_gap <= tolerance(objective) / 10:
                break
            if (
                not centred
                and own_gap < 0.3 * radius * (outside - inside)
                and own_gap < 0.1 * objective
            ):
                break
        if centred:
            break
        if best[0] - bound <= tolerance(best[0]) / 2:
            tied = size >= outside - 1e3 * tolerance(objective) / radius
            tied[columns] = False
            wider = np.union1d(columns, A.distinct(tied))
            if len(wider) == len(columns) or len(wider) > MAX_TIED:
                break
            columns, centred = wider, True
        elif outside <= inside or len(columns) >= MAX_WORKING:
            break
        else:
            level = 1.0 * inside
            # Dropping idle stumps only after real progress rules out a cycle.
            if objective < record - 0.01 * (objective - bound):
                keep = size[columns] >= 0.8 * inside
                keep[0] = True
                columns = columns[keep]

    objective, columns, c = best
    # The path leaves dust on the stumps that no minimiser uses.
    for dust in (1e-6, 1e-8):
        swept = np.where(np.abs(c) > dust * np.abs(c).max(), c, 0)
        reached = float(w @ loss(y * A.select(columns).scores(swept)))
        if reached - bound <= tolerance(reached) / 2:
            c, objective = swept, reached
            break
    coef = np.zeros(A.width)
    coef[columns] = c
    return Solution(coef, objective, max(objective - bound, 0.0), steps)


def _central_path(
    A: StumpMatrix, y: Array, w: Array, a: Array, b: Array, radius: float
) -> Iterator[tuple[Array, float, Array, float]]:
    """After each step: a feasible c, its objective, and the v and Σμb of feasible multipliers.

    `primal` holds s, x⁺, x⁻ and x⁰ end to end, and `dual` their multipliers. On the path, their
    products are in proportion to `share`.
    """
    count = 2 * A.width + 1
    slack = b.max() - b + max(b.max(), np.abs(a).max())
    mu = np.outer(1 / slack / (1 / slack).sum(), w)
    g = A.correlations(y * (a @ mu))
    level = 1.5 * np.abs(g).max() + 1.0 * slack.min() / radius
    primal = np.concatenate([np.repeat(slack, len(y)), np.full(count, radius / count)])
    dual = np.concatenate([mu.ravel(), level + g, level - g, [level]])
    share = np.concatenate([np.tile(w, len(a)), np.full(count, 1.0 / count)])
    share /= share.sum()
    f = np.zeros(len(y))
    for _ in range(_MAX_STEPS):
        lean, h = _row_terms(primal, dual, a, len(y))
        U = _factor(A.gram(h), primal[-count:] / dual[-count:])
        if U is None:
            return
        _step(A.last, A.starts, y, a, b, radius, primal, dual, share, lean, U, f, g)
        c, f, objective, v, constant = _point(A.last, A.starts, y, w, a, b, radius, primal, dual)
        if not np.isfinite(objective + constant):
            return
        g = A.correlations(v)
        yield c, objective, v, constant


def _factor(H: Array, ratios: Array) -> Array | None:
    """The Cholesky factor of the normal equations, with the least ridge that rounding allows."""
    width = len(H)
    diagonal, ridge = H.reshape(-1)[:: width + 1], 1e-15 * H[0, 0]
    diagonal += 1 / (ratios[:width] + ratios[width:-1])
    for _ in range(8):
        diagonal += ridge
        try:
            return np.ascontiguousarray(np.linalg.cholesky(H, upper=True))
        except np.linalg.LinAlgError:
            ridge *= 10
    return None


@compiled
def _row_terms(primal: Array, dual: Array, a: Array, n: int) -> tuple[Array, Array]:
    """aₖ − ā and the curvature h = Σₖ dₖ(aₖ − ā)², where ā is the mean of a with weights d = μ/s."""
    lean, h, d = np.empty((len(a), n)), np.zeros(n), np.empty(len(a))
    for i in range(n):
        total = 0.0
        for k in range(len(a)):
            d[k] = dual[k * n + i] / primal[k * n + i]
            total += d[k]
        for k in range(len(a)):
            difference = 0.0
            for other in range(len(a)):  # term by term, since a[k] − ā would cancel
                difference += d[other] * (a[k] - a[other])
            lean[k, i] = difference / total
            h[i] += d[k] * lean[k, i] ** 2
    return lean, h


@compiled
def _point(
    last: Array,
    starts: Array,
    y: Array,
    w: Array,
    a: Array,
    b: Array,
    radius: float,
    primal: Array,
    dual: Array,
) -> tuple[Array, Array, float, Array, float]:
    """c, Ac, the objective, v and Σμb, with rounding's drift from feasibility taken out."""
    n, width = len(y), starts[-1]
    x, c, norm = primal[len(a) * n :], np.empty(width), 0.0
    for j in range(width):
        c[j] = x[j] - x[width + j]
        norm += abs(c[j])
    for j in range(width):
        c[j] *= radius / max(norm, radius)
    f, v = scores(last, starts, c), np.empty(n)
    objective = constant = 0.0
    for i in range(n):
        value, total, slope, offset = -np.inf, 0.0, 0.0, 0.0
        for k in range(len(a)):
            value, mu = max(value, a[k] * y[i] * f[i] + b[k]), dual[k * n + i]
            total, slope, offset = total + mu, slope + mu * a[k], offset + mu * b[k]
        v[i] = y[i] * slope * (w[i] / total)
        objective += w[i] * value
        constant += offset * (w[i] / total)
    return c, f, objective, v, constant


@compiled
def _step(
    last: Array,
    starts: Array,
    y: Array,
    a: Array,
    b: Array,
    radius: float,
    primal: Array,
    dual: Array,
    share: Array,
    lean: Array,
    U: Array,
    f: Array,
    g: Array,
) -> None:
    """One predictor and one corrector, in place."""
    size, n, width = len(primal), len(y), len(g)
    rows = len(a) * n
    wanted, gap = np.empty(size), 0.0
    for j in range(size):
        wanted[j] = -primal[j] * dual[j]
        gap -= wanted[j]
    for corrector in range(2):
        dp, dd = _direction(last, starts, y, a, radius, primal, dual, lean, U, g, wanted)
        fall_p = fall_d = 1e-300
        for j in range(size):
            fall_p, fall_d = max(fall_p, -dp[j] / primal[j]), max(fall_d, -dd[j] / dual[j])
        reach = 0.99 if corrector else 1.0
        step_p, step_d = min(1.0, reach / fall_p), min(1.0, reach / fall_d)
        if corrector:
            for j in range(size):
                primal[j] += step_p * dp[j]
                dual[j] += step_d * dd[j]
        else:
            predicted = 0.0
            for j in range(size):
                predicted += (primal[j] + step_p * dp[j]) * (dual[j] + step_d * dd[j])
            target = gap * (predicted / gap) ** 3
            for j in range(size):
                wanted[j] += target * share[j] - dp[j] * dd[j]


@compiled
def _direction(
    last: Array,
    starts: Array,
    y: Array,
    a: Array,
    radius: float,
    primal: Array,
    dual: Array,
    lean: Array,
    U: Array,
    g: Array,
    wanted: Array,
) -> tuple[Array, Array]:
    """Newton's step for a `wanted` change in each product of a variable and its multiplier.

    Eliminating the rest leaves (Aᵀ h A + 1/E) Δc + κ Δλ = right and κ·Δc − γ Δλ = −spare, where
    D = x/z, E = D⁺ + D⁻ and κ = (D⁺ − D⁻)/E.
    """
    n, width = len(y), len(g)
    rows, level = len(a) * n, dual[-1]
    dp, dd = np.empty(len(primal)), np.empty(len(primal))
    push, shift = np.empty(n), np.empty(n)
    for i in range(n):
        leaning = plain = total = 0.0
        for k in range(len(a)):
            at = k * n + i
            inverse = 1 / primal[at]
            leaning += lean[k, i] * wanted[at] * inverse
            plain += wanted[at] * inverse
            total += dual[at] * inverse
        push[i], shift[i] = y[i] * leaning, plain / total

    right = correlations(last, starts, push)
    kappa, free = np.empty(width), np.empty(width)
    gamma, spare = primal[-1] / level, wanted[-1] / level + primal[-1] - radius
    for j in range(width):
        p, m = rows + j, rows + width + j
        dd[p], dd[m] = level + g[j] - dual[p], level - g[j] - dual[m]  # drift, to be undone
        up = (wanted[p] - primal[p] * dd[p]) / dual[p]
        um = (wanted[m] - primal[m] * dd[m]) / dual[m]
        Dp, Dm = primal[p] / dual[p], primal[m] / dual[m]
        kappa[j], free[j] = (Dp - Dm) / (Dp + Dm), up - um
        right[j] = free[j] / (Dp + Dm) - right[j]
        gamma += 4 * Dp * Dm / (Dp + Dm)
        spare += 2 * (up * Dm + um * Dp) / (Dp + Dm) + primal[p] + primal[m]
    across = kappa.copy()
    solve_lower(U, right, width)
    solve_lower(U, across, width)
    rise = (np.dot(across, right) + spare) / (np.dot(across, across) + gamma)
    for j in range(width):
        right[j] -= rise * across[j]
    solve_upper(U, right, width)

    dd[-1], dp[-1] = rise, (wanted[-1] - primal[-1] * rise) / level
    for j in range(width):
        p, m = rows + j, rows + width + j
        dg = (free[j] - right[j]) / (primal[p] / dual[p] + primal[m] / dual[m]) - kappa[j] * rise
        dd[p] += rise + dg
        dd[m] += rise - dg
        small, large, sign = (m, p, 1) if kappa[j] > 0 else (p, m, -1)
        dp[small] = (wanted[small] - primal[small] * dd[small]) / dual[small]
        dp[large] = dp[small] + sign * right[j]
    df = scores(last, starts, right)
    for k in range(len(a)):
        for i in range(n):
            at = k * n + i
            dp[at] = shift[i] - lean[k, i] * y[i] * df[i]
            dd[at] = (wanted[at] - dual[at] * dp[at]) / primal[at]
    return dp, dd
