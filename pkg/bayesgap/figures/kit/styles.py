"""The visual language: a loss is a colour and a filling, and a family is a marker's shape.

The notes' three losses have colours from a palette for colour-blind readers. The filling says
the same as the colour, so nothing is lost in greyscale.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.colors import to_hex

from bayesgap.study.seeds import digest

Look = dict[str, Any]
"""Keyword arguments of a line."""

INK = "#222222"
GREY = "#8c8c8c"
LOSSES = {
    "logistic": ("#0072b2", "full"),
    "exponential": ("#d55e00", "none"),
    "hinge": ("#009e73", "left"),
    "zero-one": (INK, "bottom"),
    "squared": ("#cc79a7", "right"),
    "squared_hinge": ("#e69f00", "top"),
    "modified_huber": ("#56b4e9", "none"),
    "smoothed_hinge": ("#999933", "left"),
    "smoothed_hinge_centred": ("#117733", "right"),
    "arc_x4": ("#882255", "full"),
    "dwd": ("#332288", "top"),
}
OTHER_LOSSES = (
    ("#aa4499", "full"),
    ("#8c510a", "none"),
    ("#44aaaa", "bottom"),
    ("#cc6677", "top"),
    ("#6a5acd", "left"),
    ("#667788", "right"),
)
FAMILIES = {
    "linear": "o",
    "stumps": "s",
    "kernel": "D",
    "svm": ">",
    "halfspace": "^",
    "dictionary": "v",
}
OTHER_FAMILIES = ("X", "P", "<", "d", "p", "*")
DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.2, 2.2), (4, 1, 1, 1, 1, 1), (8, 1.5))


@dataclass(frozen=True)
class Style:
    """How one series looks."""

    color: str = INK
    marker: str = "o"
    fill: str = "full"
    dashes: tuple[float, ...] = ()

    @property
    def points(self) -> Look:
        """Arguments to `Axes.plot` for markers alone."""
        return {
            "color": self.color,
            "marker": self.marker,
            "fillstyle": "full" if self.fill == "none" else self.fill,
            "markerfacecolor": "white" if self.fill == "none" else self.color,
            "markerfacecoloralt": "white",
            "linestyle": "none",
        }

    @property
    def line(self) -> Look:
        """Arguments to `Axes.plot` for markers joined by a line."""
        return self.points | {"linestyle": (0, self.dashes) if self.dashes else "-"}


def style_of(loss: str = "zero-one", family: str = "linear") -> Style:
    """The style of a loss and a family, as tables spell them, in every figure of every study."""
    color, fill = LOSSES.get(loss) or OTHER_LOSSES[_drawn(loss or family, len(OTHER_LOSSES))]
    return Style(
        color, FAMILIES.get(family) or OTHER_FAMILIES[_drawn(family, len(OTHER_FAMILIES))], fill
    )


def styles_of(rows: pd.DataFrame) -> dict[str, Style]:
    """A style for each `classifier` of rows that have a `loss` and a `family`.

    Classifiers that would look alike, as those of a sweep do, get different dashes, and if there
    are three or more in one experiment, shades of their colour from light to dark.
    """
    alike, together = defaultdict(list), Counter[tuple[Style, str]]()
    for row in rows.drop_duplicates("classifier").itertuples():
        alike[style := style_of(row.loss, row.family)].append(row.classifier)
        together[style, getattr(row, "experiment", "")] += 1
    crowded = {style for (style, _), count in together.items() if count >= 3}
    styles = {}
    for style, names in alike.items():
        colors = _shades(style.color, len(names)) if style in crowded else cycle([style.color])
        for name, color, dashes in zip(names, colors, cycle(DASHES)):
            styles[name] = replace(style, color=color, dashes=dashes)
    return styles


def _shades(color: str, count: int) -> list[str]:
    import seaborn as sns

    light, dark = (sns.blend_palette([color, end], 3)[1] for end in ("white", "black"))
    return sns.blend_palette([light, color, dark], count).as_hex()


def series_style(index: int) -> Style:
    """For series that are neither losses nor families, and so share no look with them."""
    color, fill = OTHER_LOSSES[index % len(OTHER_LOSSES)]
    return Style(color, OTHER_FAMILIES[index % len(OTHER_FAMILIES)], fill)


def ramp(count: int) -> list[str]:
    """Colours from light to dark, for the values of an ordered quantity."""
    import seaborn as sns

    return [to_hex(color) for color in sns.color_palette("flare", count)]


def _drawn(name: str, choices: int) -> int:
    return int(digest(name), 16) % choices
