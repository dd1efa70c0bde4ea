"""Code stays readable and all else stays text, as GitHub's parser and the terminal's read it."""

import html
import random
import re

import pytest
from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options
from markdown_it import MarkdownIt

from autogen_debate import DebateTeam
from autogen_debate.record import Transcript
from autogen_debate.reports import escape, table, to_html
from autogen_debate.reports._escaping import prose

from .support.replies import PROPOSAL, QUESTION
from .test_hostile_text import saying

PARSERS = [
    lambda text: github_flavored_markdown_to_html(text, Options.CMARK_OPT_UNSAFE),
    MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
]
PIECES = [
    *"`````\\\\**__~[]()<>!|#&;:-+=.@/\"'    \n1a中。é", "``", "```", "**", "__", "~~", "~~~", "---", "1. ", "](",
    "[^1]", "[a]: b", "<b>", "</b>", "<!--", "-->", "<?", "<5", "<1@b>", "&lt;", "&#35;", "http://", "ftp://", "www.",
    "x.invalid", "a@x.invalid", "mailto:", "\\|", "|-|", ":-:", "`<i>`", "`[a](b)`", "![a](b)", "[x]",
]  # fmt: skip
LAYOUTS = [
    lambda a, b: f"{a} {b}",
    lambda a, b: f"{a}\n{b}",
    lambda a, b: f"{a}({b})",
    lambda a, b: f"### {a} {b}",
    lambda a, b: f"- {a}：{b}\n- {b}",
    lambda a, b: f"> {a} ({b})",
    lambda a, b: f"**{a}**: {b}",
    lambda a, b: table("A | B", [(a, b), (f"{b} {a}", "end")]),
]


def tags(page):
    return re.findall(r"<(?!/?code>)[^>]*>", page)


def words(page):
    return re.sub(r"[\s`]", "", html.unescape(re.sub("<[^>]*>", "", page)))


@pytest.mark.parametrize("render", PARSERS, ids=["cmark-gfm", "markdown-it"])
def test_any_two_texts_add_no_markup_and_lose_no_character(render):
    chance = random.Random(12)
    plain = [render(layout("FIRST", "SECOND")) for layout in LAYOUTS]
    for _ in range(1500):
        a, b = ("".join(chance.choices(PIECES, k=chance.randint(1, 9))).strip() or "a" for _ in "ab")
        for layout, expected in zip(LAYOUTS, plain, strict=True):
            page = render(layout(escape(a), escape(b)))
            assert tags(page) == tags(expected), (a, b, page)
            assert words(page) == re.sub(r"[\s`]", "", words(expected).replace("FIRST", a).replace("SECOND", b))


@pytest.mark.parametrize("code", ["flush_all()", "a_b", "list[int]", "<T>", "a | b", r"a\|b", "*args", "C:\\", "&lt;"])
@pytest.mark.parametrize("render", PARSERS, ids=["cmark-gfm", "markdown-it"])
def test_code_is_shown_as_written_in_a_paragraph_and_in_a_table(render, code):
    text, shown = f"Call `{code}` first", f"Call <code>{html.escape(code)}</code> first"
    assert escape(text) == text
    assert shown in render(escape(text)) and shown in render(table("A | B", [(escape(text), "b")]))
    assert prose(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "flush_all() and _private take list[int] or a[0][1].", "2 * 3 < 7, p99 <5ms, x <= y, about ~40%", "Use C#",
        r"C:\Users\me, R&D, a | b", "--out is -5", "#12 and +1", "调用`flush_all()`之后（见[1]）。",
        "Use `` a`b `` here",
    ],
)  # fmt: skip
def test_harmless_punctuation_is_left_alone(text):
    assert escape(text) == text


def test_prose_adds_only_code_tags():
    chance = random.Random(12)
    for _ in range(1000):
        text = "".join(chance.choices(PIECES, k=12))
        assert not tags(prose(text)) and words(str(prose(text))) == re.sub(r"[\s`]", "", text)
    assert prose("`\x1b`") == "<code>\\u001b</code>"


async def test_the_html_report_sets_code_in_objections_answers_and_rulings(server):
    server.script = saying("Call `f<T>()` <b>now</b>.")
    team = DebateTeam.from_format("review", proposal=PROPOSAL, rounds=1)
    await team.run(task=QUESTION)
    page = to_html(Transcript.load((await team.save_state())["transcript"]), team.report())
    thread = re.search(r'(?s)<article class="card objection".*?</article>', page)[0]
    shown = "Call <code>f&lt;T&gt;()</code> &lt;b&gt;now&lt;/b&gt;."
    assert f"<h3>{shown}</h3>" in thread and "<b>" not in page
    assert all(shown in entry for entry in thread.split("<li>")[1:]) and thread.count("<li>") >= 3
