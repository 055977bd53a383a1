import re
import subprocess
import sys
import unittest
from pathlib import Path

import support

ROOT = Path(__file__).resolve().parents[3]
PAGES = ["bindings/python/README.md", "docs/guides/python.md", "docs/guides/training.md"]


class Docs(unittest.TestCase):
    def test_each_pages_examples_run_in_turn(self):
        folder = support.folder()
        for page in PAGES:
            text = (ROOT / page).read_text("utf-8")
            blocks = re.findall(r"^```python\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
            self.assertTrue(blocks, page)
            program = [sys.executable, "-c", "".join(blocks)]
            done = subprocess.run(program, cwd=folder, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 0, f"{page}: {done.stderr}")
