"""Runs contestants in turn, and compares their times and answers."""
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CACHE = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "kmr-peers")
SLOW_PEERS = {"hadoop", "yarn", "spark", "spark-df", "streaming"}


def output_of(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def peers(*arguments):
    return output_of(ROOT / "benchmarks/peers/peers", *arguments)


def job_yaml(name, spec):
    """JSON is YAML too."""
    return json.dumps({"apiVersion": "kubemapreduce.io/v1alpha1", "kind": "MapReduceJob",
                       "metadata": {"name": name}, "spec": spec})


def example(name, **reduce):
    return {"java": {"class": f"io.kubemapreduce.examples.{name}"}, "reduce": {"partitions": 2, **reduce}}


WORD_COUNT = example("WordCount")
SORT = example("Sort", partitioner="totalOrder")


class Harness:
    """A contestant is a function that writes part files to a folder, and returns its seconds."""

    def __init__(self, options):
        self.options = options
        self.peak_mib = 0
        (CACHE / "data").mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(dir=CACHE))
        output_of(ROOT / "kmr", "--version")  # Builds, so that no timed run does.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        shutil.rmtree(self.folder)

    def data(self, kind, megabytes=None):
        megabytes = megabytes or self.options.size
        folder = CACHE / f"data/{kind}-{megabytes}"
        if not folder.exists():
            peers("data", kind, megabytes, self.folder / kind)
            (self.folder / kind).rename(folder)
        return folder

    def answer(self, job, source):
        """Returns the digest that a job over some of the data must give: the input's own, or DuckDB's counts'."""
        kept = source.with_name(f"{source.name}.{job}")
        if not kept.exists():
            counts = self.folder / "counts"
            if job == "wordcount":
                self.peer("duckdb", job, source)(counts)
            kept.write_text(self.digest(counts if job == "wordcount" else source))
            shutil.rmtree(counts, ignore_errors=True)
        return kept.read_text()

    def timed(self, command, **environment):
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

    def kmr(self, spec, source, java_options=""):
        def run(out):
            job = self.folder / "job.yaml"
            job.write_text(job_yaml("benchmark", spec))
            return self.timed([ROOT / "kmr", "run", job, "--input", source, "--output", out], JAVA_OPTS=java_options)
        return run

    def shell(self, script, source, **variables):
        def run(out):
            out.mkdir()
            return self.timed(["bash", "-eo", "pipefail", "-c", script], LC_ALL="C", IN=str(source), OUT=str(out), **variables)
        return run

    @staticmethod
    def peer(engine, job, source):
        return lambda out: float(re.search(r"wall=(\S+)", peers("run", engine, job, source, out))[1])

    def race(self, title, contestants, ordered=False, unchecked=(), expected=None, digest=None):
        """Prints each median, and its ratio to the first contestant's. Returns the medians."""
        times = {name: [] for name in contestants if name not in self.options.skip}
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
        medians = {name: statistics.median(seconds) for name, seconds in times.items()}
        first = next(iter(medians))
        print(f"\n{title}")
        for name, median in medians.items():
            runs = " ".join(f"{seconds:.2f}" for seconds in times[name])
            print(f"  {name:32} {median:7.2f} s  {median / medians[first]:6.2f} x {first}   ({runs})", flush=True)
        return medians

    @staticmethod
    def digest(folder, ordered=False):
        report = peers("digest", folder)
        if ordered and "sorted=no" in report:
            sys.exit(f"the part files in {folder} are out of order")
        return report.split()[0]
