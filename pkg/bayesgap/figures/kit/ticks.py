"""Ticks of logarithmic axes, and the row for values of exactly 0."""

from collections.abc import Iterator, Sequence
from math import ceil, floor, log10

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedFormatter, FixedLocator, LogLocator, MaxNLocator, NullLocator

ZERO_ROW = 0.05
"""Where zeros are drawn, as a share of a logarithmic axis."""
ZERO_BAND = 0.11
"""The share of the axis that is set aside for them."""
MOST_TICKS = 7

Ticks = tuple[list[float], list[str]]


def set_log_ticks(axis: Axis, ems: float, with_zero: bool, preferred: Sequence[float]) -> None:
    """As many ticks as fit along `ems` of type, unless the figure chose its own."""
    axis.set_minor_locator(NullLocator())
    if not isinstance(axis.get_major_locator(), LogLocator):
        return
    low, high = sorted(map(log10, axis.get_view_interval()))
    span = high - low
    for ticks, labels in _choices(low + with_zero * span * (ZERO_BAND + 0.04), high, preferred):
        sizes = np.array([_width(label) if axis.axis_name == "x" else 1.2 for label in labels])  # type: ignore[attr-defined]
        gaps = np.diff(np.log10(ticks)) / span * ems - (sizes[1:] + sizes[:-1]) / 2
        if 0 < len(ticks) <= MOST_TICKS and (gaps > 0.6).all():
            break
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


def _choices(low: float, high: float, preferred: Sequence[float]) -> Iterator[Ticks]:
    """Sets of ticks between 10^low and 10^high, the best first."""

    def within(values: Sequence[float]) -> list[float]:
        return [float(v) for v in values if v > 0 and low - 1e-9 <= log10(v) <= high + 1e-9]

    if len(own := within(preferred)) > 1 and all(float(f"{v:.5g}") == v < 1e5 for v in own):
        yield _written(own)
        if len(own) > 4 or len(own) == 3:
            yield _written(own[::2])
    powers = range(max(floor(low), -307), min(ceil(high), 307) + 1)
    decades = within([10.0**k for k in powers])
    if len(decades) < 3:
        for leading in ((1, 2, 5), (1, 3), (1,)):
            if len(ticks := within([m * 10.0**k for k in powers for m in leading])) > 1:
                yield _written(ticks)
        for bins in (4, 3, 2, 1):
            even = MaxNLocator(bins, steps=[1, 2, 5, 10], min_n_ticks=1)
            yield _written(within(list(even.tick_values(10**low, 10**high))))
    for stride in range(1, len(decades) + 1):
        ticks = [t for t in decades if round(log10(t)) % stride == 0]
        yield ticks, [_scientific(t) for t in ticks]


def _written(ticks: list[float]) -> Ticks:
    is_short = all(1e-4 <= t < 1e5 for t in ticks)
    return ticks, [f"{t:,.6g}" if is_short else _scientific(t) for t in ticks]


def _scientific(value: float) -> str:
    leading, power = f"{value:.5e}".split("e")
    factor = "" if float(leading) == 1 else rf"{float(leading):g}{{\times}}"
    return f"${factor}10^{{{int(power)}}}$"


def _width(label: str) -> float:
    """In ems, a little generously."""
    return (
        0.5 * sum(c in "0123456789-," for c in label) + 0.25 * ("." in label) + ("times" in label)
    )
