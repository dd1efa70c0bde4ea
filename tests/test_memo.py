"""The review as its reader gets it: the judge's groups, checked by code, as one page."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from autogen_debate import to_markdown

from .support.replies import FLAWS, PROPOSAL, answer, challenge, filled, judgement, objection
from .support.scripts import always

HASH = {
    "objections": ["O2", "O1"],
    "title": "Hash the passwords",
    "quote_from": "O2",
    "weight": "required",
    "reason": "One leak gives away:\n- every `user_id`\n- every password\n\nNothing can take that back.",
    "change": "Replace the line.\n> Passwords are hashed with `scrypt`.",
}
BACKUPS = {"objections": ["O3"], "title": "Date the backups", "weight": "minor", "reason": "Later is never."}


def groups(*given, decision="revise", **more):
    return always("judge", lambda request: judgement(request, decision, **more) | {"groups": list(given)})


@pytest.fixture
def plan(tmp_path):
    (path := tmp_path / "plan.md").write_text(f"# Shard the orders\n{PROPOSAL}\n")
    return path


def test_the_terminal_and_report_md_show_the_memo_and_the_html_opens_with_it(command, server, plan, tmp_path):
    server.script = groups(HASH, BACKUPS)
    memo = command("run", "--proposal", plan, "--out", tmp_path / "out").out
    debate = json.loads((tmp_path / "out/report.json").read_text())["id"]
    assert memo.split("\n\n") == [
        "# Decision: revise",
        "Proposal: Shard the orders",
        "The rulings say so.",
        "## Required changes",
        "### 1. Hash the passwords",
        "> Passwords are stored in plain text. (line 4)",
        "One leak gives away:",
        "- every `user_id`\n- every password",
        "Nothing can take that back.",
        "**Smallest change**: Replace the line.",
        "> Passwords are hashed with `scrypt`.",
        "## Minor points",
        "- **Date the backups**. Later is never. (line 5)",
        "---",
        f"Objections: 3 upheld, 0 dismissed. Point 1: O2, O1. To read them: `debate show {debate} --full`\n",
    ]
    assert (tmp_path / "out/report.md").read_text() == memo
    page = (tmp_path / "out/report.html").read_text()
    assert page.index("<li>every <code>user_id</code></li>") < page.index(FLAWS["correctness"][1])


def test_a_rejection_gives_reasons_and_offers_no_smallest_change(command, server, plan, tmp_path):
    server.script = groups(HASH, BACKUPS, decision="reject")
    memo = command("run", "--proposal", plan, "--out", tmp_path / "out").out
    for shown in memo, (tmp_path / "out/report.html").read_text():
        assert ("Reasons" in shown, "What to do" in shown, "Smallest change" in shown) == (True, True, False)


def test_the_memo_can_be_read_before_it_is_signed_off_and_is_no_verdict_yet(command, server, plan, tmp_path):
    server.script = groups(HASH, BACKUPS)
    waiting = command("run", "--proposal", plan, "--gate", "sign_off", "--out", tmp_path / "out").out
    report = json.loads((tmp_path / "out/report.json").read_text())
    page = (tmp_path / "out/report.html").read_text()
    assert report["verdict"] is None
    for shown in waiting, page:
        assert shown.index("Waiting for") < shown.index("1. Hash the passwords")
    signed = command("resume", "last", "--approve", "--json").json
    assert (signed["verdict"], signed["pending_verdict"]) == (report["pending_verdict"], None)


def test_full_gives_the_ledger_and_the_transcript(command, server, plan):
    server.script = groups(HASH, BACKUPS)
    memo, full = command("run", "--proposal", plan).out, command("show", "last", "--full").out
    assert "## Transcript" in full
    for _, problem in FLAWS.values():
        assert problem not in memo
        assert all(problem in half for half in full.split("## Transcript"))
    assert command("show", "last").out == memo


@pytest.mark.parametrize(
    ("named", "expected"),
    [
        ([], [["O1"], ["O2"], ["O3"]]),
        ([["O3", "O1"]], [["O3", "O1"], ["O2"]]),
        ([["O2", "O2"], ["O2", "O1"], ["O1"]], [["O2"], ["O1"], ["O3"]]),
        ([["O9"], ["o3, O2", "the first"]], [["O3", "O2"], ["O1"]]),
    ],
)
async def test_each_standing_objection_is_in_exactly_one_group(review, server, named, expected):
    server.script = groups(*(HASH | {"objections": ids} for ids in named))
    report = await review(proposal=PROPOSAL)
    assert [group.objections for group in report.verdict.groups] == expected
    assert len(server.of("judge")) == 1


async def test_a_dismissed_objection_is_in_no_group_and_a_repeat_follows_its_original(review, server):
    def script(request):
        if request.seat == "risk" and request.ids("follow_ups"):
            return challenge(request, objection("Some customers outgrow a shard.", repeats="O1"))
        if request.seat == "judge":
            reply = judgement(request) | {"groups": [HASH, BACKUPS]}
            reply["rulings"]["O3"] = {"reason": "It names a date.", "ruling": "dismissed"}
            return reply
        return None

    server.script = script
    report = await review(proposal=PROPOSAL)
    assert [group.objections for group in report.verdict.groups] == [["O2", "O1", "O4"]]


def test_a_high_objection_is_required_and_code_gives_the_reason_for_overruling(command, server, plan):
    server.script = groups(HASH | {"weight": "remote"}, BACKUPS, decision="approve", severity="high")
    parts = command("run", "--proposal", plan).out.split("\n\n")
    assert parts[0] == "# Decision: revise"
    assert "O1, O2, O3" in parts[2]
    assert parts[3] == "The judge had decided approve: The rulings say so."
    assert "## Minor points" not in parts


def test_an_ungrouped_objection_is_headed_by_its_first_sentence(command, server, plan):
    rest = "拿到任何一份备份的人都能读到全部密码，而且事后无法补救。" * 2
    server.script = always("risk", lambda request: challenge(request, objection(f"密码会泄露。{rest}")))
    assert f". 密码会泄露。\n\n{rest}\n" in command("run", "--proposal", plan, "--rounds", "1").out


def test_an_approval_has_only_minor_points(command, server, plan):
    server.script = groups(HASH, BACKUPS, decision="approve", severity="low")
    memo = command("run", "--proposal", plan).out
    assert memo.startswith("# Decision: approve")
    assert "Required changes" not in memo
    assert "- **Hash the passwords**. One leak gives away: every `user_id`" in memo


@pytest.mark.parametrize(("severity", "listed"), [("low", False), ("medium", True)])
def test_only_a_low_point_can_be_left_to_the_full_report_and_it_is_still_named(command, server, plan, severity, listed):
    server.script = groups(HASH, BACKUPS | {"weight": "remote"}, severity=severity)
    memo = command("run", "--proposal", plan).out
    assert ("Date the backups" in memo, "too remote to list: O3" in memo) == (listed, not listed)
    assert "O3" in [action["objection"] for action in command("show", "last", "--json").json["verdict"]["actions"]]


def test_the_judge_can_leave_out_a_quote_and_give_code_to_paste(command, server, plan):
    server.script = groups(HASH | {"quote_from": "", "change": "Use:\n```py\nif a:\n    hash(b)\n```"}, BACKUPS)
    memo = command("run", "--proposal", plan).out
    assert "<pre>if a:\n    hash(b)</pre>" in command("show", "last", "--html").out
    assert "plain text" not in memo
    assert "**Smallest change**: Use:\n\n```text\nif a:\n    hash(b)\n```" in memo


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("plan.md", r"It must not log `*a*`, a\*b\*c or \*args, ever."),
        ("plan.py", r"It \*must not\* log `*a*`, a\*b\*c or \*args, _ever\_."),
    ],
)
def test_a_quote_from_prose_is_shown_without_its_marks_of_emphasis(command, server, tmp_path, name, shown):
    line = "It *must not* log `*a*`, a*b*c or *args, _ever_."
    (plan := tmp_path / name).write_text(line)
    raises = lambda request: challenge(request, objection("It logs.", line))  # noqa: E731
    server.script = always("correctness", raises)
    assert f"> {shown} (line 1)" in command("run", "--proposal", plan, "--rounds", "1").out


def test_numbered_steps_stay_apart_and_a_heading_becomes_plain_text(command, server, plan):
    server.script = groups(HASH | {"reason": "### **Order**\n3. **Hash.**\n4. Delete <b>."}, BACKUPS)
    assert "\n\nOrder\n\n3. Hash.\n4. Delete \\<b>.\n\n" in command("run", "--proposal", plan).out


def test_a_table_stays_a_table_and_loses_no_cell(command, server, plan, tmp_path):
    table = "Compare:\n| Store | Safe |\n|---|:-:|\n| `a | b` | <b>no | extra |\n| x \\| y |"
    server.script = groups(HASH | {"reason": table}, BACKUPS)
    memo = command("run", "--proposal", plan, "--out", tmp_path / "out").out
    for page in MarkdownIt().enable("table").render(memo), (tmp_path / "out/report.html").read_text():
        cells = re.findall(r"<t[hd](?: [^>]*)?>(.*?)</t[hd]>", page)[:9]
        assert cells == ["Store", "Safe", "", "<code>a | b</code>", "&lt;b&gt;no", "extra", "x | y", "", ""]


def test_a_formula_between_bars_is_no_table_and_a_row_of_dashes_stays(command, server, plan):
    reason = "|x| must stay below |y|\n\n| Old | New |\n|---|---|\n| - | - |"
    server.script = groups(HASH | {"reason": reason}, BACKUPS)
    page = MarkdownIt().enable("table").render(command("run", "--proposal", plan).out)
    assert ("<p>|x| must stay below |y|</p>" in page, page.count("<td>-</td>")) == (True, 2)


def test_a_severity_that_the_judge_lowers_is_named_and_the_full_report_has_the_reason(command, server, plan, tmp_path):
    def script(request):
        if request.seat == "risk" and not request.ids("follow_ups"):
            return challenge(request, objection(*reversed(FLAWS["risk"]), severity="high"))
        return judgement(request, severity="low", reason="Only test accounts.") if request.seat == "judge" else None

    server.script = script
    result = command("run", "--proposal", plan, "--fail-on", "high", "--out", tmp_path / "out")
    assert result.status == 0
    for text in (result.out, (tmp_path / "out/report.html").read_text()):
        assert "Lowered from high: O2" in text
    full = command("show", "last", "--full").out
    assert "O2 was raised as high and ruled low" in full
    assert "Only test accounts." in full


def test_an_edit_that_cannot_be_applied_is_reported(command, server, plan):
    edit = {"find": "No such words.", "replace": "Better words."}
    server.script = always("proposer", lambda request: answer(request, "fixed", edit))
    assert "edits for O1, O2, O3 could not be applied" in command("run", "--proposal", plan, "--rounds", "1").out


def test_the_judges_layout_lets_no_other_markup_through(command, server, plan, tmp_path):
    lines = ["# Big", "- ![x](http://a.test/x.png)", "> <script>alert(1)</script>", "```\n<b>\n  ```x\n```", "==="]
    hostile = "\n".join(lines)
    server.script = groups(HASH | dict.fromkeys(("title", "reason", "change"), hostile), BACKUPS | {"reason": hostile})
    page = MarkdownIt().render(command("run", "--proposal", plan, "--out", tmp_path / "out").out)
    assert page.count("<h1>") == 1
    assert "<pre><code" in page
    for html in (page, (tmp_path / "out/report.html").read_text()):
        assert not any(tag in html for tag in ("<img", "<script", "<b>"))


def test_the_memo_is_in_chinese_for_a_chinese_proposal(command, server, plan):
    plan.write_text("# 订单表迁移\n我们计划在下周把订单表迁移到新的集群。\n", encoding="utf-8")
    server.script = groups(HASH, BACKUPS | {"title": "写明备份日期", "reason": "没有期限。"})
    memo = command("run", "--proposal", plan).out
    assert all(
        text in memo for text in ("## 必须修改", "**最小改动**：", "- **写明备份日期**。没有期限。", "第 1 点：O2, O1")
    )


@pytest.mark.parametrize("format", ["triad", "roundtable", "code-review"])
def test_the_other_reviews_have_procedures_and_a_memo(command, server, plan, format):
    def script(request):
        return filled(request.schema) | judgement(request) | {"groups": [HASH]} if "groups" in request.keys else None

    server.script = script
    assert "### 1. Hash the passwords" in command("run", "--proposal", plan, "--format", format).out
    assert {
        "Work through these steps" in request.prompt for request in server.requests if "objections" in request.keys
    } == {True}


async def test_to_markdown_stays_whole(review, server):
    server.script = groups(HASH, BACKUPS)
    whole = to_markdown(await review(proposal=PROPOSAL))
    assert all(problem in whole for _, problem in FLAWS.values())
