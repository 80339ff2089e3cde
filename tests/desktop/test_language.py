import pytest

from core.messages import say
from desktop import language
from desktop.platforms.interface import Unavailable


@pytest.mark.parametrize(
    ("setting", "expected"),
    [("pt_BR.UTF-8", "pt-br"), ("de:en", "de"), ("C.UTF-8", "en"), ("fr_FR@euro", "fr-fr")],
)
def test_the_system_names_the_language_until_the_server_does(monkeypatch, setting, expected):
    monkeypatch.setenv("LANGUAGE", setting)
    monkeypatch.setattr(language, "_chosen", None)
    assert language.current_language() == expected
    language.set_language("ja")
    assert language.current_language() == "ja"


def test_a_limitation_keeps_its_message_and_is_sent_in_english():
    limitation = Unavailable(say("{app} does not answer.", app="Mail"), "Wait.").limitation
    assert limitation.reason.values == {"app": "Mail"}
    assert limitation.as_json() == {"reason": "Mail does not answer.", "remedy": "Wait."}
