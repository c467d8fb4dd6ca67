"""Turns each request of a log in Common Log Format into DAY, PATH and BYTES."""

import re
import sys
from datetime import datetime

REQUEST = re.compile(r'\[(\d+/\w+/\d+):.*?\] "\w+ ([^?\s]+).*?" (\d{3}) (\d+|-)')


def count(name: str) -> None:
    print(f"reporter:counter:requests,{name},1", file=sys.stderr)


for line in sys.stdin.buffer:
    request = REQUEST.search(line.decode(errors="replace"))
    if not request:
        count("malformed")
        continue
    day, path, status, size = request.groups()
    count(status[0] + "xx")
    print(datetime.strptime(day, "%d/%b/%Y").date(), path, 0 if size == "-" else size, sep="\t")
