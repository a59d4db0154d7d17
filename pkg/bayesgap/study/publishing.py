"""The published study: a copy small enough to commit."""

import re
import shutil
from pathlib import Path

from bayesgap.errors import InputError
from bayesgap.study.provenance import write_provenance
from bayesgap.study.results import load_results
from bayesgap.study.store import write_atomically

MAX_BYTES = 2_000_000


def publish(study: Path, published: Path) -> str:
    """Copy the study's CSV tables, its provenance, and the pictures that the manual shows."""
    provenance = load_results(study).provenance
    tables = [study / "tables" / name for name in provenance["tables"] if name.endswith(".csv")]
    if (size := sum(table.stat().st_size for table in tables)) > MAX_BYTES:
        raise InputError(f"the tables take {size:,} bytes, over the limit of {MAX_BYTES:,}.")
    pictures = [study / "figures" / name for name in _shown(published)]
    if absent := [picture.name for picture in pictures if not picture.is_file()]:
        raise InputError(
            f"the manual shows {', '.join(absent)}, which the study in {study} does not draw. "
            "Publish config/paper.yaml, or change the manual."
        )
    for part in ("tables", "figures"):
        shutil.rmtree(published / part, ignore_errors=True)
    for file in (*tables, *pictures):
        write_atomically(published / file.relative_to(study), file.read_bytes())
    write_provenance(provenance, (published / "tables").iterdir(), published)
    return f"{published} has {len(tables)} tables ({size:,} bytes) and {len(pictures)} pictures."


def _shown(published: Path) -> list[str]:
    project = published.parent.parent
    pages = [*project.glob("README.md"), *project.glob("docs/*.md")]
    text = "".join(page.read_text("utf-8") for page in pages)
    return sorted(set(re.findall(rf"{re.escape(published.name)}/figures/([\w.-]+\.png)", text)))
