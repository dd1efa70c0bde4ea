"""What does not fit a model's context is read in sections or retrieved, and never cut without a word."""

import re

import pytest
from autogen_core.memory import ListMemory, MemoryContent

from autogen_debate import DebateTeam
from autogen_debate.reports._markdown import to_markdown

from .support.replies import PROPOSAL, QUESTION, answer, challenge, judgement, objection
from .support.server import Completion, count_tokens, error

LIMIT = 8192
CHALLENGERS = ("correctness", "risk", "operations")
STATED = f"This model's maximum context length is {LIMIT} tokens."
SENTENCES = {
    "en": "Rule {0:04}: the worker copies batch {0} to its shard, checks the totals, and then deletes the old rows.",
    "zh": "Rule {0:04}: 工作进程把第{0}批订单复制到对应的分库，核对总额之后删除旧的记录。",
}


def long_text(language="en", count=400):
    return "\n".join(SENTENCES[language].format(n) + "\n" * (n % 7 == 6) for n in range(count)).strip()


def section_of(request):
    return re.search(r'<material name="proposal[^\n]*\n(.*?)\n</material>', request.prompt, re.DOTALL)[1]


def seen_by(server, seat):
    return "\n".join(section_of(request) for request in server.of(seat) if request.answered)


def unseen(server, text):
    seen = {seat: seen_by(server, seat) for seat in CHALLENGERS}
    return [(seat, line) for seat in CHALLENGERS for line in text.split("\n") if line not in seen[seat]]


def unlike_others(seed):
    """Objections in similar words would count as repeats."""
    return " ".join(f"w{(seed + 1) * factor}x" for factor in (7919, 104729, 1299709)) + f" fails {seed}."


def objecting(request, count=1):
    """Each challenger objects to the first rules of a section, on its first reading."""
    if "objections" not in request.keys:
        return None
    if request.ids("follow_ups") or not request.schema["properties"]["objections"].get("maxItems"):
        return challenge(request, follow_up="resolved")
    place = CHALLENGERS.index(request.seat) * count
    lines = re.findall(r"^Rule \d{4}: .*", section_of(request), re.MULTILINE)[place : place + count]
    return challenge(request, *(objection(unlike_others(int(line[5:9])), line) for line in lines))


def content(request):
    if "objections" in request.keys:
        return challenge(request)
    return judgement(request, "approve") if "decision" in request.keys else None


def limit(server, script=objecting, message=STATED, count=count_tokens):
    def limited(request):
        room = request.body.get("max_tokens") or request.body["max_completion_tokens"]
        return error(400, message) if count(request.prompt) + room > LIMIT else script(request)

    server.script = limited


def refused(server):
    return sum(not request.answered for request in server.requests)


@pytest.mark.parametrize("rounds", [1, 2])
@pytest.mark.parametrize("context_tokens", [LIMIT, None])
@pytest.mark.parametrize("language", ["en", "zh"])
async def test_every_line_and_every_edit_reaches_every_challenger(server, review, language, context_tokens, rounds):
    def script(request):
        if "answers" not in request.keys:
            return objecting(request)
        quotes = dict(re.findall(r'^(O\d+) .*\n.*?"(Rule \d{4}: [^"]+)"', request.prompt, re.MULTILINE))
        assert all(quotes[key] in section_of(request) for key in request.ids("answers"))
        edits = {key: {"find": quotes[key], "replace": f"Mended for {key}."} for key in request.ids("answers")}
        return {"answers": {key: {"reason": "Yes.", "stance": "fixed", "edit": edit} for key, edit in edits.items()}}

    text = long_text(language)
    limit(server, script)
    report = await review(proposal=text, language=language, context_tokens=context_tokens, rounds=rounds)

    assert report.status == "decided" and not report.unheard and not unseen(server, text)
    assert refused(server) == 0 if context_tokens else 1 <= refused(server) <= len(CHALLENGERS)
    assert sum("in sections" in warning or "分段" in warning for warning in report.warnings) == len(report.seats)
    assert len(report.objections) >= 6
    first_round = [item for item in report.objections if item.round == 1]
    for item in first_round:
        assert item.status == "upheld" and item.answers[0].applied
        assert text.split("\n")[item.location.line - 1] == item.quote
        ruling = next(call for call in server.of("judge") if call.answered and item.id in call.ids("rulings"))
        assert item.quote in section_of(ruling)
    if rounds == 2:
        assert not unseen(server, "\n".join(f"Mended for {item.id}." for item in first_round))


@pytest.mark.parametrize(
    ("message", "count"),
    [("The prompt is too long.", count_tokens), (STATED, lambda text: 2 * count_tokens(text))],
    ids=["no limit is stated", "twice the tokens"],
)
async def test_sections_shrink_until_the_server_takes_them(server, review, message, count):
    limit(server, message=message, count=count)
    report = await review(proposal=long_text(), rounds=1)
    assert report.status == "decided" and not report.unheard and not unseen(server, long_text())


async def test_a_text_with_no_line_ends_is_read_whole(server, review):
    text = "".join(f"第{number}批订单迁移之后删除" for number in range(1200))
    limit(server, content)
    report = await review(proposal=text, context_tokens=LIMIT)
    assert report.verdict.decision == "approve"
    assert all(seen_by(server, seat).replace("\n", "") == text for seat in CHALLENGERS)


@pytest.mark.parametrize(
    "edits",
    [{0: "Step one.", 120: long_text(count=60).replace("Rule", "Step")}, {399: ""}],
    ids=["across the end of a section", "deleting the last words"],
)
async def test_an_edit_is_read_to_its_end(server, review, edits):
    text = long_text().replace("\n\n", "\n")
    quotes = {f"O{number}": SENTENCES["en"].format(place) for number, place in enumerate(edits, 1)}
    replacements = dict(zip(quotes, edits.values(), strict=True))

    def script(request):
        if ids := request.ids("answers"):
            replies = (answer(request, "fixed", {"find": quotes[key], "replace": replacements[key]}) for key in ids)
            return {"answers": {key: reply["answers"][key] for key, reply in zip(ids, replies, strict=True)}}
        here = [
            (key, quote) for key, quote in quotes.items() if request.seat == "risk" and quote in section_of(request)
        ]
        raised = (objection(unlike_others(int(key[1:])), quote) for key, quote in here)
        return challenge(request, *raised, follow_up="resolved") if "objections" in request.keys else None

    limit(server, script)
    report = await review(proposal=text, context_tokens=LIMIT)
    assert report.status == "decided" and report.proposal.edited_for == list(quotes)
    assert not unseen(server, report.proposal.text)
    assert all(section_of(request) for request in server.requests) and refused(server) == 0


@pytest.mark.parametrize("rounds", [1, 2])
async def test_a_failed_section_blocks_approval(server, review, rounds):
    def script(request):
        return error(500, "Down.") if request.seat == "risk" and "Rule 0399" in request.prompt else content(request)

    limit(server, script)
    report = await review(proposal=long_text(), context_tokens=LIMIT, rounds=rounds, retries=0)
    assert (report.status, report.verdict, report.unheard) == ("no_verdict", None, ["risk"])
    assert "Down." in report.stop_reason


async def test_a_resume_carries_on_from_the_failed_section(server):
    def script(request):
        return error(400, "No.") if request.seat == "risk" and "Rule 0200" in request.prompt else content(request)

    limit(server, script)
    team = DebateTeam.from_format("review", proposal=long_text(), context_tokens=LIMIT, rounds=1)
    await team.run(task=QUESTION)
    assert team.report().status == "no_verdict"
    limit(server, content)
    await team.run()
    assert team.report().verdict.decision == "approve"
    assert all(seen_by(server, seat).split() == long_text().split() for seat in CHALLENGERS)


async def test_many_objections_are_ruled_on_in_batches_and_decided_once(server, review):
    limit(server, lambda request: objecting(request, 10))
    report = await review(proposal=long_text(count=30), context_tokens=LIMIT, rounds=1, max_objections=10)
    batches = server.of("judge")
    assert len(batches) > 1 and refused(server) == 0
    assert sorted(key for batch in batches for key in batch.ids("rulings")) == sorted(f"O{n + 1}" for n in range(30))
    assert ["decision" in batch.keys for batch in batches] == [False] * (len(batches) - 1) + [True]
    assert [item.status for item in report.objections] == ["upheld"] * 30


async def test_the_judge_decides_with_every_objection_in_view(server, review):
    limit(server, lambda request: objecting(request, 3))
    report = await review(proposal=long_text(), context_tokens=LIMIT, rounds=1, max_objections=9)
    assert len(report.objections) >= 18
    assert [item.id for item in report.objections if item.problem not in server.of("judge")[-1].prompt] == []


async def test_a_brief_that_cannot_fit_gives_no_verdict_and_says_so(server, review):
    report = await review(proposal=PROPOSAL, background=long_text(), context_tokens=LIMIT)
    assert report.status == "no_verdict" and "cannot hold the brief" in report.stop_reason and not server.requests


@pytest.mark.parametrize(
    ("language", "focuses", "facts"),
    [
        ("en", ("Encrypted passwords", "Backups"), ("Password encryption stays optional.", "Nobody keeps any backup.")),
        ("zh", ("加密", "备份"), ("目前用户口令没有加密就写入磁盘。", "机房从来不做异地备份演练。")),
    ],
)
async def test_each_role_gets_the_background_that_matches_its_focus(server, review, tmp_path, language, focuses, facts):
    filler = long_text(language, 200)
    (tmp_path / "notes.md").write_text("\n\n".join([filler, facts[0], filler, facts[1], filler]), "utf-8")
    limit(server, content)
    roles = {"risk": {"focus": focuses[0]}, "operations": {"focus": focuses[1]}}
    report = await review("Ready?", proposal="Go.", files=[tmp_path / "notes.md"], roles=roles, context_tokens=LIMIT)
    for seat, expected in (("risk", [True, False]), ("operations", [False, True])):
        assert [fact in server.of(seat)[0].prompt for fact in facts] == expected
    assert sum("background does not fit" in warning for warning in report.warnings) == 4 and refused(server) == 0


async def test_passages_on_the_proposal_do_not_crowd_out_those_on_a_roles_focus(server, review, tmp_path):
    notes = "\n\n".join([long_text(), *[PROPOSAL] * 200, long_text(), "Refunds need no approval."])
    (tmp_path / "notes.md").write_text(notes)
    roles = {"risk": {"focus": "Refund fraud"}}
    await review(proposal=PROPOSAL, files=[tmp_path / "notes.md"], roles=roles, context_tokens=LIMIT, rounds=1)
    prompt = server.of("risk")[0].prompt
    assert prompt.count(PROPOSAL) > 1 and "Refunds need no approval." in prompt


async def test_search_operators_in_a_question_are_only_words(server, review, tmp_path):
    (tmp_path / "notes.md").write_text(f"{long_text()}\n\nThe orders_v2 table is frozen.")
    question = 'Is "orders_v2" NEAR(a* NOT ^_ col:'
    await review(question, proposal="Shard it.", files=[tmp_path / "notes.md"], context_tokens=LIMIT, rounds=1)
    assert "The orders_v2 table is frozen." in server.of("risk")[0].prompt


@pytest.mark.parametrize("rest", ["", f"\n{long_text()}"], ids=["short", "larger than the context"])
async def test_an_autogen_memory_stands_in_for_files(server, review, rest):
    fact, memory = "The last migration lost 40 orders.", ListMemory()
    await memory.add(MemoryContent(content=f"May\n{fact}{rest}", mime_type="text/plain", metadata={"source": "wiki"}))
    limit(server, lambda request: challenge(request, objection("Again.", fact)) if request.seat == "risk" else None)
    report = await review(proposal=PROPOSAL, memory=memory, context_tokens=LIMIT, rounds=1)
    assert fact in server.of("risk")[0].prompt
    assert report.objections[1].location.model_dump() == {"source": "wiki", "line": 2}
    assert any("background does not fit" in warning for warning in report.warnings) == bool(rest)


QUOTES = {
    "Passwords are stored in plain text.": "plan.md, line 3",
    "“passwords are  stored in *plain* text. We will take backups”": "plan.md, line 3",
    "Writes go to [...] for a week": "plan.md, line 2",
    "the worker copies … 0003": "plan.md, line 7",
    "checks the totals, and then deletes the old rows. Rule 0031 … to its shard": "plan.md, line 39",
    "密码以明文保存,没有备份": "notes.md, line 2",
    "Passwords are hashed.": "quote not found",
    "Passwords are ... Rule 0039": "quote not found",
    "...": "quote not found",
}


async def test_the_judge_and_the_report_see_where_each_quote_stands(server, review, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plan.md").write_text(f"{PROPOSAL}\n{long_text(count=40)}")
    (tmp_path / "notes.md").write_text("现状\n密码以明文\n保存，没有备份。", "utf-8")
    raised = [objection(unlike_others(number), quote) for number, quote in enumerate(QUOTES)]
    server.script = lambda request: challenge(request, *raised) if request.seat == "risk" else None
    report = await review(proposal=tmp_path / "plan.md", files=["notes.md"], rounds=1, max_objections=len(QUOTES))
    prompt, markdown = server.of("judge")[0].prompt, to_markdown(report).replace("\\", "")
    for quote, where in QUOTES.items():
        shown = " ".join(quote.split())
        assert f'"{shown}" ({where})' in prompt and f"> {shown} ({where})" in markdown


SCRIPTS = {  # A line, and how many of its characters make a token.
    "code": ("rows[{0}] = copy(batch_{0}, shard=({0} % 7), check=lambda r: r.total >= {0}.5)", 3.0),
    "Russian": ("Правило {0}: обработчик копирует очередную партию заказов, сверяет суммы и удаляет строки.", 2.4),
    "Arabic": ("القاعدة {0}: ينسخ العامل دفعة الطلبات ويتحقق من المجاميع ثم يحذف الصفوف القديمة.", 2.2),
    "Korean": ("규칙 {0}: 작업자는 주문 묶음을 복사하고 합계를 확인한 다음 오래된 행을 삭제합니다.", 1.3),
    "Thai": ("กฎ {0}: ระบบคัดลอกชุดคำสั่งซื้อตรวจสอบยอดรวมแล้วลบแถวเก่าออกจากตารางเดิม", 1.8),
}


@pytest.mark.parametrize("length", [4400, 12_000], ids=["just too long", "far too long"])
@pytest.mark.parametrize("script", SCRIPTS)
async def test_a_silent_cut_is_noticed_in_any_script(server, review, script, length):
    line, per_token = SCRIPTS[script]
    text = "\n".join(line.format(n) for n in range(int(length * per_token / len(line.format(100))))).strip()
    whole = []

    def like_ollama(request):
        foreign = len(section_of(request))
        tokens = round(foreign / per_token + (len(request.prompt) - foreign) / 4)
        if tokens <= 4096:
            whole.append(request)
        return Completion(content(request), usage={"prompt_tokens": tokens if tokens <= 4096 else 2050})

    server.script = like_ollama
    report = await review(proposal=text, model="ollama:test", language="en")
    server.requests[:] = whole
    assert (report.verdict.decision, unseen(server, text)) == ("approve", [])
    assert "read only 2050" in " ".join(report.warnings)


async def test_a_count_that_only_happens_to_be_round_costs_one_call_and_no_warning(server, review):
    text, offsets = "\n".join(SCRIPTS["Russian"][0].format(n) for n in range(60)), {}

    def honest(request):
        tokens = len(request.prompt) // 4
        offsets.setdefault(request.seat, (2048 if request.seat == "risk" else 2200) - tokens)
        return Completion(
            content(request), usage={"prompt_tokens": tokens + offsets[request.seat], "completion_tokens": 9}
        )

    server.script = honest
    report = await review(proposal=text, model="ollama:test", language="en")
    assert (report.verdict.decision, report.warnings) == ("approve", [])
    assert [len(server.of(seat)) for seat in CHALLENGERS] == [1, 2, 1]
