"""Runs contestants in turn, and compares their times and answers."""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
CACHE = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "kmr-peers")
SLOW_PEERS = {"hadoop", "yarn", "spark", "spark-df", "streaming"}
ANSWERING_PEERS = {
    "wordcount": "duckdb",
    "join": "duckdb",
    "pagerank": "spark-df",
    "fares-parquet": "duckdb",
    "fares-json": "duckdb",
}

Spec = dict[str, Any]
# Writes part files to a folder, and returns its seconds.
Contestant = Callable[[Path], float]


def output_of(*command: object, input: str | None = None) -> str:
    return subprocess.run(list(map(str, command)), check=True, text=True, stdout=subprocess.PIPE, input=input).stdout


def peers(*arguments: object) -> str:
    return output_of(ROOT / "benchmarks/peers/peers", *arguments)


def job_yaml(name: str, spec: Spec) -> str:
    """JSON is YAML too."""
    return json.dumps(
        {"apiVersion": "kubemapreduce.io/v1alpha1", "kind": "MapReduceJob", "metadata": {"name": name}, "spec": spec}
    )


def example(name: str, **reduce: object) -> Spec:
    return {"java": {"class": f"io.kubemapreduce.examples.{name}"}, "reduce": {"partitions": 2, **reduce}}


def print_medians(title: str, times: Mapping[str, list[float]]) -> dict[str, float]:
    """Prints each median, and its ratio to the first. Returns the medians."""
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    first = next(iter(medians))
    print(f"\n{title}")
    for name, median in medians.items():
        runs = " ".join(f"{seconds:.2f}" for seconds in times[name])
        print(f"  {name:32} {median:7.2f} s  {median / medians[first]:6.2f} x {first}   ({runs})", flush=True)
    return medians


WORD_COUNT = example("WordCount")
SORT = example("Sort", partitioner="totalOrder")


class Harness:
    """The data, contestants and scratch folder of one suite."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.peak_mib = 0
        (CACHE / "data").mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(dir=CACHE))
        self.builds = {"kmr": ROOT / "kmr"}
        if options.baseline:
            self.builds["baseline"] = options.baseline.resolve() / "kmr"
        for name, build in self.builds.items():
            if name not in options.skip:
                output_of(build, "--version")  # Builds, so that no timed run does.

    def __enter__(self) -> Harness:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder)

    def data(self, kind: str, size: int | None = None) -> Path:
        """The size is in MB, but a graph's is in edges."""
        size = size or self.options.size
        folder = CACHE / f"data/{kind}-{size}"
        if not folder.exists():
            peers("data", kind, size, self.folder / kind)
            (self.folder / kind).rename(folder)
        return folder

    def answer(self, job: str, source: Path) -> str:
        """Returns the digest that a job over some of the data must give: the input's own, or a peer's output's."""
        kept = source.with_name(f"{source.name}.{job}")
        if not kept.exists():
            out = self.folder / "answer"
            if engine := ANSWERING_PEERS.get(job):
                self.peer(engine, job, source)(out)
            kept.write_text(self.digest(out if engine else source))
            shutil.rmtree(out, ignore_errors=True)
        return kept.read_text()

    def timed(self, command: Sequence[str | Path], **environment: str) -> float:
        with tempfile.TemporaryFile() as log:
            start = time.monotonic()
            process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, env=os.environ | environment)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.monotonic() - start
            if status:
                log.seek(0)
                sys.exit(f"{command} failed:\n{log.read().decode()}")
        self.peak_mib = usage.ru_maxrss // 1024
        return seconds

    def kmr(
        self, spec: Spec, source: Path | str | None, java_options: str = "", build: str = "kmr", **variables: str
    ) -> Contestant:
        """With no source, the spec names its own inputs."""

        def run(out: Path) -> float:
            job = self.folder / "job.yaml"
            job.write_text(job_yaml("benchmark", spec))
            command: list[str | Path] = [self.builds[build], "run", job, "--output", out]
            if source:
                command += ["--input", source]
            return self.timed(command, JAVA_OPTS=f"{java_options} {self.options.java_options}", **variables)

        return run

    def each_build(self, spec: Spec, source: Path) -> dict[str, Contestant]:
        return {build: self.kmr(spec, source, build=build) for build in self.builds}

    def shell(self, script: str, source: Path, **variables: str) -> Contestant:
        def run(out: Path) -> float:
            out.mkdir()
            return self.timed(
                ["bash", "-eo", "pipefail", "-c", script], LC_ALL="C", IN=str(source), OUT=str(out), **variables
            )

        return run

    @staticmethod
    def peer(engine: str, job: str, source: Path) -> Contestant:
        return lambda out: float(re.findall(r"wall=(\S+)", peers("run", engine, job, source, out))[0])

    def race(
        self,
        title: str,
        contestants: Mapping[str, Contestant],
        ordered: bool = False,
        unchecked: Collection[str] = (),
        expected: str | None = None,
        digest: Callable[[Path], str] | None = None,
    ) -> dict[str, float]:
        """Prints each median, and its ratio to the first contestant's. Returns the medians."""
        times: dict[str, list[float]] = {name: [] for name in contestants if name not in self.options.skip}
        answers = {"the input": expected} if expected else {}
        for lap in range(self.options.repeats):
            for name in times:
                if name in SLOW_PEERS and lap >= self.options.slow_repeats:
                    continue
                out = self.folder / "out"
                os.sync()  # Nobody pays for writing back the files of the contestant before.
                times[name].append(contestants[name](out))
                if lap == 0 and name not in unchecked:
                    answers[name] = digest(out) if digest else self.digest(out, ordered)
                shutil.rmtree(out)
        if len(set(answers.values())) > 1:
            sys.exit(f"{title}: the answers differ: {answers}")
        return print_medians(title, times)

    @staticmethod
    def digest(folder: Path, ordered: bool = False) -> str:
        report = peers("digest", folder)
        if ordered and "sorted=no" in report:
            sys.exit(f"the part files in {folder} are out of order")
        return report.split()[0]
