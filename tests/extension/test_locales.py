"""The way of a text from the TypeScript, through a catalog, into the extension's `_locales`."""

import json
import re

from tests.support.processes import ROOT, run

CATALOG = r"""
msgid ""
msgstr ""
"Language: pl\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2;\n"

msgid "{count} row"
msgid_plural "{count} rows"
msgstr[0] "{count} wiersz"
msgstr[1] "{count} wiersze"
msgstr[2] "{count} wierszy"

msgid "No longer used"
msgstr "Nieużywane"
"""


def test_texts_are_collected_and_their_translations_built_into_the_extension(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    catalog = tmp_path / "locale/pl/LC_MESSAGES/djangojs.po"
    catalog.parent.mkdir(parents=True)
    catalog.write_text(CATALOG, "utf-8")
    run("node", "extension/collect-messages.mjs", tmp_path / "locale")
    collected = catalog.read_text("utf-8")
    sources = [*ROOT.glob("extension/src/**/*.ts*"), *ROOT.glob("static/src/**/*.ts*")]
    marked = {text for each in sources for text in re.findall(r'\btn?\(\s*(".*?")', each.read_text("utf-8"))}
    assert not marked - set(re.findall(r"^msgid (.*)", collected, re.MULTILINE))
    assert "Stop being guided" in collected
    assert "No longer used" not in collected

    run("node", "build.mjs", "--locale", tmp_path / "locale", "--extension", tmp_path / "built")
    english, polish = (
        json.loads((tmp_path / "built/_locales" / each / "messages.json").read_text("utf-8"))
        for each in ("en", "pl")
    )
    forms = {key.rpartition("@")[2]: each["message"] for key, each in polish.items()}
    assert forms == {
        "language": "pl",
        "one": "{count} wiersz",
        "few": "{count} wiersze",
        "many": "{count} wierszy",
    }
    references = re.findall(r'"__MSG_(.*)__"', (tmp_path / "built/manifest.json").read_text("utf-8"))
    assert references
    assert set(references) <= set(english)
