import json
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from .support.command import debate
from .support.replies import FLAWS, PROPOSAL, QUESTION, answer, challenge, default_reply, judgement, objection
from .support.scripts import always, at_first
from .support.server import HANG, Completion, error

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
HOSTILE = '<img src="x" onerror="window.hacked=1"><script>window.hacked=1</script>[a](javascript:hacked=1)'

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium or google-chrome on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on a request that leaves the site."""
    page, trouble = browser.new_context().new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("http://127.0.0.1:", "file:")) or trouble.append(request)
    )
    yield page
    page.context.close()
    assert trouble == []


def headline(page):
    return page.get_by_role("heading", level=1)


def test_start_watch_reload_answer_a_gate_and_read_the_report(page, site, server, tmp_path):
    go_on = threading.Event()
    server.script = always("risk", lambda request: Completion(default_reply(request), stall=(120, go_on)))
    (upload := tmp_path / "plan.md").write_bytes(PROPOSAL.encode("utf-16"))
    page.goto(site.url)
    page.get_by_label("Question").fill(QUESTION)
    page.get_by_label("Or a proposal file").set_input_files(upload)
    page.get_by_label("Model").first.select_option("openai:strong")
    page.get_by_label("before the verdict").check()
    page.get_by_role("button", name="Start the debate").click()

    for _ in ("at first", "after a reload"):
        expect(page.locator("#speaking")).to_contain_text("A leak exposes")
        expect(page.locator("#speaking")).not_to_contain_text('"problem"')
        expect(page.locator("[data-refreshed] .turns")).to_contain_text("One disk failure loses all orders.")
        page.reload()
    go_on.set()

    expect(headline(page)).to_have_text("Waiting for a person")
    page.get_by_text("Overrule", exact=True).click()
    page.locator("[data-overrule=O1]").select_option("dismissed")
    page.get_by_label("Your name").fill("Mei")
    page.get_by_role("button", name="Approve").click()
    expect(headline(page)).to_have_text("Decision: revise")
    expect(page.locator("#O1")).to_contain_text("Mei · dismissed")
    expect(page.locator("#O2 cite")).to_have_text("plan.md, line 3")
    assert (len(server.requests), {request.model for request in server.requests}) == (9, {"strong"})

    page.get_by_role("link", name="Prompt and reply").nth(1).click()
    sent = [message["content"] for message in server.of("risk")[0].body["messages"]]
    shown = page.locator("section > pre").all_text_contents()
    assert (shown[:2], json.loads(shown[2])) == (sent, default_reply(server.of("risk")[0]))


def test_stop_resume_and_a_server_restart_under_an_open_page(page, site, server):
    server.script = always("judge", HANG)
    page.goto(site.url + site.debate(question=QUESTION).removeprefix("/api"))
    expect(page.locator("#speaking")).to_contain_text("Judge")
    server.wait_for(lambda: server.of("judge"))  # The page says so before the request is sent.
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    page.wait_for_load_state()  # Stop loads the page again, and the button works only once its script has run.
    page.get_by_role("button", name="Resume").click()
    server.wait_for(lambda: len(server.of("judge")) == 2, 20)
    expect(page.locator("#speaking")).to_contain_text("Judge")
    site.stop()
    server.script = lambda request: None
    site.start()
    expect(headline(page)).to_have_text("Decision: revise")
    assert len(server.requests) == 12


def test_search_compare_and_record_an_outcome(page, site):
    for question, rounds in [(QUESTION, 1), ("订单表要分片吗？", 2)]:
        site.settled(site.debate(question=question, rounds=rounds))
    page.goto(f"{site.url}/debates")
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name="Compare two").click()
    expect(page.get_by_role("row", name=re.compile("^rounds"))).to_have_text(re.compile(r"rounds\s*2\s*1"))
    page.get_by_role("link", name="History").click()
    page.get_by_role("searchbox").fill("分片")
    page.keyboard.press("Enter")
    expect(page.locator(".history a")).to_have_text(["订单表要分片吗？"])
    page.locator(".history a").click()
    page.get_by_label("What really went wrong").fill("A disk died.")
    page.get_by_label("Foreseen by").select_option("O3")
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_role("row", name="Risk coverage")).to_contain_text("100% of 1")


def test_hostile_text_stays_text_and_the_report_fits_a_phone(page, site, server, tmp_path):
    def script(request):
        if "answers" in request.keys:
            return answer(request, "fixed", {"find": "", "replace": HOSTILE})
        return challenge(request, objection(HOSTILE + "x" * 200, HOSTILE)) if request.seat == "risk" else None

    server.script = script
    address = site.debate(question=HOSTILE, proposal={"name": "<b>.md", "text": HOSTILE}, rounds=1)
    site.settled(address)
    (saved := tmp_path / "report.html").write_text(debate("show", "last", "--html").out, encoding="utf-8")
    page.set_viewport_size({"width": 375, "height": 700})
    debate_page = site.url + address.removeprefix("/api")
    for url in (debate_page, f"{debate_page}/turns/1/risk", f"{site.url}/debates?q=img", saved.as_uri()):
        page.goto(url)
        expect(page.locator("main")).to_contain_text(HOSTILE)
        assert page.locator("main :is(img, script, b, [href^=javascript])").count() == 0
        assert page.evaluate("[window.hacked, document.documentElement.scrollWidth]") == [None, 375]

    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light


def test_a_result_that_changed_in_another_tab_is_not_signed_unseen(page, web):
    key = web.decided(gates=["sign_off"])
    page.goto(f"{web.url}/debates/{key}")
    web.post(f"/api/debates/{key}/answer", {"overrule": {"O1": "dismissed"}, "by": "Mei"})
    web.settled(f"/api/debates/{key}")
    page.get_by_label("Your name").fill("Omar")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#changed")).to_contain_text(re.compile("not recorded.*Mei, .*ruled O1 dismissed", re.DOTALL))
    expect(page.get_by_label("Your name")).to_have_value("Omar")
    assert web.settled(f"/api/debates/{key}")["status"] == "waiting"

    page.get_by_text("Overrule", exact=True).click()
    page.get_by_label("The decision").select_option("reject")
    page.get_by_role("button", name="Approve").click()
    expect(headline(page)).to_have_text("Decision: reject")
    expect(page.locator("header")).to_contain_text("Signed off by Omar")
    expect(page.locator("#changed")).to_have_count(0)


def test_reject_asks_first_and_an_outcome_can_be_corrected_and_removed(page, web):
    key = web.decided(gates=["sign_off"])
    page.goto(f"{web.url}/debates/{key}")
    page.get_by_label("Your name").fill("Too soon")
    page.keyboard.press("Enter")  # Neither approves nor rejects.
    page.get_by_role("button", name="Reject").click()  # With no listener, the question is answered with no.
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Your name").fill("Mei")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("header")).to_contain_text("Rejected by Mei")

    for text in ("A disk dyed.", "A mistake."):
        web.post(f"/api/debates/{key}/outcomes", {"text": text})
    page.reload()
    first, second = page.locator("#outcomes li").all()
    first.get_by_text("Correct or remove").click()
    first.get_by_label("What happened").fill("A disk died.")
    first.get_by_label("Foreseen by").select_option("O3")
    first.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Risk coverage")).to_contain_text("50% of 2")
    second.get_by_text("Correct or remove").click()
    second.get_by_role("button", name="Remove").click()
    expect(page.locator("#outcomes li")).to_have_text([re.compile(r"A disk died\. O3")])


def test_the_form_starts_only_when_told_lists_its_files_and_survives_back(page, web, server, tmp_path):
    yaml = "extends: review\nrounds: 1\ngates: [after:propose]\n"
    page.goto(web.url)
    expect(page.get_by_label("Scenario")).not_to_be_empty()
    page.get_by_label("Scenario").fill(yaml)
    page.get_by_label("Question").fill(QUESTION)
    page.keyboard.press("Enter")
    for name in ("a.txt", "b.txt", "c.txt"):
        (tmp_path / name).write_text(f"The text of {name}")
        page.get_by_label("Background files").set_input_files(tmp_path / name)
    page.get_by_role("button", name="Remove b.txt").click()
    expect(page.locator(".files span")).to_have_text(["a.txt", "c.txt"])
    assert web.get("/api/debates").json == []
    page.get_by_role("button", name="Start the debate").click()
    expect(headline(page)).to_have_text("Waiting for a person")
    assert re.findall(r"background: (\w\.txt)", server.requests[0].prompt) == ["a.txt", "c.txt"]
    page.go_back()
    expect(page.get_by_label("Scenario")).to_have_value(yaml)
    expect(page.get_by_label("Question")).to_have_value(QUESTION)
    expect(page.locator(".files span")).to_have_text(["a.txt", "c.txt"])
    expect(page.locator("#lost-files")).to_be_empty()
    page.get_by_role("button", name="Start the debate").click()
    expect(page.locator(".gate")).to_contain_text("Approve lets the debate go on")
    assert [re.findall(r"The text of (\w)", request.prompt) for request in server.requests] == [["a", "c"]] * 2


def test_a_retry_is_shown_and_seven_open_tabs_hang_nothing(page, web, server):
    server.script = at_first("proposer", error(503, "Overloaded"), HANG)
    address = web.url + web.debate(question=QUESTION).removeprefix("/api")
    for tab in [*(page.context.new_page() for _ in range(6)), page]:
        tab.goto(address)
        expect(tab.locator("#speaking")).to_contain_text("Proposer")
    expect(page.locator("#retries")).to_contain_text(re.compile("Proposer: trying again.*Overloaded"))


def test_history_keeps_its_search_filters_and_ticks(page, web, monkeypatch):
    monkeypatch.setattr("autogen_debate.web._history.PAGE_SIZE", 1)
    other = web.decided(question="Which queue?", format="council", rounds=0)
    older = web.decided(background="Words in between. " * 20 + "Zebra.")
    web.decided(gates=["sign_off"], background="Zebra.")
    page.set_viewport_size({"width": 320, "height": 700})
    page.goto(f"{web.url}/debates?q=SHARD+zebra")
    page.get_by_role("button", name="Older").click()
    expect(page.locator(".history .meta mark")).to_have_text(["shard", "Zebra", "Shard"])
    expect(page.locator("main")).to_contain_text("Page 2 of 2")
    page.get_by_label(f"Compare {older}").check()
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Format").select_option("council")
    page.get_by_role("button", name="Search").click()
    page.get_by_label(f"Compare {other}").check()
    page.get_by_role("button", name="Compare two").click()
    expect(page.locator(".pair").first.get_by_role("link")).to_have_text([older, other])
    assert re.findall(r'href="/debates/(\w+)', web.get("/debates?result=revise").out) == [older]


def test_download_the_revised_text_waive_and_submit_the_next_version(page, web, server):
    def script(request):
        if "earlier" in request.keys:
            mended = {"quote": "Backups run nightly.", "reason": "There are backups.", "result": "mended"}
            return (reply := judgement(request)) | {"earlier": reply["earlier"] | {"O3": mended}}
        edit = {"find": FLAWS["operations"][0], "replace": "Backups run nightly."}
        return answer(request, "fixed", edit) if "answers" in request.keys else None

    server.script = script
    files, yaml = [{"name": "load.txt", "text": "300 a second."}], "roles: {risk: {display_name: Lawyer}}"
    key = web.decided(proposal={"name": "plan.md", "text": PROPOSAL}, files=files, scenario=yaml)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{web.url}/debates/{key}")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the revised text").click()
    revised = download.value.path().read_text("utf-8")
    assert revised.strip() == PROPOSAL.replace(FLAWS["operations"][0], "Backups run nightly.").strip()

    page.get_by_text("Waive objections").click()
    page.locator("#waive [value=O1]").check()
    page.get_by_label("Reason").fill("No customer is large.")
    page.get_by_label("Your name").fill("Li Na")
    page.get_by_role("button", name="Waive").click()
    expect(page.locator("#O1")).to_contain_text("No customer is large.")

    page.get_by_text("Submit the next version").click()
    page.get_by_label("The new text").fill(revised)
    page.get_by_role("button", name="Review this version").click()
    expect(page.locator("header")).to_contain_text(re.compile("Version 2: 1 mended.*1 waived"))
    assert server.of("lawyer")[-1].prompt.count("300 a second.") == 1
    page.get_by_role("link", name="version 1").click()
    expect(page.get_by_role("link", name="version 2")).to_be_visible()


def test_choose_among_named_options(page, web):
    page.goto(web.url)
    page.get_by_label("Question").fill("Which queue?")
    page.get_by_label("Format").select_option("choice")
    page.get_by_label("Options to choose among").fill("Kafka\n\n消息队列\n")
    page.get_by_role("button", name="Start the debate").click()
    expect(headline(page)).to_contain_text("Decision")
    address = "/api" + page.url.removeprefix(web.url)
    assert {option["name"] for option in web.get(address).json["choice"]["options"]} == {"Kafka", "消息队列"}
    refused = web.post(f"{address}/versions", {"proposal": "Use both."})
    assert (refused.status, "--" in refused.out, web.get(f"{address}/revised").status) == (422, False, 404)


def test_a_marked_passage_and_its_thread_lead_to_each_other_on_the_page_and_in_the_saved_file(page, web, tmp_path):
    page.goto(f"{web.url}/debates/{web.decided(proposal=PROPOSAL)}")
    with page.expect_download() as download:
        page.get_by_role("link", name="HTML").click()
    download.value.save_as(saved := tmp_path / "report.html")
    for url in (page.url, saved.as_uri()):
        page.goto(url)
        passage, note = page.locator(".margin mark", has_text=FLAWS["risk"][0]), page.locator("#note-O2")
        left, right = passage.bounding_box(), note.bounding_box()
        assert right["x"] > left["x"] + left["width"] and abs(right["y"] - left["y"]) < left["height"]
        passage.click()
        expect(page.locator(".objection:target")).to_contain_text(FLAWS["risk"][1])
        page.locator("#O2").get_by_role("link", name="Show in the proposal").click()
        expect(note).to_be_in_viewport()
