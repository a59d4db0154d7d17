"""Zhang's inequality (33): every fit's excess risk against its surrogate excess."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bayesgap.figures.kit import GREY, INK, Plot, Sheet, Style, literal, style_of
from bayesgap.figures.kit.cells import pages, shown
from bayesgap.study.results import Results
from bayesgap.study.statistics import ROUNDING

ORDER = 850
LIMITS = {
    "psi": (r"$\psi^{-1}(A - A^*)$", {"color": "#b0b0b0", "linewidth": 2.4, "zorder": 1.6}),
    "c_sharp": (
        "(33) with the sharp $c$",
        {"color": INK, "linewidth": 0.7, "linestyle": (0, (5, 1.5, 1, 1.5))},
    ),
    "c_stated": (
        "(33) with the stated $c$",
        {"color": INK, "linewidth": 0.7, "linestyle": (0, (5, 2))},
    ),
}
WITNESS = {
    "color": INK,
    "marker": "+",
    "markersize": 4.5,
    "markevery": 3,
    "linestyle": "none",
    "zorder": 3,
}
CAPTION = (
    "Excess risk $L - L^*$ against surrogate excess $A - A^*$, with a panel for each loss. Each "
    "small marker is one fitted classifier: the first replicates of every experiment, classifier "
    r"and $n$, and the one that comes closest to Zhang's inequality (33), $L - L^* \leq "
    r"c\,(A - A^*)^{1/s}$. No score function can lie above the grey curve $\psi^{-1}$. The lines "
    "are (33) with the sharp $c$ and, where the notes state one, with theirs. Crosses are "
    r"witnesses, a single atom with $\eta < 1/2$ and $f = 0$, which show that the sharp $c$ cannot "
    "be lowered."
)


def plots(results: Results) -> Iterator[Plot]:
    if any(name not in results for name in ("comparison", "psi", "witnesses", "constants")):
        return
    psi = results["psi"].rename(columns={"t": "excess_risk", "psi": "surrogate_excess"})
    parts = {"fit": results["comparison"], "witness": results["witnesses"], "psi": psi}
    rows = pd.concat([part.assign(kind=kind) for kind, part in parts.items()], ignore_index=True)
    rows = rows.merge(results["constants"][["loss", "s", "c_sharp", "c_stated"]], on="loss")
    order = rows.drop_duplicates("loss").sort_values(["s", "loss"], ascending=[False, True])
    rows["panel"] = rows["loss"].map({loss: i for i, loss in enumerate(order["loss"])})
    for subject, page in pages(rows, most=9):
        cells = results["summary"][results["summary"]["loss"].isin(page["loss"])]
        fits = page.loc[page["kind"] == "fit", ["excess_risk", "surrogate_excess"]]
        zeros = " An excess of 0 is drawn in the shaded strip." * bool(
            (fits <= ROUNDING).any(axis=None)
        )
        title = "Excess risk against surrogate excess"
        yield Plot("comparison", title, CAPTION + zeros, page, _draw, subject, **shown(cells))


def _draw(sheet: Sheet, rows: pd.DataFrame) -> None:
    axes = sheet.panels(rows["panel"].nunique(), log="xy", aspect=1.1, sharey=True)
    for ax, (_, own) in zip(axes, rows.groupby("panel"), strict=True):
        constants = own.iloc[0]
        for family, fits in own[own["kind"] == "fit"].groupby("family"):
            style = style_of(constants["loss"], family)
            look = {"linestyle": "none", "markersize": 2.0, "markeredgewidth": 0.3, "alpha": 0.6}
            sheet.curve(ax, fits["surrogate_excess"], fits["excess_risk"], style=style, **look)
            sheet.key(literal(family), **Style(GREY, style.marker).points)
        witnesses = own[own["kind"] == "witness"]
        ax.plot(witnesses["surrogate_excess"], witnesses["excess_risk"], **WITNESS)
        sheet.key("witness", last=True, **WITNESS | {"markevery": None})
        _draw_limits(sheet, ax, own[own["kind"] == "psi"], constants)
        stated = f", stated {constants['c_stated']:.3g}" * bool(constants["c_stated"] > 0)
        loss = f"{literal(constants['loss'])}, $s$ = {constants['s']:.3g}"
        ax.set_title(f"{loss}\n$c$ = {constants['c_sharp']:.4g}{stated}")
    sheet.label(axes, x="$A - A^*$", y="$L - L^*$")


def _draw_limits(sheet: Sheet, ax: Axes, psi: pd.DataFrame, constants: pd.Series) -> None:
    """They run off the panel, whose extent is that of the points."""
    psi, ends = psi[psi["surrogate_excess"] > 0], np.array([ROUNDING / 100, 1e6])
    lines = {"psi": (psi["surrogate_excess"], psi["excess_risk"])}
    for column in ("c_sharp", "c_stated"):
        if constants[column] > 0:
            lines[column] = ends, constants[column] * ends ** (1 / constants["s"])
    for name, (x, y) in lines.items():
        label, look = LIMITS[name]
        ax.add_artist(Line2D(x, y, **look))
        sheet.key(label, last=True, **look)
