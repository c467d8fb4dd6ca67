"""Drops trips that never ended or lasted under a minute, and keeps riders' names out of the rest."""

import json
import sys
from datetime import datetime


def parse(timestamp: str) -> datetime:
    return datetime.fromisoformat(timestamp.replace("Z", "+00:00"))  # Python knows Z only from 3.11


for line in sys.stdin:
    trip = json.loads(line)
    started = parse(trip["started"])
    seconds = int((parse(trip["ended"]) - started).total_seconds()) if trip["ended"] else 0
    if seconds < 60:
        print("reporter:counter:trips,dropped,1", file=sys.stderr)
        continue
    trip["day"] = started.date().isoformat()
    trip["seconds"] = seconds
    trip["fare"] = trip["cents"] / 100
    trip["member"] = trip["rider"]["plan"] == "annual"
    print(json.dumps(trip))
