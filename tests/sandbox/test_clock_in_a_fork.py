import subprocess
import sys

import pytest

FORKS_DURING_A_LOOK = """
import os, signal, sys
from grader.sandbox.clock import clock

with clock._lock:
    if (pid := os.fork()) == 0:
        signal.alarm(30)
        clock.look()
        os._exit(0)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the judge forked")
def test_a_fork_does_not_wait_for_a_thread_that_it_lacks():
    assert subprocess.run([sys.executable, "-c", FORKS_DURING_A_LOOK], timeout=60).returncode == 0
