"""Prints each WORD with the sum of its counts. The input is sorted, so equal keys are neighbours."""

import sys
from itertools import groupby


def main() -> None:
    rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for word, group in groupby(rows, key=lambda row: row[0]):
        print(word, sum(int(count) for _, count in group), sep="\t")


if __name__ == "__main__":
    main()
