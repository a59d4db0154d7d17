"""Running a user's estimator in another process, where a hang or a crash costs one replicate."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from bayesgap.study.cells import Cell
from bayesgap.study.process import ONE_THREAD, collect_rarely, end_with

Result = TypeVar("Result")


class LostError(Exception):
    """The worker gave no answer."""


class Workers:
    """Processes, one for each thread that asks.

    joblib's process backend abandons a whole call when one task kills its worker, and cannot time
    a task. So joblib's threads hand each task to a loky process of its own instead.
    """

    def __init__(self) -> None:
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._started: list[Any] = []

    def call(self, function: Callable[..., Result], cell: Cell, *arguments: object) -> Result:
        """`function(cell, *arguments)` in a worker, within the cell's time limit."""
        from joblib.externals.loky import BrokenProcessPool

        # A death counts only if it repeats: the first may be someone else's doing.
        for _ in range(2):
            worker = self._take(cell)
            try:
                result = worker.submit(function, cell, *arguments).result(cell.time_limit)
            except TimeoutError:
                worker.shutdown(kill_workers=True)
                raise LostError(f"over the time limit of {cell.time_limit:g} s") from None
            except BrokenProcessPool:
                worker.shutdown(kill_workers=True)
            else:
                self._idle.put((worker, cell.method))
                return result
        raise LostError("the estimator killed its worker process")

    def _take(self, cell: Cell) -> Any:
        from joblib.externals.loky import ProcessPoolExecutor

        try:
            worker, prepared = self._idle.get_nowait()
        except Empty:
            worker = ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(),), env=_ENV)
            prepared = None
            self._started.append(worker)
        if prepared != cell.method:
            worker.submit(_prepare, cell).result()  # imports do not count against the limit
        return worker

    def close(self) -> None:
        for worker in self._started:
            worker.shutdown(kill_workers=True)


_ENV = {**ONE_THREAD, "PYTHONHASHSEED": "0"}


@contextmanager
def worker_processes() -> Iterator[Workers]:
    """Workers that end with the block. None starts until it is needed."""
    workers = Workers()
    try:
        yield workers
    finally:
        workers.close()


def _prepare(cell: Cell) -> None:
    import bayesgap.risk  # noqa: F401

    cell.method.build()
    cell.samples.distribution.build()


def _follow(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    collect_rarely()
    end_with(parent)
