"""The page in Chinese: that nothing lacks a translation, and who gets it."""

import re
from string import Formatter
from typing import get_args

import pytest
from bs4 import BeautifulSoup

from autogen_debate.record import Status, say
from autogen_debate.record._alerts import Alert
from autogen_debate.service import Service
from autogen_debate.web import Settings, create_app
from autogen_debate.web._language import Words, chinese

from .support import wording
from .support.replies import default_reply
from .support.scripts import always
from .support.server import Completion, error
from .support.wording import ROOT, WEB
from .test_pages import MISTAKES

HAN = re.compile("[\u3400-\u9fff]")
ZH = {"accept_language": "zh-CN,zh;q=0.9,en;q=0.8"}
SENTENCE = re.compile(r"[A-Za-z]{2,} [a-z]{2,}")

RAISING = [
    "web/*.py", "formats/*.py", "service/*.py", "store/*.py", "history/_measures.py", "record/_transcript.py",
    "evidence/converters/*.py", "evidence/_text.py", "evidence/_patches.py", "evidence/_reader.py",
    "teams/_advocates.py", "teams/_gates.py", "teams/_iteration.py", "teams/_setup.py",
    "models/_model.py", "models/_weights.py", "models/_embedded.py",
]  # fmt: skip
# These take a path, a flag or a Python object, which no page can send.
NOT_FROM_A_PAGE = re.compile(
    r"--(git|here|trust|model:)|^(agents|tools|proposal)[:=]|extends|Check the path|folder|special file|AutoGen|"
    r"Temporal SDK|base URL needs|follow-up needs|either revises|save_state"
)


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize(
    ("section", "sources"),
    [
        ("pages", [*WEB.glob("*.py"), *WEB.glob("templates/*"), ROOT / "history/_measures.py"]),
        ("scripts", [*WEB.glob("static/*.js")]),
    ],
)
def test_each_marked_text_has_its_chinese_with_the_same_values_and_none_is_left_over(section, sources):
    assert wording.marked(sources) == chinese(section).keys()
    assert [text for text, translation in chinese(section).items() if fields(text) != fields(translation)] == []


def test_no_template_or_script_has_a_text_that_is_not_marked():
    names = {"API", "HTTP", "HTML", "Markdown", "JSON", "English", "autogen-debate", "openapi.json"}
    for path in WEB.glob("templates/*"):
        source = re.sub(
            r"(?s)\{% block script %\}\w+|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|<(pre|code)\b.*?</\1>",
            "",
            path.read_text("utf-8"),
        )
        shown = re.findall(r'(?:aria-label|title|placeholder|label|data-confirm)="([^"]*)"', source)
        words = re.findall(r"[A-Za-z][\w.-]+", " ".join([re.sub(r"(?s)<.*?>", " ", source), *shown]))
        assert set(words) <= names, path.name
    for path in WEB.glob("static/*.js"):
        code = re.sub(r'_\("[^"]+"|// .*', "", path.read_text("utf-8"))
        assert re.findall(r'["`][A-Z][a-z]+\b[^"`]*["`]', code) == [], path.name


def test_formats_values_and_the_api_are_translated():
    assert wording.of_formats() | {"custom"} == chinese("formats").keys()
    assert wording.descriptions(create_app(Service(), Settings()).openapi()) == chinese("api").keys()
    values = [*get_args(Status), *get_args(Alert.model_fields["kind"].annotation), "winner", "tie", "upheld"]
    assert [value for value in values if not HAN.search(Words("zh").value(value))] == []


def test_each_error_that_a_page_can_cause_is_translated():
    raised = {text for pattern in RAISING for path in ROOT.glob(pattern) for text in wording.raised(path)}
    messages = [text.replace("{}", "X") for text in raised if not NOT_FROM_A_PAGE.search(text)]
    assert len(messages) > 100
    assert [message for message in messages if not HAN.search(Words("zh").error(message))] == []
    shown = [Words(language).error(message) for message in messages for language in ("en", "zh")]
    # A page cannot be opened under a name that is refused, so that one is for whoever runs the server.
    assert [text for text in shown if re.search("--(?!allow-host)[a-z]", text)] == []
    for english, translation in chinese("errors").items():
        assert {int(name) for name in fields(translation)} <= set(range(english.count("{}"))), english


def test_the_language_is_the_switchs_then_the_browsers_and_a_program_gets_english(web):
    def language(**headers):
        return re.search('<html lang="(.+?)"', web.get("/stats", **headers).out)[1]

    wishes = {"zh-TW": "zh-CN", "fr, zh;q=0.5": "zh-CN", "zh;q=0.2, en-GB": "en", "zh;q=0": "en", ";q=x,": "en"}
    assert {wish: language(accept_language=wish) for wish in wishes} == wishes
    assert [language(**ZH, cookie=f"debate_language={code}") for code in ("en", "../x")] == ["en", "zh-CN"]
    refusals = [web.post("/api/debates", {}, **headers).json["detail"] for headers in (ZH, {"debate_language": "zh"})]
    assert refusals == [
        "There is nothing to debate. Give a question, a proposal or both.",
        "没有可辩论的内容，请填写议题或方案。",
    ]

    for text in MISTAKES:
        shown = BeautifulSoup(web.post("/flow", {"scenario": text}, **ZH).out, "lxml").text
        ours = re.sub("（.*）|max objections", "", shown)  # The parser's own words stand in brackets.
        assert not SENTENCE.search(ours)


def in_chinese(reply):
    """With each sentence of the scripted model replaced, so that any English on a page is ours."""
    if isinstance(reply, dict):
        return {key: in_chinese(value) for key, value in reply.items()}
    if isinstance(reply, list):
        return list(map(in_chinese, reply))
    return f"第 {len(reply)} 句话。" if isinstance(reply, str) and " " in reply else reply


def test_no_english_is_left_around_a_debate_in_chinese(web, server):
    server.script = lambda request: in_chinese(default_reply(request))
    decided = web.decided(
        question="要分片吗？", proposal={"name": chinese("scripts")["proposal"], "text": "按客户分片。"}
    )
    gated = [
        web.decided(question="要分片吗？", gates=[gate], scenario="roles: {risk: {temperature: 0.5}}")
        for gate in ("sign_off", "after:propose")
    ]
    failed = []
    for reply in (error(402, "余额不足"), error(401, "密钥无效"), "不是对象", Completion("{", "length")):
        server.script = always("proposer", reply)
        failed.append(web.decided(question="要分片吗？"))
    paths = ["/", "/debates", "/stats", "/login", "/debates/0x", "/nowhere", "/compare"]
    paths += [f"/debates/{key}" for key in (decided, *gated, *failed)]
    paths += [f"/api/debates/{decided}/report.html", comparison := f"/compare?id={decided}&id={gated[0]}"]
    pages = {path: web.get(path, **ZH).out for path in paths}
    pages |= {name: web.post("/flow", {"format": name}, **ZH).out for name in web.get("/api/formats").json}
    for path, html in pages.items():
        text = BeautifulSoup(html, "lxml").get_text("\n")
        assert re.findall(f".*(?:{SENTENCE.pattern}|propose|challenge|characters).*", text) == [], path
    assert all(text in pages[f"/debates/{decided}"] for text in ("方案评审 ·", "质疑，第 1 轮"))
    assert "<title>按客户分片。" in pages[f"/debates/{decided}"]
    assert "模型账户余额不足" in pages[f"/debates/{failed[0]}"]
    assert "席位 · 风险质疑方 · 温度" in pages[comparison]


def test_each_translated_account_of_a_failure_is_still_in_the_source():
    source = re.sub(r"\{[\w.:]+\}", "{}", "".join(path.read_text("utf-8") for path in ROOT.glob("models/*.py")))
    assert [english for english in chinese("failures") if english not in source] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_warning_about_a_small_model_names_no_flag_on_the_page(web, monkeypatch, language):
    key, report = web.decided(language=language), web.service.repository.report
    warned = {"warnings": [say(language, "small_model", model="local:tiny")]}
    monkeypatch.setattr(web.service.repository, "report", lambda saved: report(saved).model_copy(update=warned))
    for page in (web.get(f"/debates/{key}").out, web.get(f"/api/debates/{key}/report.html").out):
        assert ("local:tiny" in page, "--model" in page) == (True, False)
