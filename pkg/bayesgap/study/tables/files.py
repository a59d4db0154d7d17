"""Tables as files, spelled the same on every run."""

import io
from pathlib import Path

import pandas as pd

from bayesgap.study.store import write_atomically

TEXT_COLUMNS = (
    *("experiment", "group", "sweep", "distribution", "caveat", "classifier", "other", "family"),
    *("loss", "settings", "note", "cause", "evidence", "figure", "kind"),
)
"""These stay text when read, though a name be 1, no or NA, or the column empty."""


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV or Parquet, as the suffix says."""
    if path.suffix == ".parquet":
        buffer = io.BytesIO()
        table.to_parquet(buffer, index=False, compression="zstd")
        write_atomically(path, buffer.getvalue())
    else:
        write_atomically(path, table.to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def read_table_file(path: Path) -> pd.DataFrame:
    """A table that `write_table` wrote. An empty number is NaN, and empty text is ""."""
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
    )
    text = [
        c for c in table if c in TEXT_COLUMNS or pd.api.types.is_string_dtype(table[c].dropna())
    ]
    return table.fillna(dict.fromkeys(text, ""))
