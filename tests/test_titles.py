"""A submitted proposal gives its debate a title."""

import pytest

from autogen_debate.evidence import proposal_title
from autogen_debate.record import Document

from .support.documents import pdf, word
from .support.replies import PROPOSAL, QUESTION

TITLE = "Shard the orders"
BADGES = "[![CI](https://x.invalid/b.svg)](https://x.invalid) ![Docs][docs]\n"


def change(*paths):
    return "".join(f"diff --git a/{p} b/{p}\n--- a/{p}\n+++ b/{p}\n@@ -1 +1 @@\n-# a\n+# b\n" for p in paths)


@pytest.mark.parametrize(
    "text",
    [
        "# Shard the orders\n\nText.",
        "\ufeff\r\n\r\n## **Shard** the `orders` ##\r\nText.",
        "Shard the orders\n================\n\nText.",
        ".. _label:\n\n.. image:: a.png\n   :alt: A\n\n==================\n Shard the orders\n==================\n",
        '---\nauthor: Me\ntitle: "Shard the orders"\n---\n# Other\n',
        "---\ntitle: >-\n  Shard the orders\n---\nText.",
        "---\nauthor: Me\n# A comment\n---\n\n# Shard the orders\n",
        "+++\ntitle = 'Shard the orders'\n+++\nText.",
        "PEP: 9999\nTitle: Shard the\n       orders\nAuthor: Me\n\nAbstract\n========\n",
        "<!--\n# Fill this in\nTitle: yours\n-->\n# Shard the orders\n",
        f"{BADGES}\n# [Shard the orders](https://x.invalid) {BADGES}",
        '<p align="center"><img src="a.png"></p>\n<h1 align="center">Shard the orders</h1>\n',
        "Shard the orders\n\n1. Background\n\nText.",
        "Shard the orders\n\n# Background\n\nText.",
        f"# Shard the orders\n\n```diff\n{change('a.py')}```",
        f"From 1a2b3c4 Mon Sep 17 00:00:00 2001\nSubject: [PATCH 1/2] Shard the\n orders\n\n---\n{change('a.py')}",
        f"commit 1a2b3c4d\nAuthor: Me\nDate:   Today\n\n    Shard the orders\n\n    Why.\n\n{change('a.py')}",
    ],
)
def test_the_title_is_found_however_it_is_written(text):
    assert proposal_title(Document(name="docs/plan.md", text=text)) == TITLE


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", "#订单表分库方案\n\n正文。", "订单表分库方案"),
        ("a.txt", "　　订单表分库方案\n一、背景\n正文。", "订单表分库方案"),
        ("a.txt", "标题：订单表分库方案\n作者：某人", "订单表分库方案"),
        ("文档/方案.txt", "我们打算按客户分库。\n", "方案.txt"),
        ("a.patch", f"Subject: [PATCH] =?UTF-8?q?=E5=88=86=E5=BA=93?=\n\n{change('a.py')}", "分库"),
        ("stdin", change("a.py", "b/c.py"), "a.py, b/c.py"),
        ("a.diff", change(*"vwxyz"), "v, w, x (+2)"),
        ("docs/plan.md", PROPOSAL, "plan.md"),
        ("plan.md", "We mean to shard the table by\ncustomer id.\n\n```sh\n# run it\n```", "plan.md"),
        ("0001-shard.md", "- Start Date: today\n\n# Summary\n\nText.", "0001-shard.md"),
        ("tool.py", "# Copyright someone\nimport os", "tool.py"),
        ("stdin", PROPOSAL, "Shard the orders table by customer id."),
        ("a.md", "# " + "x" * 500, "x" * 99 + "…"),
    ],
)
def test_other_texts(name, text, title):
    assert proposal_title(Document(name=name, text=text)) == title


@pytest.mark.parametrize("name", ["plan.docx", "plan.pdf"])
async def test_word_and_pdf(review, tmp_path, name):
    (tmp_path / name).write_bytes((word if name.endswith("docx") else pdf)(TITLE, "We shard by customer."))
    assert (await review(proposal=tmp_path / name, rounds=1)).title == TITLE


def test_lists_show_the_title_in_place_of_the_default_question(command, site, tmp_path):
    (path := tmp_path / "rollout.md").write_text(f"# Shard <the> orders\n\n{PROPOSAL}")
    report = command("run", "--proposal", path, "--rounds", 1, "--json").json
    assert command("run", QUESTION, "--proposal", path, "--rounds", 1, "--json").json["title"] == report["title"]
    assert command("run", "Drafted?", "--rounds", 1, "--json").json["title"] == ""
    drafted, asked, unasked = command("list").out.splitlines()
    assert drafted.endswith("Drafted?") and asked.endswith(QUESTION) and unasked.endswith("Shard <the> orders")
    assert unasked in command("search", "backups").out
    entry = command("list", "--json").json[-1]
    assert (entry["question"], entry["title"]) == (report["question"], "Shard <the> orders")
    assert "Shard &lt;the&gt; orders</a>" in site.get("/debates").out
