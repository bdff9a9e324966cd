import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import program

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def page():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=OFFLINE, chromium_sandbox=os.getuid() != 0
        )
        expect.set_options(timeout=30_000)
        yield browser.new_page()


def test_a_table_is_judged_masked_and_restored(start_server, page):
    url, fetched = start_server().url, []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(url)
    markup = "😀 <img src=x onerror=alert(1)>"
    text = f"{markup}\n\n<b>x</b>;Steuer-ID;Gehalt\na;86095742719;58400\nb;47036892816;61250"
    page.fill("#text", text)

    expect(page.locator("#highlighted mark")).to_have_text(["86095742719", "47036892816"])
    expect(page.locator("#spans tr").first).to_contain_text("DE_TAX_ID860957427191.000.70masked")
    expect(page.locator("#columns tr")).to_have_text(
        ["1<b>x</b>read as text", "1Steuer-IDmasked as DE_TAX_ID", "1Gehaltnumbers, left alone"]
    )
    page.get_by_role("button", name="Mask").click()
    masked = text.replace("86095742719", "<DE_TAX_ID_1>").replace("47036892816", "<DE_TAX_ID_2>")
    expect(page.locator("#masked")).to_have_value(masked)
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("#restored")).to_have_text(text)

    page.fill("#text", "Frau Jana Roth")
    for language, floor in (("en", "0.90"), ("de", "0.60")):
        page.select_option("#language", language)
        expect(page.locator("#spans td").nth(3)).to_have_text(floor)
    assert page.locator("img, b").count() == 0
    assert all(address.startswith(url) for address in fetched)


def test_the_page_asks_for_the_api_key(start_server, page):
    page.goto(start_server(PII_API_KEY="long-key").url)
    expect(page.get_by_role("alert")).to_contain_text("API key")
    page.get_by_label("API key").fill("long-key")
    expect(page.locator("#spans")).to_contain_text("IBAN_CODE")


def test_it_can_be_turned_off(api_with):
    api = api_with(playground=False)
    assert api.get("/").status_code == api.post("/playground/inspect", text="a").status_code == 404
