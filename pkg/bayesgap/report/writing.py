"""The `report` stage."""

from pathlib import Path

from bayesgap.report.catalogue import printed_tables
from bayesgap.report.manuscript import manuscript
from bayesgap.report.page import page
from bayesgap.study.results import Results
from bayesgap.study.store import write_atomically


def write_report(results: Results, figures: Path, folder: Path) -> list[Path]:
    """Write `report.html` and `manuscript/` into `folder`, and return the files."""
    tables = printed_tables(results)
    files = {folder / "manuscript" / name: tex for name, tex in manuscript(results, tables).items()}
    files[folder / "report.html"] = page(results, tables, figures)
    for path, text in files.items():
        write_atomically(path, text)
    return list(files)
