import re

import pytest
from bs4 import BeautifulSoup

from autogen_debate.evidence import locate, span_of
from autogen_debate.record import Document

from .support.replies import PROPOSAL, QUESTION, answer, challenge, judgement, objection

HOSTILE = '</div></mark><script>alert(1)</script><img src="x"> {{ 7 * 7 }}'
DIFF = """diff --git a/a.py b/a.py
--- a/a.py
+++ b/a.py
@@ -10,2 +10,2 @@
 def pay(order):
-    check(order)
+    send(order)
diff --git a/b.py b/b.py
--- a/b.py
+++ b/b.py
@@ -40,2 +40,3 @@
 def refund(order):
+    send(order)
-    log(order)
+    close(order)
"""


@pytest.fixture
def reviewed(server, command, tmp_path):
    """The page of a review in which one seat raises these objections."""

    def reviewed(proposal, *objections, name="plan.md", question=QUESTION, script=lambda request: None):
        (tmp_path / name).write_text(proposal, "utf-8")
        (tmp_path / "scenario.yaml").write_text("max_objections: 20\nroles: {correctness: null, operations: null}")
        (tmp_path / "load.md").write_text("There are nine orders a second.")
        waiting = [objections]
        server.script = lambda request: (
            script(request) or ("objections" in request.keys and challenge(request, *(waiting or [()]).pop())) or None
        )
        flags = ["--proposal", name, "--scenario", "scenario.yaml", "--file", "load.md"]
        assert command("run", question, *flags, cwd=tmp_path).status == 0
        return shown(command)

    return reviewed


def shown(command):
    page = BeautifulSoup(command("show", "last", "--html").out, "lxml")
    ids = [element["id"] for element in page.select("[id]")]
    assert len(ids) == len(set(ids)) and {link["href"][1:] for link in page.select("a")} <= set(ids)
    return page


def lines(page):
    """The number and text of each, with marks in brackets and the ids after them in braces."""
    for tag, signs in (("mark", "[]"), ("sup", "{}")):
        for element in page.select(f".lines {tag}"):
            element.replace_with(signs[0] + (element.text.strip() if tag == "sup" else element.text) + signs[1])
    return [(line.span.text, line.div.text) for line in page.select("[class^=line-]")]


def notes(page, within=".margin"):
    return {note["id"].removeprefix("note-"): " ".join(note.text.split()) for note in page.select(f"{within} li")}


def test_overlapping_and_shared_passages_each_lead_to_a_thread(reviewed):
    page = reviewed(
        PROPOSAL,
        objection("Leaks.", "Passwords are stored in plain text."),
        objection("No hash.", "stored in", "high"),
        objection("Staff can read them.", "Passwords are stored in plain text."),
        objection("Nothing to restore.", "plain text. We will"),
    )
    assert [(mark.parent["href"], mark["class"]) for mark in page.select(".lines mark")] == [
        ("#O1", ["tone-medium", "shared"]), ("#O2", ["tone-high", "shared"]), ("#O1", ["tone-medium", "shared"]),
        ("#O4", ["tone-medium", "shared"]), ("#O4", ["tone-medium"]),
    ]  # fmt: skip
    assert lines(page)[2:] == [
        ("3", "[Passwords are ][stored in]{O2}[ ][plain text.]{O1 O3}"),
        ("4", "[We will]{O4} take backups later."),
    ]
    assert sorted(notes(page)) == ["O1", "O2", "O3", "O4"]
    assert notes(page)["O2"] == "O2 · Risk challenger high No hash. Point 1 of the memo"
    assert page.select_one("#note-O2 a")["href"] == "#O2" and page.select_one("#O2 .to-margin")["href"] == "#note-O2"


def test_an_objection_with_no_place_in_the_text_is_listed_with_the_reason(reviewed):
    quotes = {"Vague.": "", "Costly.": "We buy a mainframe.", "Too little load.": "nine orders a second"}
    page = reviewed(PROPOSAL, *(objection(*pair) for pair in quotes.items()))
    assert not page.select(".lines mark, .to-margin")
    reasons = [text.rpartition(" · ")[2] for text in notes(page, ".unplaced").values()]
    assert reasons == ["no quote", "quote not found", "load.md, line 1"]


def test_a_repeat_has_a_note_only_beside_another_passage(reviewed):
    again = [("", "Bad."), ("plain text", "They leak."), ("backups later", "Copies leak too.")]

    def script(request):
        if request.ids("follow_ups") and again:
            raised, again[:] = [objection(problem, quote, repeats="O1") for quote, problem in again], []
            return challenge(request, *raised)
        return None

    page = reviewed(PROPOSAL, objection("Leaks.", "Passwords are stored"), script=script)
    found = notes(page)
    assert list(found) == ["O1", "O4"]
    assert found["O1"].endswith("Raised again as O2, O3") and found["O4"].endswith("Repeats O1")
    assert page.select_one("#note-O4 a")["href"] == "#O1"


def test_dismissed_and_waived_objections_stay_but_come_last(reviewed, command):
    def script(request):
        if "O1" in request.ids("rulings"):
            reply = judgement(request)
            reply["rulings"]["O1"] = reply["rulings"]["O1"] | {"ruling": "dismissed"}
            return reply
        return None

    raised = [objection("Hot.", "customer id"), objection("Slow.", "both tables"), objection("Leaks.", "plain text")]
    reviewed(PROPOSAL.replace("\n", " "), *raised, script=script)
    assert command("waive", "last", "O2", "--reason", "A pilot.").status == 0
    page = shown(command)
    assert [mark["class"] for mark in page.select(".lines mark")] == [["tone-settled"]] * 2 + [["tone-medium"]]
    states = [(note["id"], note.select(".tag")[-1].text) for note in page.select(".margin li")]
    assert states == [("note-O3", "medium"), ("note-O1", "dismissed"), ("note-O2", "waived")]


def test_a_diff_has_each_files_own_numbers_and_the_mark_in_the_file_that_was_meant(reviewed):
    raised = objection("Unchecked.", "check(order)"), objection("Twice.", "send(order)\nclose(order)", where="b.py")
    found = lines(reviewed(DIFF, *raised, objection("Early.", "send(order)", where="b.py"), name="change.diff"))
    assert found[4:7] == [("10", " def pay(order):"), ("", "-    [check(order)]{O1}"), ("11", "+    send(order)")]
    assert (found[-3], found[-1]) == (("41", "+    [send(order)]{O3}"), ("42", "[+    close(order)]{O2}"))


def test_a_file_with_no_objection_is_folded_under_its_name(reviewed):
    page = reviewed(DIFF, objection("Unlogged.", "log(order)"), name="change.diff")
    [folded] = page.select(".margin details")
    assert folded.find_previous_sibling().text == "diff --git a/a.py b/a.py"
    assert folded.summary.text == "6 lines that no objection quotes" and "check(order)" in folded.text


def test_a_wrapped_sentence_is_one_line_and_a_list_is_not(reviewed):
    item = "- Orders older than a year move to the archive, and"
    page = reviewed(f"{item}\n    are never read again\n{item}\n- Done", objection("They are.", "and are never read"))
    joined = item.replace("and", "[and are never read]{O1} again")
    assert lines(page) == [("1", joined), ("3", item), ("4", "- Done")]


def test_a_long_text_is_whole_and_folded_between_its_marks(reviewed):
    text = [f"Step {number} is taken." for number in range(1, 201)]
    page = reviewed("\n".join(text), objection("Why?", "Step 100 is taken."))
    assert len(page.select(".margin details")) == 2 and not page.select(".margin details mark")
    assert [(int(number), re.sub(r"[][]|{O1}", "", line)) for number, line in lines(page)] == list(enumerate(text, 1))


def test_chinese_and_hostile_text_stay_as_written(reviewed):
    proposal = f"先查库存，再**下单**。\n{HOSTILE}"
    raised = objection("会超卖。", "查库存,再下单"), objection(HOSTILE, "<script>alert(1)")
    page = reviewed(proposal, *raised, question="订单表要分片吗？")
    assert not page.select("script, img") and HOSTILE in notes(page)["O2"]
    assert "方案与批注" in [heading.text for heading in page.select("h2")]
    assert [text for _, text in lines(page)] == [
        "先[查库存，再**下单]{O1}**。",
        HOSTILE.replace("<script>alert(1)", "[<script>alert(1)]{O2}"),
    ]


def test_a_draft_is_shown_as_first_written_though_edits_moved_its_lines(server, command):
    def script(request):
        if "O1" in request.ids("answers"):
            return answer(request, "fixed", {"find": "by customer id.", "replace": "by order id.\nThen rebalance."})
        if request.ids("follow_ups") == ["O1"]:
            raised = objection("Drift.", "both tables"), objection("How?", "Then rebalance.")
            return challenge(request, *raised, follow_up="resolved")
        return None

    server.script = script
    assert command("run", QUESTION).status == 0
    page = shown(command)
    assert lines(page)[1] == ("2", "Writes go to [both tables]{O4} for a week.")
    assert notes(page, ".unplaced")["O5"].endswith("the panel's draft, line 2")


@pytest.mark.parametrize(
    ("text", "quote", "passage"),
    [
        ("It is `safe` to **retry** at once.", "safe to retry", "safe` to **retry"),
        ("> We keep\n> no copy at all.", "we keep no copy", "We keep\n> no copy"),
        ("First lock, then wait, then write it.", "lock … write", "lock, then wait, then write"),
        ("Die Straße ist <mark>zu</mark> eng.", "STRASSE IST ZU", "Straße ist <mark>zu"),
        ("Le cafe\u0301 ferme to\u0302t ici.", "café ferme tôt", "cafe\u0301 ferme to\u0302t"),
    ],
)
def test_a_quote_is_marked_however_it_was_copied(text, quote, passage):
    document = Document(name="plan.md", text=text)
    assert text[slice(*span_of(quote, document, locate(quote, [document])))] == passage
