"""`debate post`."""

import json
import re
import time

import cmarkgfm
import pytest
from bs4 import BeautifulSoup
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st

from autogen_debate.publishing._review import _body
from autogen_debate.record import Report
from autogen_debate.reports import escape, fenced

from .support.branch import CALLER, CHANGED, PRICES, PROBLEM, ruling, shop
from .support.replies import PROPOSAL, answer, challenge, objection
from .support.repository import Repository
from .support.server import error

ON_THE_LINE, IN_THE_CALLER = objection(PROBLEM, CHANGED, "high"), objection("The gateway wants cents.", CALLER)


@pytest.fixture
def repository(github, tmp_path, monkeypatch):
    monkeypatch.setattr("autogen_debate.publishing._github.BACKOFF_SECONDS", 0)
    repository = shop(tmp_path / "shop")
    github.push(repository)
    return repository


@pytest.fixture
def reviewed(server, command, repository):
    def reviewed(*objections, **group):
        server.script = ruling(*objections, **group)
        return command("run", "--git", "main", "--fresh", "--rounds", 1, "--json", cwd=repository.root).json

    return reviewed


@pytest.fixture
def post(command):
    return lambda *more, report="last": command("post", report, "--repo", "acme/shop", "--pr", 7, *more)


def assert_inert(markdown):
    page = BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE), "lxml")
    assert not page.find_all(["img", "a"])
    for code in page.find_all("code"):
        code.replace_with(" ")
    assert not re.search(r"@\w|#\d", page.get_text())


def test_one_review_holds_the_memo_a_comment_and_a_suggestion(github, reviewed, post):
    reviewed(ON_THE_LINE, IN_THE_CALLER, edit={"find": "amount, 2", "replace": "amount * 100"})
    result = post()
    [review], [comment] = github.reviews, github.comments
    assert result.status == 0 and result.out.strip() == review["html_url"] and review["event"] == "COMMENT"
    assert PROBLEM in review["body"] and "The gateway wants cents." in review["body"]
    assert (comment["path"], comment["line"]) == ("shop/prices.py", 17) and PROBLEM in comment["body"]
    assert comment["body"].endswith("```suggestion\n    return round(amount * 100)\n```")


@pytest.mark.parametrize(
    ("find", "replace", "first", "suggested"),
    [
        (f"1 + RATE\n    {CHANGED}", "120\n    return amount", 16, "    amount *= 120\n    return amount\n```"),
        (f"    {CHANGED}\n", "", None, "```"),
        (CHANGED, 'return "```"', None, '    return "```"\n````'),
        ("amount", "cents", None, None),
        ("not there", "cents", None, None),
        ("", "cents", None, None),
    ],
)
def test_only_an_exact_edit_is_suggested(github, reviewed, post, find, replace, first, suggested):
    reviewed(ON_THE_LINE, edit={"find": find, "replace": replace})
    post()
    [comment] = github.comments
    assert (comment.get("start_line"), comment["line"]) == (first, 17)
    assert (comment["body"].partition("```suggestion\n")[2] or None) == suggested


def test_a_proposers_edit_of_a_text_is_suggested(server, github, command, post, tmp_path):
    repository = Repository(tmp_path / "plans")
    repository.commit({"a": "1"})
    repository.git("switch", "-qc", "feature")
    repository.commit({"方案.md": PROPOSAL})
    github.push(repository)

    def script(request):
        if "answers" in request.keys:
            return answer(request, "fixed", {"find": "in plain text", "replace": "hashed"})
        if "objections" in request.keys and (request.seat != "risk" or request.ids("follow_ups")):
            return challenge(request, follow_up="resolved")
        return None

    server.script = script
    command("run", "--proposal", "方案.md", cwd=repository.root)
    post()
    [comment] = github.comments
    assert comment["line"] == 3 and comment["body"].endswith("suggestion\nPasswords are stored hashed.\n```")


def test_posting_again_duplicates_nothing_however_many_pages_there_are(github, reviewed, post, repository, tmp_path):
    def crowd():
        github.files[:0] = [{"filename": f"binary{n}"} for n in range(130)]

    crowd()
    github.reviews += [{"body": None}] * 130
    github.comments += [{"body": "Nice."}] * 130
    (saved := tmp_path / "report.json").write_text(json.dumps(reviewed(ON_THE_LINE)))
    post()
    assert "already" in post(report=saved).err and (len(github.reviews), len(github.comments)) == (131, 131)

    repository.commit({"shop/prices.py": "import math\n" + (repository.root / "shop/prices.py").read_text()})
    github.push(repository)
    reviewed(objection("In other words.", "round(amount, 2)"), objection("Unused.", "import math"))
    post()
    assert len(github.reviews) == 132 and [comment["line"] for comment in github.comments[130:]] == [17, 1]


def test_a_line_that_has_changed_since_gets_no_comment(github, reviewed, post, repository):
    head = reviewed(ON_THE_LINE)["git"]["head"]
    repository.commit({"shop/prices.py": PRICES.replace("* 100", "* 1000")})
    github.push(repository)
    post()
    assert not github.comments and head[:12] in github.reviews[0]["body"] and PROBLEM in github.reviews[0]["body"]


def test_no_verdict_is_posted_as_no_verdict(server, github, command, post, repository):
    script = ruling(ON_THE_LINE)
    server.script = lambda request: error(401, "Bad key") if request.seat == "lead" else script(request)
    assert command("run", "--git", "main", cwd=repository.root).status == 1
    post()
    [review] = github.reviews
    assert "# No verdict" in review["body"] and PROBLEM in review["body"] and not github.comments


def test_model_text_mentions_nobody_and_loads_nothing(github, reviewed, post):
    text = "@ada &#64;bob \\@cy @acme/all #12 ![x](https://example.org/x.png) <img src=x> but `@property` stays"
    reviewed(objection(text, CHANGED), reason=f"{text}\n\n```py\n@cache\n```", change=f"> {text}")
    post()
    for item in (*github.reviews, github.comments[0]):
        assert "`@property`" in item["body"] and "\n@cache\n" in item["body"]
        assert_inert(item["body"])


PIECES = ["@a", "`", "``", "```", "\\", " ", "\n", "#1", "text", "![a](b)", "<img>", "*", "a.b", "$"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS, TEXTS)
def test_no_mix_of_markup_gets_a_mention_through(first, second, code):
    markdown = f"> {escape(first)} ({escape(second)})\n\n{fenced(code)}\n\n{escape(second)}"
    assert_inert(_body("", markdown, Report.model_construct()))


def test_a_memo_that_is_too_long_is_cut_and_says_so(github, reviewed, post):
    reviewed(ON_THE_LINE, reason="\n\n".join(f"Case {n} fails as well." for n in range(4000)))
    assert post().status == 0
    assert all("cut to the length" in item["body"] for item in (github.reviews[0], github.comments[0]))


@pytest.mark.parametrize(
    ("fault", "comments"),
    [
        ((502, "Bad Gateway", {}, True), 1),
        ((502, "Bad Gateway", {}, False), 1),
        ((403, "You have exceeded a secondary rate limit.", {"retry-after": "0"}, False), 1),
        ((422, "Line could not be resolved", {}, False), 0),
    ],
)
def test_a_fault_that_passes_leaves_one_review(github, reviewed, post, fault, comments):
    reviewed(ON_THE_LINE)
    github.faults.append(fault)
    assert post().status == 0 and (len(github.reviews), len(github.comments)) == (1, comments)


def test_a_fault_that_lasts_names_the_fix(github, reviewed, post, monkeypatch):
    def refused(words, *more, faults=()):
        github.faults = list(faults)
        result = post(*more)
        assert result.status == 2 and words in result.err and not github.reviews

    reviewed(ON_THE_LINE)
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3600)}
    refused("Post again in 3", faults=[(403, "API rate limit exceeded", spent, False)])
    refused("pull-requests: write", faults=[(403, "Resource not accessible by integration", {}, False)])
    refused("has moved", faults=[(301, "Moved Permanently", {"location": f"{github.url}/new"}, False)])
    refused("HTTP 503", faults=[(503, "Unavailable", {}, False)] * 3)
    refused("Check --repo and --pr", "--pr", 8)
    refused("OWNER/NAME", "--repo", "acme/..")
    monkeypatch.setenv("GITHUB_TOKEN", "wrong")
    refused("Check GITHUB_TOKEN")
    monkeypatch.setenv("GITHUB_API_URL", github.url.removeprefix("http://"))
    refused("must start with https://")
    monkeypatch.delenv("GITHUB_TOKEN")
    refused("Set GITHUB_TOKEN")
