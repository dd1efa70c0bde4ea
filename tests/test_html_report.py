import re
from html import unescape

import pytest

from autogen_debate import DebateTeam
from autogen_debate.formats._loader import format_names
from autogen_debate.reports._figures import diff
from autogen_debate.reports._html import to_html

from .support.replies import PROPOSAL, QUESTION, answer, challenge, inputs_for, objection
from .support.scripts import always, at_first
from .support.server import error


async def page_of(format="review", question=QUESTION, **keywords):
    team = DebateTeam.from_format(format, backoff=0, **keywords)
    await team.run(task=question)
    return to_html(team._transcript, team.report())


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html.partition("<main>")[2])).split())


async def test_the_decision_and_what_to_do_come_first_and_the_evidence_below(server):
    def script(request):
        if "O3" in request.ids("answers"):
            reply = answer(request)
            reply["answers"]["O3"] |= {"stance": "fixed", "edit": {"find": "later", "replace": "nightly"}}
            return reply
        if request.seat == "operations" and request.ids("follow_ups"):
            return challenge(request, follow_up="resolved")
        return once_high(request) or (challenge(request) if request.seat == "risk" else None)

    once_high = at_first(
        "risk", error(500, "Oops"), lambda request: challenge(request, objection("Leak.", "plain text", "high"))
    )
    server.script = script
    html = await page_of(proposal=PROPOSAL)
    assert re.findall(r"<h[12]>(.+?)<", html) == [
        "Decision: revise", "Required changes", "The proposal with its objections", "Objections",
        "From first to final proposal", "Actions", "By round", "Timeline", "Tokens used", "Transcript",
    ]  # fmt: skip
    assert re.findall(r'href="#(O\d)"', html.partition("The proposal with")[0]) == ["O2", "O1", "O3"]
    assert "Passwords are stored in <mark>plain text</mark>." in html
    assert "backups <del>later.</del><ins>nightly.</ins>" in html
    assert "Round 1 3 0% Round 2 2 33% End 0 0%" in words(html)
    assert (html.count('class="call"'), html.count('class="failed"')) == (len(server.requests) - 1, 1)
    assert not re.search(r"<script|<link|src=|url\(|https?:", html)


@pytest.mark.parametrize("name", format_names())
async def test_every_format_has_a_page_in_chinese(name):
    html = await page_of(name, "订单表要分片吗？", **inputs_for(name))
    assert '<html lang="zh">' in html
    assert all(heading in words(html) for heading in ("结论：", "各轮情况", "时间线", "发言记录"))


async def test_no_verdict_is_shown_as_such_with_the_open_objections(server):
    server.script = always("judge", error(402, "No credit"))
    text = words(await page_of())
    assert re.match(r".*? No verdict Judge was not heard.*No credit.* Open objections medium O1", text)
    assert "Decision" not in text


@pytest.mark.parametrize(
    ("first", "final"),
    [("a b c", "a x c"), ("one\ntwo", "zero\none"), ("先查库存再下单", "先加锁再下单"), ("a a a", "a a"), ("gone", "")],
)
def test_a_diff_holds_both_texts_whole(first, final):
    pieces = list(diff(first, final))
    assert "".join(piece.text for piece in pieces if piece.kind != "ins").split() == first.split()
    assert "".join(piece.text for piece in pieces if piece.kind != "del").split() == final.split()
