"""Races on this machine."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from harness import CACHE, ROOT, SORT, WORD_COUNT, Contestant, Harness, Spec, example, peers

WORDS = r"""awk '{ for (i = 1; i <= NF; i++) print $i "\t1" }'"""
SUM = (
    r"""awk -F '\t' '{ k = $1 ""; if (k != w) { if (NR > 1) print w "\t" n; w = k; n = 0 } n += $2 }"""
    r""" END { if (NR) print w "\t" n }'"""
)
FIRST_TEN_BYTES = r"""awk '{ print substr($0, 1, 10) "\t1" }'"""


def script(mapper: str, **more: str) -> Spec:
    return {"streaming": {"mapper": mapper, **more}, "reduce": {"partitions": 2}}


def word_count_and_sort(harness: Harness) -> None:
    for job, spec, source in ("wordcount", WORD_COUNT, harness.data("text")), ("sort", SORT, harness.data("tera")):
        others = {engine: harness.peer(engine, job, source) for engine in ("duckdb", "spark", "spark-df", "hadoop")}
        harness.race(f"Local {job}", harness.each_build(spec, source) | others, ordered=job == "sort")


def small_job(harness: Harness) -> None:
    source = harness.data("text", 1)
    harness.race(
        "Local word count of 1 MB",
        harness.each_build(WORD_COUNT, source) | {"duckdb": harness.peer("duckdb", "wordcount", source)},
    )


def scripts(harness: Harness) -> None:
    text, tera = harness.data("text"), harness.data("tera")
    alone = """ls "$IN"/part* | xargs -P "$(nproc)" -n 1 sh -c 'eval "$MAPPER" <"$0" >/dev/null'"""
    harness.race(
        "An awk mapper with aggregate: sum",
        {
            "kmr": harness.kmr(script(WORDS, aggregate="sum"), text),
            "the mapper alone": harness.shell(alone, text, MAPPER=WORDS),
        },
        unchecked=["the mapper alone"],
        expected=harness.answer("wordcount", text),
    )
    harness.race(
        "An awk mapper and an awk reducer",
        {
            "kmr": harness.kmr(script(WORDS, reducer=SUM), text),
            "streaming": harness.peer("streaming", "wordcount", text),
        },
    )
    pipeline = f'{FIRST_TEN_BYTES} "$IN"/part* | sort --parallel="$(nproc)" -S4G | {SUM} >"$OUT/part-0"'
    harness.race(
        "An aggregate over distinct keys",
        {
            "kmr": harness.kmr(script(FIRST_TEN_BYTES, aggregate="sum"), tera),
            "GNU sort": harness.shell(pipeline, tera),
        },
    )


def hadoop_jars(harness: Harness) -> None:
    """Hadoop's examples jar, unchanged, on this engine and under Hadoop's local runner."""
    peers("classpath")
    jar = next((CACHE / "hadoop/lib").glob("hadoop-mapreduce-examples-*.jar"))
    engines: dict[str, list[str | Path]] = {
        **{name: [build, "hadoop", "jar", jar] for name, build in harness.builds.items()},
        "hadoop": [ROOT / "benchmarks/peers/peers", "hadoop", "examples"],
    }
    rows = harness.folder / "rows"
    harness.timed([*engines["kmr"], "teragen", str((harness.options.size << 20) // 100), rows])

    def same_bytes(out: Path) -> str:
        digest = hashlib.sha1()
        for part in sorted(out.glob("part*")):
            digest.update(part.read_bytes())
        return digest.hexdigest()

    def contestant(command: Sequence[str | Path], program: str, source: Path) -> Contestant:
        return lambda out: harness.timed([*command, program, "-Dmapreduce.job.reduces=2", source, out])

    for program, source in ("wordcount", harness.data("text")), ("terasort", rows):
        harness.race(
            f"Hadoop's own {program}",
            {name: contestant(command, program, source) for name, command in engines.items()},
            digest=same_bytes,
        )


def shapes(harness: Harness) -> None:
    """Each awkward input has as many bytes and lines as the plain one."""
    tera = harness.data("tera")

    def sorting(name: str, line: str) -> None:
        source = harness.folder / name
        harness.shell(f'for file in "$IN"/part*; do {line} <"$file" >"$OUT/${{file##*/}}"; done', tera)(source)
        harness.race(
            f"Sort: {name}",
            {"random keys": harness.kmr(SORT, tera), name: harness.kmr(SORT, source)},
            ordered=True,
            unchecked=["random keys"],
            expected=harness.digest(source),
        )
        shutil.rmtree(source)

    sorting("one key", """awk 'BEGIN { line = sprintf("%099d", 0) } { print line }'""")
    sorting(
        "a common prefix of 89 bytes",
        """awk 'BEGIN { prefix = sprintf("%089d", 0) } { print prefix substr($0, 1, 10) }'""",
    )
    harness.kmr(SORT, tera)(harness.folder / "sorted")
    harness.race(
        "Sort",
        {
            "random keys": harness.kmr(SORT, tera),
            "sorted input": harness.kmr(SORT, harness.folder / "sorted"),
            "1,000 partitions": harness.kmr(example("Sort", partitioner="totalOrder", partitions=1000), tera),
        },
        ordered=True,
        expected=harness.answer("sort", tera),
    )
    text = harness.data("text")
    harness.race(
        "Word count",
        {
            "Zipf's law": harness.kmr(WORD_COUNT, text),
            "1,000 partitions": harness.kmr(example("WordCount", partitions=1000), text),
        },
    )
    harness.race(
        "Word count of distinct words",
        {"kmr": harness.kmr(WORD_COUNT, tera), "duckdb": harness.peer("duckdb", "wordcount", tera)},
    )


def race_with_peak(harness: Harness, job: str, spec: Spec, source: Path, title: str, *engines: str) -> dict[str, float]:
    """Runs ours in a heap of 1 GiB, and prints its peak memory too. Returns the medians."""
    run = harness.kmr(spec | {"map": {"parallelism": 2}}, None if "steps" in spec else source, "-Xmx1g")
    peaks = []

    def measured(out: Path) -> float:
        elapsed = run(out)
        peaks.append(harness.peak_mib)
        return elapsed

    others = {engine: harness.peer(engine, job, source) for engine in engines}
    medians = harness.race(title, {"kmr": measured} | others, job == "sort", expected=harness.answer(job, source))
    if peaks:
        print(f"  kmr's peak memory {max(peaks)} MiB")
    return medians


def scale(harness: Harness) -> None:
    """Two workers with 512 MB of heap each."""
    size = harness.options.size
    if shutil.disk_usage(CACHE).free < 35 * size << 20:
        sys.exit(f"The suite scale needs {35 * size >> 10} GB of free disk.")
    for job, spec, kind in ("wordcount", WORD_COUNT, "text"), ("sort", SORT, "tera"):
        seconds = []
        for megabytes in size, 10 * size:
            source = harness.data(kind, megabytes)
            seconds.append(race_with_peak(harness, job, spec, source, f"{job} of {megabytes} MB")["kmr"])
        shutil.rmtree(source)
        print(f"  ten times the input takes {seconds[1] / seconds[0]:.1f} times as long")


def page_rank(graph: Path) -> Spec:
    """The job of examples/pagerank."""
    ranks_and_links = [{"name": "ranks", "step": "start"}, {"name": "links", "step": "links"}]
    return {
        "input": {"paths": [str(graph)]},
        "steps": [
            {"name": "links", **example("PageRank$Links")},
            {"name": "start", **example("PageRank$Start", partitions=0)},
            {"name": "spread", "inputs": ranks_and_links, **example("PageRank$Spread")},
            {"name": "sum", "repeat": {"from": "spread", "rounds": 10}, **example("PageRank$Sum")},
        ],
    }


def join(shop: Path) -> Spec:
    """The job of examples/join."""
    tables = [
        {"name": name, "paths": [str(shop / name)], "format": "csv", "header": True} for name in ("products", "orders")
    ]
    return {
        "steps": [{"name": "join", "inputs": tables, **example("Join")}],
        "output": {"path": "output", "format": "csv"},
    }


def steps(harness: Harness) -> None:
    """The default size stands for 10 million edges."""
    size = harness.options.size
    edges = 10_000_000 * size // 1024
    graph, shop = harness.data("graph", edges), harness.data("shop")
    title = f"Ten rounds of PageRank over {edges:,} edges"
    race_with_peak(harness, "pagerank", page_rank(graph), graph, title, "spark-df")
    race_with_peak(harness, "join", join(shop), shop, f"A join of {size} MB of orders", "duckdb", "spark-df")
