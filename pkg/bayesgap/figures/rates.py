"""Excess risk against n: each experiment, and side by side those that attain Theorem 9's rate."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from bayesgap.figures import curves
from bayesgap.figures.kit import Plot, Sheet, literal
from bayesgap.figures.kit.cells import in_panels, labelled, pages, shown
from bayesgap.study.claims.theorem_9 import THEOREM_9_RATE
from bayesgap.study.results import Results

ORDER = 900
RATE_COLUMNS = ["slope", "slope_se", "n_min", "n_max", "guaranteed"]


def plots(results: Results) -> Iterator[Plot]:
    if "summary" not in results or results["summary"].empty:
        return
    cells = curves.with_floors(results["summary"])
    cells = cells.sort_values(["group", "sweep_value"], kind="stable")
    yield from _headline(cells, results)
    for group, own in cells.groupby("group"):
        if own["n"].nunique() == 1 and own["sweep_value"].nunique() > 1:
            continue  # the sweep's own figure shows all of it
        for subject, rows in pages(in_panels(own)[curves.COLUMNS], group):
            quantities = curves.measured(rows)
            what = curves.named(quantities)
            lead = f"Mean {what} against the sample size $n$, in the experiment {literal(group)}."
            title = f"Excess risk against $n$: {literal(subject)}"
            yield _plot(results, rows, quantities, subject, title, lead, group)


def _headline(cells: pd.DataFrame, results: Results) -> Iterator[Plot]:
    if "verdicts" not in results:
        return
    verdicts = results["verdicts"]
    tight = verdicts[
        (verdicts["claim"] == THEOREM_9_RATE.name) & (verdicts["verdict"] == "attained")
    ]
    if tight.empty:
        return
    # Experiments with the same rate are neighbours, the slowest first.
    rates = (
        results["rates"]
        .query("quantity == 'excess_risk'")
        .merge(tight[["experiment", "classifier"]])
    )
    slowest = rates.groupby("experiment")["guaranteed"].max()
    hardest = cells[cells["experiment"].isin(slowest.index)]
    hardest = hardest.sort_values("experiment", key=lambda name: -name.map(slowest), kind="stable")
    lead = (
        "Theorem 9's rate $n^{-1/(2s)}$ cannot be improved. Each panel is an experiment in which "
        "a classifier attains it, and shows the mean excess risk $L - L^*$ against the sample "
        "size $n$."
    )
    for subject, rows in pages(in_panels(hardest)[[*curves.COLUMNS, "bound_sharp"]]):
        title = "Theorem 9's rate is attained"
        yield _plot(results, rows, ["excess_risk"], subject, title, lead, None)


def _plot(
    results: Results,
    rows: pd.DataFrame,
    quantities: list[str],
    subject: str,
    title: str,
    lead: str,
    group: str | None,
) -> Plot:
    delta = results.provenance["config"]["delta"]
    caption = [lead, curves.explanation(rows, quantities, delta)]
    if "rates" in results and rows["n"].nunique() > 1:
        for quantity in quantities:
            rates = results["rates"][results["rates"]["quantity"] == quantity]
            rates = rates.set_index(["experiment", "classifier"])[RATE_COLUMNS].astype(float)
            rows = rows.join(rates.add_prefix(f"{quantity}_"), on=["experiment", "classifier"])
        caption += _on_slopes(rows, quantities)
    draw = partial(_draw, quantities=quantities, group=group)
    return Plot("rates", title, " ".join(caption), rows, draw, subject, **shown(rows))


def _on_slopes(rows: pd.DataFrame, quantities: list[str]) -> list[str]:
    said = []
    if rows["excess_risk_guaranteed"].notna().any():
        surrogate = " (for the surrogate excess, $n^{-1/2}$)" * (len(quantities) > 1)
        said += [
            f"Dotted guides, at an arbitrary height, fall like Theorem 9's $n^{{-1/(2s)}}$"
            f"{surrogate}, which it guarantees when the class holds the best score function."
        ]
    fitted = rows[rows["excess_risk_n_min"].notna()]
    slopes = fitted[[f"{quantity}_slope" for quantity in quantities]]
    if slopes.notna().any(axis=None):
        starts = fitted["excess_risk_n_min"].unique()
        span = (
            f"from $n$ = {starts[0]:,.0f} on"
            if len(starts) == 1
            else "over the range in the data file"
        )
        said += [
            f"Beside a panel are its least-squares slopes {span}, each with the standard error of "
            "its last digits in brackets."
        ]
    if any((rows[q].notna() & rows[f"{q}_slope"].isna()).any() for q in quantities):
        said += ["A curve gets no slope where one of its means cannot be told from 0."]
    return said


def _draw(sheet: Sheet, rows: pd.DataFrame, quantities: list[str], group: str | None) -> None:
    rows, styles = labelled(rows)
    titles = []
    for _, part in rows.groupby("panel"):
        experiment = part["experiment"].iloc[0]
        title = experiment.removeprefix(group or "").strip()
        is_split = rows.loc[rows["experiment"] == experiment, "panel"].nunique() > 1
        if is_split and part["family"].nunique() == 1:
            title = ", ".join(filter(None, [title, part["family"].iloc[0]]))
        titles.append(literal(title))
    curves.draw_panels(
        sheet, rows, styles, x="n", label="$n$", log=True, quantities=quantities, titles=titles
    )
