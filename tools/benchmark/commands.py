"""Times whole processes, from start to exit."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

POCH = str(Path(sys.executable).with_name("poch"))
EXAMPLE = ("node", str(Path(__file__).with_name("example.js")))

# A child's peak memory starts from its parent's, so a small process stands between.
_STOPWATCH = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""
_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Run(NamedTuple):
    seconds: float
    megabytes: float
    requests: int = 0


def timed(folder: Path, *command: str, status: int = 0) -> Run:
    """Raises unless the command ends with this status, or its time would mean nothing."""
    stopwatch = [sys.executable, "-S", "-c", _STOPWATCH, *command]
    caching = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # as an installed package has bytecode
    done = subprocess.run(stopwatch, cwd=folder, env=caching, capture_output=True, text=True)
    if done.returncode or done.stdout.split()[-1] != str(status):
        raise RuntimeError(f"`{' '.join(command)}` failed.\n{done.stderr}")
    seconds, peak, _ = done.stdout.split()
    return Run(float(seconds), int(peak) * _BYTES_PER_UNIT / 1e6)


def judged(folder: Path, verb: str, *words: str, poch: str = POCH) -> Run:
    """A run of `poch check` or `poch audit` that passes, with the requests that it reports."""
    report = folder / "report.json"
    run = timed(folder, poch, verb, "--json", str(report), *words)
    return run._replace(requests=json.loads(report.read_bytes())["requests"])


@contextmanager
def serving(kind: str, milliseconds: int) -> Iterator[str]:
    """The URL of the example as a server that is so much later with each answer."""
    command = [*EXAMPLE, kind, str(milliseconds)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()
