"""Finds the code blocks of the docs, and makes the files that they name."""

import re
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

from .replies import PROPOSAL, QUESTION

ROOT = Path(__file__).parents[2]
DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -1,2 +1,2 @@\n def refund(order):\n-    check(order)\n+    pay(order)\n"

_FENCE = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
_SAMPLES = {
    ".md": PROPOSAL.encode(),
    ".txt": PROPOSAL.encode(),
    ".diff": DIFF.encode(),
    ".csv": f"id,question\n1,{QUESTION}\n".encode(),
    ".jsonl": f'{{"id": 1, "question": "{QUESTION}"}}\n'.encode(),
}


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str


def blocks_of(name, page):
    for found in _FENCE.finditer(page):
        line, text = page.count("\n", 0, found.start()) + 1, textwrap.dedent(found[3])
        is_shell = found[2] in ("bash", "shell", "console") or (not found[2] and text.startswith("debate "))
        if found[2] == "console":
            text = "\n".join(re.findall(r"^\$ ((?:.*\\\n)*.*)", text, re.MULTILINE))
        yield Block(f"{name}:{line}", "sh" if is_shell else found[2], text)


def all_blocks():
    pages = [ROOT / "README.md", *ROOT.glob("CONTRIBUTING.md"), *sorted(ROOT.glob("docs/*.md"))]
    return [block for page in pages for block in blocks_of(page.name, page.read_text("utf-8"))]


def make_files(text, folder, pdf):
    """A sample for each document that `text` names. What it names in the repository's own folders must be there."""
    own = ("scenarios/", "benchmarks/")
    for name in ("scenarios", "benchmarks/cases"):
        shutil.copytree(ROOT / name, folder / name)
    samples = _SAMPLES | {".pdf": pdf}
    for name in ["docs/load.md", "src/notes.md", *re.findall(r"(?<![\w./:-])\w[\w./-]*\.\w+", text)]:
        path = folder / name
        if path.suffix in samples and not name.startswith(own) and ".." not in name:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(samples[path.suffix])
