from dataclasses import replace

import pytest

from bayesgap.study.config.loading import plan_of
from bayesgap.study.stages.aggregate import collect
from bayesgap.study.stages.blocks import Job
from bayesgap.study.stages.isolation import worker_processes


@pytest.fixture(scope="session")
def measure(tmp_path_factory):
    """Run the stages in this process: measure(experiments=[...], claims=[...]) gives a Run."""

    def run(folder=None, threads=1, **config):
        folder = folder or tmp_path_factory.mktemp("study")
        plan = replace(plan_of({"name": "test", "seed": 1, **config}, folder), results=folder)
        with worker_processes() as processes:
            return collect(plan, Job(plan.store, threads, processes))

    return run
