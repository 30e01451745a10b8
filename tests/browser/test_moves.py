"""A JavaScript view that is drawn from a derived slice and the legal moves."""

from pathlib import Path

from playwright.sync_api import expect

from tests.core import fog

VIEW = """
import { html, useMoves, useRoom } from "playhall";

export default function View() {
  const { state, send } = useRoom();
  const buttons = useMoves("Walk").map(
    (move) => html`<button key=${move.to} onClick=${() => send("Walk", move)}>Go to ${move.to}</button>`,
  );
  return html`<div><p>${Object.keys(state.sight.scouts).length} in sight</p>${buttons}</div>`;
}
"""


def test_a_view_offers_the_legal_moves_and_shows_what_is_in_sight(player, start_server, tmp_path):
    folder = tmp_path / "fog"
    folder.mkdir()
    rules = Path(fog.__file__).read_text(encoding="utf-8")
    (folder / "game.py").write_text(rules.replace("seats=2", 'seats=2, view="view.js"'), encoding="utf-8")
    (folder / "view.js").write_text(VIEW, encoding="utf-8")
    url = f"{start_server(folder).url}/play/fog/moor"
    ada = player(url, name="Ada")
    expect(ada.get_by_text("Ada").first).to_be_visible()
    bo = player(url, name="Bo")
    expect(bo.get_by_role("button", name="Go to")).to_have_text(["Go to 3", "Go to 5"])
    expect(ada.get_by_text("1 in sight")).to_be_visible()
    ada.get_by_role("button", name="Go to 1").click()
    bo.get_by_role("button", name="Go to 3").click()
    expect(ada.get_by_text("2 in sight")).to_be_visible()
    expect(ada.get_by_role("button", name="Go to")).to_have_text(["Go to 0", "Go to 2"])
