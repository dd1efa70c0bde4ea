"""Diffs as git writes them: each quote is placed in the right file, at the right line."""

import io

import pytest

from autogen_debate import InputError
from autogen_debate.evidence import Reader, locate

from .support.repository import Repository

HEAD = "def pay(card):\n    log(card)\n"
LONG = "".join(f"step_{number}()\n" for number in range(20))


def read(data):
    return Reader().stream(io.BytesIO(data), "stdin")


def place(document, quote, where=""):
    location = locate(quote, [document], where)
    return location and (location.source, location.line, location.matches)


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    repository = Repository(tmp_path_factory.mktemp("repository"))
    repository.commit(
        {
            "b/pay.py": HEAD + "    check(card)\n",
            "old/long.py": LONG,
            "gone.py": "one()\ntwo()\naudit()\n",
            "converted.txt": "旧的说明：密码以明文保存\n".encode("gb18030"),
        }
    )
    repository.write(
        {
            "b/pay.py": HEAD + "    trust(card)\n",
            "old/long.py": None,
            "new/long.py": LONG + "renamed()\n",
            "gone.py": None,
            "converted.txt": "新的说明：密码已经加密\n",
            "订单 v2.py": "first()\r\nprogress('a\rb')\r\n-- 中文名\r\nlast()",
            "legacy.c": "int x;\n// 余额不足时仍然扣款\n".encode("gb18030"),
            "german.txt": "Die Größe wird nicht geprüft\n".encode("cp1252"),
        }
    )
    repository.git("add", "-A")
    return repository


@pytest.mark.parametrize(
    "command",
    [
        "diff",
        "diff --color=always --ws-error-highlight=all",
        "diff --no-prefix",
        "diff --src-prefix=before/x/ --dst-prefix=after/",
        "-c diff.mnemonicPrefix=true -c core.quotePath=false diff",
        "diff -U0 --stat -p",
    ],
)
def test_every_way_of_writing_a_diff_gives_the_same_places(changed, command):
    document = read(changed.git(*command.split(), "--cached"))
    expected = {
        "trust(card)": ("b/pay.py", 3),
        "renamed()": ("new/long.py", 21),
        "audit()": ("gone.py", 3),
        "last()": ("订单 v2.py", 4),
        "余额不足时仍然扣款": ("legacy.c", 2),
        "Die Größe wird nicht geprüft": ("german.txt", 1),
        "密码以明文保存": ("converted.txt", 1),
        "密码已经加密": ("converted.txt", 1),
    }
    assert {quote: place(document, quote)[:2] for quote in expected} == expected
    assert "\x1b" not in document.text and document.text.count("␍") == 1 and not document.unread


def test_a_diff_that_only_colour_explains_is_refused(changed):
    with pytest.raises(InputError, match="only colour tells"):
        read(changed.git("diff", "--cached", "--color-words"))


@pytest.mark.parametrize("flags", [["--cc"], ["-c", "--color=always", "--no-prefix"]])
def test_the_combined_diff_of_a_merge(tmp_path, flags):
    repository = Repository(tmp_path)
    repository.commit({"pay.py": HEAD + "    base()\n"})
    repository.git("checkout", "-qb", "side")
    repository.commit({"pay.py": HEAD + "    theirs()\n"})
    repository.git("checkout", "-q", "main")
    repository.commit({"pay.py": HEAD + "    ours()\n    dropped()\n"})
    repository.git("merge", "side", check=False)
    repository.commit({"pay.py": HEAD + "    ours()\n    theirs()\n    slipped_in()\n"})
    assert place(read(repository.git("show", *flags)), "slipped_in()") == ("pay.py", 5, 1)


@pytest.mark.parametrize("flags", [[], ["--binary"]])
def test_what_a_diff_does_not_show_counts_as_unread(tmp_path, flags):
    repository = Repository(tmp_path)
    repository.commit({"old.png": b"\0old"})
    russian = "Пароли хранятся открытым текстом\n".encode("cp1251")
    repository.commit(
        {"old.png": None, "my setup.ps1": "rm -r *".encode("utf-16"), "a.py": "ok()\n", "ru.txt": russian}
    )
    document = read(repository.git("show", *flags))
    assert document.unread == [
        "stdin: the text of ru.txt, whose encoding cannot be told.",
        "stdin: the binary file my setup.ps1.",
    ]
    assert "literal" not in document.text and place(document, "ok()") == ("a.py", 1, 1)
    with pytest.raises(InputError, match=r"no text that can be read.*my setup\.ps1"):
        read(repository.git("diff", *flags, "HEAD~", "--", "my setup.ps1"))


TWICE = """\
--- a/api/pay.py
+++ b/api/pay.py
@@ -10,3 +10,8 @@
 def pay(card):
     save(card)
-    check(card)
+    run(sql)
+    max_retries = 30
+def refund(card):
+    save(card)
+    run(sql)
+    retries = 3
--- a/pay.py
+++ b/pay.py
@@ -1 +1,2 @@
     check(card)
+    run(sql)
"""


@pytest.mark.parametrize(
    ("quote", "where", "expected"),
    [
        ("save(card)", "", ("api/pay.py", 15, 1)),
        ("check(card)", "", ("api/pay.py", 12, 1)),
        ("retries = 3", "", ("api/pay.py", 17, 1)),
        ("run(sql)", "", ("api/pay.py", 12, 3)),
        ("run(sql)", "nowhere that exists", ("api/pay.py", 12, 3)),
        ("run(sql)", "api/pay.py", ("api/pay.py", 12, 2)),
        ("run(sql)", "b/api/pay.py:16", ("api/pay.py", 16, 1)),
        ("run(sql)", "api/pay.py, line 17", ("api/pay.py", 16, 1)),
        ("run(sql)", "第16行", ("api/pay.py", 16, 1)),
        ("run(sql)", "api/pay.py, in `refund`", ("api/pay.py", 16, 1)),
        ("run(sql)", "pay.py", ("pay.py", 2, 1)),
        ("save(card)", "def pay", ("api/pay.py", 11, 1)),
    ],
)
def test_a_quote_that_occurs_several_times(quote, where, expected):
    assert place(read(TWICE.encode()), quote, where) == expected
