"""Runs the scripts as the job does: mapper | sort | reducer."""

import os
import subprocess
import sys
import unittest
from pathlib import Path


def run(script, text):
    return subprocess.run(
        [sys.executable, Path(__file__).with_name(script)],
        input=text,
        env={**os.environ, "MIN_LENGTH": "3"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )


class JobTest(unittest.TestCase):
    def test_counts_words_in_any_case(self):
        mapped = run("mapper.py", "The river,\nthe mill.\n").stdout
        reduced = run("reducer.py", "".join(sorted(mapped.splitlines(keepends=True)))).stdout

        self.assertEqual(reduced, "mill\t1\nriver\t1\nthe\t2\n")

    def test_leaves_short_words_out_and_counts_them(self):
        mapper = run("mapper.py", "by a river\n")

        self.assertEqual(mapper.stdout, "river\t1\n")
        self.assertIn("reporter:counter:words,tooShort,2", mapper.stderr)
