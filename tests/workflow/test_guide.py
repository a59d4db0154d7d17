"""The examples of docs/your-own-idea.md, as they are written there."""

import os
import re
import subprocess
import sys
from pathlib import Path

from bayesgap import load_results


def test_the_guide_can_be_followed(project, tmp_path):
    guide = (project / "docs/your-own-idea.md").read_text("utf-8")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    folder, printed = tmp_path, ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL):
        if language == "sh":
            options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
            done = subprocess.run(["sh", "-ec", block], **options)
            assert done.returncode == 0, done.stderr
            folder, printed = tmp_path / "my-study", printed + done.stdout
        else:
            name = "trial.csv" if language == "csv" else block.split()[1]
            (folder / name).write_text(block, "utf-8")

    assert (folder / "psi.png").stat().st_size > 0
    results = load_results(folder / "results/mine")
    assert results.summary.failures.sum() == 0
    slopes = results.rates.query("experiment == 'wave' and quantity == 'excess_risk'")
    slopes = slopes.set_index("classifier").slope
    assert slopes["cubic"] < -0.6 < -0.3 < min(slopes["centroids"], slopes["cubed-hinge"])
    wave = results.summary.query("experiment == 'wave'").set_index("classifier")
    assert wave.surrogate_excess["centroids"].isna().all()
    assert wave.surrogate_excess["cubic"].notna().all()
    assert (wave.bayes_risk_se > 0).all()

    replayed = results.replicates.query("classifier == 'centroids' and n == 200").iloc[0]
    assert repr(float(replayed.excess_risk)) in printed
    for output in ("report.html", "figures/rates-trial.txt", "manuscript/table-summary.tex"):
        assert "nature" in (folder / "results/mine" / output).read_text("utf-8")
