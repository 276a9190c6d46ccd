"""CPU time for benchmarks of learning, which does part of its work in other processes."""

import resource
import time


def cpu_seconds():
    """Of this process, and of its children that have ended."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
