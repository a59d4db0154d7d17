"""Stamps: the proof that the tables, figures or report in a folder are those of today's study.

A stamp's name hashes all that the stage depends on, and its content lists what the stage wrote.
The old stamp goes before a stage starts and the new one comes last, so no kill leaves a false one.
"""

from collections.abc import Iterable
from pathlib import Path

from bayesgap.study.store import write_atomically


def stamp_path(folder: Path, stage: str, key: str) -> Path:
    return folder / ".current" / f"{stage}-{key}"


def remove_stamps(folder: Path, stage: str) -> None:
    for old in stamp_path(folder, stage, "").parent.glob(f"{stage}-*"):
        old.unlink(missing_ok=True)


def write_stamp(stamp: Path, files: Iterable[Path]) -> None:
    """List `files`, which lie under the folder above the stamp's own."""
    lines = (f"{file.relative_to(stamp.parents[1]).as_posix()}\n" for file in sorted(files))
    write_atomically(stamp, "".join(lines))


def is_current(stamp: Path) -> bool:
    """Whether the stamp is there, with every file that it lists."""
    try:
        listed = stamp.read_text("utf-8").splitlines()
    except FileNotFoundError:
        return False
    return all((stamp.parents[1] / name).exists() for name in listed)
