import json
import os
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import ROOT, Server, kill, program
from tests.office_files import SAMPLES

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PHONE = {"width": 360, "height": 640}
MAX_BODY_BYTES = 200_000
MARKDOWN = "| Name | Sozialversicherungsnummer | E-Mail | Gehalt |\n|---|---|---|---|\n" + "".join(
    f"| Jana Roth | 65170839J003 | buchhaltung.nordlicht{row}@example.de | {50_000 + row} |\n"
    for row in range(600)
)
# The words of an element that stand on more than one line.
BROKEN_WORDS = """(root) => {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(
            executable_path=chromium, args=OFFLINE, chromium_sandbox=os.getuid() != 0
        )


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    with ExitStack() as stack:
        yield Server.start(
            stack,
            tmp_path_factory.mktemp("playground"),
            PII_POLICY_FILE=str(ROOT / "examples" / "policy.yaml"),
            PII_PROFILE="classic",
            PII_TOKEN_STYLE="numbered",
            PII_MAX_BODY_BYTES=str(MAX_BODY_BYTES),
        ).url


@pytest.fixture
def tab(browser):
    """An empty one, of a phone's size. A script's error fails the test."""
    tab, errors = browser.new_page(viewport=PHONE), []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert not errors


@pytest.fixture
def page(tab, url):
    """The playground, with its sample scanned."""
    tab.goto(url)
    expect(tab.locator("#masked")).to_contain_text("<IBAN_CODE_1>")
    return tab


def write(page, field, text):
    """As a paste does. `fill` takes seconds for a text of many lines."""
    paste = "(box, text) => { box.value = text; box.dispatchEvent(new Event('input')); }"
    page.locator(field).evaluate(paste, text)


def expect_no_results(page):
    for pane in ("#highlighted", "#masked", "#restored", "#columns", "#masked-values"):
        assert page.text_content(pane) == ""


def expect_problem(page, message):
    page.locator("#restored").scroll_into_view_if_needed()
    expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_a_table_is_judged_masked_and_restored(tab, url):
    fetched = []
    tab.on("request", lambda request: fetched.append(request.url))
    policy = tab.goto(url).headers["content-security-policy"]
    markup = "😀 <img src=x onerror=alert(1)>"
    text = f"{markup}\n\n<b>x</b>;Steuer-ID;Gehalt\na;86095742719;58400\nb;47036892816;61250"
    tab.get_by_label("Your text").fill(text)

    expect(tab.locator("#highlighted mark")).to_have_text(["86095742719", "47036892816"])
    expect(tab.get_by_role("status")).to_have_text("2 values masked, 0 left readable.")
    expect(tab.locator("#columns td")).to_have_text(
        [
            *("<b>x</b>", "Scanned like any text"),
            *("Steuer-ID", "Every cell counts as DE_TAX_ID"),
            *("Gehalt", "Numbers, left readable"),
        ]
    )
    masked = text.replace("86095742719", "<DE_TAX_ID_1>").replace("47036892816", "<DE_TAX_ID_2>")
    expect(tab.get_by_role("region", name="What the model gets")).to_have_text(masked)
    tab.get_by_role("button", name="Insert the masked text").press("Enter")
    expect(tab.locator("#restored")).to_have_text(text)

    assert tab.locator("img, b").count() == 0
    assert all(address.startswith(url) for address in fetched)
    assert policy == "default-src 'self'; frame-ancestors 'none'"


def test_a_stopped_server_leaves_a_message_and_no_results(tab, start_server):
    server = start_server()
    tab.goto(server.url)
    tab.click("#insert")
    expect(tab.locator("#restored")).to_contain_text("Jana Roth")
    kill(server.process)
    tab.fill("#text", "Herr Emre Kaya")
    expect_problem(tab, "The server cannot be reached")
    expect_no_results(tab)


@pytest.mark.parametrize(
    ("status", "body"), [(502, "<h1>Bad Gateway</h1>"), (200, "<h1>Log in</h1>"), (504, "{}")]
)
def test_a_proxys_reply_is_explained_and_can_be_tried_again(page, status, body):
    page.route("**/v1/protect", lambda route: route.fulfill(status=status, body=body), times=1)
    page.fill("#text", "Herr Emre Kaya")
    expect_problem(page, f"Something in front of it replied with HTTP {status}")
    expect_no_results(page)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#masked")).to_have_text("Herr <PERSON_1>")
    expect(page.locator("#problem")).to_be_empty()


def test_a_text_that_is_too_large(page):
    write(page, "#text", "word " * (MAX_BODY_BYTES // 5))
    expect_problem(page, f"The text is too large. The body may be {MAX_BODY_BYTES} bytes at most.")
    expect_no_results(page)


def test_the_page_asks_for_the_api_key(tab, start_server):
    tab.goto(start_server(PII_API_KEY="long-key").url)
    expect_problem(tab, "The API key is missing or wrong")
    tab.get_by_label("API key").fill("key-€")
    expect_problem(tab, "a character that cannot be sent")
    tab.get_by_label("API key").fill("long-key")
    expect(tab.locator("#masked-values")).to_contain_text("IBAN_CODE")


def test_a_change_drops_the_results_and_keeps_the_answer(page):
    page.fill("#answer", "Hallo <PERSON_1>")
    expect(page.locator("#restored")).to_have_text("Hallo Roth")
    expect(page.locator("#restored-notices")).to_be_empty()

    held = []
    page.route("**/inspect", lambda route: held.append(route), times=1)
    with page.expect_request("**/inspect"):
        page.fill("#text", "Herr Emre Kaya")
    expect(page.get_by_role("status")).to_have_text("Scanning…")
    expect(page.locator("#masked")).to_have_attribute("aria-busy", "true")
    expect_no_results(page)

    held[0].continue_()
    expect(page.locator("#restored")).to_have_text("Hallo Emre Kaya")
    expect(page.locator("#restored-notices")).to_contain_text("changed after this answer")
    expect(page.locator("#answer")).to_have_value("Hallo <PERSON_1>")

    page.fill("#text", "")
    expect(page.get_by_role("status")).to_have_text("Type or paste a text.")
    expect_no_results(page)


def test_the_panels_follow_the_fields_after_back(page, url):
    page.fill("#text", "Herr Emre Kaya")
    page.select_option("#profile", "personal")
    page.fill("#answer", "Hallo Herr <LAST_NAME_1>")
    page.goto(f"{url}/health")
    page.go_back()
    expect(page.locator("#restored")).to_have_text("Hallo Herr Kaya")
    expect(page.locator("#highlighted")).to_have_text("Herr Emre Kaya")


@pytest.mark.parametrize("route", ["**/inspect", "**/v1/protect", "**/v1/restore"])
def test_a_superseded_request_is_cancelled(page, route):
    page.route(route, lambda _: None, times=1)  # its reply never comes
    with page.expect_request(route) as old:
        page.fill("#text", "Frau Jana Roth")
        page.fill("#answer", "<PERSON_1>")
    with page.expect_event("requestfailed") as cancelled:
        page.fill("#text", "Herr Emre Kaya")
    assert cancelled.value is old.value
    expect(page.locator("#restored")).to_have_text("Emre Kaya")


def test_a_late_reply_that_could_not_be_cancelled_is_ignored(page):
    # The first reply of protect is complete, but the page gets it only after the second.
    page.evaluate("""() => {
      const json = Response.prototype.json;
      Response.prototype.json = async function () {
        const body = await json.call(this);
        if (body.vault && !window.release) await new Promise((go) => (window.release = go));
        return body;
      };
    }""")
    page.fill("#text", "Frau Jana Roth")
    page.wait_for_function("() => Boolean(window.release)")
    page.fill("#text", "Herr Emre Kaya")
    expect(page.locator("#masked")).to_have_text("Herr <PERSON_1>")
    page.evaluate("() => window.release()")
    page.fill("#answer", "<PERSON_1>")
    expect(page.locator("#restored")).to_have_text("Emre Kaya")


def test_typing_starts_one_scan(page):
    texts = []
    page.on("request", lambda request: texts.append(request.post_data_json["text"]))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.fill("#text", "")
    for key in "Herr Kaya":
        page.keyboard.type(key)
        page.clock.run_for(100)
    page.clock.resume()
    expect(page.locator("#masked")).to_have_text("Herr <PERSON_1>")
    assert texts == ["Herr Kaya"] * 2  # inspect and protect


def test_tokens_that_need_a_notice(page):
    page.fill("#text", "Herr Emre Kaya und <PERSON_7>")
    expect(page.locator("#masked-notices")).to_contain_text("already holds 1 token")
    page.fill("#answer", "person_1 und <PERSON_9>")
    expect(page.locator("#restored")).to_have_text("Emre Kaya und <PERSON_9>")
    expect(page.locator("#restored-notices p")).to_contain_text(["1 unknown token", "1 altered"])


@pytest.mark.parametrize(
    ("route", "mode", "effect"),
    [
        ("inspect|protect", "withhold", "withheld from the model"),
        ("inspect|protect", "rules_only", "may be missed"),
        ("protect", "withhold", "withheld from the model"),
        ("inspect", "rules_only", "may be missed"),
    ],
)
def test_unscanned_text_is_not_called_clean(page, route, mode, effect):
    def without_time(call):
        fields = call.request.post_data_json | {"timeout_ms": 1e-6, "on_unscanned": mode}
        call.continue_(post_data=json.dumps(fields | {"context": [route]}))  # misses the cache

    page.route(re.compile(route), without_time)
    page.fill("#text", f"Ein neuer Satz ohne Namen: {route} {mode}")
    expect_problem(page, re.compile(f"not scanned, because time ran out.*{effect}"))
    expect(page.locator("#status")).to_be_empty()


def test_a_long_markdown_table_on_a_phone(page):
    write(page, "#text", MARKDOWN)
    headers = ["Name", "Sozialversicherungsnummer", "E-Mail", "Gehalt"]
    expect(page.locator("#columns td:first-child")).to_have_text(headers)
    summaries = page.locator("#masked-values summary")
    expect(summaries).to_contain_text(["DE_SOCIAL_SECURITY 600", "EMAIL_ADDRESS 600", "PERSON 600"])
    assert page.locator("#columns").evaluate("(box) => box.offsetTop") < 2 * PHONE["height"]

    for summary in summaries.all():
        summary.press("Enter")
    expect(page.get_by_text("and 550 more values")).to_be_visible()
    for panel in ("#columns", "#masked-values"):
        assert page.locator(panel).evaluate(BROKEN_WORDS) == []
    for box in ("html", "#columns"):
        assert page.locator(box).evaluate("(box) => box.scrollWidth <= box.clientWidth")


def test_the_score_needed_depends_on_the_language(page):
    page.fill("#text", "Frau Jana Roth")
    for language, needed in (("en", "0.90"), ("de", "0.60")):
        page.get_by_label("Language").select_option(language)
        expect(page.locator("#masked-values li")).to_contain_text(f"needed {needed}")
    expect(page.locator("#scores-hint")).to_be_visible()
    assert "floor" not in page.text_content("body").lower()


def test_a_profile_says_what_it_leaves_readable_and_what_it_blocks(page):
    page.get_by_label("Profile").select_option("personal")
    expect(page.locator("#highlighted .readable")).to_have_text(["30.06.2027", "Frankreich"])
    expect(
        page.get_by_text("Left readable: a place that is not given as anybody's home")
    ).to_be_visible()
    expect(page.locator("#masked")).to_contain_text("Frau <LAST_NAME_1>")

    page.get_by_label("Profile").select_option("agents")
    expect(page.locator("#readable-values")).to_contain_text("never masks IP_ADDRESS, MAC_ADDRESS")

    page.get_by_label("Profile").select_option("staff")
    page.fill("#text", f"ghp_{'aB3x' * 9}")
    expect_problem(page, "The profile staff blocks requests that hold API_KEY")
    expect(page.locator("#masked-values")).to_contain_text("API_KEY")
    expect(page.locator("#masked-values li")).to_contain_text("Blocked: the profile refuses")
    expect(page.locator("#masked")).to_be_empty()


def test_a_miss_and_a_false_alarm_give_lines_that_load_and_are_tried(page, api_with, tmp_path):
    text = "Das Projekt morgenrot startet in Lissabon."
    page.fill("#text", text)
    page.locator("#highlighted mark", has_text="Lissabon").click()
    expect(page.locator("#choice-details")).to_contain_text(re.compile(r"LOCATION.*Score \d"))
    page.get_by_role("button", name="Never mask it").click()
    page.locator("#text").evaluate("(box) => { box.focus(); box.setSelectionRange(12, 21); }")
    page.get_by_role("button", name="Always mask it").click()
    expected = "Das Projekt <CONFIDENTIAL_1> startet in Lissabon."
    expect(page.locator("#masked")).to_have_text(expected)
    (file := tmp_path / "policy.yaml").write_text(page.text_content("#lines"))
    reply = api_with(policy_file=file).post(
        "/v1/protect", text=text, profile="mine", style="numbered"
    )
    assert reply.json["text"] == expected
    page.get_by_role("button", name="Stop trying them").click()
    expect(page.locator("#masked")).to_contain_text("morgenrot startet in <LOCATION_1>")


def test_a_dropped_file_is_read(page):
    drop = """(bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "a.pdf"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, list(SAMPLES["table.pdf"]()[1]))
    expect(page.locator("#masked")).to_contain_text(
        re.compile(r"<PERSON_1>\s<IBAN_CODE_1>\s58.400")
    )
    page.set_input_files("#file", {"name": "b.pdf", "mimeType": "a/b", "buffer": b"%PDF-1.7"})
    expect_problem(page, "Not all of the file was read")


def test_a_warning_outlasts_a_keystroke_and_an_opened_line_an_option(page):
    page.fill("#answer", "Hallo <PERSON_1>")
    page.locator("#masked-values summary", has_text="PERSON").click()
    page.get_by_label("Language").select_option("de")
    expect(page.locator("#masked-values details[open]")).to_contain_text("PERSON")
    page.fill("#answer", "Hallo <PERSON_1>!")
    expect(page.locator("#restored")).to_have_text("Hallo Roth!")
    expect(page.locator("#restored-notices")).to_contain_text("changed after this answer")


def test_a_request_that_hangs_is_given_up(page):
    page.clock.install()
    page.route("**/inspect", lambda _: None, times=1)
    with page.expect_request("**/inspect"):
        page.fill("#text", "Herr Emre Kaya")
    page.clock.fast_forward(40_000)
    expect_problem(page, "has not answered in time")


def inspected(api, text, **fields):
    spans = api.post("/playground/inspect", text=text, **fields).json["spans"]
    return [(text[span["start"] : span["end"]], span["reason"]) for span in spans]


def test_a_masked_part_of_a_link_is_not_listed_as_readable(api):
    key = f"ghp_{'aB3x' * 9}"
    rows = inspected(api, f"https://example.com/?token={key}&page=1", profile="personal")
    assert [(value, reason.partition(":")[0]) for value, reason in rows] == [
        ("https://example.com/?token=", "Left readable"),
        (key, "Masked"),
        ("&page=1", "Left readable"),
    ]


def test_a_value_whose_score_is_too_low_is_listed(api):
    rows = inspected(api, "030 23125481", entity_score_thresholds={"PHONE_NUMBER": 1})
    assert rows == [("030 23125481", "Left readable: its score is too low")]


@pytest.mark.parametrize(("profile", "masked_as"), [("classic", None), ("personal", "PERSONAL_ID")])
def test_a_column_counts_as_a_type_only_if_that_is_on(api, profile, masked_as):
    text = "Personalnummer;Gehalt\n10234;58400\n10235;61250"
    [columns] = api.post("/playground/inspect", text=text, profile=profile).json["tables"]
    assert columns[0]["masked_as"] == masked_as


def test_the_page_offers_only_what_the_server_would_follow(api, api_with):
    assert "<option selected>personal" in api.get("/").text
    assert "<option selected>classic" in api.get("/profiles/classic/").text
    assert api.get("/profiles/classic").location == "classic/"
    page = api_with(mandate=True, force_language="de").get("/").text
    assert "classic" in page and "German" in page
    assert "personal" not in page and "English" not in page


def test_it_can_be_turned_off(api_with):
    api = api_with(playground=False)
    assert api.get("/").status_code == api.post("/playground/inspect", text="a").status_code == 404
