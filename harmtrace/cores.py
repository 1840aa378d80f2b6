"""How many processes to run at once, and how they end."""

import os
import sys
from threading import Thread

from harmtrace.errors import expect_count

_MOST_PROCESSES = {"win32": 61}  # Windows cannot wait on a larger pool


def job_count(jobs: int | None) -> int:
    """Gives the number that was asked for, or else that of the cores that this process may use."""
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    expect_count("jobs", jobs)
    return jobs


def process_count(jobs: int | None) -> int:
    """Gives the size of a pool of processes for so many jobs."""
    return min(job_count(jobs), _MOST_PROCESSES.get(sys.platform, sys.maxsize))


def end_with_parent() -> None:
    """Makes this worker process end when the one that started it does, even if that one is killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()
