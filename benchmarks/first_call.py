"""Time one job's first calls in new processes, and print the seconds. Nothing is stored."""

import json
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from common import run_python
from jobs import JOBS

N_PROCESSES = 3
LONG_JOB = 4.0  # seconds. A longer job varies little, so it gets one process.


def write_bytecode() -> None:
    """Do what pip does as it installs, so that no timed call has to compile Python."""
    run_python("-m", "compileall", "-q", Path(find_spec("cart_lit").origin).parent)
    run_python("-c", "import sklearn.ensemble; from cart_lit import CARTClassifier")


def time_in_new_process(name: str, library: str) -> dict[str, float]:
    return json.loads(run_python("jobs.py", name, library).splitlines()[-1])


def time_first_calls(name: str, library: str, n_processes: int) -> dict[str, float]:
    """The median seconds of each of the job's calls."""
    runs = [time_in_new_process(name, library)]
    if sum(runs[0].values()) < LONG_JOB:
        runs += [time_in_new_process(name, library) for _ in range(n_processes - 1)]
    return {call: median(run[call] for run in runs) for call in runs[0]}


def measure_job(name: str, libraries: tuple = (), n_processes: int = N_PROCESSES) -> dict:
    seconds = {}
    for library in libraries or JOBS[name].libraries:
        seconds[library] = time_first_calls(name, library, n_processes)
        calls = ", ".join(f"{call} {s:.4g} s" for call, s in seconds[library].items())
        print(f"{name:34}{library:14}{calls}", flush=True)
    return {"title": JOBS[name].title, "seconds": seconds}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS, metavar="job", help=", ".join(JOBS))
    parser.add_argument("libraries", nargs="*", help="by default, all of the job's")
    parser.add_argument("-n", type=int, default=N_PROCESSES, help="the number of processes")
    given = parser.parse_args()
    if not set(given.libraries) <= set(known := JOBS[given.job].libraries):
        parser.error(f"The libraries of {given.job} are {', '.join(known)}.")
    write_bytecode()
    measure_job(given.job, given.libraries, given.n)


if __name__ == "__main__":
    main()
