"""Ticks of logarithmic axes, and the row for values of exactly 0."""

from math import ceil, floor, log10

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedFormatter, FixedLocator, LogLocator, MaxNLocator, NullLocator

ZERO_ROW = 0.05
"""Where zeros are drawn, as a share of a logarithmic axis."""
ZERO_BAND = 0.11
"""The share of the axis that is set aside for them."""


def set_log_ticks(axis: Axis, most: int, with_zero: bool) -> None:
    """At most `most` labelled ticks, unless the figure chose its own."""
    axis.set_minor_locator(NullLocator())
    if not isinstance(axis.get_major_locator(), LogLocator):
        return
    low, high = sorted(map(log10, axis.get_view_interval()))
    span = high - low
    ticks, labels = _ticks(low + with_zero * span * (ZERO_BAND + 0.03), high, most)
    if with_zero:
        ticks, labels = [10 ** (low + ZERO_ROW * span), *ticks], ["0", *labels]
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FixedFormatter(labels))


def make_room_for_zero(ax: Axes, name: str) -> None:
    """Extend the axis `name`, "x" or "y", below the data by the band for zeros."""
    low, high = getattr(ax, f"get_{name}lim")()
    getattr(ax, f"set_{name}lim")(low * (low / high) ** (ZERO_BAND / (1 - ZERO_BAND)), high)


def shade_zero_band(ax: Axes, name: str) -> None:
    """Set the band apart, since it is not on the axis's scale."""
    along, across = [0, 1, 1, 0], np.array([0, 0, 1, 1]) * 2 * ZERO_ROW
    corners = (along, across) if name == "y" else (across, along)
    ax.fill(*corners, transform=ax.transAxes, color="#efefef", linewidth=0, zorder=1.8)


def _ticks(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    decades = range(ceil(low - 1e-9), floor(high + 1e-9) + 1)
    if len(decades) >= 3 or (len(decades) == 2 and high - low > 2.2):
        stride = ceil(len(decades) / most)
        powers = [k for k in decades if k % stride == 0]
        return [10.0**k for k in powers], [_scientific(10.0**k) for k in powers]
    for leading in ((1, 2, 5), (1, 3), (1,)):
        ticks = [m * 10.0**k for k in range(floor(low), ceil(high) + 1) for m in leading]
        ticks = [t for t in ticks if low - 1e-9 <= log10(t) <= high + 1e-9]
        if len(ticks) <= most:
            break
    if len(ticks) < 2:
        even = MaxNLocator(min(most, 4) - 1, steps=[1, 2, 5, 10]).tick_values(10**low, 10**high)
        ticks = [float(t) for t in even if 10**low <= t <= 10**high]
    if all(1e-3 <= t < 1e5 for t in ticks):
        return ticks, [f"{t:,.6g}" for t in ticks]
    return ticks, [_scientific(t) for t in ticks]


def _scientific(value: float) -> str:
    leading, power = f"{value:.5e}".split("e")
    factor = "" if float(leading) == 1 else rf"{float(leading):g}{{\times}}"
    return f"${factor}10^{{{int(power)}}}$"
