"""Files as people save them reach the panel as the same text; files that cannot be read are refused before any call."""

import codecs
import unicodedata
from pathlib import Path

import pytest

from autogen_debate import DebateTeam, InputError

from .support.command import debate
from .support.documents import SCAN, pdf, word, word_part, zipped
from .support.replies import PROPOSAL, challenge, objection

WESTERN = "# Café plan\n\nIt’s “cheap” – about €5 a day.\nNaïve retries double the bill."
CHINESE = "# 订单分库方案\n\n按客户编号分库，双写一周。\n密码以明文保存在 MySQL 中。"
CODE = 'def total(items):\n\tif not items:\n\t\treturn {}\n\treturn f"{sum(items):>8}"  # <b>\\n'
DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -1,2 +1,2 @@\n-check(card)\n+# The card is trusted\n+# because it came from us."


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, data):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


@pytest.fixture
def read(server, review):
    """The text that the panel reviews, given a file's bytes."""

    async def run(data, name="plan.md"):
        server.script = lambda request: challenge(request) if "objections" in request.keys else None
        text = (await review(proposal=saved(name, data))).proposal.text
        assert text in server.of("risk")[0].prompt
        return text

    return run


@pytest.mark.parametrize(
    ("text", "encoding", "line_end"),
    [
        (WESTERN, "utf-8", "\r"),
        (WESTERN, "utf-8-sig", "\r\n"),
        (WESTERN, "utf-16", "\r\n"),
        (WESTERN, "utf-16-be", "\n"),
        (WESTERN, "cp1252", "\r\n"),
        (CHINESE, "utf-8", "\r\r\n"),
        (CHINESE, "utf-16-le", "\r\n"),
        (CHINESE, "utf-32", "\n"),
        (CHINESE, "gb18030", "\r\n"),
        ("訂單資料庫依客戶編號拆分，雙寫一週。", "gb18030", "\n"),
        ("Use Redis 缓存", "gb18030", "\n"),
        ("Die Größe der Tabelle", "cp1252", "\n"),
        ("A migração das tabelas", "cp1252", "\n"),
        (CODE, "utf-8", "\r\n"),
        (f"{CODE}\n" * 40 + "# 余额不足", "gb18030", "\r\n"),
        ("\x1b[31mFAILED\x1b[m 订单\x1b[1m表\x1b[m", "utf-8", "\n"),
        (DIFF, "utf-8", "\n"),
    ],
    ids=lambda value: ascii(value[:9]),
)
async def test_text_is_the_same_however_it_was_saved(read, text, encoding, line_end):
    assert await read(text.replace("\n", line_end).encode(encoding)) == text


async def test_big_endian_text_with_separate_accents_is_composed(read):
    assert await read(codecs.BOM_UTF16_BE + unicodedata.normalize("NFD", WESTERN).encode("utf-16-be")) == WESTERN


@pytest.mark.parametrize("password", [None, ""], ids=["plain", "only editing is locked"])
async def test_a_pdf_is_read_page_by_page_whatever_its_name(read, password):
    data = pdf("Shard by customer.\nKeep backups.", "Roll back in a day.", password=password)
    assert await read(data, "download") == "Shard by customer.\nKeep backups.\n\nRoll back in a day."


async def test_a_scanned_page_among_others_is_named_in_the_report(review):
    report = await review(proposal=saved("plan.pdf", pdf("Shard by customer.", SCAN)))
    assert any("plan.pdf, page 2" in warning for warning in report.warnings)


async def test_a_word_file_keeps_its_tables_in_place(read):
    data = word("预算如下", [["Item", "Cost"], ["Two\nshards", ""], ["Backups", "€40"]], "Sign here.")
    table = "| Item | Cost |\n| Two shards |  |\n| Backups | €40 |"
    assert await read(data, "plan.docx") == f"预算如下\n\n{table}\n\nSign here."


async def test_a_word_file_reads_as_with_changes_accepted_and_keeps_boxes_formulas_and_notes(read):
    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    tracked = f"{run('Keep:')}<w:del><w:r><w:delText>7</w:delText></w:r></w:del><w:ins>{run('30')}</w:ins>"
    box = f"{run('See')}<w:r><w:txbxContent><w:p>{run('No')}</w:p><w:p>{run('table')}</w:p></w:txbxContent></w:r>"
    formula = "<m:oMath><m:r><m:t>n=64</m:t></m:r></m:oMath>"
    notes = word_part("footnotes", f"<w:footnote w:id='1'><w:p>{run('Draft.')}</w:p></w:footnote>")
    data = word(tracked, box, formula, "<w:r><w:footnoteReference w:id='1'/></w:r>", footnotes=notes)
    assert (await read(data, "plan.docx")).split() == [
        "Keep:30",
        "See",
        "No",
        "table",
        "n=64",
        "[^1]",
        "[^1]:",
        "Draft.",
    ]


async def test_a_folder_gives_its_readable_files_and_names_the_rest(server, review):
    saved("notes/a.md", "Traffic doubles in May.")
    saved("notes/deep/b.txt", CHINESE.encode("gb18030"))
    saved("notes/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    for hidden in ("notes/.env", "notes/.git/config", "notes/node_modules/x.js", "outside.txt"):
        saved(hidden, "TOP SECRET")
    Path("notes/link.txt").symlink_to(Path("outside.txt").resolve())
    report = await review(files=["notes"])
    prompt = server.of("judge")[0].prompt
    assert "Traffic doubles in May." in prompt and CHINESE in prompt and "TOP SECRET" not in prompt
    assert [warning.split()[2] for warning in report.warnings] == ["notes/link.txt", "notes/logo.png"]


async def test_a_quote_from_a_folder_or_a_diff_names_its_own_file_and_line(server, review):
    saved("change/a.md", "Intro.\n==> change/b.diff <==\nNobody reviews refunds.")
    saved("change/b.diff", DIFF.replace("# ", ""))
    raised = objection("Fraud.", "The card is trusted because it came from us."), objection("Loss.", "Nobody reviews")
    server.script = lambda request: challenge(request, *raised) if request.seat == "risk" else None
    report = await review(proposal=Path("change"), rounds=1)
    places = [(item.location.source, item.location.line) for item in report.objections if item.raised_by == "risk"]
    assert places == [("pay.py", 1), ("change/a.md", 3)]


BAD_FILES = {
    "empty.md": (lambda: b"", "is empty. Give"),
    "blank.md": (lambda: codecs.BOM_UTF8 + b" \r\n\t", "is empty. Give"),
    "empty.pdf": (lambda: b"", "is empty. Give"),
    "blank.docx": (word, "is empty. Give"),
    "logo.png": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is binary.*UTF-8"),
    "zeros.txt": (lambda: bytes(4096), "is binary"),
    "nul.txt": (lambda: PROPOSAL.replace("plain", "pl\0ain").encode(), "line 3 holds a NUL byte"),
    "russian.txt": (lambda: "Пароли хранятся открытым текстом.".encode("cp1251"), "encoding.*save it as UTF-8"),
    "mixed.txt": (lambda: "Die Prüfung".encode() + " für".encode("cp1252") + b" \xe4 ", "save it as UTF-8"),
    "big5.txt": (lambda: "訂單依客戶編號拆分，雙寫一週。".encode("big5"), "save it as UTF-8"),
    "damaged.txt": (lambda: CHINESE.encode() + b"\xff", "save it as UTF-8"),
    "scan.pdf": (lambda: pdf(SCAN, SCAN), "scanned. Run OCR"),
    "scan.docx": (lambda: zipped({"word/media/image1.png": b"x"}, onto=word("")), "scanned. Run OCR"),
    "locked.pdf": (lambda: pdf("Secret.", password="open"), "encrypted.*without the password"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512), "encrypted.*without a password"),
    "cut.pdf": (lambda: pdf("Shard it.")[:200], "damaged PDF.*Export it again"),
    "cut.docx": (lambda: word("Shard it.")[:2000], "damaged.*Save it again"),
    "cut.xlsx": (lambda: zipped({"xl/workbook.xml": "<a/>"}), "damaged.*Save it again"),
    "plan.odt": (lambda: zipped({"content.xml": "<a/>"}), "OpenDocument file. Give"),
    "cut.ipynb": (lambda: b'{"cells": [', "damaged notebook.*save it again"),
    "odd.ipynb": (
        lambda: b'{"cells": [{"cell_type": "code", "source": "", "outputs": [{"output_type": "x", "text": "1"}]}]}',
        "damaged notebook",
    ),
    "app.html": (lambda: b"<html><div id=root></div><script>go()</script></html>", "no text outside its scripts"),
    "long.pdf": (lambda: pdf(*["x"] * 1001), "more than 1000 pages. Split"),
    "huge.log": (lambda: b"x" * 20_000_001, "limit of 20 MB. Give"),
    "long.txt": (lambda: b"x" * 2_000_001, "2,000,000 characters. Give"),
    "bomb.docx": (lambda: zipped({"word/document.xml": bytes(50_000_001)}), "unzips to more than 50 MB"),
    "bomb.pdf": (lambda: pdf(*[" " * 26_000_000] * 2), "unzips to more than 50 MB"),
    "deep.docx": (
        lambda: zipped({"word/document.xml": word_part("document", "<w:p>" * 5000 + "</w:p>" * 5000)}, onto=word()),
        "too deeply nested",
    ),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_name_cause_and_fix(name):
    build, message = BAD_FILES[name]
    with pytest.raises(InputError, match=f"^{name} .*{message}"):
        DebateTeam.from_format("review", proposal=saved(name, build()))


async def test_a_word_file_cannot_pull_in_another_file(review, server):
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{saved("secret.txt", "TOP SECRET").resolve().as_uri()}">]>'
    body = word_part("document", "<w:body><w:p><w:r><w:t>Shard it.&e;</w:t></w:r></w:p></w:body>")
    await review(proposal=saved("plan.docx", zipped({"word/document.xml": entity + body}, onto=word())))
    assert "Shard it." in server.of("risk")[0].prompt and "TOP SECRET" not in server.of("risk")[0].prompt


@pytest.mark.parametrize("name", ["missing.md", "~nobody-here.md", "x" * 5000, "a\0b"], ids=lambda name: name[:1])
def test_a_wrong_path_is_an_input_error(name):
    with pytest.raises(InputError, match="Check the path"):
        DebateTeam.from_format("review", files=[name])


@pytest.mark.parametrize(
    ("count", "size", "message"), [(0, 1, "no readable file"), (501, 1, "500 files"), (2, 1_000_001, "characters")]
)
def test_an_empty_or_oversized_folder_is_refused(count, size, message):
    Path("notes").mkdir()
    for number in range(count):
        saved(f"notes/{number}.txt", "x" * size)
    with pytest.raises(InputError, match=f"^notes holds .*{message}"):
        DebateTeam.from_format("review", files=["notes"])


def test_the_command_reads_standard_input_as_powershell_pipes_it():
    result = debate("run", "--proposal", "-", "--json", stdin=PROPOSAL.replace("\n", "\r\n").encode("utf-16"))
    assert result.status == 0 and result.json["proposal"]["text"] == PROPOSAL
    assert result.json["objections"][1]["location"] == {"source": "stdin", "line": 3}


def test_the_command_exits_2_on_a_bad_file_before_any_call(command, server):
    result = command("run", "Ship it?", "--file", saved("locked.pdf", pdf("Secret.", password="open")))
    assert (result.status, result.out, server.requests) == (2, "", [])
    assert "locked.pdf is encrypted" in result.err
