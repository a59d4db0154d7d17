"""A wheel carries the workflow, and its commit for `provenance.json`. A checkout needs neither."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKFLOW = ("Snakefile", "workflow", "profiles", "environment.yml")


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        build_data["force_include"] |= {name: f"bayesgap/_workflow/{name}" for name in WORKFLOW}
        if Path(self.root, ".git").exists():
            commit, changes = self._git("rev-parse", "HEAD"), self._git("status", "--short", "pkg")
            self._folder = tempfile.TemporaryDirectory()
            note = Path(self._folder.name, "commit.json")
            note.write_text(json.dumps({"commit": commit, "modified": bool(changes)}))
            build_data["extra_metadata"][str(note)] = note.name

    def _git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.root, text=True).strip()
