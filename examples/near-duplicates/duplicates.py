"""Groups similar documents. Each function in PROGRAMS is a mapper or a reducer of job.yaml."""

import hashlib
import re
import sys
from collections.abc import Iterator
from itertools import groupby

# Two documents that share 70% of their shingles meet in some band 99 times in 100.
BANDS = 16
ROWS = 4
SHINGLE_WORDS = 3


def records() -> Iterator[tuple[str, str]]:
    for line in sys.stdin:
        key, _, value = line.rstrip("\n").partition("\t")
        yield key, value


def groups() -> Iterator[tuple[str, Iterator[str]]]:
    for key, group in groupby(records(), key=lambda record: record[0]):
        yield key, (value for _, value in group)


def min_hash(shingles: set[str], seed: int) -> str:
    return min(hashlib.blake2b(f"{seed} {s}".encode(), digest_size=8).hexdigest() for s in shingles)


def bands() -> None:
    """Prints each band of a document's signature, with the document."""
    for document, text in records():
        words = re.findall(r"\w+", text.lower())
        starts = range(max(len(words) - SHINGLE_WORDS + 1, 1))
        shingles = {" ".join(words[start : start + SHINGLE_WORDS]) for start in starts}
        for band in range(BANDS):
            rows = (min_hash(shingles, band * ROWS + row) for row in range(ROWS))
            print("".join(rows), document, sep="\t")


def edges() -> None:
    """Links the documents that share a band to the first of them, both ways."""
    for _, documents in groups():
        first = next(documents)
        for other in documents:
            print(first, other, sep="\t")
            print(other, first, sep="\t")


def start() -> None:
    """Labels each linked document with itself."""
    for document, _ in groups():
        print(document, document, sep="\t")


def offer() -> None:
    """Offers a document's label, which comes first, to its neighbours."""
    for document, values in groups():
        label = next(values)
        print(document, label, "own", sep="\t")
        for neighbour, _ in groupby(values):
            print(neighbour, label, sep="\t")


def least() -> None:
    """Keeps the least label, which sorts first."""
    changed = 0
    for document, values in groups():
        label, offers = next(groupby(values, key=lambda value: value.split("\t")[0]))
        if f"{label}\town" not in offers:
            changed += 1
        print(document, label, sep="\t")
    print(f"reporter:counter:labels,changed,{changed}", file=sys.stderr)


def annotate() -> None:
    """Prints DOCUMENT, GROUP and TEXT. One that is like no other has no label before its text."""
    for document, values in groups():
        *labels, text = values
        print(document, labels[0] if labels else document, text, sep="\t")


PROGRAMS = {program.__name__: program for program in (bands, edges, start, offer, least, annotate)}

if __name__ == "__main__":
    PROGRAMS[sys.argv[1]]()
