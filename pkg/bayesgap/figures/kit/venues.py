"""Each venue's width and type sizes, and the look that all figures share."""

from functools import cache
from typing import Any

from tueplots import figsizes, fontsizes

VENUES = {
    "jmlr": (figsizes.jmlr2001, fontsizes.jmlr2001),
    "neurips": (figsizes.neurips2024, fontsizes.neurips2024),
    "icml": (figsizes.icml2024_full, fontsizes.icml2024),
    "slides": (figsizes.beamer_169, fontsizes.beamer),
}
FONTS = ("STIXGeneral", "DejaVu Sans")
"""All ship with matplotlib. A letter is taken from the first that has it."""
LOOK = {
    "font.family": list(FONTS),
    "mathtext.fontset": "stix",
    "text.hinting": "no_hinting",
    "pdf.fonttype": 42,
    "svg.hashsalt": "bayesgap",
    "figure.dpi": 200,
    "axes.linewidth": 0.6,
    "axes.titlepad": 4,
    "axes.labelpad": 2.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    # A factor above the axis would lie on the title.
    "axes.formatter.limits": (-12, 12),
    "lines.linewidth": 1.0,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0.7,
    "patch.linewidth": 0.6,
    "legend.frameon": False,
    "legend.borderpad": 0.1,
    "legend.borderaxespad": 0.0,
    "legend.labelspacing": 0.3,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "legend.handlelength": 2.4,
    **{f"{axis}tick.major.{key}": 2.5 for axis in "xy" for key in ("size", "pad")},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
}


@cache
def settings_of(venue: str) -> dict[str, Any]:
    """Matplotlib's settings for a venue, to go on top of its defaults."""
    import seaborn as sns

    size, type_sizes = (setting() for setting in VENUES[venue])
    return {
        **sns.axes_style("ticks"),
        **LOOK,
        **type_sizes,
        "figure.figsize": size["figure.figsize"],
        "figure.labelsize": type_sizes["axes.labelsize"],
        # Text inside a panel is the size of the legend's.
        "font.size": type_sizes["legend.fontsize"],
        "axes.titlesize": type_sizes["axes.titlesize"] - 1,
    }
