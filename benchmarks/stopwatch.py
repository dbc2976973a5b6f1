"""`python -S stopwatch.py FILE COMMAND...` writes to FILE the command's seconds, the CPU seconds of all its
processes, and the KiB of the largest.

A child's peak memory starts from its parent's, so the parent has to be a process as small as this one.
"""

import contextlib
import ctypes
import os
import resource
import sys
import time

PR_SET_CHILD_SUBREAPER = 36

if sys.platform == "linux":  # The engine never waits for its plugins, which count only if they are adopted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
file, *command = sys.argv[1:]
started = time.perf_counter()
_, status = os.waitpid(os.posix_spawnp(command[0], command, os.environ), 0)
seconds = time.perf_counter() - started
with contextlib.suppress(ChildProcessError):
    while True:
        os.wait()
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
figures = f"{seconds} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}"
os.write(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), figures.encode())
sys.exit(status != 0)
