"""How many jobs to run at once."""

import os
import sys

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
