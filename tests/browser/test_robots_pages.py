"""What Rickety Robots' pages say on a phone: news, hints, the optional rules and the review."""

import re

import pytest
from playwright.sync_api import expect

from playhall.games.robots.codes import write_code
from playhall.games.robots.puzzle import play
from tests.browser.helpers import assert_accessible, expect_above, heading, screenshot
from tests.browser.test_robots import (
    BEST,
    SMALL_PHONE,
    button,
    by_buttons,
    by_keys,
    expect_robots,
    join,
    open_room,
    say,
)
from tests.robots.playing import PUZZLE, STRAIGHT, written

DETOUR = written("rd rr bu rd")


def test_the_bar_names_the_leader_and_the_number_to_beat(player, server):
    ada = open_room(player, server, "&min_moves=9&countdown_time=600", name="Ada")
    bob = join(player, ada, name="Bob", phone=True)
    by_keys(ada, BEST)
    expect(bob.locator(".rr-bar")).to_contain_text("No scoring solution yet")
    expect(bob).to_have_title(re.compile("No scoring solution yet"))
    ada.keyboard.press("Escape")
    by_keys(ada, DETOUR)
    expect(bob).to_have_title(re.compile("4 to beat"))
    ada.keyboard.press("Escape")
    by_keys(ada, BEST)
    expect(ada.locator(".rr-outlook")).to_contain_text("one robot alone needs 9 moves")

    button(ada, "change name and colour").click()
    ada.get_by_role("textbox", name="Name").fill("Adele")
    button(ada, "Save").click()
    expect(bob.locator(".rr-bar")).to_contain_text("Adele leads: 4 moves")


def test_a_phone_shows_decisions_and_a_skipped_rounds_recording_ends_on_it(player, server):
    ada = open_room(player, server, name="Ada")
    bob = join(player, ada, name="Bob", phone=True, viewport=SMALL_PHONE)
    toasts = bob.locator(".ph-toasts")
    say(ada, "/poll puzzles_before_new_board 12")
    expect(button(bob, "No 0")).to_be_in_viewport(ratio=1)
    expect_above(bob.locator(".ph-poll"), bob.locator(".rr-bar"))
    screenshot(bob, "robots-phone-poll")
    poll, no = bob.locator(".ph-poll").bounding_box(), button(bob, "No 0").bounding_box()
    assert poll["x"] + poll["width"] <= button(bob, "Leave").bounding_box()["x"]
    button(bob, "No 0").tap()
    expect(toasts).to_contain_text("Poll failed, 1 to 1")
    under = "([x, y]) => document.elementFromPoint(x, y).closest('a, button')?.outerHTML"
    assert bob.evaluate(under, [no["x"] + no["width"] / 2, no["y"] + no["height"] / 2]) is None
    say(ada, "/set mute Bob")
    expect(toasts).to_contain_text("Ada decided: Mute Bob.")
    say(ada, "/set reset")
    expect(toasts).to_contain_text("Start over on a new board")
    screenshot(bob, "robots-phone-notices")
    expect(ada.locator(".ph-toasts p")).to_have_count(0)

    button(ada, "Review").click()
    with ada.context.expect_page() as opened:
        ada.get_by_role("link", name="Rewatch the round").click()
    recording = opened.value
    expect(recording.locator(".rr-bar")).to_contain_text("Round 1")
    recording.get_by_role("slider").press("End")
    expect(heading(recording, "Skipped.")).to_be_visible()
    expect_robots(recording, play(PUZZLE, BEST).robots)


def test_hints_stay_under_the_thumb_and_outlast_a_reload_and_a_friend_gets_no_praise(player, server):
    ada = open_room(player, server, "&practice=true", name="Ada", phone=True, viewport=SMALL_PHONE)
    hint = button(ada, "Hint")
    expect(hint).to_be_in_viewport(ratio=1)
    place = hint.bounding_box()
    for told in ("It takes 3 moves.", "Move red.", "Move 1: red down.", "Move 2: red right."):
        hint.tap()
        expect(ada.locator(".rr-bar")).to_contain_text(told)
        assert hint.bounding_box()["y"] == pytest.approx(place["y"], abs=4)
    screenshot(ada, "robots-phone-hints")
    ada.reload()
    expect_robots(ada, play(PUZZLE, BEST[:2]).robots)
    expect(ada.locator(".rr-practice")).to_contain_text("Move 1 is red down.Move 2 is red right.")

    bob = join(player, ada, name="Bob")
    by_keys(bob, BEST)
    expect(heading(bob, "Perfect!")).to_be_visible()
    expect(ada.locator(".rr-verdict h2")).to_have_text("Bob solved it.")
    expect(button(ada, "Theirs: 3")).to_be_visible()
    expect(ada.locator(".rr-detour")).to_contain_text("You were on a shortest way, 1 move from the goal.")
    button(ada, "Next puzzle").tap()
    expect(ada.locator(".rr-bar")).to_contain_text("Round 2 · level 3")


def test_the_review_shows_the_stray_move_and_takes_another_try_from_there(player, server):
    ada = open_room(player, server, "&countdown_time=1", name="Ada", phone=True)
    by_buttons(ada, DETOUR)
    expect(ada.locator(".rr-last")).to_contain_text("shortest way for 2 moves. Move 3, blue up, left it.")
    button(ada, "Review").tap()
    expect(ada.locator(".rr-moves .rr-stray")).to_have_text("blue up")
    expect(ada.locator(".rr-trail.rr-stray")).to_have_count(1)
    screenshot(ada, "robots-phone-detour")
    assert_accessible(ada)

    button(ada, "Try from move 3").tap()
    expect_robots(ada, play(PUZZLE, BEST[:2]).robots)
    by_keys(ada, written("gr"))
    expect(ada.locator(".rr-trail")).to_have_count(3)
    ada.keyboard.press("Escape")
    expect_robots(ada, play(PUZZLE, BEST[:2]).robots)
    by_keys(ada, BEST[2:])
    expect(heading(ada, "A shortest way!")).to_be_visible()
    screenshot(ada, "robots-phone-retry")
    assert_accessible(ada)
    ada.keyboard.press("n")
    expect(button(ada, "On to round 2")).to_be_visible()
    ada.keyboard.press("n")
    expect(ada.locator(".rr-bar")).to_contain_text("Round 2")
    expect_robots(ada, play(PUZZLE, DETOUR).robots)


def test_the_page_tells_and_keeps_the_optional_rules(player, server):
    link = f"{server.url}/new/robots?puzzle={write_code(STRAIGHT)}"
    ada = player(link, phone=True, dark=True, viewport=SMALL_PHONE)
    expect(heading(ada, "Any robot: moon")).to_be_visible()
    expect(ada.locator(".rr-bar")).to_contain_text("must turn")
    by_buttons(ada, written("bd"))
    expect(ada.locator(".rr-outlook")).to_contain_text("must turn at least once")
    screenshot(ada, "robots-phone-rules")
    assert_accessible(ada)
    by_buttons(ada, written("br bl"))
    expect(ada.locator(".rr-bar")).to_contain_text("You lead: 3 moves")
    screenshot(ada, "robots-phone-rules-lead")
