"""That anyone can use the page: in Chinese, without YAML, by keyboard, on a phone, with a screen reader."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from .support.replies import PROPOSAL, QUESTION
from .support.scripts import always
from .support.server import HANG, error
from .test_browser import browser, page, pytestmark  # noqa: F401

# ruff: noqa: F811

AXE = Path(__file__).parents[1] / ".venv/node_modules/axe-core/axe.min.js"
# A page that needs no script takes the place of the open one, as starting axe on each would take most of the time.
SHOW = """async (path) => {
  const fresh = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
  Object.assign(document, { title: fresh.title, body: fresh.body }).documentElement.lang = fresh.documentElement.lang;
  // The API page repeats its cards, for each route and each object.
  if (path === "/docs") document.querySelectorAll("section + section + section").forEach((card) => card.remove());
}"""
SERIOUS = """async () => {
  document.querySelectorAll("details").forEach((part) => (part.open = true));
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}"""


def press(page, control, key="Enter"):
    control.focus()
    page.keyboard.press(key)


def test_a_panel_is_made_in_chinese_by_keyboard_on_a_phone_and_the_command_runs_its_file(page, web, server, command):
    web.restart(offers=["openai:strong"])
    page.set_viewport_size({"width": 320, "height": 640})
    page.set_extra_http_headers({"accept-language": "zh-CN"})
    page.goto(web.url)
    press(page, page.get_by_text("添加席位"))
    for text in ("法务", "哪些地方违法？"):
        page.keyboard.press("Tab")
        page.keyboard.insert_text(text)
    press(page, page.get_by_role("button", name="开始辩论"))
    expect(page.get_by_role("alert")).to_contain_text("新席位还没有添加")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#done")).to_have_text("已添加“法务”。")

    press(page, page.locator("#seat-risk summary"))
    for text in ("安全", "会泄露什么？"):  # The second is typed while the first is on its way.
        page.keyboard.press("Tab")
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)
    page.keyboard.press("Tab")
    page.locator("#seat-risk").get_by_label("所用模型").select_option("openai:strong")
    press(page, page.locator("#seat-correctness summary"))
    press(page, page.get_by_role("button", name="移除“正确性质疑方”"))
    expect(page.get_by_role("heading", name="席位")).to_be_focused()

    press(page, page.get_by_role("button", name="上移“作答”"))
    expect(page.locator(".phase strong")).to_have_text(["提案", "作答", "质疑", "裁决"])
    expect(page.get_by_role("button", name="上移“作答”")).to_be_focused()
    page.get_by_label("最多辩论几轮").fill("0")
    page.get_by_role("button", name="开始辩论").click(delay=500)  # The refusal comes before the click ends.
    expect(page.get_by_role("alert")).to_have_text("轮数为 0 时质疑方无法发言，请至少设为 1。")
    expect(page.get_by_label("最多辩论几轮")).to_have_value("2")
    page.get_by_label("最多辩论几轮").fill("1")
    press(page, page.get_by_label("给出结论之前"), "Space")
    page.get_by_label("评审团名称").fill("合规/评审")
    press(page, page.get_by_role("button", name="保存"))
    expect(page.locator("#done")).to_contain_text("已保存")

    page.goto(f"{web.url}/?again")
    page.get_by_label("辩论模式").select_option(label="合规/评审")
    expect(page.locator(".seat strong")).to_have_text(["提案方", "安全", "落地质疑方", "裁判", "法务"])
    with page.expect_download() as download:
        press(page, page.get_by_role("button", name="下载场景文件"))
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop.
        run = pool.submit(command, "run", "要分片吗？", "--scenario", download.value.path(), "--json").result()
    assert (run.status, run.json["gate"]["trigger"], run.json["format"]) == (3, "sign_off", "合规/评审")
    [risk], [lawyer] = ([r for r in server.requests if text in str(r.body)] for text in ("会泄露什么", "哪些地方违法"))
    assert (risk.model, lawyer.model, len(web.get("/api/debates").json)) == ("strong", "test", 1)


def test_the_yaml_and_the_editor_stay_in_step_through_a_drag_a_mistake_and_the_switch(page, web):
    page.set_viewport_size({"width": 1200, "height": 1400})
    page.goto(web.url)
    yaml = page.locator("#yaml")
    page.get_by_label("Format").select_option("council")
    expect(page.locator(".phase strong")).to_have_text(["answer", "opening_vote", "revise", "vote"])
    yaml.fill("extends: review\nrounds: 1  # ours\ngates: [sign_off]\n")
    expect(page.get_by_label("before the verdict")).to_be_checked()
    page.locator("[data-phase=verdict]").drag_to(page.locator("[data-phase=challenge]"))
    expect(page.get_by_role("alert")).to_contain_text("must rule after")
    page.locator("[data-phase=answer]").drag_to(page.locator("[data-phase=challenge]"))
    expect(yaml).to_have_value(re.compile("# ours.*name: answer.*name: challenge", re.DOTALL))
    yaml.fill("extends: review\nroles:\n  risk:\n    temprature: 1\n")
    expect(page.locator("#problems")).to_contain_text("Line 4: roles.risk.temprature: unknown key. Did you mean")
    expect(page.locator("#marks div").nth(3)).to_have_class("wrong")
    page.get_by_role("button", name="Start the debate").click()
    expect(page.get_by_role("alert")).to_contain_text("temprature")
    expect(page.locator("#stale")).to_be_visible()
    for _ in ("the mistake", "the drag"):
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("#stale")).to_be_hidden()
    expect(page.locator(".phase strong")).to_have_text(["propose", "challenge", "answer", "verdict"])

    page.get_by_label("Question").fill(QUESTION)
    page.get_by_label("Background files").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"Hi"})
    page.get_by_role("button", name="中文").click()
    expect(page.locator("#lost-files")).to_have_text("浏览器没有保留以下文件，请重新选择：a.txt")
    page.get_by_label("“提案”阶段结束后").check()
    page.get_by_role("button", name="开始辩论").click()
    expect(page.get_by_role("button", name="批准")).to_be_visible()
    page.wait_for_load_state()  # The button works only once its script has run.
    page.get_by_role("button", name="批准").click()
    expect(page.locator(".gate")).to_contain_text("不等于方案通过")
    expect(page.locator("main")).to_contain_text("未署名用户")
    [entry] = web.get("/api/debates").json
    scenario = web.get(f"/api/debates/{entry['id']}/record").json["events"][0]["scenario"]
    assert (entry["question"], scenario["gates"]) == (QUESTION, ["sign_off", "after:propose"])


def every_page(web, server, question=QUESTION):
    """Each template, in the state that shows the most of it."""
    request = {"question": question, "proposal": PROPOSAL}
    decided, waiting = web.decided(**request), web.decided(**request, checklist=["Legal has read it"])
    choice = web.decided(question=question, options=["Kafka", "Redis"])
    web.post(f"/api/debates/{decided}/outcomes", {"text": "A disk died."})
    server.script = always("proposer", error(402, "No credit"))
    failed = web.decided(question=question)
    server.script = always("proposer", HANG)
    running = web.debate(question=question).removeprefix("/api")
    return {
        "new": "/", "history": f"/debates?q=shard&id={choice}", "compare": f"/compare?id={decided}&id={waiting}",
        "stats": "/stats", "docs": "/docs", "login": "/login", "error": "/nowhere", "decided": f"/debates/{decided}",
        "waiting": f"/debates/{waiting}?seen=0", "choice": f"/debates/{choice}", "failed": f"/debates/{failed}",
        "running": running, "turn": f"/debates/{decided}/turns/1/risk", "saved": f"/api/debates/{decided}/report.html",
    }  # fmt: skip


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: run `make axe`")
def test_every_page_in_either_language_fits_320_pixels_and_axe_finds_nothing_serious(page, web, server):
    chinese = web.decided(question="订单表要分片吗？", proposal=PROPOSAL)
    paths, found = every_page(web, server), {}
    in_chinese = paths | {"decided": f"/debates/{chinese}", "saved": f"/api/debates/{chinese}/report.html"}
    page.add_init_script(path=AXE)
    for language, addresses, width, scheme in [("en", paths, 1200, "light"), ("zh", in_chinese, 320, "dark")]:
        page.set_extra_http_headers({"accept-language": language})
        page.emulate_media(color_scheme=scheme)
        for name, path in addresses.items():
            if name in ("new", "saved"):
                page.goto(web.url + path)
                expect(page.locator(".seat")).to_have_count(5 if name == "new" else 0)
            else:
                page.evaluate(SHOW, path)
            if name == "new":
                page.get_by_label(re.compile("Background files|背景资料")).set_input_files(__file__)
            page.set_viewport_size({"width": width, "height": 700})
            found[language, name] = page.evaluate(SERIOUS)
            page.set_viewport_size({"width": 320, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") == 320, (language, name)
    assert {place: problems for place, problems in found.items() if problems} == {}
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert page.evaluate(SERIOUS) == ["button-name: <button></button>"]
