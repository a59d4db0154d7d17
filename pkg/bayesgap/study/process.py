"""How a computing process is set up. This module loads no numerical library, as it comes first."""

import gc
import os
import threading
import time

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""A threaded BLAS sums in an order that depends on the number of threads."""
_USUAL = gc.get_threshold()


def collect_rarely() -> None:
    """At its usual pace, the cycle collector takes a fifth of the time that imports do."""
    gc.set_threshold(200_000)


def collect_as_usual() -> None:
    """Once the imports are done, since a cycle may hold a whole sample."""
    if gc.get_threshold() != _USUAL:
        gc.freeze()
        gc.set_threshold(*_USUAL)


def end_with(parent: int) -> None:
    """End this process when `parent` ends, so that `kill -9` leaves nothing running."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
