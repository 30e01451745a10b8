import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import assert_accessible, score_row, screenshot


@pytest.fixture
def arrive(player, server, room_name):
    def arrive(name, **options):
        page = player(f"{server.url}/play/parlour/{room_name}", name=name, **options)
        expect(log(page)).to_contain_text(f"{name} joined.")
        return page

    return arrive


def log(page):
    return page.get_by_role("log", name="Messages")


def box(page):
    return page.get_by_role("combobox", name="Message")


def say(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def test_chat_by_keyboard_and_touch(arrive):
    ada, bo = arrive("<i>Ada</i>"), arrive("Bo", phone=True)
    box(ada).press_sequentially("<img src=x> :win")
    for key in ("Tab", "Enter"):
        ada.keyboard.press(key)
    expect(log(bo)).to_contain_text("<i>Ada</i> <img src=x> 😉")
    expect(log(bo).locator("img, i")).to_have_count(0)

    bo.get_by_role("button", name="Emoticons").tap()
    assert_accessible(bo)
    screenshot(bo, "social-emoticons")
    bo.get_by_role("button", name="robot").tap()
    bo.get_by_role("button", name="Send").tap()
    expect(log(ada)).to_contain_text("Bo 🤖")

    ada.get_by_role("button", name="Emoticons").press("Enter")
    for key in ("ArrowRight", "Enter", "Enter"):
        ada.keyboard.press(key)
    expect(log(bo)).to_contain_text("<i>Ada</i> 😁")

    say(bo, "x" * 503)
    expect(bo.get_by_role("alert").filter(has_text="3 too many")).to_be_visible()
    say(bo, "/help")
    expect(log(bo).get_by_text("– How hard it is")).to_be_in_viewport()
    box(bo).fill("/poll ")
    assert_accessible(bo)
    screenshot(bo, "social-completion")

    box(ada).press_sequentially("/se")
    ada.keyboard.press("Tab")
    ada.keyboard.type("mu")
    for key in ("Tab", "ArrowUp", "Enter"):
        ada.keyboard.press(key)
    expect(box(ada)).to_have_value("/set mute @Bo ")
    ada.keyboard.press("Enter")
    expect(score_row(ada, "Bo")).to_contain_text("muted")
    say(bo, "let me speak")
    expect(bo.get_by_role("alert").filter(has_text="You are muted")).to_be_visible()
    expect(box(bo)).to_have_value("let me speak")
    expect(log(ada)).not_to_contain_text("How hard it is")

    ada.get_by_label("System lines").uncheck()
    ada.reload()
    expect(log(ada)).to_contain_text("Bo 🤖")
    expect(log(ada)).not_to_contain_text("joined")


def test_settings_polls_and_scores(arrive):
    ada, bo, cy = arrive("Ada", dark=True), arrive("Bo", phone=True), arrive("Cy")
    ada.get_by_role("button", name="Settings").click()
    deal = ada.get_by_role("form", name="Deal … cards")
    deal.get_by_role("spinbutton").fill("11")
    deal.get_by_role("combobox").select_option(label="Bo")
    deal.get_by_role("button").click()
    expect(deal.get_by_role("alert")).to_have_text("The pile is too small.")
    expect(deal.get_by_role("alert")).to_be_in_viewport(ratio=0.9)
    assert_accessible(ada)
    screenshot(ada, "social-settings-dark")
    deal.get_by_role("spinbutton").fill("4")
    deal.get_by_role("button").click()
    expect(cy.get_by_role("listitem").first).to_contain_text("4 points")

    bo.get_by_role("button", name="Settings").tap()
    bo.get_by_role("combobox", name="How hard it is").select_option("medium")
    screenshot(bo, "social-settings")
    bo.get_by_role("form", name="How hard it is").get_by_role("button", name="Propose").tap()
    poll = cy.get_by_role("region", name="Poll by Bo")
    expect(poll).to_contain_text("Set level to medium?")
    expect(poll.get_by_role("timer")).to_have_text(re.compile(r"1:\d\d|2:00"))
    expect(bo.get_by_role("button", name="Yes 1")).to_be_disabled()
    poll.get_by_role("button", name="No 0").click()
    expect(bo.get_by_role("button", name="No 1")).to_be_visible()
    cy.close()
    expect(score_row(bo, "Cy")).to_contain_text("offline")
    assert_accessible(ada)
    screenshot(ada, "social-poll-dark", full_page=True)
    ada.get_by_role("button", name="Yes 1").press("Enter")
    expect(log(bo)).to_contain_text("Poll passed, 2 to 1: Set level to medium.")
    bo.get_by_role("button", name="Settings").tap()
    expect(bo.get_by_role("combobox", name="How hard it is")).to_have_value("medium")


def test_a_team_talks_while_its_owner_adds_and_removes_a_bot(player, server, room_name):
    url = f"{server.url}/play/sides/{room_name}"
    ann = player(url, name="ann", phone=True)
    ann.get_by_role("button", name="Idle").tap()
    remove = ann.get_by_role("button", name="Remove Idle bot")
    cat = player(url, name="cat", phone=True, dark=True)
    box = cat.get_by_role("combobox", name="Message")
    box.fill("/team go left")
    box.press("Enter")
    ann.get_by_role("button", name="go left 1 unread").tap()
    expect(log(ann)).to_contain_text("cat team go left")
    expect(cat.get_by_role("button", name="Remove")).to_have_count(0)
    screenshot(ann, "team-chat", full_page=True)
    assert_accessible(ann)
    remove.tap()
    expect(log(cat)).to_contain_text("Idle bot left.")
