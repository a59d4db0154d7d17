"""A primal–dual interior point method for a sum of hinges over the unit ball.

    minimise  Σ cᵢξᵢ − q·θ + tau·‖θ‖²   with   ξ ≥ 0,   s = ξ − t + θ·G ≥ 0,   ‖θ‖ ≤ 1.

The multipliers of s and ξ are c·a and c·b, with a + b = 1. The ball is the second-order cone
x = (1, θ), with multiplier z. The central path is

    a·s = b·ξ = μ,    x∘z = μ·κ·e,    2·tau·θ − q − G(c·a) = z₁,

so a hinge of weight 2c behaves exactly as two of weight c. Each iteration is Mehrotra's predictor
and corrector, with Nesterov and Todd's scaling W for the cone. Both solve one k × k system.
"""

import numpy as np

from bayesgap._compiled import compiled, vectorised
from bayesgap._types import Array
from bayesgap.solvers.dense import backward, cholesky, dot, forward, weighted_gram


@vectorised
def interior_point(
    G: Array, t: Array, c: Array, q: Array, constant: float, tau: float, aim: float
) -> tuple[Array, Array, int]:
    """The best θ and the best a seen, and the iterations. `constant` is added to the objective."""
    k, m = G.shape
    total = c.sum()
    kappa = total / min(m, 20)
    theta, z = np.zeros(k), np.zeros(k + 1)
    a, b, s, xi = np.empty(m), np.empty(m), np.empty(m), np.empty(m)
    da, ds, dxi = np.empty(m), np.empty(m), np.empty(m)
    D, u, work, r1, r2 = np.empty(m), np.empty(m), np.empty(m), np.empty(m), np.empty(m)
    start = dot(c, np.abs(t)) / total
    start = start if start > 0 else 1.0
    for i in range(m):
        a[i] = b[i] = 0.5
        s[i], xi[i] = start + max(-t[i], 0.0), start + max(t[i], 0.0)
    z[0] = kappa * start
    best_theta, best_a, upper, lower = theta.copy(), a.copy(), np.inf, -np.inf
    idle = iteration = 0
    for iteration in range(150):  # noqa: B007
        margin = np.dot(theta, G)
        primal = constant - dot(q, theta) + tau * dot(theta, theta)
        dual, mu = constant, 0.0
        for i in range(m):
            work[i] = c[i] * min(a[i], 1.0)
            primal += c[i] * max(t[i] - margin[i], 0.0)
            dual += work[i] * t[i]
            mu += c[i] * (a[i] * s[i] + b[i] * xi[i])
        pull = np.dot(G, work)
        for j in range(k):
            pull[j] += q[j]
        norm = np.sqrt(dot(pull, pull))
        dual -= norm - tau if 2 * tau <= norm else norm**2 / (4 * tau)
        before = upper - lower
        if primal <= upper:
            best_theta, upper = theta.copy(), primal
        if dual > lower:
            best_a, lower = np.minimum(a, 1.0), dual
        mu = (mu + z[0] + dot(theta, z[1:])) / (2 * total + kappa)
        idle = idle + 1 if upper - lower > 0.9 * before and mu * total < 1e-3 * before else 0
        if upper - lower <= aim * abs(upper) + 1e-14 or idle > 3 or not mu > 0:
            break

        x = _lift(1.0, theta)
        w, eta = _scaling(x, z)
        if not 0 < eta < np.inf:
            break
        scaled = _rotate(w, z, eta, 1.0)
        for i in range(m):
            D[i] = a[i] * b[i] / (s[i] * b[i] + xi[i] * a[i])
            work[i] = c[i] * D[i]
        H = weighted_gram(G, work)
        for j in range(k):
            for l in range(k):  # noqa: E741
                H[j, l] += 2 * w[j + 1] * w[l + 1] / eta**2
        L = cholesky(H, 2 * tau + 1 / eta**2)

        target, length = 0.0, 0.0
        cone = np.zeros(k + 1)  # what the corrector adds to the cone's right-hand side
        dx, dz = cone, cone
        for i in range(m):
            r1[i] = r2[i] = 0.0
        for corrector in range(2):
            for i in range(m):
                u[i] = t[i] - margin[i] + r1[i] - r2[i]
                work[i] = c[i] * D[i] * u[i]
            rhs = np.dot(G, work)
            for j in range(k):
                rhs[j] += pull[j] - 2 * tau * theta[j] + cone[j + 1]
            dtheta = backward(L, forward(L, rhs))
            moved = np.dot(dtheta, G)
            for i in range(m):
                da[i] = D[i] * (u[i] - moved[i])
                ds[i] = r1[i] - s[i] - s[i] * da[i] / a[i]
                dxi[i] = r2[i] - xi[i] + xi[i] * da[i] / b[i]
            dx = _lift(0.0, dtheta)
            scaled_dx = _rotate(w, dx, 1 / eta, -1.0)
            dz = _rotate(w, scaled_dx, -1 / eta, -1.0)
            for j in range(k + 1):
                dz[j] += cone[j] - z[j]
            scaled_dz = _rotate(w, dz, eta, 1.0)
            for i in range(m):
                work[i] = max(max(-da[i] / a[i], da[i] / b[i]), max(-ds[i] / s[i], -dxi[i] / xi[i]))
            reach = max(_greatest(work), _reach(scaled, scaled_dx), _reach(scaled, scaled_dz))
            length = 1 / max(reach / 0.99, 1.0)
            if corrector:
                break
            second = dot(dx, dz)
            for i in range(m):
                second += c[i] * da[i] * (ds[i] - dxi[i])
            shrunk = 1 - length + length**2 * second / (2 * total + kappa) / mu
            target = mu * min(max(shrunk, 0.0), 1.0) ** 3
            for i in range(m):
                r1[i] = (target - da[i] * ds[i]) / a[i]
                r2[i] = (target + da[i] * dxi[i]) / b[i]
            cone = _rotate(w, _centre(scaled, scaled_dx, scaled_dz, target * kappa), 1 / eta, -1.0)
        if not length > 0:
            break
        for i in range(m):
            a[i] += length * da[i]
            b[i] -= length * da[i]
            s[i] += length * ds[i]
            xi[i] += length * dxi[i]
        for j in range(k):
            theta[j] += length * dx[j + 1]
        for j in range(k + 1):
            z[j] += length * dz[j]
    return best_theta, best_a, iteration


@compiled
def _greatest(values: Array) -> float:
    greatest = 0.0
    for value in values:
        if value > greatest:
            greatest = value
    return greatest


@compiled
def _lift(first: float, rest: Array) -> Array:
    x = np.empty(len(rest) + 1)
    x[0] = first
    for j in range(len(rest)):
        x[j + 1] = rest[j]
    return x


@compiled
def _size(x: Array) -> float:
    """√(x₀² − ‖x₁‖²)."""
    norm = np.sqrt(dot(x[1:], x[1:]))
    return np.sqrt((x[0] - norm) * (x[0] + norm))


@compiled
def _scaling(x: Array, z: Array) -> tuple[Array, float]:
    """w and η of W = η·(the hyperbolic rotation that takes e to w), for which Wz = W⁻¹x."""
    p, d = _size(x), _size(z)
    twice = np.sqrt(2 + 2 * dot(x, z) / (p * d))
    w = np.empty(len(x))
    for j in range(len(x)):
        w[j] = (x[j] / p + (-z[j] if j else z[j]) / d) / twice
    return w, np.sqrt(p / d)


@compiled
def _rotate(w: Array, x: Array, factor: float, way: float) -> Array:
    """factor · the rotation of x that takes e to w, or its inverse if `way` is −1."""
    inner = way * dot(w[1:], x[1:])
    out = np.empty(len(x))
    out[0] = factor * (w[0] * x[0] + inner)
    for j in range(1, len(x)):
        out[j] = factor * (x[j] + way * (x[0] + inner / (1 + w[0])) * w[j])
    return out


@compiled
def _reach(x: Array, dx: Array) -> float:
    """1 over the longest step along dx that stays in the cone."""
    size = _size(x)
    seen = _rotate(x / size, dx, 1 / size, -1.0)
    return np.sqrt(dot(seen[1:], seen[1:])) - seen[0]


@compiled
def _centre(x: Array, p: Array, d: Array, target: float) -> Array:
    """The y with x∘y = target·e − p∘d, where p∘d = (p·d, p₀d₁ + d₀p₁)."""
    y = np.empty(len(x))
    for j in range(1, len(x)):
        y[j] = -p[0] * d[j] - d[0] * p[j]
    y[0] = (x[0] * (target - dot(p, d)) - dot(x[1:], y[1:])) / _size(x) ** 2
    for j in range(1, len(x)):
        y[j] = (y[j] - y[0] * x[j]) / x[0]
    return y
