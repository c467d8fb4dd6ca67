"""An incremental job over 100 days of logs, to which one day is added."""

import json
import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from typing import Protocol

from cluster_suites import run_to_completion, sandbox
from harness import SORT, Harness, Spec, output_of, print_medians
from local_suites import script

# The job of examples/nightly.
ROLL_UP = script(r"""awk '{ print $3 "\t" $5 }'""", aggregate="sum")

# The same roll-up with the plainest mapper in Python, which costs several times as much.
IN_PYTHON = """import sys
for line in sys.stdin:
    fields = line.split()
    sys.stdout.write(fields[2] + "\\t" + fields[4] + "\\n")
"""
PYTHON_ROLL_UP = script(f"python3 -c '{IN_PYTHON}'", aggregate="sum")
FULL = "full, 101 days"
ADDED = "incremental, one day added"
UNCHANGED = "incremental, nothing changed"
PLAIN = "full, 100 days"
FIRST = "incremental, the first run"


class Site(Protocol):
    """Where the input lies and the jobs run."""

    def add(self, day: Path) -> None: ...

    def run(self, spec: Spec, out: Path) -> float:
        """Returns the job's seconds, and leaves its output in the folder. Jobs with one folder share an output."""

    def remove(self, day: Path, *outs: Path) -> None: ...


class ThisMachine:
    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.input = harness.folder / "days"
        self.input.mkdir()

    def add(self, day: Path) -> None:
        shutil.copy(day, self.input)

    def run(self, spec: Spec, out: Path) -> float:
        return self.harness.kmr(spec | {"output": spec["output"] | {"path": str(out)}}, self.input)(out)

    def remove(self, day: Path, *outs: Path) -> None:
        (self.input / day.name).unlink()
        for out in outs:
            shutil.rmtree(out)


class Sandbox:
    def __init__(self) -> None:
        output_of("mc", "mb", "cluster/benchmark")

    def add(self, day: Path) -> None:
        output_of("mc", "cp", "-q", day, "cluster/benchmark/days/")

    def run(self, spec: Spec, out: Path) -> float:
        name, seconds = run_to_completion(spec, "days", out.name)
        shutil.rmtree(out, ignore_errors=True)
        output_of("mc", "mirror", "-q", f"cluster/benchmark/{out.name}", out)
        output_of("kubectl", "delete", f"mrj/{name}")
        return seconds

    def remove(self, day: Path, *outs: Path) -> None:
        output_of("mc", "rm", f"cluster/benchmark/days/{day.name}")
        output_of("mc", "rm", "-r", "--force", *(f"cluster/benchmark/{out.name}/" for out in outs))


def nights(harness: Harness, site: Site, jobs: dict[str, Spec]) -> None:
    *days, last_day = sorted(harness.data("logs").iterdir())
    for day in days:
        site.add(day)
    for title, spec in jobs.items():
        compare(harness, site, title, spec, last_day)


def compare(harness: Harness, site: Site, title: str, spec: Spec, last_day: Path) -> None:
    before, after, nightly = (harness.folder / name for name in ("before", "after", "nightly"))
    full = spec | {"output": {}}
    incremental = spec | {"incremental": True, "output": {"mode": "replace"}}
    times: dict[str, list[float]] = defaultdict(list)
    answers, bytes_read = {}, {}

    def run(name: str, job: Spec, out: Path) -> None:
        os.sync()  # Nobody pays for writing back the files of the run before.
        times[name].append(site.run(job, out))
        answers[name] = harness.digest(out)
        bytes_read[name] = json.loads((out / "_SUCCESS").read_text())["counters"].get("BYTES_READ", 0)

    for _ in range(harness.options.repeats):
        run(PLAIN, full, before)
        run(FIRST, incremental, nightly)
        site.add(last_day)
        run(ADDED, incremental, nightly)
        run(UNCHANGED, incremental, nightly)
        run(FULL, full, after)
        if not answers[PLAIN] == answers[FIRST] != answers[FULL] == answers[ADDED] == answers[UNCHANGED]:
            sys.exit(f"{title}: the answers must differ by the days alone: {answers}")
        kept = sum(file.stat().st_size for file in nightly.glob("_kmr/kept/*/*"))
        site.remove(last_day, before, after, nightly)

    print_medians(title, {name: times[name] for name in (FULL, ADDED, UNCHANGED)})
    whole = bytes_read[FULL]
    print(f"  with one day added it read {bytes_read[ADDED]:,} bytes of input, {bytes_read[ADDED] / whole:.2%} of all")
    print(f"  the kept outputs have {kept:,} bytes, {kept / whole:.2%} of the input")
    print_medians(f"{title}, from nothing", {name: times[name] for name in (PLAIN, FIRST)})


def local(harness: Harness) -> None:
    """A sort is the worst case, since what it keeps is as large as its input."""
    jobs = {"roll-up": ROLL_UP, "python": PYTHON_ROLL_UP, "sort": SORT}
    chosen = {f"Local {name} of daily logs": spec for name, spec in jobs.items() if name not in harness.options.skip}
    nights(harness, ThisMachine(harness), chosen)


def on_sandbox(harness: Harness) -> None:
    with sandbox():
        nights(harness, Sandbox(), {"Sandbox: roll-up of daily logs": ROLL_UP})
