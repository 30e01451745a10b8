"""Finding marked text, and reading what translators save."""

import pytest

from playhall.languages import extraction
from playhall.languages.catalogues import BadCatalogue, forms_of, read_catalogue, translations
from playhall.languages.folders import PSEUDO, TEMPLATE
from scripts.extract_messages import LANGUAGES, ROOT, templates, untranslated
from tests.languages.translating import copy_snap, extract, translate

POLISH = """msgid ""
msgstr ""
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\\n"

msgid "{count} card"
msgid_plural "{count} cards"
msgstr[0] "{count} karta"
msgstr[1] "{count} karty"
msgstr[2] "{count} kart"

msgctxt "card"
msgid "Draw"
msgstr "Weź"

#, fuzzy
msgid "Draw"
msgstr "Weź"

msgid "{name} folds."
msgstr "{imię} pasuje."
"""


def keys_of(catalogue):
    return {(message.context, *forms_of(message.id)) for message in catalogue if message.id}


def test_our_catalogues_are_up_to_date_and_complete():
    """To pass, run `make messages` and translate what it lists."""
    for _, folder, template in templates():
        assert keys_of(read_catalogue(folder / TEMPLATE, PSEUDO)) == keys_of(template) != set()
        for path in (folder / f"{tag}.po" for tag in LANGUAGES):
            catalogue = read_catalogue(path, path.stem)
            assert keys_of(catalogue) == keys_of(template)
            assert untranslated(path) == []
            assert "Model-translated" in catalogue.header_comment, path.relative_to(ROOT)


def test_scripts_are_read_through_jsx_templates_and_comments(tmp_path):
    (tmp_path / "view.js").write_text(
        """// t("A comment")
        html`<p title=${t('It\\'s "y\\u006fu"')}>Don't ${tn("{count} go", `{count} goes`, { count })}</p>`;
        <b>{t(
          "Left", { size, context: "square" })}</b>; split("x"); it.t("other"); t(title);
        t(`Hi ${name}`); t("a" + b);"""
    )
    template, warnings = extraction.extract([tmp_path / "view.js"], tmp_path)
    assert keys_of(template) == {
        (None, 'It\'s "you"'),
        (None, "{count} go", "{count} goes"),
        ("square", "Left"),
    }
    assert [warning.split(":")[0] for warning in warnings] == ["view.js, line 5"] * 2


def test_a_placeholder_that_gets_no_value_is_named(tmp_path):
    (tmp_path / "game.py").write_text(
        't("{name} folds.", nmae=name)\n'
        'tn("{count} for {name}", "{count} for {whom}", count=2, name=name)\n'
        't("{name} calls.", name=name), t("{name} wins.", **values), Refused("bad", "Type {this}.")\n'
        'polls.option(t("Deal {cards} cards"))'
    )
    (tmp_path / "view.js").write_text('t("{name} folds."); t("{name} calls.", values)')
    assert extraction.extract(extraction.source_files(tmp_path), tmp_path)[1] == [
        "game.py, line 1: no value is given for {name}.",
        "game.py, line 2: no value is given for {whom}.",
        "view.js, line 1: no value is given for {name}.",
    ]


def test_an_author_extracts_translates_and_extracts_again(tmp_path):
    game, path = copy_snap(tmp_path) / "game.py", tmp_path / "locales/pt_BR.po"
    assert "pt_BR.po: 0 of 12 translated" in extract(tmp_path, "--language", " PT_br")
    declared = {"Snap", "Turn up the last card.", "Long game", "Cards in the pile", "pile size"}
    assert declared < {message.id for message in read_catalogue(path, "pt-BR")}
    translate(path, {"Stake": "Aposta", "Draw": "Comprar"})

    source = game.read_text()
    game.write_text(source.replace('t("Stake")', 't(f"Stake {left}")').replace('"Draw", c', '"Take", c'))
    assert "to translate this, write it as" in extract(game)
    assert translations(path, "pt-BR") == ({}, [])
    game.write_text(source)
    extract(game)
    assert translations(path, "pt-BR") == ({"Stake": "Aposta", "card\x04Draw": "Comprar"}, [])

    before = {each: each.read_bytes() for each in path.parent.iterdir()}
    extract(game)
    path.with_name("fr.po").write_text('msgid "Stake"\nmsgstr Mise\n')
    game.write_text(source.replace("Stake", "Wager"))
    assert "fr.po, line 2" in extract(game, status=1)
    assert {each: each.read_bytes() for each in before} == before


def test_a_host_gets_our_text_that_of_the_games_and_the_tagline(tmp_path):
    extract("tictactoe", "--site", tmp_path / "own", "--language", "en", "--tagline", "Since 1702.")
    found = {message.id for message in read_catalogue(tmp_path / "own/en.po", "en")}
    assert {"Public rooms", "Three in a row.", "Since 1702."} < found


@pytest.mark.parametrize(
    "saved", [POLISH, "\ufeff" + POLISH.replace("\n", "\r\n"), POLISH.replace("\n", " \n")]
)
def test_plurals_follow_the_language_and_unfinished_entries_are_left_out(tmp_path, saved):
    (tmp_path / "pl.po").write_bytes(saved.encode())
    found, (mistake,) = translations(tmp_path / "pl.po", "pl")
    forms = {"one": "{count} karta", "few": "{count} karty", "many": "{count} kart", "other": "{count} kart"}
    assert found == {"{count} card": forms, "card\x04Draw": "Weź"}
    assert "pl.po, line 19: the English has no {imię}" in mistake


def test_a_plural_that_lacks_one_form_is_pointed_out(tmp_path):
    (tmp_path / "pl.po").write_text(POLISH.replace('"{count} kart"', '""'))
    found, mistakes = translations(tmp_path / "pl.po", "pl")
    assert "{count} card" not in found
    assert "fill in msgstr[2] too" in mistakes[0]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (POLISH.encode("cp1250"), "not in UTF-8"),
        (POLISH.replace("n==1 ?", "exit() ?").encode(), "Plural-Forms"),
        (POLISH.replace('"{count} karty"', '"{count} karty').encode(), "line 8"),
        (b"Draw;Wez\n", "line 1"),
    ],
)
def test_a_damaged_catalogue_is_refused_with_its_cause(tmp_path, saved, cause):
    (tmp_path / "pl.po").write_bytes(saved)
    with pytest.raises(BadCatalogue, match=cause):
        translations(tmp_path / "pl.po", "pl")
