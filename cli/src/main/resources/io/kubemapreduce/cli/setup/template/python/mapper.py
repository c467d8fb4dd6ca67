"""Prints WORD and 1 for each word of its input."""

import os
import re
import sys

WORD = re.compile(r"\w+")


def main() -> None:
    min_length = int(os.environ["MIN_LENGTH"])  # from spec.parameters
    too_short = 0
    for line in sys.stdin.buffer:
        for word in WORD.findall(line.decode(errors="replace").lower()):
            if len(word) < min_length:
                too_short += 1
            else:
                print(word, 1, sep="\t")
    print(f"reporter:counter:words,tooShort,{too_short}", file=sys.stderr)


if __name__ == "__main__":
    main()
