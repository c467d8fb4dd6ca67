"""Prints DAY, PATH, REQUESTS and BYTES. The input is sorted, so equal keys are neighbours."""

import sys
from itertools import groupby

rows = (line.split("\t") for line in sys.stdin)
for (day, path), group in groupby(rows, key=lambda row: row[:2]):
    requests = total = 0
    for _, _, size in group:
        requests += 1
        total += int(size)
    print(day, path, requests, total, sep="\t")
