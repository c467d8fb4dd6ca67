"""A group-by over two of ten columns, in Parquet and in JSON lines."""

import sys
from pathlib import Path

from harness import Contestant, Harness, Spec, example, peers
from local_suites import script
from object_store import minio

COLUMNS = ["origin", "cents"]
HEAP = "-Xmx512m"
TWO_WORKERS = {"map": {"parallelism": 2}}


def java_job(input_format: str) -> Spec:
    return example("Fares") | TWO_WORKERS | {"parameters": {"FORMAT": input_format}}


def one_liner(input_format: str) -> Spec:
    return script("cat", aggregate="sum") | TWO_WORKERS | {"input": {"format": input_format, "columns": COLUMNS}}


def group_by(harness: Harness, kind: str, input_format: str, title: str) -> None:
    job, source = f"fares-{kind}", harness.data(kind)
    peaks: dict[str, int] = {}

    def ours(name: str, spec: Spec) -> Contestant:
        def run(out: Path) -> float:
            seconds = harness.kmr(spec, source, HEAP)(out)
            peaks[name] = max(peaks.get(name, 0), harness.peak_mib)
            return seconds

        return run

    specs = {"kmr": java_job(input_format), "one-liner": one_liner(input_format)}
    harness.race(
        f"A group-by over {harness.options.size} MB of {title}",
        {name: ours(name, spec) for name, spec in specs.items()}
        | {engine: harness.peer(engine, job, source) for engine in ("duckdb", "spark-df")},
        expected=harness.answer(job, source),
    )
    for name, peak in peaks.items():
        print(f"  {name}'s peak memory {peak} MiB")


def from_s3(harness: Harness) -> None:
    """Compares what the server sent with the least that any reader must fetch."""
    source = harness.data("parquet")
    needed = int(peers("column-bytes", source, *COLUMNS))
    sent = []
    with minio(harness.folder / "minio") as store:
        job = harness.kmr(java_job("parquet"), store.upload(source), HEAP, **store.variables())

        def counted(out: Path) -> float:
            before = store.sent_bytes()
            seconds = job(out)
            sent.append(store.sent_bytes() - before)
            return seconds

        harness.race("The Parquet job from MinIO", {"s3": counted}, expected=harness.answer("fares-parquet", source))
    if not 0 < needed <= min(sent):
        sys.exit(f"The count is wrong: MinIO sent {min(sent):,} bytes, but the two columns have {needed:,}.")
    print(f"  MinIO sent {max(sent):,} bytes, {max(sent) / needed:.3f} times the two columns' {needed:,}")


def records(harness: Harness) -> None:
    group_by(harness, "parquet", "parquet", "Parquet")
    group_by(harness, "json", "jsonLines", "JSON lines")
    if "s3" not in harness.options.skip:
        from_s3(harness)
